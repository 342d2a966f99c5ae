"""Brings one pull request's comments up to date. Nothing that fails here changes the verdict."""

from collections.abc import Iterable, Sequence
from dataclasses import replace

from ripwire_action.cli.job import log
from ripwire_action.cli.job.copies import plan_removals
from ripwire_action.gate.assessment import Assessment
from ripwire_action.github.errors import Forbidden, GitHubError, Refused, Throttled, Unavailable
from ripwire_action.github.snapshot import Reader
from ripwire_action.github.writes import carry_out
from ripwire_action.model.pull import Snapshot
from ripwire_action.model.repository import Commit
from ripwire_action.model.writes import CommitSlots, PostComment, PostReview, SetResolved, Write
from ripwire_action.review.answers import plan_answers
from ripwire_action.review.plan import plan_summary, plan_threads


class Conversation:
    def __init__(self, reader: Reader) -> None:
        self._reader = reader
        self.may_comment = True
        self._may_resolve = self._may_commit = True
        self._assessment: Assessment | None = None
        # What was sent for that assessment, and how it failed.
        self._sent: list[tuple[Write, GitHubError | None]] = []
        self._requests = 0
        # The files of a slot commit that the pull request may not show yet.
        self.committed: tuple[str, ...] = ()
        # A slot commit got no reply, so there may be a new head that has no status.
        self.head_in_doubt = False

    def catch_up(self, snapshot: Snapshot, assessment: Assessment, head: Commit) -> bool:
        """One pass. Whether it sent anything, so that there is something to read back."""
        if assessment is not self._assessment:
            # A commit may have been refused only because a push got there first.
            self._assessment, self._sent, self._may_commit = assessment, [], True
        self.committed, self.head_in_doubt = (), False
        before = self._requests
        self._send_all(snapshot, plan_removals(snapshot))
        if self._requests > before or self._answer(snapshot, assessment, head):
            return True
        self._send_all(snapshot, plan_threads(assessment.report, snapshot))
        # The summary links to the threads, so it waits for the next pass to read them back.
        if self._requests == before:
            self._send_all(snapshot, plan_summary(assessment.report, snapshot))
        return self._requests > before

    def _answer(self, snapshot: Snapshot, assessment: Assessment, head: Commit) -> bool:
        """Whether the head may have moved."""
        if self._reader.people.in_doubt:
            # A writer's standing command would pass for a stranger's, and be withdrawn.
            return False
        report, change = assessment.report, assessment.change
        plan = plan_answers(report, snapshot, change, head, can_commit=self._may_commit)
        if plan and isinstance(plan[0], PostReview) and isinstance(self._send(snapshot, plan[0]), Refused):
            # With no diff to suggest in, the answers give the lines to add by hand.
            plan = plan_answers(report, replace(snapshot, files={}), change, head, can_commit=False)
        if plan and isinstance(plan[0], CommitSlots):
            return self._commit(snapshot, plan[0])
        self._send_all(snapshot, plan)
        return False

    def _commit(self, snapshot: Snapshot, slots: CommitSlots) -> bool:
        before = self._requests
        error = self._send(snapshot, slots)
        if self._requests == before:
            return False
        self.committed = () if error else tuple(slots.files)
        self.head_in_doubt = isinstance(error, Unavailable)
        return True

    def _send_all(self, snapshot: Snapshot, plan: Iterable[Write]) -> None:
        for write in plan:
            # A plan is in order: an answer must not point to a suggestion that may be missing.
            if isinstance(self._send(snapshot, write), Unavailable):
                return

    def _send(self, snapshot: Snapshot, write: Write) -> GitHubError | None:
        earlier = [failure for sent, failure in self._sent if sent == write]
        if earlier and not _deserves_another_try(write, earlier):
            return earlier[-1]
        if not self.may_comment or (isinstance(write, SetResolved) and not self._may_resolve):
            return None
        self._requests += 1
        try:
            carry_out(self._reader.client, snapshot, write)
        except GitHubError as error:
            self._learn(write, error)
            self._sent.append((write, error))
            return error
        self._sent.append((write, None))
        return None

    def _learn(self, write: Write, error: GitHubError) -> None:
        log.warning(str(error))
        if isinstance(write, CommitSlots):
            self._may_commit = not isinstance(error, Forbidden | Refused)
        elif isinstance(error, Forbidden) and isinstance(write, SetResolved):
            self._may_resolve = False
        elif isinstance(error, Forbidden):
            self.may_comment = False


def _deserves_another_try(write: Write, failures: Sequence[GitHubError | None]) -> bool:
    """It was read back and is not there. But a new comment that got no reply can still land."""
    makes_comment = isinstance(write, PostComment | PostReview)
    return len(failures) == 1 and isinstance(failures[0], Throttled if makes_comment else Unavailable)
