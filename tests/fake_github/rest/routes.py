"""Matches a request to its handler, and checks the token's permission."""

import re
from dataclasses import dataclass
from urllib.parse import unquote

from tests.fake_github.state import Rejected

ROUTES = {}


@dataclass(frozen=True)
class Route:
    method: str
    # Under /repos/{owner}/{repo}, as GitHub's description spells it.
    path: str
    scope: str
    handler: object


def serves(method, path, scope):
    def register(handler):
        ROUTES[handler.__name__] = Route(method, path, scope, handler)
        return handler

    return register


def route(hub, request):
    """Name the request, and give what answers it."""
    path = request.url.partition("?")[0].removeprefix(f"{hub.api_url}/repos/{hub.repository}")
    for name, found in ROUTES.items():
        match = re.fullmatch(re.sub(r"{\w+}", "([^/]+)", found.path), path)
        if match and request.method == found.method:
            request.name = name
            return lambda hub, request: _call(found, hub, request, map(unquote, match.groups()))
    return lambda *_: (404, {"message": "Not Found"}, {})


def _call(found, hub, request, arguments):
    request.token.need(found.scope, "write" if request.write else "read")
    status, body, *headers = found.handler(hub, request, *arguments)
    return status, body, dict(headers)


def find_pull(hub, number):
    return first(pull for pull in hub.pulls.values() if pull.number == int(number))


def first(matches):
    for match in matches:
        return match
    raise Rejected(404, "Not Found")
