"""Whether the code under a note has changed since the commit that added the note."""

from collections.abc import Iterator, Mapping, Sequence
from datetime import datetime

from ripwire_action.memory.healing import index
from ripwire_action.memory.lines import lines_holding, split_lines
from ripwire_action.memory.naming import symbols_in, symbols_named, targets_of
from ripwire_action.memory.notes import parse_note
from ripwire_action.model.memory import NOTES, Note
from ripwire_action.model.repository import Commit, History, Tree
from ripwire_action.model.symbols import Symbol
from ripwire_action.symbols.codebase import Codebase

# What a note is on now: the symbols that it names, or a file's path.
Subject = Sequence[Symbol] | str
# A date may be that of any time zone.
_ZONE_SECONDS = 2 * 24 * 3600
_FEW_TEXTS = 20


def changed_notes(codebase: Codebase, history: History, subjects: Mapping[Note, Subject]) -> set[Note]:
    """A note that is not committed yet is not among them. With no notes, history is not asked."""
    if not subjects:
        return set()
    paths = {note: _paths(subject) for note, subject in subjects.items()}
    now = dict(codebase.tree.read_many(set().union(*paths.values())))
    changed = set()
    for commit, notes in _added_by(history, _commits(history, list(subjects)), list(subjects)):
        then = Codebase(history.tree(commit.sha), codebase.roles)
        wanted = {path for note in notes for path in paths[note]}
        same = {path for path, data in then.tree.read_many(wanted) if _same_lines(data, now.get(path))}
        doubtful = {note: subjects[note] for note in notes if not paths[note] <= same}
        changed |= _differing(then, codebase, doubtful)
    return changed


def held_in(tree: Tree, notes: Sequence[Note]) -> list[Note]:
    """Those of `notes` that the tree's notes file holds, whatever their line and stamp."""
    if not notes:
        return []
    # Parsing every line would cost far more, and a long history has many versions of the file.
    data, texts = tree.read(NOTES), {note.text for note in notes}
    if len(texts) <= _FEW_TEXTS:
        lines = [line for text in texts for line in lines_holding(data, text)]
    else:
        lines = [line for line in split_lines(data) if _text_of(line) in texts]
    held = {(note.target, note.date, note.text) for note in map(parse_note, lines) if note}
    return [note for note in notes if (note.target, note.date, note.text) in held]


def _text_of(line: str) -> str:
    return "".join(line.split("\t", 3)[2:3]).strip(" \r")


def _commits(history: History, notes: Sequence[Note]) -> Sequence[Commit]:
    """The notes file's commits, as far back as the notes' dates if those prove true, and else all."""
    try:
        since = min(datetime.fromisoformat(note.date).timestamp() for note in notes) - _ZONE_SECONDS
    except (ValueError, OverflowError):
        return history.commits([NOTES])
    recent = history.commits([NOTES], since=int(since))
    if recent and not any(held_in(history.tree(parent), notes) for parent in recent[-1].parents[:1]):
        return recent
    return history.commits([NOTES])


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


def _paths(subject: Subject) -> set[str]:
    return {subject} if isinstance(subject, str) else {symbol.path for symbol in subject}


def _same_lines(old: bytes, new: bytes | None) -> bool:
    return old == new or (new is not None and old.splitlines() == new.splitlines())


def _differing(then: Codebase, now: Codebase, subjects: Mapping[Note, Subject]) -> set[Note]:
    """Of notes whose files have changed: all those on files, and those whose own symbols changed."""
    on_symbols = {note: subject for note, subject in subjects.items() if not isinstance(subject, str)}
    paths = sorted({symbol.path for subject in on_symbols.values() for symbol in subject})
    then.load(paths)
    before = index(symbols_in(then, paths), targets_of)
    # A bare name follows its function to another file.
    before |= symbols_named(then, {note.target for note in on_symbols}.difference(before))
    kept = (
        note
        for note, symbols in on_symbols.items()
        if before[note.target]
        and _shapes(then, _among(before[note.target], symbols)) <= _shapes(now, symbols)
    )
    return set(subjects).difference(kept)


def _among(before: Sequence[Symbol], subject: Subject) -> Sequence[Symbol]:
    """Namesakes in other files count only if the subject's own files held none."""
    paths = _paths(subject)
    return [symbol for symbol in before if symbol.path in paths] or before


def _shapes(codebase: Codebase, symbols: Sequence[Symbol]) -> set[tuple[bytes, ...]]:
    return {codebase.file_of(symbol).shape(symbol) for symbol in symbols}
