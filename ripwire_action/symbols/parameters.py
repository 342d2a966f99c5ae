"""A function's parameters, and ripwire's count of them."""

from __future__ import annotations

from typing import TYPE_CHECKING

from ripwire_action.languages.language import Language
from ripwire_action.languages.nodes import COMMENTS, child, text
from ripwire_action.model.symbols import Parameter
from ripwire_action.symbols.syntax import first_line

if TYPE_CHECKING:
    from tree_sitter import Node

_NOT_PARAMETERS = COMMENTS | {
    "positional_separator",
    "keyword_separator",
    "attribute_item",
    "line_continuation",
}
# What follows one of these can be passed only by name.
_ENDS_POSITIONALS = ("keyword_separator", "list_splat_pattern")
_NAME_FIELDS = ("name", "pattern", "left", "declarator")
_VARIADIC = ("splat", "rest_", "variadic", "spread", "...", "forward_")
_RIPWIRE_LISTS = {
    *("parameter_list", "parameters", "formal_parameters", "parameter_clause", "method_parameters"),
    *("block_parameters", "lambda_parameters", "formal_parameter_list", "function_value_parameters"),
}
_RIPWIRE_REACH = 12


def parameters_of(language: Language, function: Node) -> tuple[Parameter, ...]:
    found: list[Parameter] = []
    by_name = False
    for node in language.parameters(function):
        parts = [node.type, *(each.type for each in node.children)]
        if node.type not in _NOT_PARAMETERS and not node.is_error:
            found.extend(_read(node, parts, by_name or node.type == "keyword_parameter"))
        by_name = by_name or any(part in _ENDS_POSITIONALS for part in parts)
    return tuple(found)


def _read(node: Node, parts: list[str], keyword_only: bool) -> list[Parameter]:
    """One node may declare several, as Go's `a, b int` does."""
    written_type = " ".join(text(node.child_by_field_name("type")).lstrip(":").split())
    variadic = any(word in part for part in parts for word in _VARIADIC)
    optional = "=" in parts or node.type.startswith("optional") or bool(node.child_by_field_name("value"))
    names = node.children_by_field_name("name") if "," in parts else [node]
    return [
        Parameter(
            _name(name), written_type, first_line(name), optional, variadic, keyword_only and not variadic
        )
        for name in names or [node]
    ]


def _name(node: Node) -> str:
    while inner := child(node, *_NAME_FIELDS, "identifier", "variable_declarator", "list_splat_pattern"):
        node = inner
    return " ".join(text(node).split())


def ripwire_count(span: Node) -> int:
    """The size of the first list anywhere in the definition, be it a receiver's or a block's."""
    stack = [(span, 0)]
    while stack:
        node, depth = stack.pop()
        if node.type == "function_value_parameters":
            return sum(each.type == "parameter" for each in node.named_children)
        if node.type in _RIPWIRE_LISTS:
            return sum(each.type != "comment" for each in node.named_children)
        if depth < _RIPWIRE_REACH:
            stack.extend((each, depth + 1) for each in reversed(node.named_children))
    return 0
