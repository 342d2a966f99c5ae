"""The workflows that `init` writes, and the jobs of a repository that run the action."""

import re
from importlib import resources
from typing import Any

import yaml

from ripwire_action.model.record import record

WORKFLOWS = ".github/workflows"
MAIN = "ripwire.yml"
FORKS = "ripwire-forks.yml"

_UNPINNED = "@main # zizmor: ignore[unpinned-uses]"
_OUR_ACTION = re.compile(r".*/ripwire-action[@:].+", re.IGNORECASE)

Node = dict[str, Any]


@record
class Job:
    path: str
    id: str
    workflow: Node
    body: Node
    # The one that runs the action.
    step: Node

    @property
    def where(self) -> str:
        return f"job `{self.id}` of {self.path}"

    @property
    def events(self) -> dict[str, Node]:
        on = self.workflow.get("on")
        events = on if isinstance(on, dict) else dict.fromkeys(map(str, sequence(on)))
        # The action takes pull_request_target for pull_request.
        return {event.removesuffix("_target"): mapping(filters) for event, filters in events.items()}

    def setting(self, name: str) -> Any:
        """The job's own, or else its workflow's."""
        return self.body.get(name, self.workflow.get(name))


def template(name: str, pin: str | None = None) -> str:
    text = resources.files("ripwire_action").joinpath("templates/workflows", name).read_text("utf-8")
    return text.replace(_UNPINNED, f"@{pin}") if pin else text


def standard_job(name: str) -> Job:
    return read_jobs(f"{WORKFLOWS}/{name}", template(name).encode())[0]


def read_jobs(path: str, data: bytes) -> list[Job]:
    """Raises yaml.YAMLError."""
    # Every scalar stays a string. Other loaders read the key `on` as true.
    workflow = mapping(yaml.load(data, yaml.BaseLoader))
    return [
        Job(path, name, workflow, body, step)
        for name, body in mapping(workflow.get("jobs")).items()
        for step in sequence(mapping(body).get("steps"))
        if _OUR_ACTION.fullmatch(str(mapping(step).get("uses")))
    ]


def mapping(value: object) -> Node:
    return value if isinstance(value, dict) else {}


def sequence(value: object) -> list[Any]:
    """A workflow may write a list of one as the item alone."""
    if isinstance(value, list):
        return value
    return [value] if value else []
