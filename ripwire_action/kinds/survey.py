"""The kinds that look beyond the changed files. They share one pass over the repository."""

from collections.abc import Callable

from ripwire_action.kinds.copies import Copies
from ripwire_action.kinds.suspects import Suspects
from ripwire_action.model.findings import Measure
from ripwire_action.scan.sweep import sweep
from ripwire_action.symbols.change import Change

_latest: list[tuple[Change, list[Measure]]] = []


def measurer(kind: str) -> Callable[[Change], list[Measure]]:
    return lambda change: [measure for measure in _survey(change) if measure.kind == kind]


def _survey(change: Change) -> list[Measure]:
    if not (_latest and _latest[0][0] is change):
        _latest[:] = [(change, _measure(change))]
    return _latest[0][1]


def _measure(change: Change) -> list[Measure]:
    copies = Copies(change)
    with change.cores.meanwhile(copies.search_changed_files, copies.bodies) as found_there:
        suspects = Suspects(change)
        sweep(change.head.tree, [*copies.searches, suspects.search])
        dead = list(suspects.measures())
        for search, found in zip(copies.searches, found_there(), strict=True):
            search.add(found)
    return [*copies.measures(), *dead]
