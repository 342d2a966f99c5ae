"""Bash. Any script that sources a file can call its functions, and none declares parameters."""

from ripwire_action.languages.language import Language
from ripwire_action.languages.nodes import named

BASH = Language(
    name="bash",
    title="Bash",
    family="bash",
    extensions=(".sh", ".bash"),
    grammar=("tree_sitter_bash", "language"),
    definitions={"function_definition": named("function"), "variable_assignment": named("value")},
    openings=(rb"function", rb"\(\s*\)"),
    tables=("array",),
    visibility=lambda definition, place: "private" if definition.name.startswith("_") else "internal",
    missed_branches={"case_statement": "case"},
    line_comment=b"#",
)
