"""The audit trail: what each commit did to the ledger and the notes."""

import re
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import chain, pairwise
from typing import Literal

from ripwire_action.memory.ledger import RowKey, read_ledger, row_key
from ripwire_action.memory.lines import gained_lines, split_lines
from ripwire_action.memory.notes import parse_note, withheld
from ripwire_action.model.memory import LEDGER, NOTES, Note, Row
from ripwire_action.model.record import record
from ripwire_action.model.repository import HORIZON, Commit, History

Action = Literal["added", "raised", "lowered", "edited", "removed"]


@record
class Event:
    commit: Commit
    action: Action
    # As the commit left it, or as it was if the commit removed it.
    entry: Row | Note
    # The magnitude that a row was raised or lowered from.
    was: int | None = None
    # If `commit` is a merge, the commit on the merged branch that made the edit.
    written_in: Commit | None = None


class _Lines:
    """Those of one version of a file. Turning to another costs only what differs."""

    def __init__(self) -> None:
        self._data = b""
        self.held: Counter[str] = Counter()
        self.by_key: dict[str, set[str]] = defaultdict(set)

    def turn_to(self, data: bytes) -> set[str]:
        """The lines that only one of the two versions has."""
        gained, self._data = gained_lines(self._data, data), data
        self.held.update(gained)
        turned = {line for line, times in gained.items() if times and self.held[line] in (0, times)}
        for line in turned:
            self.by_key[_key_on(line)] ^= {line}
        return turned


class Trail:
    """With `keys`, it tells of no other rows."""

    def __init__(self, keys: Collection[str] = ()) -> None:
        self._keys = keys
        self._ledger, self._notes = _Lines(), _Lines()

    def events(self, history: History, commits: Sequence[Commit]) -> Iterator[Event]:
        """Newest first. `commits` are the history's newest for both files."""
        rows, notes = _steps(history, commits, LEDGER), _steps(history, commits, NOTES)
        for commit in commits:
            if LEDGER in commit.paths:
                yield from self._row_events(commit, *next(rows))
            if NOTES in commit.paths:
                yield from self._note_events(commit, *next(notes))

    def credited(self, merged: Sequence[Event], branch: History) -> list[Event]:
        """The events of one merge, each with the last commit of the merged branch that edited its entry."""
        commits = branch.commits([LEDGER, NOTES], besides=merged[0].commit.parents[0])
        wanted = {event.entry for event in merged}
        writers: dict[Row | Note, Commit] = {}
        for event in self.events(branch, commits):
            if event.entry in wanted:
                writers.setdefault(event.entry, event.commit)
            if len(writers) == len(wanted):
                break
        return [replace(event, written_in=writers.get(event.entry)) for event in merged]

    def _row_events(self, commit: Commit, after: bytes, before: bytes) -> Iterator[Event]:
        """Only the keys that the commit touches are parsed, so that a long history stays cheap."""
        self._ledger.turn_to(after)
        turned = {
            line for line in self._ledger.turn_to(before) if not self._keys or _key_on(line) in self._keys
        }
        old = {line for key in set(map(_key_on, turned)) for line in self._ledger.by_key[key]}
        return _compared(commit, _rows(old, before), _rows(old ^ turned, after))

    def _note_events(self, commit: Commit, after: bytes, before: bytes) -> Iterator[Event]:
        self._notes.turn_to(after)
        turned = self._notes.turn_to(before)
        removed = {line for line in turned if self._notes.held[line]}
        old, new = _notes(removed), _notes(turned - removed)
        yield from (Event(commit, "removed", withheld(note)) for note in old if note not in new)
        yield from (Event(commit, "added", withheld(note)) for note in new if note not in old)


def pull_request(commit: Commit) -> int | None:
    """The number that GitHub puts in the subject of a merge or a squash. A rebase leaves none."""
    found = re.search(r"^Merge pull request #(\d{1,9})\b|\(#(\d{1,9})\)$", commit.subject)
    return int(found[1] or found[2]) if found else None


def revocations(history: History, rows: Iterable[Row]) -> dict[RowKey, Commit]:
    """For each row, the commit that took away what it asks for, unless a later one gave some of it back."""
    unsettled = {row_key(row): row for row in rows}
    if not unsettled:
        return {}
    revoked = {}
    trail = Trail({row.key for row in unsettled.values()})
    for event in trail.events(history, history.commits([LEDGER], limit=HORIZON)):
        assert isinstance(event.entry, Row)
        asked = None if event.action == "edited" else unsettled.pop(row_key(event.entry), None)
        lowered = event.action == "lowered" and asked and asked.magnitude > event.entry.magnitude
        if asked and (lowered or event.action == "removed"):
            revoked[row_key(asked)] = event.commit
        if not unsettled:
            break
    return revoked


def _steps(history: History, commits: Sequence[Commit], path: str) -> Iterator[tuple[bytes, bytes]]:
    """The file after and before each commit that changed it, newest first."""
    changing = [commit for commit in commits if path in commit.paths]
    shas = [commit.sha for commit in changing] + list(changing[-1].parents[:1] if changing else ())
    return pairwise(chain((data or b"" for data in _versions(history, path, shas)), [b""]))


def _versions(history: History, path: str, shas: Sequence[str]) -> Iterator[bytes | None]:
    """In growing batches, since each may be a download and most callers stop early."""
    size = 4
    while shas:
        yield from history.versions(path, shas[:size])
        shas, size = shas[size:], size * 8


def _key_on(line: str) -> str:
    return "".join(line.split(None, 3)[2:3]).lower().zfill(16)


def _rows(lines: Collection[str], file: bytes) -> Mapping[RowKey, Row]:
    # Of two equal limits, the first in the file counts.
    if len(set(map(_key_on, lines))) < len(lines):
        lines = [line for line in split_lines(file) if line in lines]
    # On the first line, a stray BOM would pass for the file's.
    rows = read_ledger("\n".join(("", *lines)).encode(errors="surrogateescape")).rows
    return {key: replace(row, line=0) for key, row in rows.items()}


def _compared(commit: Commit, old: Mapping[RowKey, Row], new: Mapping[RowKey, Row]) -> Iterator[Event]:
    for key in sorted(old.keys() | new.keys()):
        if key not in new:
            yield Event(commit, "removed", old[key])
        elif key not in old:
            yield Event(commit, "added", new[key])
        elif (was := old[key].magnitude) != new[key].magnitude:
            yield Event(commit, "raised" if new[key].magnitude > was else "lowered", new[key], was)
        elif old[key] != new[key]:
            yield Event(commit, "edited", new[key])


def _notes(lines: Iterable[str]) -> dict[Note, None]:
    return dict.fromkeys(filter(None, map(parse_note, sorted(lines))))
