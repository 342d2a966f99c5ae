"""What one of `doctor`'s checks found."""

from typing import Literal

from ripwire_action.model.record import record

# Only a problem fails the run. An advisory leaves the gate sound, and some of its features off.
State = Literal["ok", "problem", "advisory", "not-checked"]


@record
class Outcome:
    check: str
    state: State
    detail: str
    mend: str | None = None
