"""What one of `doctor`'s checks found."""

from dataclasses import dataclass
from typing import Literal

# Only a problem fails the run. An advisory leaves the gate sound, and some of its features off.
State = Literal["ok", "problem", "advisory", "not-checked"]


@dataclass(frozen=True)
class Outcome:
    check: str
    state: State
    detail: str
    mend: str | None = None
