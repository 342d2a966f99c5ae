"""A function's parameters, and ripwire's count of them."""

from __future__ import annotations

import re
from functools import lru_cache
from itertools import groupby, takewhile
from typing import TYPE_CHECKING

from ripwire_action.languages.language import Language
from ripwire_action.languages.nodes import COMMENTS, child, text
from ripwire_action.model.symbols import Parameter
from ripwire_action.symbols.syntax import first_line

if TYPE_CHECKING:
    from tree_sitter import Node

_NOT_PARAMETERS = {
    *COMMENTS,
    *("positional_separator", "keyword_separator", "receiver_parameter", "line_continuation", "ERROR"),
}
# What follows one of these can be passed only by name.
_ENDS_POSITIONALS = ("keyword_separator", "list_splat_pattern")
_NAMES = (
    *("name", "pattern", "left", "declarator", "identifier"),
    *("variable_declarator", "variadic_declarator", "list_splat_pattern", "dictionary_splat_pattern"),
)
_VARIADIC = (
    *("list_splat_pattern", "dictionary_splat_pattern", "rest_pattern", "splat_parameter"),
    *("hash_splat_parameter", "variadic_", "forward_parameter", "...", "params", "vararg"),
)
_RIPWIRE_LISTS = {
    *("parameter_list", "parameters", "formal_parameters", "parameter_clause", "method_parameters"),
    *("block_parameters", "lambda_parameters", "formal_parameter_list", "function_value_parameters"),
}
_RIPWIRE_REACH = 12


def parameters_of(language: Language, function: Node) -> tuple[Parameter, ...]:
    found: list[Parameter] = []
    by_name = False
    for is_comma, nodes in groupby(language.parameters(function), lambda node: node.type == ","):
        group = [] if is_comma else list(nodes)
        before_default = takewhile(lambda node: node.type != "=", group)
        declared = [node for node in before_default if node.is_named and node.type not in _NOT_PARAMETERS]
        parts = [_part(each) for node in group for each in (node, *node.children)]
        if declared:
            found.extend(_read(declared[-1], parts, by_name or "keyword_parameter" in parts))
        by_name = by_name or any(part in _ENDS_POSITIONALS for part in parts)
    return tuple(found)


def _part(node: Node) -> str:
    return text(node) if node.type == "parameter_modifier" else node.type


def _read(node: Node, parts: list[str], by_name: bool) -> list[Parameter]:
    """One node may declare several, as Go's `a, b int` does."""
    # What a destructured parameter holds says nothing of the parameter.
    parts = [] if node.type in ("object_pattern", "array_pattern") else parts
    variadic = any(part.startswith(_VARIADIC) for part in parts)
    optional = "=" in parts or node.type.startswith("optional") or bool(node.child_by_field_name("value"))
    names = node.children_by_field_name("name") if "," in parts else []
    return [
        Parameter(_name(each), _type(node), first_line(each), optional, variadic, by_name and not variadic)
        for each in names or [node]
    ]


def _name(node: Node) -> str:
    while node.child_count and (inner := child(node, *_NAMES)):
        node = inner
    return _compact(text(node))


def _type(node: Node) -> str:
    written = text(node.child_by_field_name("type"))
    # Kotlin and Swift give the type no field of its own.
    if node.type == "parameter" and child(node, ":"):
        written = text(node).partition(":")[2].removesuffix("...")
    # In C and C++, part of the type is written around the name.
    declarator = node.child_by_field_name("declarator")
    around = re.sub(r"[^*&]", "", text(declarator)) if declarator else ""
    return _compact(written.lstrip(":| \n\t")) + around


@lru_cache(maxsize=4096)
def _compact(source: str) -> str:
    """The same text, however a formatter wraps it."""
    tight = re.sub(r" ?([^\w ]) ?", r"\1", " ".join(source.split())).replace("'", '"')
    return re.sub(r"[,;](?=[])}>])", "", tight)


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
