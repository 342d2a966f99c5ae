"""From three commits to the report."""

from collections.abc import Callable
from dataclasses import replace
from functools import cache, cached_property

from ripwire_action.gate import lines
from ripwire_action.gate.approval import Commits
from ripwire_action.gate.grading import Measurement
from ripwire_action.gate.policy import Policy
from ripwire_action.gate.policy_change import settle_policy, settle_roles
from ripwire_action.gate.proposals import row_proposals
from ripwire_action.gate.pruning import all_standings, changed_standings, prunings
from ripwire_action.gate.ratchet import ratchet
from ripwire_action.gate.rows import Ledgers, Rows, settle_rows
from ripwire_action.memory.ledger import Ledger, read_ledger
from ripwire_action.memory.moves import Moves
from ripwire_action.memory.notes import read_notes
from ripwire_action.memory.recall import notes_on
from ripwire_action.memory.staleness import Standing
from ripwire_action.model.authority import Authority
from ripwire_action.model.findings import Finding
from ripwire_action.model.memory import LEDGER, NOTES
from ripwire_action.model.record import record
from ripwire_action.model.report import Report, Trial
from ripwire_action.model.repository import Revisions
from ripwire_action.model.symbols import Skipped
from ripwire_action.symbols.change import Change, compare
from ripwire_action.symbols.codebase import Codebase

TRIAL_SECONDS = 60


@record
class Request:
    commits: Commits
    # None if `commits.head` is the working tree.
    head: str | None
    # When the head was made, in seconds since the epoch.
    time: int
    authority: Authority
    # Report what could be pruned in the whole ledger, and not only what the change brings about.
    prune_all: bool = False


class Assessment:
    """Each part is worked out when it is first asked for."""

    def __init__(self, revisions: Revisions, request: Request, clock: Callable[[], float]) -> None:
        self._revisions = revisions
        self._request = request
        self._commits = commits = request.commits
        self._clock = clock
        self._settled = settle_policy(revisions, commits, request.authority)
        self.policy: Policy = self._settled.policy
        self._approvals = self._settled.approvals
        root = self.policy.root
        shas = commits.base_tip, commits.merge_base, commits.head
        roots = [self._settled.root_in(revisions, sha) for sha in shas[:2]]
        self._trees = list(map(revisions.tree, shas, (*roots, root)))
        self._tip_history, self._base_history = map(revisions.history, shas, roots)
        self._roles, self._role_proposals = settle_roles(revisions, commits, root, self._approvals)

    @cached_property
    def change(self) -> Change:
        base, head = (Codebase(tree, self._roles) for tree in self._trees[1:])
        return compare(base, head, self._base_history, self._request.time, self.policy.excludes)

    @cached_property
    def findings(self) -> list[Finding]:
        findings = ratchet(self._measurement.graded(self.policy), self._rows, self._moves)
        if not self._approvals.trusted_head:
            return findings
        why = "its branch is a trusted head"
        return [
            replace(each, state="advisory", why=why) if each.state == "gating" else each for each in findings
        ]

    @cached_property
    def standings(self) -> list[Standing]:
        """Of every row in the head's ledger."""
        return all_standings(self._ledgers, self._moves, self._bar, self.findings)

    @cached_property
    def report(self) -> Report:
        ledger, notes = self._versions(LEDGER), self._versions(NOTES)
        prune_all = self._request.prune_all
        standings = self.standings if prune_all else changed_standings(self._ledgers, self._moves, self._bar)
        rows = row_proposals(self._rows, self.findings, self._moves, self._tip_history, self._bar)
        return Report(
            base=self._commits.merge_base,
            head=self._request.head,
            root=self.policy.root,
            approvals=self._approvals.needed,
            findings=tuple(self.findings),
            proposals=(*self._settled.proposals, *self._role_proposals, *rows),
            improvements=tuple(self._measurement.improvements(self.policy)),
            notes=tuple(notes_on(self.change, read_notes(notes.base_tip).notes, self._tip_history)),
            prunings=tuple(prunings(standings, self._ledgers.head)),
            skipped=tuple(map(self._reviewed, self.change.skipped)),
            problems=(
                *self._settled.problems,
                *lines.problems(ledger, lambda data: read_ledger(data).problems),
                *lines.problems(notes, lambda data: read_notes(data).problems),
            ),
            slots=(*lines.open_slots(ledger), *lines.open_slots(notes)),
            trial=self._trial(),
        )

    def _trial(self) -> Trial | None:
        if self._settled.to_try is None:
            return None
        from ripwire_action.gate.replay import try_policy

        deadline = self._clock() + TRIAL_SECONDS
        return try_policy(
            self._revisions, self._commits.base_tip, self._settled.to_try, lambda: self._clock() > deadline
        )

    @cached_property
    def _measurement(self) -> Measurement:
        return Measurement(self.change)

    @cached_property
    def _moves(self) -> Moves:
        return Moves(self.change)

    @cached_property
    def _ledgers(self) -> Ledgers:
        return Ledgers(*(read_ledger(tree.read(LEDGER)) for tree in self._trees))

    @cached_property
    def _rows(self) -> Rows:
        @cache
        def ledger_at(sha: str) -> Ledger:
            return read_ledger(self._revisions.tree(sha, self.policy.root).read(LEDGER))

        return settle_rows(self._ledgers, self._moves, self._approvals, ledger_at)

    def _versions(self, path: str) -> lines.Versions:
        return lines.Versions(path, *(tree.read(path) for tree in self._trees))

    def _bar(self, kind: str, path: str) -> int | None:
        return self.policy.rule(kind, path).bar

    def _reviewed(self, skipped: Skipped) -> Skipped:
        def stood_in(sha: str) -> bool:
            reviewed = self._revisions.tree(sha, self.policy.root).read(skipped.path)
            return reviewed == self.change.head.tree.read(skipped.path)

        return (
            replace(skipped, approved=self._approvals.of(stood_in).approved)
            if skipped.needs_review
            else skipped
        )
