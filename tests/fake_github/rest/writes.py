"""What a token can write."""

from tests.fake_github import shapes
from tests.fake_github.rest.routes import find_pull, first, serves
from tests.fake_github.state import Anchor, Rejected, Status

MAX_STATUSES = 1000
REVIEW_STATES = {"COMMENT": "COMMENTED", "APPROVE": "APPROVED", "REQUEST_CHANGES": "CHANGES_REQUESTED"}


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
    pull, body = find_pull(hub, number), request.body
    threads = [(_anchor(comment), comment["body"]) for comment in body.get("comments", ())]
    if not threads and not body.get("body"):
        raise Rejected(422, "Unprocessable Entity", "A review needs a body or a comment")
    state = REVIEW_STATES.get(body.get("event"), "PENDING")
    review = pull.review(state, request.token.login, body.get("body", ""), threads, body.get("commit_id"))
    return 200, shapes.review(pull, review)


@serves("POST", "/issues/{issue_number}/comments", "pull-requests")
def create_comment(hub, request, number):
    pull = find_pull(hub, number)
    return 201, shapes.issue_comment(pull, pull.comment(request.body["body"], request.token.login))


@serves("POST", "/pulls/{pull_number}/comments/{comment_id}/replies", "pull-requests")
def create_reply(hub, request, number, comment_id):
    pull, thread, comment = _thread_comment(hub, comment_id)
    if pull is not find_pull(hub, number) or comment is not thread.comments[0]:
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


def _anchor(comment):
    unknown = set(comment) - {"path", "body", "line", "side", "start_line", "start_side"}
    if unknown or None in comment.values():
        raise Rejected(422, "Unprocessable Entity", "A comment has a field that is null or not permitted")
    return Anchor(comment["path"], comment["line"], comment.get("start_line"), comment.get("side", "RIGHT"))


def _comment(hub, number):
    return first(
        (pull, each) for pull in hub.pulls.values() for each in pull.comments if each.id == int(number)
    )


def _thread_comment(hub, number):
    threads = ((pull, thread) for pull in hub.pulls.values() for thread in pull.threads)
    return first((*place, each) for place in threads for each in place[1].comments if each.id == int(number))
