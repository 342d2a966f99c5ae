"""What the ledger and the notes hold."""

from typing import Literal

from ripwire_action.model.record import record

LEDGER = ".ripwire_quality_acks"
NOTES = ".ripwire_notes"
# Starts a line that the bot commits so that a suggestion has somewhere to stand.
SLOT = "# ripwire-action slot"

NoteState = Literal["current", "changed", "dangling", "quarantined"]


@record
class Row:
    # The kind, with its origin suffix if it has one.
    token: str
    key: str
    magnitude: int
    reason: str
    cid: str | None = None
    by: str | None = None
    now: int | None = None
    was: int | None = None
    prov: str | None = None
    facet: str | None = None
    # The `p=` token: a hint for people, never identity.
    locator: str | None = None
    # For a copy, the two ids that its key is the hash of.
    members: tuple[str, ...] = ()
    line: int = 0

    @property
    def kind(self) -> str:
        return self.token.partition(":")[0]


@record
class Note:
    target: str
    date: str
    text: str
    sha: str = ""
    branch: str = ""
    line: int = 0


@record
class Problem:
    """A malformed or quarantined line. `why` never repeats the line."""

    path: str
    line: int
    why: str
    # The change adds it, and so fails.
    added: bool = False


@record
class Edit:
    """Put `lines` in place of `removes` lines from `line` on. With none removed, they go above `line`."""

    path: str
    line: int
    removes: int
    lines: tuple[str, ...]
