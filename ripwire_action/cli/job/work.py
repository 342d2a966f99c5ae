"""One run, from its task to its exit code."""

from collections.abc import Sequence

from ripwire_action.cli.job import log
from ripwire_action.cli.job.events import MergeGroup, OnePull, PullsAt, Task
from ripwire_action.cli.job.judge import Basis, Judge
from ripwire_action.cli.job.outputs import write_outputs, write_summary
from ripwire_action.cli.job.runner import Runner
from ripwire_action.cli.job.status import StatusKeeper
from ripwire_action.cli.job.update import Published, Update
from ripwire_action.git.remote import Remote, remote_merge_base
from ripwire_action.github.client import Client
from ripwire_action.github.people import People
from ripwire_action.github.snapshot import Reader
from ripwire_action.github.statuses import Statuses
from ripwire_action.model.authority import Authority
from ripwire_action.model.errors import CannotRun
from ripwire_action.review.annotations import annotations
from ripwire_action.review.commands import has_command
from ripwire_action.review.escape import plain
from ripwire_action.review.formats import render
from ripwire_action.review.status import status_for

_WORST_FIRST = ("fail", "pending", "pass")


class Job:
    def __init__(self, runner: Runner) -> None:
        self._runner = runner
        client = Client(runner.api_url, runner.token, runner.repository)
        self._reader = Reader(client, People(client, log.warning), has_command, self._merge_base_by_git)
        self._statuses = Statuses(client)
        self._keeper = StatusKeeper(self._statuses, runner)

    def run(self, task: Task) -> int:
        try:
            with Remote(self._runner.repository_url, self._runner.token, self._runner.workspace) as remote:
                return self._finish(self._work(task, Judge(remote)))
        except BaseException as error:
            # A cancelled job ends here too.
            self.give_up(task, error)
            raise

    def give_up(self, task: Task, error: BaseException) -> None:
        why = str(error) if isinstance(error, CannotRun) else "The run did not finish. See its log."
        if head := self._head(task):
            self._keeper.fail(head, why)
        write_summary(self._runner, f"## ripwire could not run\n\n{plain(why)}\n")

    def _merge_base_by_git(self, base: str, head: str) -> str:
        return remote_merge_base(self._runner.repository_url, self._runner.token, base, head)

    def _work(self, task: Task, judge: Judge) -> list[Published]:
        if isinstance(task, MergeGroup):
            return [self._merge_group(task, judge)]
        numbers = self._statuses.read(task.head).numbers if isinstance(task, PullsAt) else (task.number,)
        parts = (self._runner, self._reader, judge, self._keeper)
        return [one for number in numbers if (one := Update(*parts).run(number))]

    def _merge_group(self, group: MergeGroup, judge: Judge) -> Published:
        report = judge.assess(Basis(group.base, group.base, group.head, Authority(merge_group=True))).report
        write_summary(self._runner, render(report, "markdown"))
        self._keeper.insist(group.head, status_for(report))
        return Published(report, self._keeper.is_set, could_comment=True)

    def _finish(self, published: Sequence[Published]) -> int:
        if not published:
            print("Nothing to do: the pull request is closed, or has moved on.")
            return 0
        worst = min(published, key=lambda each: _WORST_FIRST.index(each.report.verdict))
        log.text(render(worst.report, "text"))
        write_outputs(self._runner, worst.report)
        if not (worst.status_is_set and worst.could_comment):
            print(*annotations(worst.report), sep="\n")
        return 0 if worst.status_is_set or worst.report.verdict == "pass" else 1

    def _head(self, task: Task) -> str | None:
        if not isinstance(task, OnePull):
            return task.head
        return self._reader.heads.get(task.number) or task.head or self._statuses.head_of(task.number)
