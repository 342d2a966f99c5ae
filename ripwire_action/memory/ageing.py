"""Whether the code under a note has changed since the commit that added the note."""

from collections.abc import Iterator, Mapping, Sequence

from ripwire_action.memory.lines import split_lines
from ripwire_action.memory.naming import symbols_in, symbols_named, targets_of
from ripwire_action.memory.notes import parse_note
from ripwire_action.model.memory import NOTES, Note
from ripwire_action.model.repository import Commit, History, Tree
from ripwire_action.model.symbols import Symbol
from ripwire_action.symbols.codebase import Codebase

# What a note is on now: the symbols that it names, or a file's path.
Subject = Sequence[Symbol] | str


def changed_notes(codebase: Codebase, history: History, subjects: Mapping[Note, Subject]) -> set[Note]:
    """A note that is not committed yet is not among them. With no notes, history is not asked."""
    if not subjects:
        return set()
    changed = set()
    for commit, notes in _added_by(history, history.commits([NOTES]), list(subjects)):
        then = Codebase(history.tree(commit.sha), codebase.roles)
        changed |= {note for note in notes if _differs(then, codebase, note.target, subjects[note])}
    return changed


def held_in(tree: Tree, notes: Sequence[Note]) -> list[Note]:
    """Those of `notes` that the tree's notes file holds, whatever their line and stamp."""
    if not notes:
        return []
    # Splitting is far cheaper than parsing, and a long history has many versions of the file.
    texts = {note.text for note in notes}
    lines = (line for line in split_lines(tree.read(NOTES) or b"") if _text_of(line) in texts)
    held = {(note.target, note.date, note.text) for note in map(parse_note, lines) if note}
    return [note for note in notes if (note.target, note.date, note.text) in held]


def _text_of(line: str) -> str:
    return "".join(line.split("\t", 3)[2:3]).strip(" \r")


def _added_by(
    history: History, commits: Sequence[Commit], notes: Sequence[Note]
) -> Iterator[tuple[Commit, list[Note]]]:
    """Bisects the commits for all the notes at once, reading each version of the file at most once."""
    if not notes or not commits:
        return
    middle = len(commits) // 2
    held = held_in(history.tree(commits[middle].sha), notes)
    later = set(notes).difference(held)
    yield from _added_by(history, commits[:middle], list(later))
    here = set(held)
    for commit, earlier in _added_by(history, commits[middle + 1 :], held):
        here.difference_update(earlier)
        yield commit, earlier
    if here:
        yield commits[middle], list(here)


def _differs(then: Codebase, now: Codebase, target: str, subject: Subject) -> bool:
    if isinstance(subject, str):
        return _lines(then, subject) != _lines(now, subject)
    paths = sorted({symbol.path for symbol in subject})
    if all(then.tree.read(path) == now.tree.read(path) for path in paths):
        return False
    before = [symbol for symbol in symbols_in(then, paths) if target in targets_of(symbol)]
    # A bare name follows its function to another file.
    before = before or symbols_named(then, [target])[target]
    return not before or not _shapes(then, before) <= _shapes(now, subject)


def _lines(codebase: Codebase, path: str) -> list[bytes]:
    return (codebase.tree.read(path) or b"").splitlines()


def _shapes(codebase: Codebase, symbols: Sequence[Symbol]) -> set[tuple[bytes, ...]]:
    return {codebase.file_of(symbol).shape(symbol) for symbol in symbols}
