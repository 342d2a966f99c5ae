"""TypeScript and TSX, whose grammars differ only in how they read `<`."""

from dataclasses import replace

from ripwire_action.languages.javascript import JAVASCRIPT, class_field
from ripwire_action.languages.nodes import named

TYPESCRIPT = replace(
    JAVASCRIPT,
    name="typescript",
    title="TypeScript",
    extensions=(".ts", ".mts", ".cts"),
    grammar=("tree_sitter_typescript", "language_typescript"),
    definitions={
        **JAVASCRIPT.definitions,
        "function_signature": named("function"),
        "method_signature": named("function"),
        "abstract_method_signature": named("function"),
        "abstract_class_declaration": named("type"),
        "interface_declaration": named("type"),
        "enum_declaration": named("type"),
        "type_alias_declaration": named("type"),
        "internal_module": named("type"),
        "public_field_definition": class_field,
    },
)

TSX = replace(
    TYPESCRIPT,
    name="tsx",
    title="TSX",
    extensions=(".tsx",),
    grammar=("tree_sitter_typescript", "language_tsx"),
)
