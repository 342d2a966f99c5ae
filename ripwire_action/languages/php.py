"""PHP."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING

from ripwire_action.languages.language import Definition, Handler, Language
from ripwire_action.languages.nodes import (
    bound,
    child,
    declared,
    named,
)

if TYPE_CHECKING:
    from tree_sitter import Node

_TYPES = ("class", "interface", "trait", "enum")


def _constants(node: Node) -> Sequence[Definition]:
    elements = (each for each in node.named_children if each.type == "const_element")
    return [bound(name, None, node, ()) for each in elements if (name := child(each, "name"))]


PHP = Language(
    name="php",
    title="PHP",
    family="php",
    extensions=(".php", ".phtml"),
    grammar=("tree_sitter_php", "language_php"),
    definitions={
        "function_definition": named("function"),
        "method_declaration": named("function"),
        **{f"{word}_declaration": named("type") for word in _TYPES},
        "const_declaration": _constants,
    },
    openings=(rb"function", rb"fn"),
    literals=("anonymous_function", "arrow_function"),
    labels={"assignment_expression": "left"},
    calls={
        "function_call_expression": "function",
        "member_call_expression": "name",
        "scoped_call_expression": "name",
    },
    tables=("array_creation_expression",),
    visibility=lambda definition, place: declared(definition.span, {"private": "private"}, "public"),
    missed_clauses={"else_if_clause": "elseif"},
    ignores_case=True,
    handlers={"catch_clause": Handler("catch", broad=rb"\b(Exception|Throwable|Error)\b")},
)
