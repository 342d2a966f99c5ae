"""Java."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING

from ripwire_action.languages.language import Definition, Handler, Language, Place
from ripwire_action.languages.nodes import (
    annotated,
    bound,
    child,
    declared,
    keyword,
    named,
)
from ripwire_action.model.symbols import Visibility

if TYPE_CHECKING:
    from tree_sitter import Node

_ACCESS: dict[str, Visibility] = {"private": "private", "public": "public", "protected": "public"}
_INTERFACES = ("interface_declaration", "annotation_type_declaration")


def _fields(node: Node) -> Sequence[Definition]:
    return [
        bound(name, child(each, "value"), node, ("lambda_expression",))
        for each in node.children_by_field_name("declarator")
        if (name := child(each, "name"))
    ]


def _enum_constant(node: Node) -> Sequence[Definition]:
    return named("type" if child(node, "body") else "value")(node)


def _visibility(definition: Definition, place: Place) -> Visibility:
    in_interface = place.owner is not None and place.owner.span.type in _INTERFACES
    is_open = in_interface or definition.span.type == "enum_constant"
    return declared(definition.span, _ACCESS, "public" if is_open else "internal")


JAVA = Language(
    name="java",
    title="Java",
    family="java",
    extensions=(".java",),
    grammar=("tree_sitter_java", "language"),
    definitions={
        **dict.fromkeys(
            ("method_declaration", "constructor_declaration", "compact_constructor_declaration"),
            named("function"),
        ),
        **dict.fromkeys(
            ("class_declaration", "enum_declaration", "record_declaration", *_INTERFACES), named("type")
        ),
        "static_initializer": keyword("static"),
        "enum_constant": _enum_constant,
        "field_declaration": _fields,
        "constant_declaration": _fields,
    },
    openings=(rb"\{", rb"->"),
    inert=("import_declaration",),
    literals=("lambda_expression",),
    calls={"method_invocation": "name", "object_creation_expression": "type"},
    tables=("array_initializer",),
    visibility=_visibility,
    is_test=annotated(r"@\w*Test\b"),
    body=lambda function: child(function, "body", "block"),
    missed_branches={"enhanced_for_statement": "for"},
    handlers={"catch_clause": Handler("catch", broad=rb"\b(Exception|RuntimeException|Throwable|Error)\b")},
)
