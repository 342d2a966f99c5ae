"""A function's code lines."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING

from ripwire_action.model.symbols import Cost, Count
from ripwire_action.symbols.syntax import blank, first_line
from ripwire_action.symbols.walker import Function

if TYPE_CHECKING:
    from tree_sitter import Node


def count(function: Function, not_code: Iterable[Node]) -> Count:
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
    costs = tuple(Cost(start + index, 1, "code line") for index in theirs if lines[index].strip())
    return Count(len(costs), len(theirs), costs)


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
