"""A copy of a function that others already call. It cannot tell which of several namesakes a call means."""

from collections.abc import Sequence
from dataclasses import replace

from ripwire_action.kinds import duplication
from ripwire_action.kinds.copies import REUSED_FROM, REUSED_HELPER
from ripwire_action.kinds.kind import Grade, Thresholds
from ripwire_action.kinds.survey import measurer
from ripwire_action.model.findings import Measure
from ripwire_action.model.symbols import Symbol
from ripwire_action.scan.callers import fan_in
from ripwire_action.symbols.codebase import Codebase


def _grade(measure: Measure, thresholds: Thresholds | None) -> Grade | None:
    if measure.serious:
        return Grade(True, f"it copies a helper that {measure.now} functions already use")
    return duplication.KIND.grade(measure, thresholds)


def _sizes(codebase: Codebase, groups: Sequence[tuple[Symbol, ...]]) -> list[int | None]:
    copies = {group for group in groups if duplication.size(codebase, group)}
    callers = fan_in(codebase, {symbol for group in copies for symbol in group})
    return [max(callers[symbol] for symbol in group) if group in copies else None for group in groups]


KIND = replace(
    duplication.KIND,
    name=REUSED_HELPER,
    means=f"The function copies a helper that {REUSED_FROM} or more functions use. Its size is their number.",
    fix="Call the helper, with a new parameter if this use differs.",
    blind_spots=f"{duplication.KIND.blind_spots} Callers are counted by name.",
    measure=measurer(REUSED_HELPER),
    grade=_grade,
    size=lambda codebase, symbols: _sizes(codebase, [symbols])[0],
    sizes=_sizes,
)
