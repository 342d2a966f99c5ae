"""The deepest level in a function. It cannot see a second place that grows just as deep."""

import re
from dataclasses import replace
from itertools import takewhile

from ripwire_action.kinds.counted import Blame, Counted, Growth
from ripwire_action.kinds.kind import Grade, Kind, Thresholds
from ripwire_action.model.findings import Measure
from ripwire_action.model.symbols import Cost
from ripwire_action.symbols.alignment import Lines

_GUARD = "if that only leaves the loop or its turn"
_GUARD_LINES = 8


def _blame(growth: Growth) -> Blame:
    """The levels that lead to the deepest place: the added ones before the rest, and the deepest first."""
    origins = growth.origins()
    deepest_first = growth.after[::-1]
    levels = sorted(deepest_first, key=lambda cost: cost.line in origins)
    added = levels[: len(growth.after) - len(growth.before)]
    if (
        added == list(deepest_first[:1])
        and added[0].line not in origins
        and _is_guard(added[0], growth.head_lines)
    ):
        return Blame([replace(added[0], why=_GUARD)])
    return Blame(added)


def _is_guard(level: Cost, lines: Lines) -> bool:
    """A short `if` that ends in `continue` or `break`, which is how nesting is avoided."""
    first, *rest = (lines.get(level.line + step, "") for step in range(_GUARD_LINES))
    indent = first[: len(first) - len(first.lstrip())]
    inside = takewhile(lambda line: re.match(rf"{indent}[\s{{)]|$", line), rest)
    last = [line for line in (first, *inside) if line.strip()][-1]
    return level.why.startswith("if") and bool(re.search(r"(^|[\s{])(continue|break)\W*$", last))


def _judge(measure: Measure, thresholds: Thresholds) -> Grade:
    bar = thresholds.bar
    if measure.origin == "new-symbol":
        return Grade(False, "the function is new")
    if [cause.why for cause in measure.causes] == [_GUARD]:
        return Grade(False, "the added level is only an early `continue` or `break`")
    if measure.was <= bar:
        return Grade(True, f"it crossed the bar of {bar}")
    return Grade(True, f"it was over the bar of {bar} and went deeper")


_COUNTED = Counted("nesting", lambda metrics: metrics.nesting, _blame, _judge)

KIND = Kind(
    name=_COUNTED.name,
    means="The number of branches, loops and closures around the function's deepest line.",
    fix="Invert a condition and return or continue early, or move the inner block into a function.",
    blind_spots="Only the deepest place counts, so a second place just as deep adds nothing.",
    bar=4,
    step=2,
    is_local=True,
    measure=_COUNTED.measure,
    grade=_COUNTED.grade,
    size=_COUNTED.size,
)
