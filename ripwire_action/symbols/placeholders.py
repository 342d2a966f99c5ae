"""Stubs, and TODO comments that no issue tracks."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING

from ripwire_action.languages.nodes import COMMENTS, STRINGS, text
from ripwire_action.model.symbols import Cost
from ripwire_action.symbols.syntax import first_line
from ripwire_action.symbols.tokens import raw
from ripwire_action.symbols.walker import Function, Landmark

if TYPE_CHECKING:
    from tree_sitter import Node

_TODO = r"[\s/*#!]*(TODO|FIXME)\b"
_TRACKED = r"#\d+|://|\b[A-Z][A-Z0-9]+-\d+|(?i:\b(issue|bug|gh)[\s/-]*\d+)"
_STUB = (
    rb"\b(?:(?:todo|unimplemented)!|(?<!\.)TODO\(|throw new (?:\w+\.)?NotImplementedException"
    rb"|(?:raise|throw|panic|fatalError)\b[^\n]{0,80}?[\"'`][^\n]{0,80}?(?i:not (?:yet )?implemented))[^\n]*"
)
# Such a message marks a method that is left to subclasses.
_ABSTRACT = rb"(?i)subclass|abstract|overrid"


def placeholders(
    function: Function, marks: Sequence[Landmark], nested: Sequence[Node], is_method: bool
) -> tuple[Cost, ...]:
    comments = (mark.node for mark in marks if mark.kind in COMMENTS and not mark.nested)
    found = {cost.line: cost for comment in comments for cost in _todos(comment)}
    lines = list(_stub_lines(function, nested)) or ([] if is_method else _unwritten_body(function))
    found.update({line: Cost(line, 1, "stub") for line in lines})
    return tuple(found[line] for line in sorted(found))


def _todos(comment: Node) -> Iterator[Cost]:
    for index, line in enumerate(text(comment).split("\n")):
        if (word := re.match(_TODO, line)) and not re.search(_TRACKED, line):
            yield Cost(first_line(comment) + index, 1, f"{word[1]} with no issue")


def _stub_lines(function: Function, nested: Sequence[Node]) -> Iterator[int]:
    span = function.definition.span
    for match in re.compile(_STUB).finditer(function.data, span.start_byte, span.end_byte):
        start = match.start()
        node = span.descendant_for_byte_range(start, start + 1)
        # In a comment or a string, the word is only part of a token.
        is_code = node is not None and node.start_byte == start and text(node).isalpha()
        in_nested = any(each.start_byte <= start < each.end_byte for each in nested)
        if (
            node
            and is_code
            and node.type not in STRINGS
            and not in_nested
            and not re.search(_ABSTRACT, match[0])
        ):
            yield first_line(node)


def _unwritten_body(function: Function) -> list[int]:
    """`raise NotImplementedError` is a stub only as the whole of a function that is no method."""
    body = function.language.body(function.definition.inner)
    if body is None or function.data.find(b"NotImplementedError", body.start_byte, body.end_byte) < 0:
        return []
    is_stub = raw(function.language, function.data, body)[:2] == [b"raise", b"NotImplementedError"]
    return [first_line(body.named_children[-1])] if is_stub else []
