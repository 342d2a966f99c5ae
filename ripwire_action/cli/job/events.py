"""Which pull request an event is about. All else in a payload may be stale, so it is read afresh."""

import json
from collections.abc import Callable
from pathlib import Path
from typing import Any

from ripwire_action.model.errors import CannotRun
from ripwire_action.model.record import record
from ripwire_action.review.commands import has_command

Payload = dict[str, Any]


@record
class Nothing:
    why: str


@record
class OnePull:
    number: int
    # Where to report a failure to read it. A comment in the conversation names no commit.
    head: str | None


@record
class PullsAt:
    head: str


@record
class MergeGroup:
    base: str
    head: str


Task = OnePull | PullsAt | MergeGroup

_NO_COMMAND = Nothing("the comment holds no /ripwire command")


def read_task(event: str, path: Path) -> Task | Nothing:
    if event not in _EVENTS:
        raise CannotRun(f"The action does not run on `{event}`. Trigger it on {', '.join(_EVENTS)}.")
    try:
        return _EVENTS[event](json.loads(path.read_bytes()))
    except (OSError, ValueError, KeyError, TypeError):
        raise CannotRun(f"{path} does not hold a `{event}` event. Check GITHUB_EVENT_PATH.") from None


def _pull_request(payload: Payload) -> Task | Nothing:
    pull = payload["pull_request"]
    return OnePull(pull["number"], pull["head"]["sha"] if pull.get("state") != "closed" else None)


def _review_comment(payload: Payload) -> Task | Nothing:
    return _pull_request(payload) if has_command(payload["comment"]["body"] or "") else _NO_COMMAND


def _issue_comment(payload: Payload) -> Task | Nothing:
    if "pull_request" not in payload["issue"]:
        return Nothing("the comment is on an issue")
    return (
        OnePull(payload["issue"]["number"], None)
        if has_command(payload["comment"]["body"] or "")
        else _NO_COMMAND
    )


def _workflow_run(payload: Payload) -> Task | Nothing:
    run = payload["workflow_run"]
    if not run["event"].startswith("pull_request"):
        return Nothing("the workflow did not run for a pull request")
    # Its list of pull requests is empty for a fork, and its artifacts are the fork's to forge.
    return PullsAt(run["head_sha"])


def _merge_group(payload: Payload) -> Task | Nothing:
    return MergeGroup(payload["merge_group"]["base_sha"], payload["merge_group"]["head_sha"])


_EVENTS: dict[str, Callable[[Payload], Task | Nothing]] = {
    "pull_request": _pull_request,
    # Its write token is safe on a fork, because nothing is checked out or run.
    "pull_request_target": _pull_request,
    # Even a review that only comments: its run may have displaced that of a command inside it.
    "pull_request_review": _pull_request,
    "pull_request_review_comment": _review_comment,
    "issue_comment": _issue_comment,
    "workflow_run": _workflow_run,
    "merge_group": _merge_group,
}
