"""Whether review has approved something that a change proposes."""

from collections.abc import Callable
from fnmatch import fnmatchcase
from functools import cached_property

from ripwire_action.gate.policy import Policy
from ripwire_action.model.authority import Authority, Person, Review
from ripwire_action.model.errors import CannotRun
from ripwire_action.model.record import record
from ripwire_action.model.repository import Revisions


@record
class Commits:
    base_tip: str
    merge_base: str
    head: str


@record
class Approval:
    approved: bool
    approvers: tuple[str, ...] = ()
    self_accepted: bool = False


class Approvals:
    """`policy` is the base's, whatever the change proposes: it cannot choose its own judges."""

    def __init__(self, authority: Authority, policy: Policy, revisions: Revisions, commits: Commits) -> None:
        self._commits = commits
        self._authority = authority
        self._revisions = revisions
        self.needed = policy.approvals
        branch = authority.head_branch
        self.trusted_head = branch is not None and any(
            fnmatchcase(branch, each) for each in policy.trusted_heads
        )
        # All that it holds has been through review, on its way into the queue or the trusted branch.
        self.already_reviewed = self.trusted_head or authority.merge_group

    def of(self, stood_in: Callable[[str], bool]) -> Approval:
        """`stood_in` tells whether a commit held the same thing."""
        if self.already_reviewed:
            return Approval(True)
        approvers = tuple(login for login, sha in self._approvals.items() if self._proposed(sha, stood_in))
        if len(approvers) >= max(self.needed, 1):
            return Approval(True, approvers)
        self_accepted = self.needed == 0 and _may_accept(self._authority.author)
        return Approval(self_accepted, approvers, self_accepted)

    @cached_property
    def _approvals(self) -> dict[str, str]:
        """The commit that each eligible reviewer approved."""
        author = self._authority.author
        latest: dict[str, Review] = {}
        for review in self._authority.reviews:
            if review.state in ("APPROVED", "CHANGES_REQUESTED", "DISMISSED"):
                latest[review.reviewer.login.lower()] = review
        if author:
            latest.pop(author.login.lower(), None)
        return {
            review.reviewer.login: review.commit
            for review in latest.values()
            if review.state == "APPROVED" and _may_accept(review.reviewer)
            if review.commit
        }

    def _proposed(self, commit: str, stood_in: Callable[[str], bool]) -> bool:
        """What a commit only inherited was not in its diff, and the base may have revoked it since."""
        if commit == self._commits.head:
            return True
        try:
            self._revisions.fetch([commit])
            return stood_in(commit) and not stood_in(
                self._revisions.merge_base(self._commits.base_tip, commit)
            )
        except CannotRun:
            return False


def _may_accept(person: Person | None) -> bool:
    return person is not None and person.can_write and not person.is_bot
