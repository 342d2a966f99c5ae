"""Assesses pull requests, once for each state that could give another verdict."""

import contextlib

from ripwire_action.cli.pipeline import assess
from ripwire_action.gate.assessment import Assessment
from ripwire_action.git.remote import Remote
from ripwire_action.languages import language_of
from ripwire_action.model.authority import Authority
from ripwire_action.model.errors import CannotRun
from ripwire_action.model.memory import LEDGER, NOTES
from ripwire_action.model.pull import Snapshot
from ripwire_action.model.record import record
from ripwire_action.model.report import POLICY
from ripwire_action.review.answers import commits_needed, wants_prune
from ripwire_action.symbols.roles import ATTRIBUTES, CONFIG


@record
class Basis:
    """All that an assessment depends on."""

    base_tip: str
    merge_base: str
    head: str
    authority: Authority
    prune_all: bool = False


def basis_of(snapshot: Snapshot) -> Basis:
    # Every reply is a review that only comments, our own too.
    reviews = tuple(review for review in snapshot.reviews if review.state != "COMMENTED")
    authority = Authority(snapshot.author, reviews, None if snapshot.from_fork else snapshot.head_branch)
    return Basis(snapshot.base_tip, snapshot.merge_base, snapshot.head, authority, wants_prune(snapshot))


class Judge:
    def __init__(self, remote: Remote) -> None:
        self.remote = remote
        self._assessed: dict[Basis, Assessment] = {}

    def assess(self, basis: Basis) -> Assessment:
        if basis not in self._assessed:
            commits = (basis.base_tip, basis.merge_base, basis.head)
            self.remote.fetch(commits)
            self._expect(basis)
            self._assessed[basis] = assess(self.remote, *commits, basis.authority, prune_all=basis.prune_all)
        return self._assessed[basis]

    def fetch_for_answers(self, snapshot: Snapshot) -> None:
        for commit in commits_needed(snapshot):
            # After a force-push it may be gone, and the answer then asks for a target.
            with contextlib.suppress(CannotRun):
                self.remote.fetch([commit])

    def _expect(self, basis: Basis) -> None:
        """What nearly every assessment reads, so that one fetch brings it all."""
        settings = (POLICY, LEDGER, NOTES, ATTRIBUTES, CONFIG)
        changed = self.remote.tree(basis.head).edits(self.remote.tree(basis.merge_base))
        sources = [path for file in changed if language_of(path := file.head or file.base or "")]
        self.remote.expect(basis.base_tip, settings)
        for sha in (basis.merge_base, basis.head):
            self.remote.expect(sha, (*settings, *sources))
