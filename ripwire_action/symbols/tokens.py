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
_SILENT_OR_STATEMENT = _SILENT | {"expression_statement"}
_CLOSERS = (b")", b"]", b"}", b">", b"|")
_CODE_IN_STRINGS = ("interpolation", "template_substitution")
_END_OF_BLOCK = b"\n"
# A formatter adds and removes the brackets of these nodes, or of these in such a parent. A shape drops them,
_OPTIONAL_BRACKETS = {"parenthesized_expression", "parenthesized_type", "with_clause", "match_arm"}
_OPTIONAL_BRACKETS_IN = {
    "formal_parameters": ("arrow_function",),
    "block": ("closure_expression", "match_arm"),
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
_RESHAPED = {
    *_OPTIONAL_BRACKETS,
    *_OPTIONAL_BRACKETS_IN,
    *_TUPLES,
    *_OPERATIONS,
    "import_from_statement",
    "union_type",
}


def is_docstring(node: Node) -> bool:
    """Any statement that is only a string."""
    return node.type == "expression_statement" and node.child_count == 1 and node.children[0].type == "string"


def raw(language: Language, data: bytes, root: Node, whole: Collection[Node] = ()) -> list[bytes]:
    """Each node in `whole` is one token."""
    tokens, cursor = [], root.walk()
    down, onward, silent = cursor.goto_first_child, cursor.goto_next_sibling, _may_be_silent(language)
    while node := cursor.node:
        if (kind := node.type) not in silent or not _is_silent(node):
            if kind not in STRINGS and not (whole and node in whole) and down():
                continue
            tokens.append(data[node.start_byte : node.end_byte])
        while not onward():
            if not cursor.goto_parent():
                return list(filter(bytes.strip, tokens))
    return tokens


def shape(
    language: Language, data: bytes, definition: Definition, whole: Collection[Node] = ()
) -> Iterator[bytes]:
    """Each node in `whole` is one token."""
    name = definition.name.encode()
    for token, following in pairwise(chain(_plain(language, data, definition, whole), [b""])):
        is_own_call = token == name and following == b"("
        if not is_own_call and not (token == b"," and following in _CLOSERS):
            yield token


def shared(language: Language, data: bytes, root: Node, other_data: bytes, other_root: Node) -> set[Node]:
    """The nodes of two versions that have the same place and text, up to where the versions part."""
    found: set[Node] = set()
    stack = [zip([root], [other_root], strict=True)]
    while stack:
        for one, other in stack[-1]:
            if one.type != other.type:
                return found
            if data[one.start_byte : one.end_byte] == other_data[other.start_byte : other.end_byte]:
                found.update((one, other))
            elif one.type in STRINGS or not one.child_count:
                return found
            else:
                stack.append(zip(_code_in(language, one), _code_in(language, other), strict=False))
                break
        else:
            stack.pop()
    return found


def _code_in(language: Language, node: Node) -> Iterator[Node]:
    silent = _may_be_silent(language)
    return (each for each in node.children if each.type not in silent or not _is_silent(each))


def _may_be_silent(language: Language) -> Collection[str]:
    return _SILENT_OR_STATEMENT if language.docstrings else _SILENT


def _is_silent(node: Node) -> bool:
    return node.type in _SILENT or is_docstring(node)


def _plain(
    language: Language, data: bytes, definition: Definition, whole: Collection[Node]
) -> Iterator[bytes]:
    silent, name = _may_be_silent(language), definition.name_node
    name_start = name.start_byte if name else -1
    # A node holds on to the children that it is asked for, so the walk starts from a copy.
    stack: list[tuple[str, Iterator[Node | bytes]]] = [
        ("", iter([definition.span.walk().node or definition.span]))
    ]
    while stack:
        parent_kind, parts = stack[-1]
        for part in parts:
            if isinstance(part, bytes):
                yield part
            elif (kind := part.type) in silent and _is_silent(part):
                continue
            elif kind in STRINGS:
                yield _string(data[part.start_byte : part.end_byte], part)
            elif not part.child_count:
                token = data[(start := part.start_byte) : part.end_byte]
                if not (start == name_start and part == name) and not (
                    token == b";" and language.optional_semicolons
                ):
                    # Text in JSX is wrapped like code.
                    yield from token.split()
            elif whole and part in whole:
                yield data[part.start_byte : part.end_byte]
            else:
                is_reshaped = kind in _RESHAPED or kind == language.indented_block
                stack.append(
                    (kind, iter(_canonical(language, part, parent_kind) if is_reshaped else part.children))
                )
                break
        else:
            stack.pop()


def _string(token: bytes, node: Node) -> bytes:
    """With one kind of quote, and without the layout of the code in it."""
    if b"{" in token:
        text, start = bytearray(token), node.start_byte
        for code in (each for each in reversed(node.children) if each.type in _CODE_IN_STRINGS):
            part = slice(code.start_byte - start, code.end_byte - start)
            text[part] = re.sub(rb"[\s,;()]", b"", token[part])
        token = bytes(text)
    return token.replace(b"'", b'"').replace(b'\\"', b'"')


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
    if kind in _OPTIONAL_BRACKETS or parent_kind in _OPTIONAL_BRACKETS_IN.get(kind, ()):
        return _bare(children)
    if kind == "import_from_statement":
        return _bare([each for each in children if each.type not in ("(", ")")])
    return children[1:] if kind == "union_type" and children[0].type == "|" else children


def _bare(children: list[Node]) -> list[Node]:
    """Without brackets around them, or a comma after the last."""
    inner = children[1:-1] if children[0].type in ("(", "{") else children
    return inner[:-1] if inner and inner[-1].type == "," else inner
