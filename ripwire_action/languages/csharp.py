"""C#."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING

from ripwire_action.languages.language import Definition, Handler, Language, Place
from ripwire_action.languages.nodes import (
    annotated,
    bound,
    child,
    children,
    declared,
    keyword,
    named,
    text,
)
from ripwire_action.model.symbols import Visibility

if TYPE_CHECKING:
    from tree_sitter import Node

_ACCESS: dict[str, Visibility] = {
    "public": "public",
    "protected": "public",
    "internal": "internal",
    "private": "private",
}
_LITERALS = ("lambda_expression", "anonymous_method_expression")
_TYPES = ("class", "struct", "interface", "record", "enum", "delegate")


def _fields(node: Node) -> Sequence[Definition]:
    return [
        bound(name, each.named_children[-1], node, _LITERALS)
        for each in children(node, "variable_declaration")
        if each.type == "variable_declarator" and (name := child(each, "name"))
    ]


def _property(node: Node) -> Sequence[Definition]:
    """One with code is measured as a function."""
    return named("function" if _body(node) else "value")(node)


def _operator(node: Node) -> Sequence[Definition]:
    return keyword(f"operator {text(child(node, 'operator', 'type'))}")(node)


def _body(function: Node) -> Node | None:
    accessors = function.child_by_field_name("accessors")
    if accessors and any(child(each, "body") for each in accessors.named_children):
        return accessors
    return child(function, "body", "arrow_expression_clause", "block")


def _visibility(definition: Definition, place: Place) -> Visibility:
    owner, span = place.owner, definition.span
    if owner is None or child(span, "explicit_interface_specifier"):
        return declared(span, _ACCESS, "internal")
    return declared(span, _ACCESS, "public" if owner.span.type == "interface_declaration" else "private")


CSHARP = Language(
    name="csharp",
    title="C#",
    family="csharp",
    extensions=(".cs",),
    grammar=("tree_sitter_c_sharp", "language"),
    # The grammar skips every arm of an `#if` but the first. Where an arm is whole, the next is joined to it.
    noise=rb"(?<=[;}])\s*\n[ \t]*#[ \t]*(?:else|elif)\b.*(?=\n\s*[\w\[/])",
    definitions={
        **dict.fromkeys(
            ("method_declaration", "constructor_declaration", "local_function_statement"), named("function")
        ),
        **{f"{word}_declaration": named("type") for word in _TYPES},
        "destructor_declaration": keyword("Finalize"),
        "indexer_declaration": keyword("this"),
        "operator_declaration": _operator,
        "conversion_operator_declaration": _operator,
        "property_declaration": _property,
        "field_declaration": _fields,
    },
    openings=(rb"\{", rb"=>"),
    literals=_LITERALS,
    labels={"assignment_expression": "left"},
    calls={"invocation_expression": "function"},
    tables=("initializer_expression", "collection_expression"),
    visibility=_visibility,
    is_test=annotated(r"\[(Fact|Theory|Test|TestCase|TestMethod|TestFixture|TestClass)\b"),
    body=_body,
    handlers={
        "catch_clause": Handler("catch", broad=rb"^catch\s*(\(\s*(System\.)?Exception\b\s*\w*\s*\))?\s*($|/)")
    },
)
