"""A function that copies another. It cannot see a copied fragment, or the same logic in another shape."""

from ripwire_action.kinds.copies import DUPLICATION
from ripwire_action.kinds.kind import Grade, Kind, Thresholds
from ripwire_action.kinds.survey import measurer
from ripwire_action.model.findings import Measure
from ripwire_action.model.symbols import Symbol
from ripwire_action.scan.bodies import Body, similarity
from ripwire_action.symbols.codebase import Codebase

# ripwire's rows accept copies from this likeness, so none goes stale above it.
_STILL_ALIKE = 0.80


def _grade(measure: Measure, _thresholds: Thresholds | None) -> Grade:
    if measure.serious:
        return Grade(True, "it copies logic that already existed")
    if measure.origin == "new-symbol":
        return Grade(False, "both copies are new")
    return Grade(False, "sharing the code may not be a gain here")


def size(codebase: Codebase, symbols: tuple[Symbol, ...]) -> int | None:
    first, *others = bodies = [Body(codebase.file_of(symbol), symbol) for symbol in symbols]
    is_copied = others and all(similarity(first, other, _STILL_ALIKE) for other in others)
    return max(body.size for body in bodies) if is_copied else None


KIND = Kind(
    name=DUPLICATION,
    means="The function is a copy of another, at least 90% alike, and its size is counted in tokens.",
    fix="Call the original, or move what the two share into one function that both use.",
    blind_spots=(
        "Only whole functions of 50 tokens or more are compared, so a copied fragment "
        "or the same logic in another shape is not seen."
    ),
    mode="advise",
    measure=measurer(DUPLICATION),
    grade=_grade,
    size=size,
)
