"""Swift."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING

from ripwire_action.languages.language import Definition, Handler, Language, Place
from ripwire_action.languages.nodes import (
    annotated,
    child,
    declared,
    named,
    text,
)
from ripwire_action.model.symbols import Visibility

if TYPE_CHECKING:
    from tree_sitter import Node

_ACCESS: dict[str, Visibility] = {
    "private": "private",
    "fileprivate": "private",
    "internal": "internal",
    "public": "public",
    "open": "public",
}


def _type(node: Node) -> Sequence[Definition]:
    name = child(node, "name")
    *qualifier, last = text(name).partition("<")[0].split(".")
    return [
        Definition(
            "namespace" if child(node, "extension") else "type", last, name, node, node, tuple(qualifier)
        )
    ]


def _property(node: Node) -> Sequence[Definition]:
    """A computed or observed one is measured as a function."""
    return named("function" if _body(node) else "value")(node)


def _body(function: Node) -> Node | None:
    if function.type == "lambda_literal":
        return function
    return child(function, "body", "computed_property", "willset_didset_block")


def _parameters(function: Node) -> Sequence[Node]:
    """They stand in the declaration itself, with no list around them."""
    return [each for each in function.children if each.type in ("parameter", "=", ",")]


def _visibility(definition: Definition, place: Place) -> Visibility:
    owner = place.owner
    if definition.form == "namespace" or (owner and owner.span.type == "protocol_declaration"):
        return "public"
    inherited = (
        declared(owner.span, _ACCESS, "internal") if owner and owner.form == "namespace" else "internal"
    )
    return declared(definition.span, _ACCESS, inherited)


SWIFT = Language(
    name="swift",
    title="Swift",
    family="swift",
    extensions=(".swift",),
    grammar=("tree_sitter_swift", "language"),
    definitions={
        "function_declaration": named("function"),
        "protocol_function_declaration": named("function"),
        "init_declaration": named("function", "init"),
        "deinit_declaration": named("function", "deinit"),
        "subscript_declaration": named("function", "subscript"),
        "class_declaration": _type,
        "protocol_declaration": _type,
        "typealias_declaration": named("type"),
        "property_declaration": _property,
    },
    literals=("lambda_literal",),
    calls={"call_expression": ""},
    tables=("array_literal", "dictionary_literal"),
    visibility=_visibility,
    is_test=annotated(r"@(Test|Suite)\b"),
    body=_body,
    parameters=_parameters,
    missed_branches={"guard_statement": "guard", "catch_block": "catch", "repeat_while_statement": "repeat"},
    false_branches=("do_statement",),
    handlers={"catch_block": Handler("catch", "statements", rb"^catch\s*(let \w+\s*)?\{")},
)
