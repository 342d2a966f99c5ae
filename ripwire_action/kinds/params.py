"""A function's parameters. It cannot see the fields of an options object or of `**kwargs`."""

from ripwire_action.kinds.counted import Blame, Counted, Growth
from ripwire_action.kinds.kind import Grade, Kind, Thresholds
from ripwire_action.model.findings import Measure


def _blame(growth: Growth) -> Blame:
    """Where some were renamed too, the last of the unknown names are taken for the added ones."""
    known = {cost.why for cost in growth.before}
    unknown_last = sorted(growth.after, key=lambda cost: cost.why not in known)
    return Blame(unknown_last[len(growth.before) :])


def _judge(measure: Measure, thresholds: Thresholds) -> Grade:
    bar, grew = thresholds.bar, measure.now - measure.was
    if measure.origin == "new-symbol":
        return Grade(False, "the function is new")
    return Grade(True, f"it gained {grew} parameter{'s' * (grew > 1)} and is over the bar of {bar}")


_COUNTED = Counted("params", lambda metrics: metrics.params, _blame, _judge, inherits=False)

KIND = Kind(
    name=_COUNTED.name,
    means="The number of parameters that the function declares.",
    fix="Group the values that travel together into one object, or split the function.",
    blind_spots="An options object, a destructured argument or a variadic parameter counts as one.",
    bar=5,
    step=2,
    mode="advise",
    is_local=True,
    measure=_COUNTED.measure,
    grade=_COUNTED.grade,
    size=_COUNTED.size,
)
