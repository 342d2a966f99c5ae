"""A measure is what a kind saw. It becomes a finding once a policy and a ledger have judged it."""

from typing import Literal

from ripwire_action.model.memory import Row
from ripwire_action.model.record import record
from ripwire_action.model.symbols import Role, Symbol

Origin = Literal["preexisting", "new-symbol"]
State = Literal["gating", "advisory", "proposed", "accepted"]
Mode = Literal["gate", "advise", "off"]


@record
class Cause:
    """A changed line that brought a finding about. A `deleted` one is numbered as at base."""

    path: str
    line: int
    text: str
    amount: int
    why: str
    deleted: bool = False


@record(kw_only=True)
class Measure:
    kind: str
    # As at head, or as at base if it is `removed`.
    symbol: Symbol
    # The base symbol that it is paired with.
    before: Symbol | None
    origin: Origin
    was: int
    now: int
    # Set where ripwire's count at head is not `now`.
    ripwire_now: int | None = None
    # For a kind with no bar: whether this one is bad enough to gate.
    serious: bool = False
    removed: bool = False
    # The line to comment on comes first.
    causes: tuple[Cause, ...] = ()
    # For a copy: the function that it copies.
    original: Symbol | None = None
    # Plain text for what the numbers leave out, such as "94% alike" or "`limit` is now required".
    detail: str = ""
    # The part of `now` that is only old code wrapped onto more lines.
    layout: int = 0
    # The part of the growth that is lines of data, such as the entries of a table.
    data: int = 0
    # For complexity: how many more lines branch.
    branches: int = 0
    # The same kind's measures of the functions nested in this one, which count in it too.
    inner: tuple["Measure", ...] = ()
    # For a new function: those nested in it that existed before it.
    wrapped: tuple[Symbol, ...] = ()


@record(kw_only=True)
class Finding(Measure):
    id: str
    key: str
    state: State
    bar: int | None
    # A plain clause that says why it is in this state, such as "it crossed the bar of 15".
    why: str
    exempt: Role | None = None
    # The row that covers it, or would once approved.
    row: Row | None = None
    # The row whose magnitude it has passed.
    limit: Row | None = None
    # Who approved its row, if that happened in this pull request.
    approvers: tuple[str, ...] = ()
    self_accepted: bool = False
