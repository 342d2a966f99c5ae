"""Functions with no reference left. It cannot see callers outside the repository, or a dead cycle."""

from collections.abc import Sequence

from ripwire_action.kinds.kind import Grade, Kind, Thresholds
from ripwire_action.kinds.survey import measurer
from ripwire_action.kinds.suspects import DEAD_CODE, unreferenced
from ripwire_action.model.findings import Measure
from ripwire_action.model.symbols import Symbol
from ripwire_action.scan.reach import is_used_by
from ripwire_action.symbols.codebase import Codebase


def _grade(measure: Measure, _thresholds: Thresholds | None) -> Grade:
    if measure.serious:
        return Grade(True, "it is private, and the change removed its last reference")
    if measure.before:
        return Grade(False, "it is not private, so code outside the repository may use it")
    return Grade(False, "it is new, and a later change may use it")


def _sizes(codebase: Codebase, groups: Sequence[tuple[Symbol, ...]]) -> list[int | None]:
    idle = [symbol for group in groups for symbol in group if not is_used_by(codebase, symbol.path, symbol)]
    unused = set(unreferenced(codebase, idle, codebase.tree.paths()) if idle else ())
    return [None if unused.isdisjoint(group) else 0 for group in groups]


KIND = Kind(
    name=DEAD_CODE,
    means="Nothing in the repository refers to the function any more.",
    fix="Delete the function, or restore the call if it was dropped by mistake.",
    blind_spots=(
        "References are matched by name, so a namesake or a string can keep dead code alive, "
        "and callers outside the repository are not seen."
    ),
    measure=measurer(DEAD_CODE),
    grade=_grade,
    size=lambda codebase, symbols: _sizes(codebase, [symbols])[0],
    sizes=_sizes,
)
