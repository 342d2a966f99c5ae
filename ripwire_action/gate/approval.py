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
class Approval:
    approved: bool
    approvers: tuple[str, ...] = ()
    self_accepted: bool = False


class Approvals:
    """`policy` is the base's, whatever the change proposes: it cannot choose its own judges."""

    def __init__(self, authority: Authority, policy: Policy, revisions: Revisions) -> None:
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
        approvers = tuple(login for login, commit in self._approvals.items() if stood_in(commit))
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
            if review.commit and self._can_read(review.commit)
        }

    def _can_read(self, commit: str) -> bool:
        try:
            self._revisions.fetch([commit])
        except CannotRun:
            return False
        return True


def _may_accept(person: Person | None) -> bool:
    return person is not None and person.can_write and not person.is_bot
