"""What every kind of finding provides."""

from collections.abc import Callable, Iterable, Sequence

from ripwire_action.model.findings import Measure, Mode
from ripwire_action.model.record import record
from ripwire_action.model.symbols import Symbol
from ripwire_action.symbols.change import Change
from ripwire_action.symbols.codebase import Codebase


@record
class Grade:
    gates: bool
    # A plain clause, such as "it crossed the bar of 15".
    why: str


@record
class Thresholds:
    """What a policy may set for a kind with a bar."""

    bar: int
    # The least growth of an existing function that gates.
    step: int


@record(kw_only=True)
class Kind:
    # The ledger token, the policy key and the docs anchor.
    name: str
    # One plain sentence each, for comments and for agents.
    means: str
    fix: str
    blind_spots: str
    bar: int | None = None
    step: int = 1
    mode: Mode = "gate"
    # It reads only the changed files, and so can be measured while the other kinds read the repository.
    is_local: bool = False
    # Every count that the change moved, up or down, whatever the bar.
    measure: Callable[[Change], Iterable[Measure]]
    # None if the measure is no finding under these thresholds.
    grade: Callable[[Measure, Thresholds | None], Grade | None]
    # Today's magnitude, for a row on this symbol (a copy has two). None if what the row accepts is gone.
    # A kind that no tree can size has none, and its rows last as long as their symbols.
    size: Callable[[Codebase, tuple[Symbol, ...]], int | None] | None
    # As `size`, for many rows at once. A kind has it if each call costs a pass over the tree.
    sizes: Callable[[Codebase, Sequence[tuple[Symbol, ...]]], Sequence[int | None]] | None = None
