"""Requests to one repository. A read is tried again; a write never is, as it may have landed."""

import itertools
import json
from collections.abc import Iterator, Mapping
from time import sleep, time
from typing import Any
from urllib.parse import quote

from github import Auth, Github

from ripwire_action.github.errors import DiffTooLarge, Forbidden, GitHubError, Refused, Throttled, Unavailable

# GitHub itself gives up on a request after ten seconds.
TIMEOUT = 15
# In seconds: before each further try of a read, and for all of a run's waits together.
_BACKOFF = (0.5, 2)
_PATIENCE = 90

# By the type of the error. One of no type is GitHub's own, such as a query that timed out.
_GRAPHQL_STATUSES = {
    "FORBIDDEN": 403,
    "INSUFFICIENT_SCOPES": 403,
    "RATE_LIMIT": 429,
    "RATE_LIMITED": 429,
    "INTERNAL": 502,
    "SERVICE_UNAVAILABLE": 502,
    None: 502,
}

Json = Any
Headers = Mapping[str, str]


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
        return self._read(what, "POST", self._requester.graphql_url, input=body)[1]

    def send(self, what: str, method: str, path: str, body: Mapping[str, object] | None = None) -> None:
        self._request(what, method, self._url(path), input=body)

    def mutate(self, what: str, document: str, input: Mapping[str, object]) -> Json:
        body = {"query": document, "variables": {"input": input}}
        return self._request(what, "POST", self._requester.graphql_url, input=body)[1]

    def wait(self, seconds: float) -> bool:
        """False, at once, if the run has no patience left for it."""
        if self._waited + seconds > _PATIENCE:
            return False
        self._waited += seconds
        sleep(seconds)
        return True

    def _url(self, path: str) -> str:
        return f"/repos/{self.repository}/{path}"

    def _read(self, what: str, method: str, url: str, **arguments: Any) -> tuple[Headers, Json]:
        for seconds in _BACKOFF:
            try:
                return self._request(what, method, url, **arguments)
            except Unavailable:
                if not self.wait(seconds):
                    raise
        return self._request(what, method, url, **arguments)

    def _request(self, what: str, method: str, url: str, **arguments: Any) -> tuple[Headers, Json]:
        try:
            # PyGithub's own check would pass a redirect off as a success.
            status, headers, text = self._requester.requestJson(method, url, **arguments)
            reply = json.loads(text) if text else {}
        except (OSError, ValueError, RuntimeError) as error:
            # A lost connection, a reply cut short, or a redirect to another host.
            raise Unavailable(what, f"no usable reply from GitHub ({type(error).__name__})") from None
        if status == 200 and url == self._requester.graphql_url:
            status, reply = _unwrapped(reply)
        if status >= 300:
            raise self._failure(what, status, headers, reply)
        return headers, reply

    def _failure(self, what: str, status: int, headers: Headers, reply: Json) -> GitHubError:
        why = _explanation(reply) or f"HTTP {status}"
        if (seconds := _rate_limit(status, headers, why)) is not None:
            if self.wait(seconds):
                return Throttled(what, why)
            # Asking again any sooner could get the token barred.
            self._waited = _PATIENCE
            return Unavailable(what, why)
        # It comes as a 422 or as a 500.
        if "diff is taking too long" in why:
            return DiffTooLarge(what, why)
        if not 400 <= status < 500:
            return Unavailable(what, why)
        return (Forbidden if status in (401, 403) else Refused)(what, why)


def segment(name: str) -> str:
    """A branch or a login, as one part of a path."""
    return quote(name, safe="")


def _unwrapped(reply: Json) -> tuple[int, Json]:
    """GraphQL fails with a 200. This gives the status that REST would have, and the data or the error."""
    if errors := reply.get("errors"):
        return _GRAPHQL_STATUSES.get(errors[0].get("type"), 422), errors[0]
    return (200, reply["data"]) if reply.get("data") else (502, {})


def _rate_limit(status: int, headers: Headers, why: str) -> float | None:
    """How long GitHub asks us to stay away, if that is why it refused."""
    # The limit on new comments can come as a 422, with no header.
    if "submitted too quickly" in why:
        return 60
    if status not in (403, 429):
        return None
    if headers.get("retry-after", "").isdigit():
        return int(headers["retry-after"])
    if headers.get("x-ratelimit-remaining") == "0" and headers.get("x-ratelimit-reset", "").isdigit():
        return max(int(headers["x-ratelimit-reset"]) - time(), 0) + 1
    return 60 if status == 429 or "rate limit" in why else None


def _explanation(reply: Json) -> str:
    errors = reply.get("errors") or []
    # Some routes give a list of objects, some one of strings, and some one string.
    listed = errors if isinstance(errors, list) else [errors]
    details = [each.get("message") if isinstance(each, dict) else each for each in listed]
    return "; ".join(filter(None, (reply.get("message"), *details)))
