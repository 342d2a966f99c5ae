"""A definition's tokens: as written, and as a shape that a formatter cannot change."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from itertools import zip_longest
from typing import TYPE_CHECKING

from ripwire_action.languages.language import Definition, Language
from ripwire_action.languages.nodes import COMMENTS, STRINGS

if TYPE_CHECKING:
    from tree_sitter import Node

_SILENT = COMMENTS | {"line_continuation"}
_CLOSERS = (b")", b"]", b"}", b">", b"|", b"")
_END_OF_BLOCK = b"\n"
# Directly in a node whose type ends so, parentheses only let an expression span lines.
_WHOLE_EXPRESSION = ("statement", "clause", "assignment", "declarator", "pair", "argument", "arrow_function")


def is_docstring(node: Node) -> bool:
    """Any statement that is only a string."""
    return node.type == "expression_statement" and node.child_count == 1 and node.children[0].type == "string"


def raw(language: Language, data: bytes, root: Node) -> list[bytes]:
    tokens = (data[node.start_byte : node.end_byte] for node, _ in _leaves(language, root, _children) if node)
    return [token for token in tokens if token.strip()]


def shape(language: Language, data: bytes, definition: Definition) -> tuple[bytes, ...]:
    tokens: list[bytes] = []
    for node, kind in _leaves(language, definition.span, _significant_children):
        if node is None:
            tokens.append(_END_OF_BLOCK)
        elif kind in STRINGS:
            tokens.append(data[node.start_byte : node.end_byte].replace(b"'", b'"'))
        elif node != definition.name_node and not (kind == ";" and language.optional_semicolons):
            # Text in JSX is wrapped like code.
            tokens.extend(data[node.start_byte : node.end_byte].split())
    own_call = (definition.name.encode(), b"(")
    return tuple(
        token
        for token, following in zip_longest(tokens, tokens[1:], fillvalue=b"")
        if not (token == b"," and following in _CLOSERS) and (token, following) != own_call
    )


def _children(node: Node, parent_kind: str) -> list[Node]:
    return node.children


def _significant_children(node: Node, parent_kind: str) -> list[Node]:
    """Without the parentheses that a formatter adds and removes."""
    children = node.children
    if node.type == "parenthesized_expression":
        is_optional = parent_kind.endswith(_WHOLE_EXPRESSION) or children[1].type.startswith("jsx")
    else:
        is_optional = parent_kind == "arrow_function" and node.type == "formal_parameters"
    return children[1:-1] if is_optional else children


def _leaves(
    language: Language, root: Node, children_of: Callable[[Node, str], list[Node]]
) -> Iterator[tuple[Node | None, str]]:
    """Each token's node and type. None stands for the end of an indented block."""
    stack = [("", iter([root]))]
    while stack:
        parent_kind, children = stack[-1]
        for node in children:
            kind = node.type
            if kind in _SILENT or (language.docstrings and is_docstring(node)):
                continue
            if kind in STRINGS or not node.child_count:
                yield node, kind
            else:
                stack.append((kind, iter(children_of(node, parent_kind))))
                break
        else:
            stack.pop()
            if parent_kind and parent_kind == language.indented_block:
                yield None, parent_kind
