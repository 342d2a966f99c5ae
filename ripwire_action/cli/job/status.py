"""Keeps the commit status true. It belongs to a commit, which several pull requests can share."""

import contextlib
from collections.abc import Mapping

from ripwire_action.cli.job import log
from ripwire_action.cli.job.runner import Runner
from ripwire_action.github.errors import Forbidden, GitHubError, Unavailable
from ripwire_action.github.statuses import Standing, Statuses
from ripwire_action.model.pull import Status
from ripwire_action.review.status import description

_BEST_FIRST = ("success", "pending", "failure", "error")
_MOST_FAILURES = 3


def worst(statuses: Mapping[int, Status]) -> Status:
    """Of the pull requests that share a head. Whichever of them runs arrives at the same words."""
    number = max(sorted(statuses), key=lambda number: _BEST_FIRST.index(statuses[number].state))
    status = statuses[number]
    if len(statuses) == 1 or status.state == "error":
        return status
    return Status(status.state, description(f"#{number}: {status.description}"))


def could_not_run(why: object) -> Status:
    return Status("error", description(str(why)))


class StatusKeeper:
    def __init__(self, statuses: Statuses, runner: Runner) -> None:
        self._statuses = statuses
        self._runner = runner
        self._failures = 0
        # The status last asked for is known to stand.
        self.is_set = False

    def read(self, sha: str) -> Standing | None:
        """None if the token may not see statuses."""
        try:
            return self._statuses.read(sha)
        except Forbidden:
            return None

    def keep(self, sha: str, standing: Standing | None, status: Status) -> bool:
        """Whether the status should be read again."""
        self.is_set = standing is not None and standing.status == status
        # Unseen, another pull request with this head may have failed.
        blind = standing is None and status.state == "success"
        if self.is_set or self._failures >= _MOST_FAILURES:
            return False
        if blind:
            log.warning("Could not read the commit status, so it is not set. Give the job `statuses: write`.")
            self._failures = _MOST_FAILURES
            return False
        try:
            self._statuses.set(sha, status, self._runner.run_url)
        except GitHubError as error:
            log.warning(str(error))
            self._failures += 1 if isinstance(error, Unavailable) else _MOST_FAILURES
            return isinstance(error, Unavailable)
        self.is_set = True
        return standing is not None

    def insist(self, sha: str, status: Status) -> None:
        """For a verdict that nothing can overtake."""
        while self.keep(sha, self.read(sha), status) and not self.is_set:
            pass

    def fail(self, sha: str, why: object) -> None:
        """An earlier success must not outlive a run that could not confirm it."""
        status = could_not_run(why)
        self._failures = 0
        while True:
            standing = Standing(None, "", ())
            with contextlib.suppress(GitHubError):
                standing = self._statuses.read(sha)
            if self._set_by_later_run(standing) or not self.keep(sha, standing, status) or self.is_set:
                return

    def _set_by_later_run(self, standing: Standing) -> bool:
        """Runs are numbered as they are queued, so such a run has seen all that started this one."""
        run_id = standing.url.removeprefix(f"{self._runner.repository_url}/actions/runs/")
        return run_id.isdigit() and int(run_id) > self._runner.run_id
