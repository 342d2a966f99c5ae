"""Python."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING

from ripwire_action.languages.language import Definition, Handler, Language, Place
from ripwire_action.languages.nodes import bound, named, text
from ripwire_action.model.symbols import Visibility

if TYPE_CHECKING:
    from tree_sitter import Node

# Room for a docstring, `...` and a comment. A larger body is spared the search for decorators.
_STUB_NODES = 12


def _assignment(node: Node) -> Sequence[Definition]:
    name = node.child_by_field_name("left")
    if not name or name.type != "identifier":
        return []
    return [bound(name, node.child_by_field_name("right"), node, ("lambda",))]


def _body(function: Node) -> Node | None:
    """The `...` under `@overload` is no body."""
    body = function.child_by_field_name("body")
    if body and body.descendant_count <= _STUB_NODES and (parent := function.parent):
        around = parent.children if parent.type == "decorated_definition" else ()
        decorators = (text(each) for each in around if each.type == "decorator")
        if any(decorator.endswith("overload") for decorator in decorators):
            return None
    return body


def _visibility(definition: Definition, place: Place) -> Visibility:
    name = definition.name
    is_local = place.owner is not None and place.owner.form == "function"
    return "private" if is_local or (name.startswith("_") and not name.endswith("_")) else "public"


PYTHON = Language(
    name="python",
    title="Python",
    family="python",
    extensions=(".py", ".pyi"),
    grammar=("tree_sitter_python", "language"),
    definitions={
        "function_definition": named("function"),
        "class_definition": named("type"),
        "assignment": _assignment,
    },
    openings=(rb"def[\s\\]", rb"class[\s\\]", rb"lambda"),
    inert=("import_statement", "import_from_statement", "decorator", "call", "argument_list", "string"),
    literals=("lambda",),
    labels={"pair": "key", "keyword_argument": "name", "assignment": "left"},
    calls={"call": "function"},
    scope="self",
    tables=("list", "dictionary", "set", "tuple"),
    visibility=_visibility,
    internal_paths=r"(^|/)_[^_]",
    body=_body,
    missed_branches={"match_statement": "match"},
    handlers={"except_clause": Handler("except", "block", rb"^except\s*:|(?<![\w.])(Base)?Exception\b")},
    bare_log=rb"(?s)(?!.*(exc_info|traceback|_exc\b))(print|[\w.]*\.(debug|info|warn|warning|error))\(",
    line_comment=b"#",
    docstrings=True,
    indented_block="block",
)
