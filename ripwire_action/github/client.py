"""Requests to one repository. A read is tried again; a write never is, as it may have landed."""

import itertools
from collections.abc import Iterator, Mapping
from time import sleep, time
from typing import Any
from urllib.parse import quote

from github import Auth, Github, GithubException, RateLimitExceededException

from ripwire_action.github.errors import Forbidden, GitHubError, Refused, Unavailable

# GitHub itself gives up on a request after ten seconds.
TIMEOUT = 15
# In seconds: before each further try of a read, and for all of a run's waits together.
_BACKOFF = (0.5, 2)
_PATIENCE = 90

_GRAPHQL_STATUSES = {"FORBIDDEN": 403, "INSUFFICIENT_SCOPES": 403, "RATE_LIMITED": 429}

Json = Any


class Client:
    """`what` completes "Could not ..." in an error."""

    def __init__(self, api_url: str, token: str, repository: str) -> None:
        self.repository = repository
        self._waited = 0.0
        self._requester = Github(
            base_url=api_url.rstrip("/"),
            auth=Auth.Token(token),
            user_agent="ripwire-action",
            timeout=TIMEOUT,
            retry=None,
            seconds_between_requests=None,
            seconds_between_writes=None,
        ).requester

    def get(self, what: str, path: str, **parameters: int) -> Json:
        return self._read(what, "GET", self._url(path), parameters=parameters)[1]

    def get_all(self, what: str, path: str) -> Iterator[Json]:
        # We count the pages ourselves, so the token follows no address that a reply names.
        for page in itertools.count(1):
            headers, items = self._read(
                what, "GET", self._url(path), parameters={"per_page": 100, "page": page}
            )
            yield from items
            if 'rel="next"' not in headers.get("link", ""):
                return

    def query(self, what: str, document: str, **variables: object) -> Json:
        """Every query is given `$owner` and `$name`."""
        owner, name = self.repository.split("/")
        body = {"query": document, "variables": {"owner": owner, "name": name, **variables}}
        return self._read(what, "POST", self._requester.graphql_url, input=body)[1]["data"]

    def send(self, what: str, method: str, path: str, body: Mapping[str, object] | None = None) -> None:
        self._request(what, method, self._url(path), input=body)

    def mutate(self, what: str, document: str, input: Mapping[str, object]) -> Json:
        body = {"query": document, "variables": {"input": input}}
        return self._request(what, "POST", self._requester.graphql_url, input=body)[1]["data"]

    def wait(self, seconds: float) -> bool:
        """False, at once, if the run has no patience left for it."""
        if self._waited + seconds > _PATIENCE:
            return False
        self._waited += seconds
        sleep(seconds)
        return True

    def _url(self, path: str) -> str:
        return f"/repos/{self.repository}/{path}"

    def _read(self, what: str, method: str, url: str, **arguments: Any) -> tuple[dict[str, Any], Json]:
        for seconds in _BACKOFF:
            try:
                return self._request(what, method, url, **arguments)
            except Unavailable:
                if not self.wait(seconds):
                    raise
        return self._request(what, method, url, **arguments)

    def _request(self, what: str, method: str, url: str, **arguments: Any) -> tuple[dict[str, Any], Json]:
        try:
            headers, reply = self._requester.requestJsonAndCheck(method, url, **arguments)
            if url == self._requester.graphql_url:
                _check_graphql(headers, reply)
        except GithubException as error:
            raise self._failure(what, error) from None
        except (OSError, ValueError, RuntimeError) as error:
            # A lost connection, a reply cut short, or a redirect that PyGithub will not follow.
            raise Unavailable(what, f"no usable reply from GitHub ({type(error).__name__})") from None
        return headers, reply

    def _failure(self, what: str, error: GithubException) -> GitHubError:
        why = _explanation(error)
        if (seconds := _rate_limit(error)) is not None:
            if not self.wait(seconds):
                # Asking again any sooner could get the token barred.
                self._waited = _PATIENCE
            return Unavailable(what, why)
        if error.status >= 500:
            return Unavailable(what, why)
        return (Forbidden if error.status in (401, 403) else Refused)(what, why)


def segment(name: str) -> str:
    """A branch or a login, as one part of a path."""
    return quote(name, safe="")


def _check_graphql(headers: dict[str, Any], reply: Json) -> None:
    """GraphQL fails with a 200. An error of no type is GitHub's own, such as a query that timed out."""
    for error in (reply or {}).get("errors", ()):
        kind = error.get("type")
        status = (
            502 if kind in (None, "INTERNAL", "SERVICE_UNAVAILABLE") else _GRAPHQL_STATUSES.get(kind, 422)
        )
        raise GithubException(status, error, headers)
    if not reply or not isinstance(reply.get("data"), dict):
        raise ValueError("not a GraphQL reply")


def _rate_limit(error: GithubException) -> float | None:
    """How long GitHub asks us to stay away, if that is why it refused."""
    headers = error.headers or {}
    if error.status not in (403, 429):
        return None
    if headers.get("retry-after", "").isdigit():
        return int(headers["retry-after"])
    if headers.get("x-ratelimit-remaining") == "0" and headers.get("x-ratelimit-reset", "").isdigit():
        return max(int(headers["x-ratelimit-reset"]) - time(), 0) + 1
    return 60 if error.status == 429 or isinstance(error, RateLimitExceededException) else None


def _explanation(error: GithubException) -> str:
    reply = error.data if isinstance(error.data, dict) else {}
    details = [each.get("message") if isinstance(each, dict) else each for each in reply.get("errors", ())]
    return "; ".join(map(str, filter(None, (reply.get("message"), *details)))) or f"HTTP {error.status}"
