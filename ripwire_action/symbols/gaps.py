"""Parses a file without its gaps: runs of whole definitions that another version of it has too."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING, NamedTuple

from ripwire_action.languages import Language
from ripwire_action.symbols.outline import Entry, outline
from ripwire_action.symbols.syntax import Syntax, rest_of, syntax_tree

if TYPE_CHECKING:
    from tree_sitter import Node, Range

# With less of a file in gaps, the parser's own reuse is as quick.
_WORTH = 0.3


class Gap(NamedTuple):
    offsets: range
    lines: range


class Parse(NamedTuple):
    syntax: Syntax
    entries: Sequence[Entry]
    # In order.
    gaps: Sequence[Gap] = ()

    @property
    def root(self) -> Node:
        return self.syntax.tree.root_node


def parse_whole(path: str, language: Language, data: bytes, like: Parse | None = None) -> Parse:
    """`like` is of all of another version, and only saves time."""
    syntax = syntax_tree(language, data, like.syntax if like else None)
    return Parse(syntax, outline(path, language, data, syntax.tree.root_node, like.entries if like else ()))


def parse_between(path: str, language: Language, data: bytes, gaps: Sequence[Gap]) -> Parse | None:
    """None if it would save little, or cannot be trusted."""
    # A section, or text that the grammar is kept from, reaches further than the code beside a gap shows.
    if language.section or not gaps or sum(len(gap.offsets) for gap in gaps) < _WORTH * len(data):
        return None
    syntax = syntax_tree(language, data, only=list(_ranges_between(gaps, data)))
    root = syntax.tree.root_node
    if root.has_error or syntax.text != data:
        return None
    return Parse(syntax, outline(path, language, data, root), gaps)


def _ranges_between(gaps: Sequence[Gap], data: bytes) -> Iterator[Range]:
    from tree_sitter import Range

    start, row = 0, 0
    for gap in gaps:
        yield Range((row, 0), (gap.lines.start - 1, 0), start, gap.offsets.start)
        start, row = gap.offsets.stop, gap.lines.stop - 1
    yield rest_of(data, start, row)


def lines_between(gaps: Sequence[Gap], data: bytes) -> Iterator[tuple[int, bytes]]:
    """Each with its number."""
    start, number = 0, 1
    for gap in gaps:
        yield from enumerate(data[start : gap.offsets.start - 1].split(b"\n"), number)
        start, number = gap.offsets.stop, gap.lines.stop
    yield from enumerate(data[start:].split(b"\n"), number)


def marks(entry: Entry) -> tuple[object, ...]:
    """All that a definition takes from its place."""
    symbol, definition, owner = entry
    heading = None
    if owner.definition:
        span, name = owner.definition.span, owner.definition.name_node or owner.definition.span
        heading = span.type, (span.text or b"")[: name.start_byte - span.start_byte]
    own = vars(symbol) | {"line": 0, "end_line": 0}
    return own, definition.variant, heading, owner.names, owner.scope, owner.is_public, owner.is_test
