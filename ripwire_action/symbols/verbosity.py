"""A function's code lines."""

from __future__ import annotations

from bisect import bisect_left
from collections.abc import Iterable, Iterator, Sequence
from typing import TYPE_CHECKING

from ripwire_action.languages.language import Language
from ripwire_action.languages.nodes import STRINGS
from ripwire_action.model.symbols import Cost, Count
from ripwire_action.symbols.syntax import blank, first_line, last_line
from ripwire_action.symbols.walker import Function, Landmark

if TYPE_CHECKING:
    from tree_sitter import Node


DATA_LINE = "line of data"


def kinds(language: Language) -> set[str]:
    return {*language.tables, *STRINGS, *language.literals}


def count(
    function: Function, not_code: Iterable[Node], marks: Sequence[Landmark], nested: Sequence[Node]
) -> Count:
    """The lines that ripwire counts, less those that hold nothing but `not_code`."""
    span = function.definition.span
    source = function.data[span.start_byte : span.end_byte]
    code = bytearray(source)
    for node in not_code:
        part = slice(node.start_byte - span.start_byte, node.end_byte - span.start_byte)
        code[part] = blank(source[part])
    lines = code.split(b"\n")
    theirs = list(_ripwire_lines(source, function.language.line_comment))
    start = first_line(span)
    data = _data_lines(function, marks, nested)
    numbers = (start + index for index in theirs if lines[index].strip())
    costs = tuple(Cost(number, 1, DATA_LINE if number in data else "code line") for number in numbers)
    return Count(len(costs), len(theirs), costs)


def _data_lines(function: Function, marks: Sequence[Landmark], nested: Sequence[Node]) -> set[int]:
    """The lines after the first of each literal. One that holds a function is code."""
    literals = (mark.node for mark in marks if mark.kind in function.language.literals)
    starts = [*sorted(node.start_byte for node in (*literals, *nested)), len(function.data)]
    found: set[int] = set()
    done = 0
    for node in (
        mark.node for mark in marks if mark.kind in STRINGS or mark.kind in function.language.tables
    ):
        start, end = node.byte_range
        # Only in square brackets are a Rust macro's arguments sure to be a list.
        is_macro = node.type == "token_tree" and function.data[start] != ord("[")
        if start >= done and not is_macro and starts[bisect_left(starts, start)] >= end:
            found.update(range(first_line(node) + 1, last_line(node) + 1))
            done = end
    return found


def _ripwire_lines(source: bytes, line_comment: bytes) -> Iterator[int]:
    """ripwire goes by how each line begins, so it counts docstrings."""
    in_comment = False
    for index, raw in enumerate(source.split(b"\n")):
        line = raw.strip()
        while in_comment or (line_comment == b"//" and line.startswith(b"/*")):
            _, closer, rest = line[0 if in_comment else 2 :].partition(b"*/")
            line, in_comment = rest.strip(), not closer
            if in_comment:
                break
        if line and not line.startswith(line_comment):
            yield index
