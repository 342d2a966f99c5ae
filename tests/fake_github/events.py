"""The payloads that start a run. They hold part of what GitHub's do, and nothing else."""

from tests.fake_github import shapes
from tests.fake_github.state import Event


def pull_request(pull, action, by):
    return _on_pull("pull_request", pull, by, action=action, number=pull.number)


def review(pull, action, review, by):
    shape = shapes.review(pull, review) | {"state": review.state.lower(), "body": review.body or None}
    return _on_pull("pull_request_review", pull, by, action=action, review=shape)


def review_comment(pull, thread, comment):
    shape = shapes.review_comment(pull, thread, comment) | {"pull_request_review_id": pull.reviews[-1].id}
    return _on_pull("pull_request_review_comment", pull, comment.author, action="created", comment=shape)


def issue_comment(pull, comment):
    issue = {
        "number": pull.number,
        "state": _state(pull),
        "pull_request": {"html_url": shapes.page_url(pull)},
    }
    payload = {"action": "created", "issue": issue, "comment": shapes.issue_comment(pull, comment)}
    return Event("issue_comment", payload | _common(pull, comment.author), pull)


def merge_group(pull, sha):
    base = pull.hub.branches[pull.base]
    group = {
        "head_sha": sha,
        "head_ref": f"refs/heads/gh-readonly-queue/{pull.base}/pr-{pull.number}-{base}",
        "base_sha": base,
        "base_ref": f"refs/heads/{pull.base}",
    }
    return Event("merge_group", {"action": "checks_requested", "merge_group": group} | _common(pull), pull)


def workflow_run(cause):
    """The end of the run that `cause` started."""
    pull, sender = cause.pull, cause.payload["sender"]["login"]
    # A run for a comment in the conversation is on the default branch.
    head = cause.payload.get("pull_request", {}).get(
        "head", {"sha": pull.hub.branches["main"], "ref": "main"}
    )
    run = {
        "event": cause.name,
        "conclusion": "success",
        "head_sha": head["sha"],
        "head_branch": head["ref"],
        "head_repository": head.get("repo", shapes.repository(pull.hub)),
        "actor": shapes.user(pull.hub, sender),
        "pull_requests": [] if pull.fork else [{"number": pull.number}],
    }
    return Event("workflow_run", {"action": "completed", "workflow_run": run} | _common(pull, sender), pull)


def _on_pull(name, pull, by, **payload):
    payload["pull_request"] = {
        "number": pull.number,
        "state": _state(pull),
        "user": shapes.user(pull.hub, pull.author),
        "head": {"sha": pull.head, "ref": pull.branch, "repo": shapes.head_repository(pull)},
        "base": {"sha": pull.opened_on, "ref": pull.base, "repo": shapes.repository(pull.hub)},
    }
    return Event(name, payload | _common(pull, by), pull, read_only=pull.fork or by == "dependabot[bot]")


def _common(pull, by="maintainer"):
    return {"repository": shapes.repository(pull.hub), "sender": shapes.user(pull.hub, by or "ghost")}


def _state(pull):
    return "open" if pull.state == "OPEN" else "closed"
