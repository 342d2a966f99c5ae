"""Ways to read syntax nodes that several languages share."""

from __future__ import annotations

import re
from collections.abc import Callable, Collection, Mapping, Sequence
from typing import TYPE_CHECKING, Literal

from ripwire_action.languages.language import Definition, Reader
from ripwire_action.model.symbols import Form, Visibility

if TYPE_CHECKING:
    from tree_sitter import Node

COMMENTS = frozenset({"comment", "line_comment", "block_comment", "multiline_comment", "html_comment"})
STRINGS = frozenset(
    {
        *("string", "string_literal", "raw_string", "raw_string_literal", "interpreted_string_literal"),
        *("template_string", "interpolated_string_expression", "encapsed_string", "verbatim_string_literal"),
        *("line_string_literal", "multi_line_string_literal", "multiline_string_literal"),
        *("heredoc", "heredoc_body", "nowdoc", "char_literal", "character_literal", "regex"),
    }
)
_MODIFIERS = frozenset(
    {"modifier", "visibility_modifier", "accessibility_modifier", "storage_class_specifier"}
)
_WRAPPERS = frozenset({"parenthesized_expression", "as_expression", "satisfies_expression", "type_assertion"})
_BESIDE_A_VALUE = COMMENTS | {"type_arguments"}


def text(node: Node | None) -> str:
    return (node.text or b"").decode(errors="replace") if node else ""


def child(node: Node, *names: str) -> Node | None:
    """The child in the first of these fields that is set, else the first child of one of these types."""
    for name in names:
        if found := node.child_by_field_name(name):
            return found
    for each in node.children:
        if each.type in names:
            return each
    return None


def children(node: Node, *names: str) -> list[Node]:
    """The children of that child."""
    found = child(node, *names)
    return found.children if found else []


def named(form: Form | Literal["namespace"], *names: str) -> Reader:
    """Reads a definition that is one node, with its name in a child."""
    names = names or ("name",)

    def read(node: Node) -> Sequence[Definition]:
        name = child(node, *names)
        return [Definition(form, text(name), name, node, node)] if name else []

    return read


def keyword(name: str) -> Reader:
    """Reads a function that the language calls itself, such as an initialiser."""
    return lambda node: [Definition("function", name, node.children[0], node, node, anonymous=True)]


def annotated(pattern: str) -> Callable[[Definition], bool]:
    """Tells whether a definition has such an annotation."""

    def has(definition: Definition) -> bool:
        lists = (each for each in definition.span.children if each.type in ("modifiers", "attribute_list"))
        return any(re.search(pattern, text(each)) for each in lists)

    return has


def bound(name: Node, value: Node | None, span: Node, literals: Collection[str]) -> Definition:
    """A name that is given a value: a function if the value is a function literal."""
    inner = value
    while inner and inner.type in _WRAPPERS:
        inner = next((each for each in inner.named_children if each.type not in _BESIDE_A_VALUE), None)
    if inner and inner.type in literals:
        return Definition("function", text(name), name, span, inner)
    return Definition("value", text(name), name, span, value or name)


def modifiers(node: Node) -> list[str]:
    """The keywords and annotations of a declaration."""
    words: list[str] = []
    for each in node.children:
        if each.type == "modifiers":
            words.extend(map(text, each.children))
        elif each.type in _MODIFIERS:
            words.append(text(each))
    return words


def declared(node: Node, meanings: Mapping[str, Visibility], default: Visibility) -> Visibility:
    """The meaning of the first of these modifiers that the declaration has."""
    words = modifiers(node)
    return next((meaning for word, meaning in meanings.items() if word in words), default)
