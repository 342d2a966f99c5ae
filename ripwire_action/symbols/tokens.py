"""A definition's tokens: as written, and as a shape that a formatter cannot change."""

from __future__ import annotations

import re
from collections.abc import Collection, Iterator, Sequence
from itertools import chain, pairwise
from typing import TYPE_CHECKING

from ripwire_action.languages.language import Definition, Language
from ripwire_action.languages.nodes import COMMENTS, STRINGS

if TYPE_CHECKING:
    from tree_sitter import Node

_SILENT = COMMENTS | {"line_continuation"}
_CLOSERS = (b")", b"]", b"}", b">", b"|")
_CODE_IN_STRINGS = ("interpolation", "template_substitution")
_END_OF_BLOCK = b"\n"
# A formatter adds and removes the brackets of these nodes, or of these in such a parent. A shape drops them,
_OPTIONAL_BRACKETS = {
    *("parenthesized_expression", "parenthesized_type", "with_clause"),
    *(("arrow_function", "formal_parameters"), ("closure_expression", "block"), ("match_arm", "block")),
}
# and puts its own around every tuple and operation, so that grouping still tells.
_TUPLES = {"tuple", "tuple_pattern", "expression_list", "pattern_list"}
_OPERATIONS = {
    *("binary_expression", "binary_operator", "boolean_operator", "comparison_operator", "binary"),
    *("unary_expression", "unary_operator", "not_operator", "unary", "await", "await_expression"),
    *("conditional_expression", "ternary_expression", "conditional", "assignment_expression"),
    *("additive_expression", "multiplicative_expression", "conjunction_expression", "disjunction_expression"),
    *("as_expression", "cast_expression", "type_cast_expression", "pointer_expression", "closure_expression"),
}


def is_docstring(node: Node) -> bool:
    """Any statement that is only a string."""
    return node.type == "expression_statement" and node.child_count == 1 and node.children[0].type == "string"


def raw(language: Language, data: bytes, root: Node, whole: Collection[Node] = ()) -> list[bytes]:
    return [token for token, _, _ in _tokens(language, data, root, whole, canonical=False) if token.strip()]


def shape(
    language: Language, data: bytes, definition: Definition, whole: Collection[Node] = ()
) -> Iterator[bytes]:
    """Each node in `whole` is one token."""
    name = definition.name.encode()
    for token, following in pairwise(chain(_plain(language, data, definition, whole), [b""])):
        is_own_call = token == name and following == b"("
        if not is_own_call and not (token == b"," and following in _CLOSERS):
            yield token


def _plain(
    language: Language, data: bytes, definition: Definition, whole: Collection[Node]
) -> Iterator[bytes]:
    for token, kind, node in _tokens(language, data, definition.span, whole, canonical=True):
        if node is None:
            yield token
        elif kind in STRINGS:
            yield _string(token, node)
        elif node != definition.name_node and not (token == b";" and language.optional_semicolons):
            # Text in JSX is wrapped like code.
            yield from token.split()


def _string(token: bytes, node: Node) -> bytes:
    """With one kind of quote, and without the layout of the code in it."""
    if b"{" in token:
        text, start = bytearray(token), node.start_byte
        for code in (each for each in reversed(node.children) if each.type in _CODE_IN_STRINGS):
            part = slice(code.start_byte - start, code.end_byte - start)
            text[part] = re.sub(rb"[\s,;()]", b"", token[part])
        token = bytes(text)
    return token.replace(b"'", b'"').replace(b'\\"', b'"')


def _tokens(
    language: Language, data: bytes, root: Node, whole: Collection[Node], *, canonical: bool
) -> Iterator[tuple[bytes, str, Node | None]]:
    """Each token, with its node and that node's type unless it is to be taken as it is."""
    statement = "expression_statement" if language.docstrings else None
    stack: list[tuple[str, Iterator[Node | bytes]]] = [("", iter([root]))]
    while stack:
        parent_kind, parts = stack[-1]
        for part in parts:
            if isinstance(part, bytes):
                yield part, "", None
            elif (kind := part.type) in _SILENT or (kind == statement and is_docstring(part)):
                continue
            elif kind in STRINGS or not part.child_count:
                yield data[part.start_byte : part.end_byte], kind, part
            elif part in whole:
                yield data[part.start_byte : part.end_byte], kind, None
            else:
                inside = _canonical(language, part, parent_kind) if canonical else part.children
                stack.append((kind, iter(inside)))
                break
        else:
            stack.pop()


def _canonical(language: Language, node: Node, parent_kind: str) -> Sequence[Node | bytes]:
    kind, children = node.type, node.children
    if kind == language.indented_block:
        return [*children, _END_OF_BLOCK]
    if kind in _OPERATIONS:
        return [b"(", *children, b")"]
    if kind in _TUPLES:
        return (
            [b"(", *_bare(children), b")"] if any(each.type == "," for each in children) else _bare(children)
        )
    if kind in _OPTIONAL_BRACKETS or (parent_kind, kind) in _OPTIONAL_BRACKETS or kind == "match_arm":
        return _bare(children)
    if kind == "import_from_statement":
        return _bare([each for each in children if each.type not in ("(", ")")])
    return children[1:] if kind == "union_type" and children[0].type == "|" else children


def _bare(children: list[Node]) -> list[Node]:
    """Without brackets around them, or a comma after the last."""
    inner = children[1:-1] if children[0].type in ("(", "{") else children
    return inner[:-1] if inner and inner[-1].type == "," else inner
