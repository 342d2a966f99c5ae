"""The audit trail: what each commit did to the ledger and the notes."""

import re
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import chain, islice, pairwise
from typing import Literal

from ripwire_action.memory.ledger import RowKey, read_ledger, row_key
from ripwire_action.memory.lines import split_lines
from ripwire_action.memory.notes import parse_note, withheld
from ripwire_action.model.memory import LEDGER, NOTES, Note, Row
from ripwire_action.model.record import record
from ripwire_action.model.repository import Commit, History

# How long before its merge a branch is searched for the commit that wrote a line.
BRANCH_SECONDS = 180 * 24 * 3600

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


def events(history: History, commits: Sequence[Commit]) -> Iterator[Event]:
    """Newest first. `commits` are the history's newest for both files."""
    rows, notes = _steps(history, commits, LEDGER), _steps(history, commits, NOTES)
    for commit in commits:
        if LEDGER in commit.paths:
            before, after = next(rows)
            yield from _row_events(commit, before, after, set(map(_key_on, set(before) ^ set(after))))
        if NOTES in commit.paths:
            yield from _note_events(commit, *next(notes))


def credited(merged: Sequence[Event], branch: History) -> list[Event]:
    """The events of one merge, each with the last commit of the merged branch that edited its entry."""
    commits = branch.commits([LEDGER, NOTES], since=merged[0].commit.time - BRANCH_SECONDS)
    wanted = {event.entry for event in merged}
    writers: dict[Row | Note, Commit] = {}
    for event in events(branch, commits):
        if event.entry in wanted:
            writers.setdefault(event.entry, event.commit)
        if len(writers) == len(wanted):
            break
    return [replace(event, written_in=writers.get(event.entry)) for event in merged]


def pull_request(commit: Commit) -> int | None:
    """The number that GitHub puts in the subject of a merge or a squash. A rebase leaves none."""
    found = re.search(r"^Merge pull request #(\d{1,9})\b|\(#(\d{1,9})\)$", commit.subject)
    return int(found[1] or found[2]) if found else None


def revocations(history: History, rows: Iterable[Row]) -> dict[RowKey, Commit]:
    """For each row, the commit that took away what it asks for, unless a later one gave some of it back."""
    unsettled = {row_key(row): row for row in rows}
    if not unsettled:
        return {}
    keys = {row.key for row in unsettled.values()}
    commits = history.commits([LEDGER])
    revoked = {}
    for commit, (before, after) in zip(commits, _steps(history, commits, LEDGER), strict=True):
        for event in _row_events(commit, before, after, keys):
            assert isinstance(event.entry, Row)
            asked = None if event.action == "edited" else unsettled.pop(row_key(event.entry), None)
            lowered = event.action == "lowered" and asked and asked.magnitude > event.entry.magnitude
            if asked and (lowered or event.action == "removed"):
                revoked[row_key(asked)] = commit
        if not unsettled:
            break
    return revoked


def _steps(history: History, commits: Sequence[Commit], path: str) -> Iterator[tuple[list[str], list[str]]]:
    """The file's lines before and after each commit that changed it, newest first."""
    changing = [commit for commit in commits if path in commit.paths]
    shas = [commit.sha for commit in changing] + list(changing[-1].parents[:1] if changing else ())
    versions = chain(map(split_lines, _versions(history, path, shas)), [[]])
    for after, before in islice(pairwise(versions), len(changing)):
        yield before, after


def _versions(history: History, path: str, shas: Sequence[str]) -> Iterator[bytes | None]:
    """In growing batches, since each may be a download and most callers stop early."""
    size = 4
    while shas:
        yield from history.versions(path, shas[:size])
        shas, size = shas[size:], size * 8


def _key_on(line: str) -> str:
    return "".join(line.split(None, 3)[2:3]).lower().zfill(16)


def _rows(lines: Iterable[str], keys: Collection[str]) -> Mapping[RowKey, Row]:
    """Only the lines with these keys are parsed, so that a long history of a large ledger stays cheap."""
    text = "\n".join(line for line in lines if _key_on(line) in keys)
    rows = read_ledger(text.encode(errors="surrogateescape")).rows
    return {key: replace(row, line=0) for key, row in rows.items()}


def _row_events(commit: Commit, before: list[str], after: list[str], keys: set[str]) -> Iterator[Event]:
    old, new = _rows(before, keys), _rows(after, keys)
    for key in sorted(old.keys() | new.keys()):
        if key not in new:
            yield Event(commit, "removed", old[key])
        elif key not in old:
            yield Event(commit, "added", new[key])
        elif (was := old[key].magnitude) != new[key].magnitude:
            yield Event(commit, "raised" if new[key].magnitude > was else "lowered", new[key], was)
        elif old[key] != new[key]:
            yield Event(commit, "edited", new[key])


def _note_events(commit: Commit, before: list[str], after: list[str]) -> Iterator[Event]:
    old, new = _notes(set(before).difference(after)), _notes(set(after).difference(before))
    yield from (Event(commit, "removed", withheld(note)) for note in old if note not in new)
    yield from (Event(commit, "added", withheld(note)) for note in new if note not in old)


def _notes(lines: Iterable[str]) -> dict[Note, None]:
    return dict.fromkeys(filter(None, map(parse_note, sorted(lines))))
