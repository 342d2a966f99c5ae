"""The Actions runner: one step's environment going in, and what the step leaves behind."""

import contextlib
import io
import json
import os
import re
import subprocess
import sys
from dataclasses import dataclass, field
from pathlib import Path
from unittest import mock

from tests.fake_github.state import READ_ONLY, WRITE

ENTRY_POINT = "import sys; from ripwire_action.cli.main import script; sys.exit(script())"


class Step:
    """A step about to run. A script can start anything with its `env`, then ask for the `result`."""

    def __init__(self, hub, event, permissions=None):
        run_id = hub.next_id()
        self.hub, self.directory = hub, hub.directory / f"run-{run_id}"
        self.token = hub.token(permissions or (READ_ONLY if event.read_only else WRITE))
        self.workspace = self.directory / "workspace"
        self.workspace.mkdir(parents=True)
        for name, text in {"event.json": json.dumps(event.payload), "output": "", "summary": ""}.items():
            (self.directory / name).write_text(text)
        self.env = {
            "CI": "true",
            "GITHUB_ACTIONS": "true",
            "INPUT_GITHUB-TOKEN": self.token.secret,
            "GITHUB_SERVER_URL": hub.url,
            "GITHUB_API_URL": hub.api_url,
            "GITHUB_GRAPHQL_URL": hub.graphql_url,
            "GITHUB_REPOSITORY": hub.repository,
            "GITHUB_RUN_ID": str(run_id),
            "GITHUB_EVENT_NAME": event.name,
            "GITHUB_EVENT_PATH": str(self.directory / "event.json"),
            "GITHUB_OUTPUT": str(self.directory / "output"),
            "GITHUB_STEP_SUMMARY": str(self.directory / "summary"),
            "GITHUB_WORKSPACE": str(self.workspace),
            "RUNNER_TEMP": str(self.directory),
        }

    def result(self, code, out, err, waits=()):
        outputs = dict(line.split("=", 1) for line in (self.directory / "output").read_text().splitlines())
        heard = [request for request in self.hub.requests if request.token is self.token]
        summary = (self.directory / "summary").read_text()
        return Run(code, out, err, outputs, summary, list(waits), heard, self)


@dataclass
class Run:
    code: int
    out: str
    err: str
    outputs: dict
    job_summary: str = field(repr=False)
    # The seconds that it would have slept.
    waits: list
    traffic: list = field(repr=False)
    step: Step = field(repr=False)

    @property
    def requests(self):
        return [request for request in self.traffic if request.name != "git"]

    @property
    def writes(self):
        return [request for request in self.traffic if request.write]

    @property
    def report(self):
        return json.loads(Path(self.step.workspace, self.outputs["report"]).read_text())

    @property
    def commands(self):
        """The log lines that the runner would obey."""
        obeyed, resume = [], None
        for line in re.split(r"[\r\n]", self.out) + re.split(r"[\r\n]", self.err):
            if resume:
                resume = None if line == resume else resume
            elif line.startswith("::stop-commands::"):
                resume = f"::{line.split('::')[2]}::"
            elif line.lstrip().startswith("::") or "##[" in line:
                obeyed.append(line)
        return obeyed


def run_action(hub, event, permissions=None, env=None, process=False):
    """Run `ripwire-action action`: in this process, where waits take no time, or in a `process` of its own.

    `permissions` are the token's. `env` adds to the runner's variables, and None there unsets one.
    """
    step = Step(hub, event, permissions)
    merged = {"PATH": os.environ["PATH"], "HOME": str(step.directory)} | step.env | (env or {})
    variables = {name: value for name, value in merged.items() if value is not None}
    return (_in_own_process if process else _in_this_process)(step, variables)


def _in_own_process(step, env):
    pipes = dict.fromkeys(("stdout", "stderr"), subprocess.PIPE)
    command = [sys.executable, "-P", "-c", ENTRY_POINT, "action"]
    step.token.process = subprocess.Popen(command, env=env, cwd=step.workspace, text=True, **pipes)
    out, err = step.token.process.communicate()
    return step.result(step.token.process.returncode, out, err)


def _in_this_process(step, env):
    from ripwire_action.cli.main import main

    out, err, waits = io.StringIO(), io.StringIO(), []
    with (
        mock.patch.dict(os.environ, env, clear=True),
        mock.patch("ripwire_action.github.client.sleep", waits.append),
        mock.patch("ripwire_action.git.remote.sleep", waits.append),
        contextlib.redirect_stdout(out),
        contextlib.redirect_stderr(err),
    ):
        code = main(["action"])
    return step.result(code, out.getvalue(), err.getvalue(), waits)
