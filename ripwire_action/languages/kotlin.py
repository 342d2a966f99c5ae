"""Kotlin."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING

from ripwire_action.languages.language import Definition, Handler, Language
from ripwire_action.languages.nodes import (
    annotated,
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

_ACCESS: dict[str, Visibility] = {"private": "private", "internal": "internal"}
_LITERALS = ("lambda_literal", "anonymous_function")


def _property(node: Node) -> Sequence[Definition]:
    """One with an accessor is measured as a function."""
    variable = child(node, "variable_declaration")
    if not variable or not (name := child(variable, "identifier")):
        return []
    return [Definition("function" if _body(node) else "value", text(name), name, node, node)]


def _companion(node: Node) -> Sequence[Definition]:
    return named("type")(node) or [Definition("type", "Companion", node.children[0], node, node)]


def _body(function: Node) -> Node | None:
    if function.type == "lambda_literal":
        return function
    accessors = (each for each in function.children if each.type in ("getter", "setter"))
    bodies = (child(each, "function_body", "block") for each in (function, *accessors))
    return next(filter(None, bodies), None)


KOTLIN = Language(
    name="kotlin",
    title="Kotlin",
    # Each calls the other's functions by their own names.
    family="java",
    extensions=(".kt",),
    grammar=("tree_sitter_kotlin", "language"),
    # The grammar does not know the prefix of a `$$"…"` string.
    noise=rb'(?<=[\s(=,])\$\$++(?="[^\s,)])',
    definitions={
        "function_declaration": named("function"),
        "secondary_constructor": keyword("constructor"),
        "anonymous_initializer": keyword("init"),
        "class_declaration": named("type"),
        "object_declaration": named("type"),
        "companion_object": _companion,
        "type_alias": named("type", "type"),
        "property_declaration": _property,
    },
    openings=(rb"\{", rb"fun"),
    literals=_LITERALS,
    calls={"call_expression": ""},
    scope="owner",
    visibility=lambda definition, place: declared(definition.span, _ACCESS, "public"),
    is_test=annotated(r"@\w*Test\b"),
    body=_body,
    parameters=lambda function: children(function, "function_value_parameters", "lambda_parameters"),
    branches={"do_while_statement": "do", "when_expression": "when", "catch_block": "catch"},
    handlers={"catch_block": Handler("catch", "block", rb"\b(Exception|RuntimeException|Throwable|Error)\b")},
)
