"""The ways in which a request fails. Each ends the run, unless its caller can do without."""

from ripwire_action.model.errors import CannotRun


class GitHubError(CannotRun):
    remedy = "Run the job again."

    def __init__(self, what: str, why: str) -> None:
        super().__init__(f"Could not {what}: {why.rstrip('.')}. {self.remedy}")


class Forbidden(GitHubError):
    """The token may not do this."""

    remedy = "Check the token, and the job's `permissions`."


class Refused(GitHubError):
    """GitHub understood, and did nothing."""


class DiffTooLarge(Refused):
    """GitHub gave up making a diff, and would again."""


class Unavailable(GitHubError):
    """No usable reply came. A write may have taken effect all the same."""


class Throttled(Unavailable):
    """GitHub did nothing, and we have waited for as long as it asked."""
