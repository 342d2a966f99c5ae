"""Which lines take a review comment. Only GitHub's own `patch` can say: its diff may differ from ours."""

import functools
import re
from collections.abc import Mapping

from ripwire_action.model.pull import ChangedFile
from ripwire_action.model.record import record

_HEADER = re.compile(r"^@@ -(\d{1,9})(?:,\d+)? \+(\d{1,9})(?:,\d+)? @@.*\n?", re.MULTILINE)


@record
class Hunk:
    # Added and context lines, numbered as at head. A comment's range must lie within one hunk's.
    lines: range
    added: tuple[int, ...]
    # Numbered as at base, each with the line of the head that it stood above.
    deleted: Mapping[int, int]


@functools.cache
def hunks(file: ChangedFile | None) -> tuple[Hunk, ...]:
    """Empty for a file that is not in the diff, or whose patch GitHub left out."""
    if file is None or file.patch is None:
        return ()
    parts = _HEADER.split(file.patch)
    return tuple(_hunk(int(parts[at]), int(parts[at + 1]), parts[at + 2]) for at in range(1, len(parts), 3))


def _hunk(base: int, start: int, body: str) -> Hunk:
    head = start
    added, deleted = [], {}
    # Not splitlines(): a form feed or a lone CR ends no line for git.
    for line in body.split("\n"):
        sign = line[:1]
        if sign == "+":
            added.append(head)
        elif sign == "-":
            deleted[base] = head
        head += sign in ("+", " ")
        base += sign in ("-", " ")
    return Hunk(range(start, head), tuple(added), deleted)
