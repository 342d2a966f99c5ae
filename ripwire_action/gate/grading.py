"""Measures a change once, and grades its measures under a policy."""

from collections.abc import Iterable, Iterator
from dataclasses import replace

from ripwire_action.gate.policy import Policy
from ripwire_action.kinds import KINDS
from ripwire_action.model.findings import Measure
from ripwire_action.model.record import record
from ripwire_action.model.report import Improvement
from ripwire_action.model.symbols import Role, Symbol
from ripwire_action.symbols.change import Change


@record
class Graded:
    """A measure that is a finding, before any row is considered."""

    measure: Measure
    bar: int | None
    gates: bool
    # Its kind gates here, so passing a row's limit would.
    can_gate: bool
    why: str
    exempt: Role | None


class Measurement:
    """It does not depend on the bars, so it can be graded under two policies."""

    def __init__(self, change: Change) -> None:
        self.change = change
        self._measures: dict[str, list[Measure]] = {}

    def graded(self, policy: Policy) -> list[Graded]:
        measures = list(self._used_by(policy))
        originals = {measure.symbol: measure.original for measure in measures if measure.original}
        told = (_with_original(measure, originals.get(measure.symbol)) for measure in measures)
        return [graded for measure in told if (graded := self._grade(measure, policy))]

    def improvements(self, policy: Policy) -> Iterator[Improvement]:
        """What would be a finding if the change were undone."""
        for measure in self._used_by(policy):
            if measure.now < measure.was and not measure.removed and not self._grade(measure, policy):
                undone = self._grade(replace(measure, was=measure.now, now=measure.was), policy)
                if undone and not undone.exempt:
                    yield Improvement(measure.kind, measure.symbol, measure.was, measure.now)

    def _used_by(self, policy: Policy) -> Iterator[Measure]:
        names = list(filter(policy.uses, KINDS))
        due = [name for name in names if name not in self._measures]
        local = [name for name in due if KINDS[name].is_local]
        if due:
            with self.change.cores.meanwhile(lambda: self._measure(local), self.change.symbols) as result:
                self._measures |= self._measure(name for name in due if name not in local)
                self._measures |= result()
        return (measure for name in names for measure in self._measures[name])

    def _measure(self, kinds: Iterable[str]) -> dict[str, list[Measure]]:
        return {name: list(KINDS[name].measure(self.change)) for name in kinds}

    def _grade(self, measure: Measure, policy: Policy) -> Graded | None:
        """A symbol that moved is held to the stricter of its two places, so that moving hides nothing."""
        paths = dict.fromkeys(symbol.path for symbol in (measure.symbol, measure.before) if symbol)
        grades = filter(None, (self._grade_at(path, measure, policy) for path in paths))
        return max(grades, key=lambda graded: (graded.gates, graded.can_gate), default=None)

    def _grade_at(self, path: str, measure: Measure, policy: Policy) -> Graded | None:
        rule = policy.rule(measure.kind, path)
        grade = None if rule.mode == "off" else KINDS[measure.kind].grade(measure, rule.thresholds)
        if grade is None:
            return None
        role = self.change.exempt(measure)
        if role in rule.exempt:
            return Graded(measure, rule.bar, False, False, f"it is in {role} code", role)
        if rule.mode == "advise":
            why = f"{grade.why}, and the policy only advises on {measure.kind}" if grade.gates else grade.why
            return Graded(measure, rule.bar, False, False, why, None)
        return Graded(measure, rule.bar, grade.gates, True, grade.why, None)


def _with_original(measure: Measure, original: Symbol | None) -> Measure:
    """A pasted function is new only as a copy, and the fix is to call its original."""
    if original is None or measure.before or KINDS[measure.kind].bar is None:
        return measure
    remark = f"It is a copy of `{original.full_name}` in `{original.path}`."
    return replace(measure, detail=f"{remark} {measure.detail}".strip())
