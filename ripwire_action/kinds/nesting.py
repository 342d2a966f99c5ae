"""The deepest level in a function. It cannot see a second place that grows just as deep."""

from ripwire_action.kinds.counted import Blame, Counted, Growth
from ripwire_action.kinds.kind import Grade, Kind
from ripwire_action.model.findings import Measure


def _blame(growth: Growth) -> Blame:
    """The levels that lead to the deepest place: the added ones before the rest, and the deepest first."""
    origins = growth.origins()
    deepest_first = growth.after[::-1]
    levels = sorted(deepest_first, key=lambda cost: cost.line in origins)
    return Blame(levels[: len(growth.after) - len(growth.before)])


def _judge(measure: Measure, bar: int) -> Grade:
    if measure.origin == "new-symbol":
        return Grade(False, "the function is new")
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
    measure=_COUNTED.measure,
    grade=_COUNTED.grade,
    size=_COUNTED.size,
)
