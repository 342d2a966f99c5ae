"""The `ripwire` status of a commit, and the open pull requests that it speaks for."""

from ripwire_action.github import queries
from ripwire_action.github.client import Client
from ripwire_action.github.errors import GitHubError
from ripwire_action.model.pull import STATUS_CONTEXT, Status
from ripwire_action.model.record import record


@record
class Reading:
    status: Status | None
    # The run that set it.
    url: str
    # The open pull requests with this commit as their head.
    numbers: tuple[int, ...]


class Statuses:
    def __init__(self, client: Client) -> None:
        self._client = client
        # Of every open pull request. GitHub's own look-up by commit leaves out those from forks.
        self._heads: dict[int, str] = {}

    def read(self, sha: str) -> Reading:
        heads: dict[int, str] = {}
        after = None
        while True:
            variables = {"sha": sha, "context": STATUS_CONTEXT, "after": after}
            data = self._client.query("read the commit status", queries.STATUS, **variables)["repository"]
            page = data["pullRequests"]
            heads |= {node["number"]: node["headRefOid"] for node in page["nodes"]}
            after = page["pageInfo"]["endCursor"]
            # Once all are known, any that has changed since is on the first page.
            if self._heads or not page["pageInfo"]["hasNextPage"]:
                break
        self._heads |= heads
        numbers = tuple(sorted(number for number, head in self._heads.items() if head == sha))
        found = ((data["object"] or {}).get("status") or {}).get("context")
        if not found:
            return Reading(None, "", numbers)
        return Reading(
            Status(found["state"].lower(), found["description"]), found["targetUrl"] or "", numbers
        )

    def head_of(self, number: int) -> str | None:
        """A second way to a pull request's head, for when it cannot be read whole."""
        try:
            data = self._client.query("read the pull request", queries.HEAD, number=number)
        except GitHubError:
            return None
        pull = data["repository"]["pullRequest"]
        return pull["headRefOid"] if pull["state"] == "OPEN" else None

    def set(self, sha: str, status: Status, url: str) -> None:
        body = {"context": STATUS_CONTEXT, "state": status.state, "description": status.description}
        self._client.send("set the commit status", "POST", f"statuses/{sha}", body | {"target_url": url})
