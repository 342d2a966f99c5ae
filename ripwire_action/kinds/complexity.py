"""Cognitive complexity. It cannot see recursion, jumps, or branching that is done through data."""

from collections import defaultdict

from ripwire_action.kinds.costs import match_costs
from ripwire_action.kinds.counted import Blame, Counted, Growth
from ripwire_action.kinds.kind import Grade, Kind, Thresholds
from ripwire_action.model.findings import Measure
from ripwire_action.model.symbols import Cost

NEW_FUNCTION = 30
LEAP = 10


def _blame(growth: Growth) -> Blame:
    origins = growth.origins()
    old = match_costs(
        growth.before,
        growth.after,
        [
            (lambda cost: (cost.line, cost.why), lambda cost: (origins.get(cost.line), cost.why)),
            (lambda cost: cost.line, lambda cost: origins.get(cost.line)),
            (
                lambda cost: growth.base_lines[cost.line].strip(),
                lambda cost: growth.head_lines[cost.line].strip(),
            ),
        ],
    )
    added: dict[int, list[Cost]] = defaultdict(list)
    deeper = []
    for place, cost in enumerate(growth.after):
        if place not in old:
            added[cost.line].append(cost)
        elif cost.amount > old[place].amount:
            deeper.append(Cost(cost.line, cost.amount - old[place].amount, "now nested deeper"))
    lines = [
        Cost(line, sum(cost.amount for cost in costs), "; ".join(dict.fromkeys(cost.why for cost in costs)))
        for line, costs in added.items()
    ]
    had, has = (len({cost.line for cost in side}) for side in (growth.before, growth.after))
    return Blame(sorted(lines, key=lambda cost: -cost.amount) + deeper, branches=has - had)


def _judge(measure: Measure, thresholds: Thresholds) -> Grade:
    bar, grew = thresholds.bar, measure.now - measure.was
    if measure.origin == "new-symbol":
        least = NEW_FUNCTION + thresholds.step // 2
        gates = measure.now >= least
        return Grade(gates, f"it is a new function {'at or over' if gates else 'under'} {least}")
    # A few guards deep in a function cost a step too, and no reviewer asks to have them taken out.
    if grew < 2 * thresholds.step and max(measure.branches, 0) < 6 * thresholds.step // 10:
        return Grade(False, "the growth comes from only a few lines that branch")
    if measure.was <= bar:
        return Grade(True, f"it crossed the bar of {bar}")
    if 4 * grew >= measure.was:
        return Grade(True, f"it was over the bar of {bar} and grew by {100 * grew // measure.was}%")
    if grew >= LEAP:
        return Grade(True, f"it was over the bar of {bar} and grew by {grew}")
    return Grade(
        False, f"it was already over the bar of {bar}, and grew by less than 25% and less than {LEAP}"
    )


_COUNTED = Counted("complexity", lambda metrics: metrics.complexity, _blame, _judge)

KIND = Kind(
    name=_COUNTED.name,
    means="Each branch and loop costs 1, and 1 more for every level that it is nested.",
    fix="Return early, or move a nested block into a function of its own.",
    blind_spots="Recursion, jumps and branching that is done through data or dispatch cost nothing.",
    bar=15,
    step=LEAP,
    is_local=True,
    measure=_COUNTED.measure,
    grade=_COUNTED.grade,
    size=_COUNTED.size,
)
