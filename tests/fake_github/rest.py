"""The REST API, as far as the action uses it. Any other request is a 404."""

import re
from dataclasses import dataclass
from urllib.parse import parse_qsl, unquote, urlsplit

from tests.fake_github import shapes
from tests.fake_github.state import Anchor, Protection, Rejected, Status, is_bot

MAX_FILES = 3000
MAX_STATUSES = 1000
REVIEW_STATES = {"COMMENT": "COMMENTED", "APPROVE": "APPROVED", "REQUEST_CHANGES": "CHANGES_REQUESTED"}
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


@serves("GET", "/pulls/{pull_number}/files", "pull-requests")
def list_files(hub, request, number):
    files = list(_pull(hub, number).files.values())[:MAX_FILES]
    return _page(request, files, lambda diff: shapes.file(hub, diff))


@serves("GET", "/compare/{basehead}", "contents")
def compare(hub, request, basehead):
    base, head = (hub.branches.get(ref, ref) for ref in basehead.split("..."))
    merge_base = hub.store.merge_base(base, head)
    if merge_base is None:
        raise Rejected(404, f"No common ancestor between {base} and {head}.")
    return 200, {
        **dict.fromkeys(("url", "html_url", "permalink_url", "diff_url", "patch_url"), request.url),
        **dict.fromkeys(("ahead_by", "total_commits"), 1),
        "behind_by": int(merge_base != base),
        "status": "ahead" if merge_base == base else "diverged",
        "base_commit": shapes.commit(hub, base),
        "merge_base_commit": shapes.commit(hub, merge_base),
        "commits": [shapes.commit(hub, head)],
    }


@serves("GET", "/collaborators/{username}/permission", "metadata")
def get_permission(hub, request, login):
    if is_bot(login):
        raise Rejected(404, f"{login} is not a user")
    role = hub.roles.get(login, "read")
    permission = {"maintain": "write", "triage": "read"}.get(role, role)
    return 200, {
        "permission": permission,
        "role_name": role,
        "user": shapes.user(hub, login) | {"role_name": role},
    }


@serves("GET", "/branches/{branch}", "contents")
def get_branch(hub, request, branch):
    if branch not in hub.branches:
        raise Rejected(404, "Branch not found")
    classic = _rule(hub, branch, classic=True)
    checks = _classic_checks(classic or Protection())
    return 200, {
        "name": branch,
        "commit": shapes.commit(hub, hub.branches[branch]),
        "_links": {"html": request.url, "self": request.url},
        "protected": branch in hub.protections,
        "protection": {"enabled": bool(classic), "required_status_checks": checks},
        "protection_url": f"{request.url}/protection",
    }


@serves("GET", "/branches/{branch}/protection", "administration")
def get_protection(hub, request, branch):
    rule = _rule(hub, branch, classic=True)
    if rule is None:
        raise Rejected(404, "Branch not protected")
    reviews = {"dismiss_stale_reviews": False, "require_code_owner_reviews": True}
    return 200, {"required_status_checks": _classic_checks(rule)} | (
        {"required_pull_request_reviews": reviews} if rule.code_owners else {}
    )


@serves("GET", "/rules/branches/{branch}", "metadata")
def list_rules(hub, request, branch):
    rule = _rule(hub, branch, classic=False)
    if rule is None:
        return 200, []
    off = ("dismiss_stale_reviews_on_push", "require_last_push_approval", "required_review_thread_resolution")
    reviews = {"require_code_owner_review": rule.code_owners, "required_approving_review_count": 1}
    checks = [{"context": context} for context in rule.checks]
    rules = {
        "pull_request": dict.fromkeys(off, False) | reviews,
        "required_status_checks": {
            "required_status_checks": checks,
            "strict_required_status_checks_policy": False,
        },
    }
    return _page(request, list(rules), lambda kind: {"type": kind, "parameters": rules[kind]})


@serves("GET", "/codeowners/errors", "contents")
def list_owner_errors(hub, request):
    path = ".github/CODEOWNERS"
    data = hub.store.read(hub.branches["main"], path)
    if data is None:
        raise Rejected(404, "Not Found")
    error = {"column": 1, "kind": "Unknown owner", "message": "Unknown owner", "path": path}
    lines = enumerate(re.sub("#.*", "", data.decode()).split("\n"), 1)
    unknown = [at for at, line in lines if not all(hub.can_write(name[1:]) for name in line.split()[1:])]
    return 200, {"errors": [error | {"line": line} for line in unknown]}


@serves("POST", "/statuses/{sha}", "statuses")
def create_status(hub, request, sha):
    status = Status(**{"context": "default", "description": None} | request.body)
    text = status.description or ""
    faults = {
        "state is not included in the list": status.state not in ("error", "failure", "pending", "success"),
        "description is too long (maximum is 140 characters)": len(text) > 140,
        "description doesn't accept 4-byte Unicode": any(ord(letter) > 0xFFFF for letter in text),
        "This SHA and context has reached the maximum number of statuses.": len(hub.statuses[sha])
        >= MAX_STATUSES,
        f"No commit found for SHA: {sha}": not hub.statuses[sha] and not hub.store.has(sha),
    }
    if any(faults.values()):
        raise Rejected(422, "Validation Failed", *(fault for fault, found in faults.items() if found))
    hub.statuses[sha].append(status)
    return 201, shapes.status(hub, status, request.token.login)


@serves("POST", "/pulls/{pull_number}/reviews", "pull-requests")
def create_review(hub, request, number):
    pull, body = _pull(hub, number), request.body
    threads = [(_anchor(comment), comment["body"]) for comment in body.get("comments", ())]
    if not threads and not body.get("body"):
        raise Rejected(422, "Unprocessable Entity", "A review needs a body or a comment")
    state = REVIEW_STATES.get(body.get("event"), "PENDING")
    review = pull.review(state, request.token.login, body.get("body", ""), threads, body.get("commit_id"))
    return 200, shapes.review(pull, review)


@serves("POST", "/issues/{issue_number}/comments", "pull-requests")
def create_comment(hub, request, number):
    pull = _pull(hub, number)
    return 201, shapes.issue_comment(pull, pull.comment(request.body["body"], request.token.login))


@serves("POST", "/pulls/{pull_number}/comments/{comment_id}/replies", "pull-requests")
def create_reply(hub, request, number, comment_id):
    pull, thread, comment = _thread_comment(hub, comment_id)
    if pull is not _pull(hub, number) or comment is not thread.comments[0]:
        raise Rejected(404, "Parent comment not found")
    return 201, shapes.review_comment(
        pull, thread, pull.reply(thread, request.body["body"], request.token.login)
    )


@serves("PATCH", "/issues/comments/{comment_id}", "pull-requests")
def edit_comment(hub, request, comment_id):
    pull, comment = _comment(hub, comment_id)
    pull.edit(comment, request.body["body"], request.token.login)
    return 200, shapes.issue_comment(pull, comment)


@serves("PATCH", "/pulls/comments/{comment_id}", "pull-requests")
def edit_thread_comment(hub, request, comment_id):
    pull, thread, comment = _thread_comment(hub, comment_id)
    pull.edit(comment, request.body["body"], request.token.login)
    return 200, shapes.review_comment(pull, thread, comment)


@serves("DELETE", "/issues/comments/{comment_id}", "pull-requests")
def delete_comment(hub, request, comment_id):
    pull, comment = _comment(hub, comment_id)
    pull.delete(comment)
    return 204, b""


@serves("DELETE", "/pulls/comments/{comment_id}", "pull-requests")
def delete_thread_comment(hub, request, comment_id):
    pull, _, comment = _thread_comment(hub, comment_id)
    pull.delete(comment)
    return 204, b""


def _page(request, items, shape):
    query = dict(parse_qsl(urlsplit(request.url).query))
    size, page = min(int(query.get("per_page", 30)), 100), int(query.get("page", 1))
    body = [shape(item) for item in items[(page - 1) * size : page * size]]
    if page * size >= len(items):
        return 200, body
    return (
        200,
        body,
        ("Link", f'<{request.url.partition("?")[0]}?per_page={size}&page={page + 1}>; rel="next"'),
    )


def _anchor(comment):
    unknown = set(comment) - {"path", "body", "line", "side", "start_line", "start_side"}
    if unknown or None in comment.values():
        raise Rejected(422, "Unprocessable Entity", "A comment has a field that is null or not permitted")
    return Anchor(comment["path"], comment["line"], comment.get("start_line"), comment.get("side", "RIGHT"))


def _rule(hub, branch, classic):
    rule = hub.protections.get(branch)
    return rule if rule and rule.classic == classic else None


def _classic_checks(rule):
    return {
        "contexts": list(rule.checks),
        "checks": [{"context": name, "app_id": None} for name in rule.checks],
    }


def _pull(hub, number):
    return _only(pull for pull in hub.pulls.values() if pull.number == int(number))


def _comment(hub, number):
    return _only(
        (pull, each) for pull in hub.pulls.values() for each in pull.comments if each.id == int(number)
    )


def _thread_comment(hub, number):
    threads = ((pull, thread) for pull in hub.pulls.values() for thread in pull.threads)
    return _only((*place, each) for place in threads for each in place[1].comments if each.id == int(number))


def _only(matches):
    for match in matches:
        return match
    raise Rejected(404, "Not Found")
