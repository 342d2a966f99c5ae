"""A function's lines of code. It cannot tell a table that is built by calls from long logic."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import groupby

from ripwire_action.kinds.counted import Blame, Counted, Growth
from ripwire_action.kinds.kind import Grade, Kind, Thresholds
from ripwire_action.model.findings import Measure
from ripwire_action.model.symbols import Cost
from ripwire_action.symbols.alignment import Lines, origins
from ripwire_action.symbols.verbosity import DATA_LINE

NEW_FUNCTION = 240


def _blame(growth: Growth) -> Blame:
    """One cost for each run of added lines, the longest first."""
    before = {cost.line: growth.base_lines[cost.line] for cost in growth.before}
    after = {cost.line: growth.head_lines[cost.line] for cost in growth.after}
    old = origins(before, after) if before else {}
    runs = [list(run) for is_old, run in groupby(after, old.__contains__) if not is_old]
    costs = [
        Cost(_first_worded(run, after), len(run), "lines from here" if run[1:] else "line")
        for run in sorted(runs, key=lambda run: -len(run))
    ]
    had, has = (
        {cost.line for cost in side if cost.why == DATA_LINE} for side in (growth.before, growth.after)
    )
    data = min(len(has.difference(old)), max(len(has) - len(had), 0))
    return Blame(costs, layout=len(old) - len(set(old.values())), data=data)


def _first_worded(run: Sequence[int], lines: Lines) -> int:
    """A run may open with the brace of the block above it, which is no place for a comment."""
    return next((number for number in run if any(map(str.isalnum, lines[number]))), run[0])


def _judge(measure: Measure, thresholds: Thresholds) -> Grade:
    grade = _judge_lines(measure, thresholds.bar)
    logic = replace(measure, now=measure.now - measure.data)
    is_enough = logic.now > thresholds.bar and logic.now - logic.was - logic.layout >= thresholds.step
    if grade.gates and measure.data and not (is_enough and _judge_lines(logic, thresholds.bar).gates):
        return Grade(False, f"{measure.data} of the added lines are only data")
    return grade


def _judge_lines(measure: Measure, bar: int) -> Grade:
    if measure.origin == "new-symbol":
        gates = measure.now >= NEW_FUNCTION
        return Grade(gates, f"it is a new function {'at or over' if gates else 'under'} {NEW_FUNCTION} lines")
    grew = measure.now - measure.was - measure.layout
    if 4 * grew >= measure.was:
        return Grade(True, f"it grew by {100 * grew // max(measure.was, 1)}% and is over the bar of {bar}")
    return Grade(False, "it grew by less than 25%")


_COUNTED = Counted("verbosity", lambda metrics: metrics.verbosity, _blame, _judge)

KIND = Kind(
    name=_COUNTED.name,
    means="The function's lines of code, without blank lines, comments and docstrings.",
    fix="Move a step that can be named into a function of its own.",
    blind_spots="A table that is built by calls counts as logic, and classes and files are not measured.",
    bar=60,
    step=30,
    is_local=True,
    measure=_COUNTED.measure,
    grade=_COUNTED.grade,
    size=_COUNTED.size,
)
