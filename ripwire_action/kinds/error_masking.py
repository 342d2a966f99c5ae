"""Handlers that swallow an error. It cannot see an ignored return value, or code outside a function."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from itertools import islice

from ripwire_action.kinds.kind import Grade, Kind, Thresholds
from ripwire_action.kinds.sites import Sites
from ripwire_action.model.findings import Measure
from ripwire_action.model.symbols import Cost, Symbol
from ripwire_action.symbols.change import Change
from ripwire_action.symbols.codebase import Codebase

NAME = "error-masking"
# The words of a handler's first line, and of the last line that it guards.
Guard = tuple[str, ...]

_ALL = Sites(NAME, lambda metrics: [Cost(mask.line, 1, mask.why) for mask in metrics.masks])
_BROAD = Sites(NAME, lambda metrics: [Cost(mask.line, 1, mask.why) for mask in metrics.masks if mask.broad])


def _measure(change: Change) -> Iterator[Measure]:
    gone: Counter[Guard] = Counter()
    for pair in change.edited_functions:
        gone.update(
            Counter(_guards(change.base, pair.base).values())
            - Counter(_guards(change.head, pair.head).values())
        )
    for pair in change.edited_functions:
        if pair.head:
            yield from _measure_one(change, pair.base, pair.head, gone)


def _measure_one(
    change: Change, before: Symbol | None, symbol: Symbol, gone: Counter[Guard]
) -> Iterator[Measure]:
    """A handler that is made broad swallows more errors, though the count stays."""
    masks, guards = change.head.metrics(symbol).masks, _guards(change.head, symbol)
    unexplained = {mask.line for mask in masks if not mask.explained}
    measure = next(_ALL.measure(change, before, symbol), None)
    for broad in _BROAD.measure(change, before, symbol):
        serious = [
            each for each in broad.causes if not _moved(guards[each.line], gone) and each.line in unexplained
        ]
        if serious:
            measure = measure or replace(broad, was=len(masks) if broad.before else 0, now=len(masks))
            rest = [cause for cause in measure.causes if cause not in serious]
            measure = replace(measure, serious=True, causes=(*serious, *rest))
    if measure:
        yield measure


def _guards(codebase: Codebase, symbol: Symbol | None) -> dict[int, Guard]:
    """Each broad handler, by its line."""
    if symbol is None:
        return {}
    broad = [each for each in codebase.metrics(symbol).masks if each.broad]
    lines = codebase.file_of(symbol).lines if broad else []
    found = {}
    for mask in broad:
        words = (re.findall(r"\w+", lines[number]) for number in range(mask.line - 1, symbol.line - 2, -1))
        found[mask.line] = tuple(word for line in islice(filter(None, words), 2) for word in line)
    return found


def _moved(guard: Guard, gone: Counter[Guard]) -> bool:
    """Each handler that a function lost accounts for one that another gained."""
    gone[guard] -= 1
    return gone[guard] >= 0


def _grade(measure: Measure, _thresholds: Thresholds | None) -> Grade | None:
    if measure.serious:
        handler = "an added handler" if measure.now > measure.was else "a handler now"
        return Grade(True, f"{handler} swallows every error, and has no comment of its own that says why")
    if measure.now <= measure.was:
        return None
    return Grade(False, "each added handler is narrow, has a comment that says why, or only moved here")


KIND = Kind(
    name=NAME,
    means="The number of handlers in the function that swallow an error.",
    fix="Catch only the error that you expect, handle it or pass it on, or say in a comment why it is safe.",
    blind_spots="Ignored return values and code outside a function are not seen, and any comment explains.",
    mode="advise",
    is_local=True,
    measure=_measure,
    grade=_grade,
    size=_ALL.size,
)
