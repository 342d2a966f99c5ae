"""Reads and writes the lines of the notes file."""

import time
import unicodedata
from collections.abc import Iterable, Sequence
from functools import lru_cache

from ripwire_action.memory.lines import is_content, one_line, sorted_places, split_lines, unreadable
from ripwire_action.memory.screening import screen
from ripwire_action.model.errors import CannotRun
from ripwire_action.model.memory import NOTES, Edit, Note, Problem
from ripwire_action.model.record import record
from ripwire_action.model.repository import Commit

HEADER = (
    "# Notes on code, shown to whoever next changes it. Tab-separated: target, date, text, commit, branch."
)


@record
class Notes:
    # A quarantined note is here too, with no text or stamp, and with no target if that is what offends.
    notes: tuple[Note, ...]
    problems: tuple[Problem, ...]


# A pull request's three copies are nearly always the same bytes.
@lru_cache(maxsize=4)
def read_notes(data: bytes | None) -> Notes:
    if problem := unreadable(NOTES, data):
        return Notes((), (problem,))
    notes, problems = [], []
    for number, line in enumerate(split_lines(data or b""), 1):
        if not is_content(line):
            continue
        note = parse_note(line, number)
        if note is None:
            problems.append(
                Problem(NOTES, number, "malformed: a note is a target, a date and a text, between tabs")
            )
        elif why := _quarantine(note):
            problems.append(Problem(NOTES, number, f"quarantined: {why}"))
            notes.append(withheld(note))
        else:
            notes.append(note)
    return Notes(tuple(notes), tuple(problems))


def parse_note(line: str, number: int = 0) -> Note | None:
    """The note on one line, not yet screened."""
    fields = [field.strip(" \t\r") for field in line.split("\t", 4)]
    if len(fields) < 3 or not is_content(line):
        return None
    target, date, text, sha, branch = (*fields, "", "")[:5]
    target = target.removeprefix("./")
    return Note(target, date, text, sha, branch, number) if target and text else None


def withheld(note: Note) -> Note:
    """The note itself if it may be shown, else what may be shown of it."""
    if not _quarantine(note):
        return note
    return Note("" if screen(note.target, is_note=True) else note.target, "", "", line=note.line)


def _quarantine(note: Note) -> str | None:
    rest = " ".join((note.target, note.date, note.sha, note.branch))
    return screen(note.text, is_note=True) or screen(rest, is_note=True)


def new_note(target: str, text: str, commit: Commit, branch: str) -> Note:
    """Dated by the commit and not the clock, so that the same request always gives the same line."""
    date = time.strftime("%Y-%m-%d", time.gmtime(commit.time))
    note = Note(target, date, one_line(text), commit.sha, one_line(branch))
    if why := screen(text, is_note=True) or _quarantine(note):
        raise CannotRun(f"The note would be quarantined: {why}. Reword it.")
    if not any(unicodedata.category(char)[0] in "LNPS" and char != "\u2800" for char in note.text):
        raise CannotRun("The note has no text. Say what the next person to change this code should know.")
    return note


def format_note(note: Note) -> str:
    # Both tools read a leading `#` as a comment, and drop a leading `./`.
    target = f"./{note.target}" if note.target.startswith(("#", " ")) else note.target
    return "\t".join((target, note.date, note.text, note.sha, note.branch)).rstrip("\t")


def note_edits(data: bytes | None, notes: Iterable[Note]) -> list[Edit]:
    """Put each note in its sorted place, unless its target already has that text under any stamp."""
    lines = split_lines(data or b"")
    said = {(note.target, note.text) for note in map(parse_note, lines) if note}
    fresh = {(note.target, note.text): note for note in notes}
    added = sorted(format_note(note) for saying, note in fresh.items() if saying not in said)
    if added and not lines:
        return [Edit(NOTES, 1, 0, (HEADER, *added))]
    return _insertions(lines, added)


def _insertions(lines: Sequence[str], added: Sequence[str]) -> list[Edit]:
    places: dict[int, list[str]] = {}
    place_of = sorted_places(lines)
    for line in added:
        places.setdefault(place_of(line), []).append(line)
    return [Edit(NOTES, place, 0, tuple(group)) for place, group in sorted(places.items())]
