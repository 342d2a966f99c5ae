"""Stubs and untracked TODOs. It cannot see those outside a function, or a stub that returns a dummy."""

import re
from collections.abc import Iterator

from ripwire_action.kinds.kind import Grade, Kind, Thresholds
from ripwire_action.kinds.sites import Sites
from ripwire_action.model.findings import Measure
from ripwire_action.symbols.change import Change

_SITES = Sites("placeholder", lambda metrics: metrics.placeholders)
_TODO = re.compile(b"TODO|FIXME")


def _measure(change: Change) -> Iterator[Measure]:
    for pair in change.edited_functions:
        if pair.head:
            yield from _SITES.measure(change, pair.base, pair.head)
    # This is the one kind that reads comments, so it looks past what pairing calls an edit.
    for pair in change.pairs:
        before, symbol = pair.base, pair.head
        if pair.edited or not before or not symbol or symbol.form != "function":
            continue
        if before.source != symbol.source and _TODO.search(before.source + symbol.source):
            yield from _SITES.measure(change, before, symbol)


def _grade(measure: Measure, _thresholds: Thresholds | None) -> Grade | None:
    return Grade(True, "a stub or an untracked TODO was added") if measure.now > measure.was else None


KIND = Kind(
    name=_SITES.name,
    means="The number of stubs in the function, and of TODO or FIXME comments that cite no issue.",
    fix="Finish the work, or cite the issue that tracks it.",
    blind_spots="Comments outside a function, and stubs that return a dummy value, are not seen.",
    mode="advise",
    is_local=True,
    measure=_measure,
    grade=_grade,
    size=_SITES.size,
)
