"""Which notes to show, on what, and in what state."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from functools import cache
from operator import attrgetter
from typing import NamedTuple

from ripwire_action.memory.ageing import Subject, changed_notes, held_in
from ripwire_action.memory.healing import Index, index
from ripwire_action.memory.naming import path_in, symbols_in, symbols_named, targets_of
from ripwire_action.memory.notes import note_edits, read_notes
from ripwire_action.memory.targets import target_for
from ripwire_action.model.memory import NOTES, Edit, Note, NoteState
from ripwire_action.model.report import ShownNote
from ripwire_action.model.repository import FileChange, History
from ripwire_action.model.symbols import Pair, Symbol
from ripwire_action.symbols.change import Change
from ripwire_action.symbols.codebase import Codebase

# All that the targets of a symbol are made from.
_PLACE = attrgetter("path", "scope", "full_name")


class _Touch(NamedTuple):
    """A note on something that the change edits, moves or removes."""

    note: Note
    subject: Subject
    what: Pair | FileChange
    edited: bool
    # What it was on no longer answers to its target.
    loosened: bool


def notes_on(change: Change, notes: Sequence[Note], history: History) -> list[ShownNote]:
    """The notes on what the change touches, each once. `history` is asked only if there are some."""
    by_target: dict[str, list[Note]] = {}
    for note in notes:
        by_target.setdefault(note.target, []).append(note)
    if not by_target:
        return []
    touches = [*_file_touches(change, by_target), *_symbol_touches(change, by_target)]
    dangling = _left_dangling(change, touches)
    chosen: dict[Note, _Touch] = {}
    for touch in touches:
        if touch.edited or touch.note in dangling:
            chosen.setdefault(touch.note, touch)
    standing = {note: touch.subject for note, touch in chosen.items() if note.text and note not in dangling}
    changed = _changed_on_base(change, history, standing)
    shown = (_shown(change, touch, _state(note, note in dangling, changed)) for note, touch in chosen.items())
    return sorted(shown, key=lambda one: one.note.line)


def note_states(codebase: Codebase, notes: Sequence[Note], history: History) -> list[ShownNote]:
    """Every one of `notes`, judged on the whole tree."""
    return _judged(codebase, notes, _subjects(codebase, notes), history)


def placing(codebase: Codebase, data: bytes | None, note: Note) -> list[Edit]:
    """The edits that add a note. Repeating the words of one dangling note moves it."""
    added = note_edits(data, [note])
    same = [other for other in read_notes(data).notes if added and other.text == note.text]
    dangling = [Edit(NOTES, other.line, 1, ()) for other in set(same) - _subjects(codebase, same).keys()]
    return added + dangling if len(dangling) == 1 else added


def notes_about(
    codebase: Codebase, path: str, symbols: Sequence[Symbol], notes: Sequence[Note], history: History
) -> list[ShownNote]:
    """The notes on one file, and on these symbols of it."""
    named = index(symbols_in(codebase, [path]), targets_of)
    wanted = {target for symbol in symbols for target in targets_of(symbol)}
    subjects: dict[Note, Subject] = {note: named[note.target] for note in notes if note.target in wanted}
    within = (note for note in notes if note.target.startswith(path))
    subjects |= {note: path for note in within if _noted_file(codebase, note.target) == path}
    return _judged(codebase, list(subjects), subjects, history)


def _judged(
    codebase: Codebase, notes: Sequence[Note], subjects: Mapping[Note, Subject], history: History
) -> list[ShownNote]:
    changed = changed_notes(codebase, history, {note: on for note, on in subjects.items() if note.text})
    return [_placed(note, _state(note, note not in subjects, changed), subjects.get(note)) for note in notes]


def _subjects(codebase: Codebase, notes: Sequence[Note]) -> dict[Note, Subject]:
    named = symbols_named(codebase, {note.target for note in notes})
    found = {note: named[note.target] or _noted_file(codebase, note.target) for note in notes}
    return {note: subject for note, subject in found.items() if subject}


def _noted_file(codebase: Codebase, target: str) -> str | None:
    """A note on a symbol in a file that we cannot parse counts as a note on the file."""
    path = path_in(codebase, target)
    return path if path and (path == target or codebase.file(path) is None) else None


def _placed(note: Note, state: NoteState, subject: Subject | None) -> ShownNote:
    if subject is None or isinstance(subject, str):
        return ShownNote(note, state, subject)
    return ShownNote(note, state, subject[0].path, subject[0])


def _state(note: Note, dangling: bool, changed: set[Note]) -> NoteState:
    if not note.text:
        return "quarantined"
    if dangling:
        return "dangling"
    return "changed" if note in changed else "current"


def _file_touches(change: Change, by_target: Mapping[str, list[Note]]) -> Iterator[_Touch]:
    files = {file.base: file for file in change.files if file.base}
    for target, notes in by_target.items():
        path = target if target in files else target.partition("::")[0]
        if path in files and (path == target or change.base.file(path) is None):
            file = files[path]
            edited = file.head == path or change.base.tree.read(path) != change.head.tree.read(
                file.head or path
            )
            yield from (_Touch(note, path, file, edited, file.head != path) for note in notes)


def _symbol_touches(change: Change, by_target: Mapping[str, list[Note]]) -> Iterator[_Touch]:
    @cache
    def named_in(path: str) -> Index:
        return index(symbols_in(change.base, [path]), targets_of)

    for pair in change.pairs:
        if pair.base is None or (pair.head and not pair.edited and _PLACE(pair.base) == _PLACE(pair.head)):
            continue
        for target in sorted(targets_of(pair.base) & by_target.keys()):
            subject = named_in(pair.base.path).get(target, [pair.base])
            loosened = pair.head is None or target not in targets_of(pair.head)
            yield from (
                _Touch(note, subject, pair, _is_edited(change, pair), loosened) for note in by_target[target]
            )


def _is_edited(change: Change, pair: Pair) -> bool:
    base, head = pair.base, pair.head
    if not (pair.edited and base and head and head.form == "type"):
        return pair.edited
    return change.base.file_of(base).differs(base, change.head.file_of(head), head)


def _left_dangling(change: Change, touches: Sequence[_Touch]) -> set[Note]:
    loosened = list({touch.note for touch in touches if touch.loosened})
    # A change that deletes or retargets the note has dealt with it.
    mended = set(held_in(change.base.tree, loosened)).difference(held_in(change.head.tree, loosened))
    return set(loosened) - mended - _subjects(change.head, loosened).keys()


def _changed_on_base(change: Change, history: History, subjects: Mapping[Note, Subject]) -> set[Note]:
    """Judged before the change, which would otherwise make every note on it `changed`."""
    older = {note: subjects[note] for note in held_in(change.base.tree, list(subjects))}
    changed = changed_notes(change.base, history, older)
    if len(older) == len(subjects):
        return changed
    # These were added after the branch was cut, so the merge base is older than the code they describe.
    tip = Codebase(history.tree(history.commits(limit=1)[0].sha), change.base.roles)
    newer = {note: _on(tip, note.target, on) for note, on in subjects.items() if note not in older}
    return changed | changed_notes(tip, history, newer)


def _on(codebase: Codebase, target: str, subject: Subject) -> Subject:
    """The same subject in another version of its file."""
    if isinstance(subject, str):
        return subject
    return [symbol for symbol in symbols_in(codebase, [subject[0].path]) if target in targets_of(symbol)]


def _shown(change: Change, touch: _Touch, state: NoteState) -> ShownNote:
    note, what = touch.note, touch.what
    if isinstance(what, FileChange):
        moved = what.head + note.target.removeprefix(what.base or "") if what.head else None
        return ShownNote(
            note, state, what.head or what.base, new_target=moved if state == "dangling" else None
        )
    symbol = what.head or what.base
    assert symbol is not None
    shown = ShownNote(note, state, symbol.path, symbol, tuple(change.added_lines(what)))
    return (
        replace(shown, new_target=target_for(change.head, what.head))
        if what.head and state == "dangling"
        else shown
    )
