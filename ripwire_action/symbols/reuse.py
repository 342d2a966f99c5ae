"""Lets the parser reuse the tree of another version of a file, so that it reads only what changed."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import accumulate, count
from typing import TYPE_CHECKING, NamedTuple

if TYPE_CHECKING:
    from tree_sitter import Tree

# An anchor that n lines or paragraphs bear out may skip this many times n squared.
_REACH = 4


class Kept(NamedTuple):
    """Lines that stay as they are, and how many lines and bytes further on they then stand."""

    lines: range
    offsets: range
    line_shift: int
    shift: int


def kept_runs(before: bytes, after: bytes) -> list[Kept]:
    """Of whole paragraphs, which are far fewer than lines."""
    old, new = before.split(b"\n\n"), after.split(b"\n\n")
    old_starts, new_starts = (
        list(accumulate((len(each) + 2 for each in side), initial=0)) for side in (old, new)
    )
    runs, start, new_start, line, line_shift = [], 0, 0, 1, 0
    for removed, added in _hunks(old[:-1], new[:-1]):
        stop, next_start = old_starts[removed.start], old_starts[removed.stop]
        end_line = line + before.count(b"\n", start, stop)
        runs.append(Kept(range(line, end_line), range(start, stop), line_shift, new_start - start))
        start, new_start = next_start, new_starts[added.stop]
        line = end_line + before.count(b"\n", stop, start)
        line_shift += after.count(b"\n", new_starts[added.start], new_start) - (line - end_line)
    return runs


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
        self._line = self._length = 0

    def at(self, line: int) -> tuple[int, tuple[int, int]]:
        """The offset and point at which a line starts. Past the last, where the text ends."""
        between = sum(map(len, self._lines[min(line, self._line) : max(line, self._line)]))
        self._length += between if line > self._line else -between
        self._line = line
        if line < len(self._lines):
            return self._length + line, (line, 0)
        return self._length + line - 1, (line - 1, len(self._lines[-1]))


def _hunks(old: Sequence[bytes], new: Sequence[bytes]) -> Iterator[tuple[range, range]]:
    """A diff in linear time. A longer one than need be only costs reuse. The last hunk runs to the end."""
    kept_old = kept_new = number = _same_lines(old, 0, new, 0)
    first = dict(zip(reversed(old), count(len(old) - 1, -1)))
    while number < len(new):
        anchor = first.get(new[number], -1)
        same = _same_lines(old, anchor, new, number) if anchor >= kept_old else 0
        # The more lines an anchor would skip, the more must bear it out.
        if same and _REACH * same * same >= anchor - kept_old:
            yield range(kept_old, anchor), range(kept_new, number)
            kept_old, kept_new = anchor + same, number + same
            number = kept_new
        else:
            number += 1
    yield range(kept_old, len(old) + 1), range(kept_new, len(new) + 1)


def _same_lines(old: Sequence[bytes], i: int, new: Sequence[bytes], j: int) -> int:
    """How many are the same from there on."""
    most, same = min(len(old) - i, len(new) - j), 0
    for step in (64, 8, 1):
        while same + step <= most and old[i + same : i + same + step] == new[j + same : j + same + step]:
            same += step
    return same
