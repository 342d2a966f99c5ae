"""Go."""

from __future__ import annotations

import re
from collections.abc import Sequence
from typing import TYPE_CHECKING

from ripwire_action.languages.language import Definition, Handler, Language, Place
from ripwire_action.languages.nodes import bound, child, named, text
from ripwire_action.model.symbols import Visibility

if TYPE_CHECKING:
    from tree_sitter import Node


def _method(node: Node) -> Sequence[Definition]:
    receiver = child(node, "receiver")
    while receiver and (
        inner := child(receiver, "type", "parameter_declaration", "generic_type", "type_identifier")
    ):
        receiver = inner
    qualifier = (text(receiver),) if receiver else ()
    return [each._replace(qualifier=qualifier) for each in named("function")(node)]


def _values(node: Node) -> Sequence[Definition]:
    names = [name for name in node.children_by_field_name("name") if name.is_named]
    listed = node.child_by_field_name("value")
    values = listed.named_children if listed else []
    return [
        bound(name, values[index] if index < len(values) else None, node, ("func_literal",))
        for index, name in enumerate(names)
    ]


def _visibility(definition: Definition, place: Place) -> Visibility:
    return "public" if definition.name[:1].isupper() else "private"


def _tests_an_error(node: Node) -> bool:
    is_test = re.fullmatch(r"\w*[eE]rr\w*\s*!=\s*nil", text(child(node, "condition")))
    return bool(is_test) and not child(node, "alternative")


GO = Language(
    name="go",
    title="Go",
    family="go",
    extensions=(".go",),
    grammar=("tree_sitter_go", "language"),
    definitions={
        "function_declaration": named("function"),
        "method_declaration": _method,
        "method_elem": named("function"),
        "type_spec": named("type"),
        "type_alias": named("type"),
        "var_spec": _values,
        "const_spec": _values,
    },
    openings=(rb"func",),
    inert=("import_declaration",),
    literals=("func_literal",),
    labels={"keyed_element": "key"},
    calls={"call_expression": "function"},
    scope="owner",
    tables=("literal_value",),
    visibility=_visibility,
    internal_paths=r"(^|/)internal/|^cmd/",
    missed_branches={
        "expression_switch_statement": "switch",
        "type_switch_statement": "switch",
        "select_statement": "select",
    },
    handlers={"if_statement": Handler("error check", "consequence", applies=_tests_an_error)},
)
