"""What a token can read."""

import re
from urllib.parse import parse_qsl, urlsplit

from tests.fake_github import shapes
from tests.fake_github.rest.routes import find_pull, serves
from tests.fake_github.state import Protection, Rejected, is_bot

MAX_FILES = 3000


@serves("GET", "/pulls/{pull_number}/files", "pull-requests")
def list_files(hub, request, number):
    files = list(find_pull(hub, number).files.values())[:MAX_FILES]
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


def _rule(hub, branch, classic):
    rule = hub.protections.get(branch)
    return rule if rule and rule.classic == classic else None


def _classic_checks(rule):
    return {
        "contexts": list(rule.checks),
        "checks": [{"context": name, "app_id": None} for name in rule.checks],
    }
