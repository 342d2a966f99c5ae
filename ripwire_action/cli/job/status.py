"""Keeps the commit status true. It belongs to a commit, which several pull requests can share."""

import contextlib
from collections.abc import Mapping

from ripwire_action.cli.job import log
from ripwire_action.cli.job.runner import Runner
from ripwire_action.github.errors import Forbidden, GitHubError, Refused, Unavailable
from ripwire_action.github.statuses import Reading, Statuses
from ripwire_action.model.pull import Status
from ripwire_action.review.status import description

_BEST_FIRST = ("success", "pending", "failure", "error")
# Unlike a comment, a status does no harm if it lands twice. It is still read back between tries.
_TRIES = 3


def worst(statuses: Mapping[int, Status]) -> Status:
    """Of the pull requests that share a head. Whichever of them runs arrives at the same words."""
    number = max(sorted(statuses), key=lambda number: _BEST_FIRST.index(statuses[number].state))
    status = statuses[number]
    if len(statuses) == 1 or status.state == "error":
        return status
    return Status(status.state, description(f"#{number}: {status.description}"))


def could_not_run(why: str) -> Status:
    return Status("error", description(why))


class StatusKeeper:
    def __init__(self, statuses: Statuses, runner: Runner) -> None:
        self._statuses = statuses
        self._runner = runner
        self._tries_left = _TRIES
        # The status last asked for is known to stand.
        self.is_set = False

    def read(self, sha: str) -> Reading | None:
        """None if the token may not see statuses."""
        try:
            return self._statuses.read(sha)
        except Forbidden:
            return None

    def keep(self, sha: str, reading: Reading | None, status: Status) -> bool:
        """Whether the status should be read again."""
        self.is_set = reading is not None and reading.status == status
        if self.is_set or not self._tries_left:
            return False
        if reading is None and status.state == "success":
            # Unseen, another pull request with this head may have failed.
            log.warning("Could not read the commit status, so it is not set. Give the job `statuses: write`.")
            return False
        try:
            self._statuses.set(sha, status, self._runner.run_url)
        except GitHubError as error:
            log.warning(str(error))
            self._tries_left = self._tries_left - 1 if isinstance(error, Unavailable) else 0
            return isinstance(error, Unavailable)
        self.is_set = True
        return reading is not None

    def insist(self, sha: str, status: Status) -> None:
        """For a verdict that nothing can overtake."""
        while self.keep(sha, self.read(sha), status) and not self.is_set:
            pass

    def fail(self, sha: str, why: str) -> None:
        """An earlier success must not outlive a run that could not confirm it. The job fails either way."""
        status = could_not_run(why)
        for _ in range(_TRIES):
            with contextlib.suppress(GitHubError):
                reading = self._statuses.read(sha)
                if reading.status == status or self._is_from_later_run(reading):
                    return
            with contextlib.suppress(Unavailable):
                with contextlib.suppress(Forbidden, Refused):
                    self._statuses.set(sha, status, self._runner.run_url)
                return

    def _is_from_later_run(self, reading: Reading) -> bool:
        """Runs are numbered as they are queued, so such a run has seen all that started this one."""
        run_id = reading.url.removeprefix(f"{self._runner.repository_url}/actions/runs/")
        return run_id.isdigit() and int(run_id) > self._runner.run_id
