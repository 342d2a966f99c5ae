"""The lines of the ledger and the notes that hold a change up: bad ones that it adds, and slots."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace

from ripwire_action.memory.lines import slots, split_lines
from ripwire_action.model.memory import Problem
from ripwire_action.model.record import record
from ripwire_action.model.report import Slot

Reader = Callable[[bytes | None], Sequence[Problem]]


@record
class Versions:
    """One file, three times."""

    path: str
    base_tip: bytes | None
    merge_base: bytes | None
    head: bytes | None


def problems(versions: Versions, read: Reader) -> Iterator[Problem]:
    """A bad line that the base already has is named, and blocks nobody."""
    tip, before, head = (
        _with_text(data, read) for data in (versions.base_tip, versions.merge_base, versions.head)
    )
    inherited = Counter(text for _, text in before) | Counter(text for _, text in tip)
    for problem, text in head:
        inherited[text] -= 1
        yield replace(problem, added=inherited[text] < 0)
    known = {text for _, text in (*before, *head)}
    yield from (problem for problem, text in tip if text not in known)


def _with_text(data: bytes | None, read: Reader) -> list[tuple[Problem, tuple[str, str]]]:
    found = read(data)
    lines = split_lines(data) if found else []
    return [(problem, (problem.why, lines[problem.line - 1])) for problem in found]


def open_slots(versions: Versions) -> list[Slot]:
    """One that was merged by mistake would otherwise hold up every later change."""
    found = slots(versions.path, versions.head)
    return found if len(found) > len(slots(versions.path, versions.merge_base)) else []
