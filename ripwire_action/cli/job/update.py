"""Brings one pull request up to date: read, compare, write, and read again until nothing differs.

Reading last is what makes a slow run safe. If it wrote a verdict that had just gone out of date, it
sees so, and writes the new one.
"""

from ripwire_action.cli.job import log
from ripwire_action.cli.job.conversation import Conversation
from ripwire_action.cli.job.judge import Judge, basis_of
from ripwire_action.cli.job.outputs import write_summary
from ripwire_action.cli.job.runner import Runner
from ripwire_action.cli.job.status import StatusKeeper, could_not_run, worst
from ripwire_action.github.errors import GitHubError
from ripwire_action.github.snapshot import Reader
from ripwire_action.github.statuses import Reading
from ripwire_action.model.errors import CannotRun
from ripwire_action.model.pull import Snapshot, Status
from ripwire_action.model.record import record
from ripwire_action.model.report import Report
from ripwire_action.review.formats import render
from ripwire_action.review.status import status_for

_MOST_STATES = 6
_MOST_PASSES = 6


@record
class Published:
    report: Report
    status_is_set: bool
    could_comment: bool


class Update:
    def __init__(self, runner: Runner, reader: Reader, judge: Judge, keeper: StatusKeeper) -> None:
        self._runner = runner
        self._reader = reader
        self._judge = judge
        self._keeper = keeper
        self._conversation = Conversation(reader)
        self._status_is_due = True

    def run(self, number: int) -> Published | None:
        """None if the pull request is closed."""
        snapshot = self._reader.read(number)
        for _ in range(_MOST_STATES):
            if snapshot is None:
                return None
            report = self._judge.assess(basis_of(snapshot)).report
            write_summary(self._runner, render(report, "markdown"))
            latest = self._publish(snapshot)
            if latest is snapshot:
                return Published(report, self._keeper.is_set, self._conversation.may_comment)
            snapshot = latest
        raise CannotRun(f"Pull request #{number} kept changing while it was checked. Run the job again.")

    def _publish(self, assessed: Snapshot) -> Snapshot | None:
        """Gives back the snapshot itself if its verdict held throughout, else the one that overtook it."""
        self._status_is_due = True
        for earlier_passes in range(_MOST_PASSES):
            try:
                reading, sharing, snapshot = self._read(assessed)
            except GitHubError as error:
                if not (earlier_passes and self._verdict_stands):
                    raise
                log.warning(f"{error} The comments may be out of date.")
                break
            if snapshot is None or basis_of(snapshot) != basis_of(assessed):
                return snapshot
            wrote = self._write(snapshot, reading, sharing)
            if self._conversation.committed:
                return self._reader.await_commit(snapshot, self._conversation.committed)
            if not wrote:
                break
        return assessed

    @property
    def _verdict_stands(self) -> bool:
        return self._keeper.is_set and not self._conversation.head_in_doubt

    def _read(self, assessed: Snapshot) -> tuple[Reading | None, dict[int, Status], Snapshot | None]:
        """The pull request comes last, to be as fresh as it can when we write."""
        reading = self._keeper.read(assessed.head) if self._status_is_due else None
        return reading, self._sharing(assessed, reading), self._reader.read(assessed.number)

    def _write(self, snapshot: Snapshot, reading: Reading | None, sharing: dict[int, Status]) -> bool:
        """Whether there is anything to read back."""
        assessment = self._judge.assess(basis_of(snapshot))
        if self._status_is_due:
            status = worst(sharing | {snapshot.number: status_for(assessment.report)})
            self._status_is_due = self._keeper.keep(snapshot.head, reading, status)
        self._judge.fetch_for_answers(snapshot)
        head = self._judge.remote.commit(snapshot.head)
        return self._conversation.catch_up(snapshot, assessment, head) or self._status_is_due

    def _sharing(self, own: Snapshot, reading: Reading | None) -> dict[int, Status]:
        """The verdicts of the other open pull requests that have this head."""
        verdicts = {}
        for number in set(reading.numbers if reading else ()) - {own.number}:
            try:
                other = self._reader.read(number)
                if other and other.head == own.head:
                    verdicts[number] = status_for(self._judge.assess(basis_of(other)).report)
            except CannotRun as error:
                verdicts[number] = could_not_run(f"#{number}: {error}")
        return verdicts
