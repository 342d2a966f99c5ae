"""Finds a place in the diff for each edit to one file, or says where a slot would make one."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field

from ripwire_action.memory.lines import apply_edits, split_lines
from ripwire_action.memory.screening import screen
from ripwire_action.model.memory import SLOT, Edit
from ripwire_action.model.pull import ChangedFile
from ripwire_action.model.record import record
from ripwire_action.review.anchors import hunks

_LONGEST_ANCHOR = 2000


@record
class Wanted:
    edit: Edit
    # The key of the request that it serves.
    request: str
    may_commit: bool
    # It does its job on any line, even if the line that it would replace stays.
    movable: bool


@record
class Suggestion:
    """Put `lines` in place of the head's lines from `start` to `end`."""

    start: int
    end: int
    lines: tuple[str, ...]
    requests: tuple[str, ...]


@dataclass
class _Line:
    """What the suggestion on one line does to it."""

    above: set[str] = field(default_factory=set)
    # None keeps the line.
    becomes: tuple[str, ...] | None = None
    below: set[str] = field(default_factory=set)
    requests: set[str] = field(default_factory=set)


class Layout:
    def __init__(self, data: bytes, file: ChangedFile | None, slots: Iterable[int], wanted: Sequence[Wanted]):
        self._data = data
        self._lines = split_lines(data)
        self._in_diff = {line for hunk in hunks(file) for line in hunk.lines if line <= len(self._lines)}
        self._below_deleted = {line for hunk in hunks(file) for line in hunk.deleted.values()}
        self._slots = set(slots)
        self._new_slots: set[Edit] = set()
        # Every slot goes, whether or not anything takes its place.
        self._touched = defaultdict(_Line, {line: _Line(becomes=()) for line in self._slots & self._in_diff})
        # The requests with an edit that no suggestion holds.
        self.unplaced = {one.request for one in wanted if not self._place(one)}

    def with_new_slots(self) -> bytes | None:
        """The file to commit before anything is suggested, if it needs more slots."""
        edits = sorted(self._new_slots, key=lambda edit: edit.line)
        return apply_edits(self._data, edits) if edits else None

    def suggestions(self) -> list[Suggestion]:
        """One for each run of lines: GitHub commits only one suggestion on a line."""
        found = []
        for run in self._runs():
            lines = tuple(text for line in run for text in self._result(line))
            requests = {request for line in run for request in self._touched[line].requests}
            found.append(Suggestion(run[0], run[-1], lines, tuple(sorted(requests))))
        return found

    def _runs(self) -> list[list[int]]:
        runs: list[list[int]] = []
        for line in sorted(self._touched):
            # GitHub posts a suggestion whose range holds a deleted line, and then nobody can commit it.
            if line - 1 not in self._touched or line in self._below_deleted:
                runs.append([])
            runs[-1].append(line)
        return runs

    def _result(self, line: int) -> list[str]:
        touched = self._touched[line]
        middle = [self._lines[line - 1]] if touched.becomes is None else touched.becomes
        return [*sorted(touched.above), *middle, *sorted(touched.below)]

    def _place(self, wanted: Wanted) -> bool:
        edit = wanted.edit
        beside = [edit.line - 1, edit.line]
        if self._replace(wanted) if edit.removes else self._insert(wanted, beside):
            return True
        # A slot that is there and yet not in the diff means that GitHub left the patch out.
        if wanted.may_commit and not self._slots.intersection(beside):
            lines = range(edit.line, edit.line + max(edit.removes, 1))
            self._new_slots.update(Edit(edit.path, line, 0, (SLOT,)) for line in lines)
            return False
        nearest = sorted(self._in_diff, key=lambda line: (abs(line - edit.line), line))
        return wanted.movable and self._insert(wanted, nearest)

    def _replace(self, wanted: Wanted) -> bool:
        edit = wanted.edit
        lines = range(edit.line, edit.line + edit.removes)
        if not self._in_diff.issuperset(lines):
            return False
        # Of two edits to one line the first goes ahead. The other is worked out again after it.
        for line in lines:
            touched = self._touched[line]
            if touched.becomes is None:
                touched.becomes = edit.lines if line == edit.line else ()
            touched.requests.add(wanted.request)
        return True

    def _insert(self, wanted: Wanted, candidates: Sequence[int]) -> bool:
        slots_first = sorted(candidates, key=lambda line: line not in self._slots)
        anchor = next((line for line in slots_first if self._can_anchor(line)), None)
        if anchor is None:
            return False
        touched = self._touched[anchor]
        above = anchor >= wanted.edit.line and anchor not in self._slots
        (touched.above if above else touched.below).update(wanted.edit.lines)
        touched.requests.add(wanted.request)
        return True

    def _can_anchor(self, line: int) -> bool:
        """A suggestion repeats its anchor, which must be fit to post and come back unchanged."""
        if line not in self._in_diff:
            return False
        text = self._lines[line - 1]
        intact = (
            len(text) <= _LONGEST_ANCHOR and text.replace("\t", " ").isprintable() and "\ufffd" not in text
        )
        return line in self._slots or (intact and bool(text.strip()) and screen(text) is None)
