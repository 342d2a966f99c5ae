"""The one report that every output is drawn from.

Paths are relative to `root`, as keys are. Only the policy's own path is relative to the repository.
"""

import posixpath
from typing import Literal

from ripwire_action.model.findings import Finding, State
from ripwire_action.model.memory import Edit, Note, NoteState, Problem, Row
from ripwire_action.model.record import record
from ripwire_action.model.symbols import Skipped, Symbol

POLICY = ".github/ripwire.yml"

Verdict = Literal["fail", "pending", "pass"]
Staleness = Literal["target-gone", "finding-gone", "foreign-scope"]


@record
class Proposal:
    """A row, or a change of policy, that counts only once it is approved."""

    path: str
    line: int
    # Plain text: what it would allow.
    allows: str
    approved: bool
    approvers: tuple[str, ...] = ()
    self_accepted: bool = False
    row: Row | None = None
    # Plain text: larger than its finding, matching none, or revoked on the base before.
    cautions: tuple[str, ...] = ()


@record
class Improvement:
    kind: str
    symbol: Symbol
    was: int
    now: int


@record
class ShownNote:
    """A note and what it is on. A quarantined one has lost its text."""

    note: Note
    state: NoteState
    path: str | None = None
    # As at head, or as at base if the change removes it. None for a note on a file.
    symbol: Symbol | None = None
    # The symbol's changed lines at head.
    lines: tuple[int, ...] = ()
    # Where a note that the change leaves dangling could point instead.
    new_target: str | None = None


@record
class Pruning:
    """A row that could be dropped (it is `stale`), or be re-keyed or lowered to its `replacement`."""

    row: Row
    symbol: Symbol | None
    stale: Staleness | None
    replacement: Row | None
    # What saves it in the head's ledger.
    edits: tuple[Edit, ...]


@record
class Slot:
    path: str
    line: int


@record
class Flip:
    """A past merge that two policies judge differently."""

    sha: str
    subject: str
    before: Verdict
    after: Verdict


@record
class Trial:
    """Recent merges, replayed under the policy in force and under the proposed one."""

    replayed: int
    blocked_before: int
    blocked_after: int
    flips: tuple[Flip, ...]
    # Plain text, if time or history ran out.
    cut_short: str | None = None


@record(kw_only=True)
class Report:
    base: str
    head: str | None
    root: str = "."
    # Approvals that a proposal needs.
    approvals: int = 1
    # Gating first, then proposed, accepted and advisory.
    findings: tuple[Finding, ...] = ()
    proposals: tuple[Proposal, ...] = ()
    improvements: tuple[Improvement, ...] = ()
    notes: tuple[ShownNote, ...] = ()
    prunings: tuple[Pruning, ...] = ()
    skipped: tuple[Skipped, ...] = ()
    problems: tuple[Problem, ...] = ()
    slots: tuple[Slot, ...] = ()
    trial: Trial | None = None

    @property
    def verdict(self) -> Verdict:
        if self.having("gating") or any(problem.added for problem in self.problems):
            return "fail"
        unapproved = any(not proposal.approved for proposal in self.proposals)
        unmeasured = any(file.needs_review and not file.approved for file in self.skipped)
        return "pending" if unapproved or unmeasured or self.slots else "pass"

    def having(self, state: State) -> list[Finding]:
        return [finding for finding in self.findings if finding.state == state]

    def in_repository(self, path: str) -> str:
        return under_root(self.root, path)


def under_root(root: str, path: str) -> str:
    return path if path == POLICY else posixpath.normpath(posixpath.join(root, path))
