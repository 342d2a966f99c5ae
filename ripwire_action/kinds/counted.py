"""What the four kinds with a bar share: one count for each function, compared across the change."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace

from ripwire_action.kinds.kind import Grade, Thresholds
from ripwire_action.model.findings import Cause, Measure
from ripwire_action.model.record import record
from ripwire_action.model.symbols import Cost, Count, Metrics, Symbol
from ripwire_action.symbols.alignment import Lines, origins
from ripwire_action.symbols.change import Change, lines_of
from ripwire_action.symbols.codebase import Codebase

_OBJECT_LITERALS = ("javascript", "typescript", "tsx")
# Less growth is not worth the search for where it came from.
_NOTABLE = 10


@record
class Growth:
    """One count on both sides, with the lines of the function."""

    before: Sequence[Cost]
    after: Sequence[Cost]
    base_lines: Lines
    head_lines: Lines

    def origins(self) -> dict[int, int]:
        return origins(self.base_lines, self.head_lines) if self.before else {}


@record
class Blame:
    # The line to comment on comes first.
    costs: Sequence[Cost]
    layout: int = 0
    data: int = 0
    branches: int = 0


@record
class Counted:
    name: str
    count: Callable[[Metrics], Count]
    blame: Callable[[Growth], Blame]
    # For a count that grew by a step or more, and is over the bar.
    judge: Callable[[Measure, Thresholds], Grade]
    # Whether a function extracted from another is held to that one's count, or is new if it passes it.
    inherits: bool = True

    def measure(self, change: Change) -> Iterator[Measure]:
        """Nested functions come before the function that holds them."""
        done: list[Measure] = []
        for pair in reversed(change.edited_functions):
            measure = self._compare(change, pair.base, pair.head) if pair.head else None
            if measure is None:
                continue
            inner = []
            while done and holds(measure.symbol, done[-1].symbol):
                inner.append(done.pop())
            done.append(replace(measure, inner=tuple(inner)) if inner else measure)
            yield done[-1]

    def grade(self, measure: Measure, thresholds: Thresholds | None) -> Grade | None:
        return self._grade_with_inside(measure, thresholds)[0] if thresholds else None

    def size(self, codebase: Codebase, symbols: tuple[Symbol, ...]) -> int | None:
        return self.count(codebase.metrics(symbols[0])).value

    def _grade_with_inside(
        self, measure: Measure, thresholds: Thresholds
    ) -> tuple[Grade | None, list[Symbol]]:
        """Also the nested functions that answer for themselves: those that gate, and an object's methods."""
        inside = list(measure.wrapped)
        for inner in measure.inner:
            grade, deeper = self._grade_with_inside(inner, thresholds)
            inside += [inner.symbol] if _gates(grade) or _is_member(inner.symbol) else deeper
        grade = self._grade_alone(measure, thresholds)
        if inside and _gates(grade):
            lines = {line for each in inside for line in range(each.line, each.end_line + 1)}
            theirs = sum(cause.amount for cause in measure.causes if cause.line in lines)
            if not _gates(self._grade_alone(replace(measure, now=measure.now - theirs), thresholds)):
                grade = Grade(False, f"the growth is in `{inside[0].name}`, which is judged on its own")
        return grade, inside

    def _grade_alone(self, measure: Measure, thresholds: Thresholds) -> Grade | None:
        if measure.now <= max(measure.was, thresholds.bar):
            return None
        grew = measure.now - measure.was - measure.layout
        if measure.origin == "preexisting" and grew < thresholds.step:
            return Grade(False, f"it grew by only {grew}, and {thresholds.step} is the least that gates")
        return self.judge(measure, thresholds)

    def _compare(self, change: Change, before: Symbol | None, symbol: Symbol) -> Measure | None:
        now = self.count(change.head.metrics(symbol))
        if donor := change.extractions.get(symbol):
            if now.value <= self._count_at_base(change, donor.base).value:
                return None
            before = donor.base if self.inherits else None
        was = self._count_at_base(change, before)
        if now.value == was.value:
            return None
        measure = Measure(
            kind=self.name,
            symbol=symbol,
            before=before,
            origin="preexisting" if before else "new-symbol",
            was=was.value,
            now=now.value,
            ripwire_now=None if now.ripwire == now.value else now.ripwire,
        )
        if now.value < was.value:
            return measure
        growth = Growth(was.costs, now.costs, lines_of(change.base, before), lines_of(change.head, symbol))
        if before and donor:
            measure = replace(
                measure, detail=f"Its code comes from `{before.full_name}`, which had {was.value}."
            )
        elif now.value - was.value >= _NOTABLE:
            measure = _with_sources(change, measure)
        return _explained(measure, self.blame(growth), growth.head_lines)

    def _count_at_base(self, change: Change, symbol: Symbol | None) -> Count:
        return self.count(change.base.metrics(symbol)) if symbol else Count(0, 0)


def _gates(grade: Grade | None) -> bool:
    return grade is not None and grade.gates


def _with_sources(change: Change, measure: Measure) -> Measure:
    """Says where code came from that the function did not have, and that is not new."""
    names = ", ".join(
        f"`{each.full_name}`" for each in change.donors.absorbed(measure.before, measure.symbol)
    )
    return replace(
        measure,
        detail=names and f"It takes in code that left {names}.",
        wrapped=() if measure.before else change.existing_inside(measure.symbol),
    )


def _explained(measure: Measure, blame: Blame, lines: Lines) -> Measure | None:
    grew = measure.now - measure.was - blame.layout
    if grew <= 0:
        return None
    saved = sum(cost.amount for cost in blame.costs) - grew
    remarks = [measure.detail] if measure.detail else []
    remarks += [f"Other edits took off {saved}."] if saved > 0 else []
    remarks += [f"Wrapping existing code added {blame.layout}."] if blame.layout else []
    causes = (Cause(measure.symbol.path, c.line, lines.get(c.line, ""), c.amount, c.why) for c in blame.costs)
    return replace(
        measure,
        layout=blame.layout,
        data=blame.data,
        branches=blame.branches,
        causes=tuple(causes),
        detail=" ".join(remarks),
    )


def _is_member(symbol: Symbol) -> bool:
    """A function that returns an object of methods, such as a plugin, stands for a class."""
    return symbol.language in _OBJECT_LITERALS and symbol.visibility == "internal" and not symbol.anonymous


def holds(outer: Symbol, inner: Symbol) -> bool:
    """In minified code, every function is on the lines of every other."""
    is_around = outer.path == inner.path and outer.line <= inner.line and inner.end_line <= outer.end_line
    return is_around and len(inner.source) < len(outer.source) and inner.source in outer.source
