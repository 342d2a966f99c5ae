"""Handlers that swallow an error. It cannot see an ignored return value, or code outside a function."""

from collections.abc import Iterator
from dataclasses import replace

from ripwire_action.kinds.kind import Grade, Kind
from ripwire_action.kinds.sites import Sites
from ripwire_action.model.findings import Measure
from ripwire_action.model.symbols import Cost
from ripwire_action.symbols.change import Change

_SITES = Sites("error-masking", lambda metrics: [Cost(mask.line, 1, mask.why) for mask in metrics.masks])


def _measure(change: Change) -> Iterator[Measure]:
    for pair in change.edited_functions:
        if pair.head:
            masks = change.head.metrics(pair.head).masks
            worst = {mask.line for mask in masks if mask.broad and not mask.explained}
            for measure in _SITES.measure(change, pair.base, pair.head):
                serious = [cause for cause in measure.causes if cause.line in worst]
                rest = [cause for cause in measure.causes if cause.line not in worst]
                yield replace(measure, serious=bool(serious), causes=(*serious, *rest))


def _grade(measure: Measure, _bar: int | None) -> Grade | None:
    if measure.now <= measure.was:
        return None
    if measure.serious:
        return Grade(True, "an added handler swallows every error, and no comment says why")
    return Grade(False, "each added handler is narrow, or has a comment that says why")


KIND = Kind(
    name=_SITES.name,
    means="The number of handlers in the function that swallow an error.",
    fix="Catch only the error that you expect, handle it or pass it on, or say in a comment why it is safe.",
    blind_spots="Ignored return values and code outside a function are not seen, and any comment explains.",
    measure=_measure,
    grade=_grade,
    size=_SITES.size,
)
