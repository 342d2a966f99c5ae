"""A request is one thing that a command asks to have committed: a row, a note, or a pruning."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import field
from typing import Any, Literal, TypeVar

from ripwire_action.model.findings import Finding
from ripwire_action.model.memory import Edit
from ripwire_action.model.pull import Snapshot
from ripwire_action.model.record import record
from ripwire_action.model.report import Report
from ripwire_action.model.repository import Commit
from ripwire_action.symbols.change import Change

State = Literal[
    "standing",
    # Judged afresh on each run, so the request may stand again.
    "gone",
    "grown",
    "revoked",
    # Closed for good. A `covered` one was needless from the start.
    "committed",
    "covered",
    "declined",
    "replaced",
]

# What is proposed at one time, so that every suggestion and answer fits in a comment.
MOST_EDITS = 30
_MOST_CHARACTERS = 45_000

T = TypeVar("T")


@record
class Facts:
    report: Report
    snapshot: Snapshot
    change: Change
    head: Commit


@record
class Request:
    # Unique within its command.
    name: str
    state: State
    # What was settled when the command was first answered.
    terms: Mapping[str, Any] = field(default_factory=dict)
    edits: tuple[Edit, ...] = ()
    # Of two requests on the same subject, the later replaces the earlier.
    subject: str = ""
    finding: Finding | None = None


class Refusal(Exception):
    """A command that cannot be followed. `why` names a branch of answers/refusal.md.j2."""

    def __init__(self, why: str, detail: object = None) -> None:
        self.why = why
        self.detail = detail


def fitting(items: Iterable[T], edits_of: Callable[[T], tuple[Edit, ...]]) -> list[T]:
    """The first items that can be proposed together. The rest follow as these are committed."""
    taken: list[T] = []
    edits = characters = 0
    for item in items:
        edits += len(edits_of(item))
        characters += sum(len(line) for edit in edits_of(item) for line in edit.lines)
        if taken and (edits > MOST_EDITS or characters > _MOST_CHARACTERS):
            break
        taken.append(item)
    return taken


def in_place(edits: Sequence[Edit]) -> tuple[Edit, ...]:
    """A line that would move stays put: as two suggestions, one click could drop it and add nothing."""
    lines = tuple(line for edit in edits for line in edit.lines)
    removed = [edit.line + offset for edit in edits for offset in range(edit.removes)]
    replacing = tuple(Edit(edits[0].path, line, 1, lines if line == removed[0] else ()) for line in removed)
    return replacing or tuple(edits)
