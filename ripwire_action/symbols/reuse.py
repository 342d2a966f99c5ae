"""Lets the parser reuse the tree of another version of a file, so that it reads only what changed."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import accumulate
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from tree_sitter import Tree


def edited(tree: Tree, before: bytes, after: bytes) -> Tree:
    """A copy of the tree of `before`, told how to become that of `after`."""
    old, new = before.split(b"\n"), after.split(b"\n")
    old_places, new_places = _Places(old), _Places(new)
    tree = tree.copy()
    # From the end, so that no edit moves the place of the next.
    for removed, added in reversed(list(_hunks(old[:-1], new[:-1]))):
        start, (row, _) = old_places.at(removed.start)
        old_end, old_point = old_places.at(removed.stop)
        new_start, (new_row, _) = new_places.at(added.start)
        new_end, (end_row, column) = new_places.at(added.stop)
        new_point = (row + end_row - new_row, column)
        tree.edit(start, old_end, start + new_end - new_start, (row, 0), old_point, new_point)
    return tree


class _Places:
    def __init__(self, lines: Sequence[bytes]) -> None:
        self._lines = lines
        self._lengths = [0, *accumulate(map(len, lines))]

    def at(self, line: int) -> tuple[int, tuple[int, int]]:
        """The offset and point at which a line starts. Past the last, where the text ends."""
        if line < len(self._lines):
            return self._lengths[line] + line, (line, 0)
        return self._lengths[line] + line - 1, (line - 1, len(self._lines[-1]))


def _hunks(old: Sequence[bytes], new: Sequence[bytes]) -> Iterator[tuple[range, range]]:
    """A diff in linear time. A longer one than need be only costs reuse. The last hunk runs to the end."""
    counts = Counter((*old, *new))
    anchors = {line: number for number, line in enumerate(old) if counts[line] == 2}
    kept_old = kept_new = 0
    for number, line in enumerate(new):
        if number == kept_new and kept_old < len(old) and line == old[kept_old]:
            kept_old, kept_new = kept_old + 1, number + 1
        elif (anchor := anchors.get(line, -1)) >= kept_old:
            yield range(kept_old, anchor), range(kept_new, number)
            kept_old, kept_new = anchor + 1, number + 1
    yield range(kept_old, len(old) + 1), range(kept_new, len(new) + 1)
