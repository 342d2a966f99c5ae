"""Compares a repository's workflows with those that `init` writes. It evaluates no expression."""

from collections.abc import Iterator, Sequence
from pathlib import PurePosixPath

import yaml

from ripwire_action.cli.setup.checkout import Checkout
from ripwire_action.cli.setup.outcome import Outcome
from ripwire_action.cli.setup.workflows import (
    FORKS,
    MAIN,
    WORKFLOWS,
    Job,
    mapping,
    read_jobs,
    sequence,
    standard_job,
)

_INIT = "Run `ripwire-action init`."
# Without `types`, any other event fires on all of its own.
_DEFAULT_TYPES = {"pull_request": ["opened", "reopened", "synchronize"]}
_NEEDED = {"contents": ("read", "write"), "pull-requests": ("write",), "statuses": ("write",)}


def check_workflows(checkout: Checkout) -> Iterator[Outcome]:
    jobs: list[Job] = []
    for path in checkout.files_under(WORKFLOWS):
        file = PurePosixPath(path)
        data = checkout.read(path) or b""
        if (
            str(file.parent) != WORKFLOWS
            or file.suffix not in (".yml", ".yaml")
            or b"ripwire" not in data.lower()
        ):
            continue
        try:
            jobs += read_jobs(path, data)
        except (yaml.YAMLError, RecursionError) as error:
            mark = getattr(error, "problem_mark", None)
            where = f"{path}:{mark.line + 1}" if mark else path
            yield Outcome("workflows", "problem", f"{where} is not valid YAML.", "Mend its syntax.")
    if not jobs:
        yield Outcome("workflows", "problem", f"No workflow in {WORKFLOWS} runs the action.", _INIT)
        return
    yield from list(_triggers(jobs)) or [Outcome("triggers", "ok", "Every event that matters starts a run.")]
    yield _forks(jobs)
    for job in jobs:
        yield _permissions(job)
        yield from _job(job)


def _triggers(jobs: Sequence[Job]) -> Iterator[Outcome]:
    for event, filters in standard_job(MAIN).events.items():
        wanted = sequence(filters.get("types"))
        found = [job.events[event] for job in jobs if event in job.events]
        mend = f"Under `on:`, write `{event}:" + (f" {{types: [{', '.join(wanted)}]}}`." if wanted else "`.")
        heard = [
            kind
            for ours in found
            for kind in sequence(ours.get("types") or _DEFAULT_TYPES.get(event, wanted))
        ]
        if not found:
            yield Outcome("triggers", "problem", f"No run starts on `{event}`.", mend)
        elif missed := [kind for kind in wanted if kind not in heard]:
            yield Outcome("triggers", "problem", f"`{event}` leaves out {', '.join(missed)}.", mend)
        elif all(ours.keys() & {"paths", "paths-ignore"} for ours in found):
            detail = f"`{event}` is filtered by path, so some pull requests never get the required status."
            yield Outcome("triggers", "problem", detail, "Remove the filter, and use the policy's `exclude`.")


def _forks(jobs: Sequence[Job]) -> Outcome:
    names = [str(job.workflow.get("name", job.path)) for job in jobs if "pull_request" in job.events]
    followers = [job for job in jobs if "workflow_run" in job.events]
    if not followers:
        return Outcome("forks", "advisory", "Pull requests from forks do not get the full review.", _INIT)
    for job in followers:
        if any(name in names for name in sequence(job.events["workflow_run"].get("workflows"))):
            return Outcome("forks", "ok", f"{job.path} reviews pull requests from forks.")
    detail = f"{followers[0].path} waits for no workflow that runs the action on `pull_request`."
    return Outcome(
        "forks", "problem", detail, f"Under `workflow_run:`, write `workflows: [{', '.join(names)}]`."
    )


def _permissions(job: Job) -> Outcome:
    token = "".join(str(mapping(job.step.get("with")).get("github-token", "")).lower().split())
    if token not in ("", "${{github.token}}", "${{secrets.github_token}}"):
        return Outcome("permissions", "not-checked", f"The {job.where} brings a token of its own.")
    granted = job.setting("permissions")
    levels = dict.fromkeys(_NEEDED, "write") if granted == "write-all" else mapping(granted)
    if lacking := [
        f"`{scope}: write`" for scope, enough in _NEEDED.items() if levels.get(scope) not in enough
    ]:
        detail = f"The {job.where} lacks {', '.join(lacking)}."
        return Outcome("permissions", "problem", detail, "Add that under the job's `permissions:`.")
    if levels["contents"] == "read":
        detail = f"The {job.where} can neither offer one-click acks nor resolve threads."
        return Outcome("permissions", "advisory", detail, "Give it `contents: write`.")
    return Outcome("permissions", "ok", f"The {job.where} can write the review and the status.")


def _job(job: Job) -> Iterator[Outcome]:
    standard = standard_job(FORKS if "workflow_run" in job.events else MAIN)
    if not job.setting("concurrency"):
        mend = f"Give the job `concurrency: {standard.body['concurrency']}`."
        yield Outcome("workflows", "problem", f"Two runs of the {job.where} can race.", mend)
    if job.body.get("name", job.id) == "ripwire":
        detail = f"The {job.where} is named like the status, so a cancelled run would block the merge."
        yield Outcome("workflows", "problem", detail, "Rename the job.")
    for ours, theirs in ((standard.body, job.body), (standard.step, job.step)):
        if str(theirs.get("if", "")).split() not in ([], ours.get("if", "").split()):
            detail = f"The {job.where} has an `if:` of its own, which may keep it from running."
            yield Outcome("workflows", "not-checked", detail)
