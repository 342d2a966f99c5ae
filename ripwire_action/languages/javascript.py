"""JavaScript, and what TypeScript shares with it."""

from __future__ import annotations

import re
from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING

from ripwire_action.languages.language import Definition, Handler, Language, Place
from ripwire_action.languages.nodes import bound, child, declared, named, text
from ripwire_action.model.symbols import Visibility

if TYPE_CHECKING:
    from tree_sitter import Node

_LITERALS = ("arrow_function", "function_expression", "generator_function")
_AROUND_A_DECLARATION = ("lexical_declaration", "variable_declaration", "ambient_declaration")


def _variable(node: Node) -> Sequence[Definition]:
    name = node.child_by_field_name("name")
    if not name or name.type != "identifier":
        return []
    definition = bound(name, node.child_by_field_name("value"), node, _LITERALS)
    declaration = node.parent
    alone = declaration and declaration.named_child_count == 1
    return [definition._replace(span=declaration) if declaration and alone else definition]


def class_field(node: Node) -> Sequence[Definition]:
    name = child(node, "property", "name")
    return [bound(name, node.child_by_field_name("value"), node, _LITERALS)] if name else []


def _property(node: Node) -> Sequence[Definition]:
    name, value = node.child_by_field_name("key"), node.child_by_field_name("value")
    if name and value and value.type in _LITERALS and name.type == "property_identifier":
        return [bound(name, value, node, _LITERALS)]
    return []


def _assignment(node: Node) -> Sequence[Definition]:
    """`exports.f = …` and `Type.prototype.f = …`."""
    target, value = node.child_by_field_name("left"), node.child_by_field_name("right")
    if not (target and value and value.type in _LITERALS and (name := child(target, "property"))):
        return []
    holder = text(child(target, "object"))
    if holder.endswith(".prototype"):
        return [bound(name, value, node, _LITERALS)._replace(qualifier=(holder.removesuffix(".prototype"),))]
    return [bound(name, value, node, _LITERALS)] if holder in ("exports", "module.exports") else []


def _named_literal(node: Node) -> Sequence[Definition]:
    """Only the function itself can call it by its name."""
    return [each._replace(anonymous=True) for each in named("function")(node)]


def _visibility(definition: Definition, place: Place) -> Visibility:
    span, parent = definition.span, definition.span.parent
    while parent and parent.type in _AROUND_A_DECLARATION:
        parent = parent.parent
    holder = parent.type if parent else ""
    if holder == "object" or definition.qualifier:
        return "internal"
    if holder in ("class_body", "interface_body", "object_type"):
        hidden = definition.name.startswith(("#", "_"))
        return declared(span, {"private": "private"}, "private" if hidden else "public")
    return "public" if holder == "export_statement" or span.type == "assignment_expression" else "private"


def _exported_names(statement: Node, data: bytes) -> list[bytes]:
    """The names in `export {a, b}`, `export default a` and `module.exports = {a, b}`."""
    source = data[statement.start_byte : statement.end_byte]
    if statement.type == "export_statement":
        is_list = not child(statement, "declaration", "source")
    else:
        is_list = source.startswith((b"module.exports", b"exports."))
    return re.findall(rb"[\w$]+", source) if is_list and b"(" not in source else []


def _exports(root: Node, data: bytes) -> Callable[[str], Visibility]:
    statements = root.named_children
    exported = {name.decode() for statement in statements for name in _exported_names(statement, data)}
    is_module = any(each.type in ("import_statement", "export_statement") for each in statements)
    # The top-level names of a plain script are global.
    others: Visibility = "private" if is_module or b"exports" in data or b"require(" in data else "internal"
    return lambda name: "public" if name in exported else others


def _handles_rejection(literal: Node) -> bool:
    """`.catch(literal)` or `.then(other, literal)`."""
    arguments = literal.parent
    call = arguments.parent if arguments and arguments.type == "arguments" else None
    callee = call.child_by_field_name("function") if call else None
    position = {"catch": 0, "then": 1}.get(text(child(callee, "property")) if callee else "")
    if arguments is None or position is None or position >= arguments.named_child_count:
        return False
    return arguments.named_child(position) == literal


JAVASCRIPT = Language(
    name="javascript",
    title="JavaScript",
    family="javascript",
    extensions=(".js", ".jsx", ".mjs", ".cjs"),
    grammar=("tree_sitter_javascript", "language"),
    definitions={
        "function_declaration": named("function"),
        "generator_function_declaration": named("function"),
        "method_definition": named("function"),
        "function_expression": _named_literal,
        "class_declaration": named("type"),
        "class": named("type"),
        "variable_declarator": _variable,
        "field_definition": class_field,
        "pair": _property,
        "assignment_expression": _assignment,
    },
    openings=(rb"\{", rb"=>"),
    literals=_LITERALS,
    labels={"pair": "key", "assignment_expression": "left", "export_statement": "default"},
    calls={"call_expression": "function", "new_expression": "constructor"},
    tables=("array", "object"),
    visibility=_visibility,
    exports=_exports,
    handlers={
        "catch_clause": Handler("catch"),
        **dict.fromkeys(_LITERALS, Handler("rejection handler", applies=_handles_rejection)),
    },
    optional_semicolons=True,
)
