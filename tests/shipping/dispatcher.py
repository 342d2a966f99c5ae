"""Plays GitHub's dispatcher: which jobs of a repository's workflows an event starts, and with what token."""

import re
from dataclasses import dataclass, replace

import yaml

from tests.fake_github import events

_TOKEN = re.compile(r"'[^']*'|github[\w.\[\]]+|&&|\|\||!=|!")
_OPERATORS = {"&&": " and ", "||": " or ", "!=": "!=", "!": " not "}
_FUNCTIONS = {
    "contains": lambda text, part: part.lower() in (text or "").lower(),
    "startsWith": lambda text, part: (text or "").lower().startswith(part.lower()),
}


def evaluate(expression, github):
    """As much of GitHub's expression language as our workflows use."""

    def look_up(path):
        value = github
        for key in re.findall(r"\w+", path)[1:]:
            value = (
                (dict(enumerate(value)).get(int(key)) if key.isdigit() else value.get(key)) if value else None
            )
        return value

    def python(token):
        return (
            f"look_up({token[0]!r})" if token[0].startswith("github") else _OPERATORS.get(token[0], token[0])
        )

    return eval(f"({_TOKEN.sub(python, expression)})", {"look_up": look_up, **_FUNCTIONS})


def expand(text, github):
    return re.sub(r"\$\{\{(.*?)\}\}", lambda found: str(evaluate(found[1], github) or ""), text)


@dataclass
class Started:
    workflow: str
    event: object
    queue: str
    # None if the job skipped the action.
    run: object


class Dispatcher:
    def __init__(self, hub, directory):
        self.hub = hub
        self.workflows = [
            yaml.load(file.read_text(), yaml.BaseLoader) for file in sorted(directory.iterdir())
        ]
        self.history, self.delivered = [], 0

    def deliver(self):
        """Run all that has happened since the last call, and give the jobs that started."""
        waiting, self.delivered = self.hub.events[self.delivered :], len(self.hub.events)
        started = [job for event in waiting for job in self._dispatch(event)]
        self.history += started
        return started

    def _dispatch(self, event):
        github = {"event": event.payload, "repository": self.hub.repository, "sha": "0" * 40}
        github["run_id"] = self.hub.next_id()
        github["actor"] = event.payload["sender"]["login"]
        for workflow in filter(lambda workflow: subscribes(workflow, event), self.workflows):
            [job] = workflow["jobs"].values()
            starts = evaluate(job["if"], github)
            if starts:
                acts = evaluate(job["steps"][0].get("if", "True"), github)
                granted = dict.fromkeys(job["permissions"], "read") if event.read_only else job["permissions"]
                run = self.hub.run(event, permissions=granted) if acts else None
                assert run is None or run.code == 0, run
                yield Started(workflow["name"], event, expand(job["concurrency"], github), run)
            if event.name != "workflow_run":
                yield from self._dispatch(_completed(workflow, event, github, starts))


def subscribes(workflow, event):
    if event.name not in workflow["on"]:
        return False
    filters, action = workflow["on"][event.name] or {}, event.payload["action"]
    cause = event.payload.get("workflow_run", {}).get("name")
    return action in filters.get("types", [action]) and cause in filters.get("workflows", [None])


def _completed(workflow, cause, github, started):
    event = events.workflow_run(cause)
    run = event.payload["workflow_run"]
    run["name"], run["display_title"] = workflow["name"], expand(workflow["run-name"], github)
    run["conclusion"] = "success" if started else "skipped"
    for pull in run["pull_requests"]:
        pull["base"] = {"repo": event.payload["repository"]}
    return event


def with_payload(event, **fields):
    return replace(event, payload=event.payload | fields)
