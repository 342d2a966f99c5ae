"""Faults, and the log of requests that they are aimed at."""

from dataclasses import dataclass, field

from tests.fake_github.state import FORBIDDEN

ALWAYS = float("inf")


@dataclass
class Request:
    # A REST route's name, a GraphQL operation's name, or "git".
    name: str
    method: str
    url: str
    write: bool = False
    token: object = field(default=None, repr=False)
    body: object = field(default=None, repr=False)
    status: int | None = None
    reply: object = field(default=None, repr=False)
    size: int = 0


@dataclass
class Fault:
    """`request` is a request's name, a test of a request, or how many API requests to let by first.

    `how` is an HTTP status, "rate-limit", "too-quickly", "huge-diff", "drop" (the connection), "timeout"
    (no reply until the client hangs up), "kill" (nothing more is heard of the run), or something to do
    before carrying on.
    """

    request: object
    how: object
    after: bool
    times: float

    def strikes(self, request):
        if isinstance(self.request, int):
            self.request -= request.name != "git"
            aimed = request.name != "git" and self.request < 0
        else:
            aimed = self.request(request) if callable(self.request) else self.request == request.name
        if not aimed or self.times <= 0:
            return False
        self.times -= 1
        return True


def failure(how):
    """The status, body and headers of a failed request."""
    if how == "rate-limit":
        return 403, {"message": "You have exceeded a secondary rate limit."}, {"Retry-After": "1"}
    if how == "too-quickly":
        return 422, {"message": "Validation Failed", "errors": [{"message": "was submitted too quickly"}]}, {}
    if how == "huge-diff":
        return 422, {"message": "Server Error: Sorry, this diff is taking too long to generate."}, {}
    return how, {"message": FORBIDDEN if how == 403 else "Server Error"}, {}
