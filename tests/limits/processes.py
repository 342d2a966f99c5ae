"""The real entry point, in a process of its own."""

import subprocess
import sys

from tests.conftest import Result
from tests.fake_github.runner import ENTRY_POINT, Step
from tests.repo import GIT_ENV

PIPES = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}


def command(setup=""):
    """`setup` is Python that runs first, to bring a limit within a quick test's reach."""
    imports = "from ripwire_action.cli import supervisor; from ripwire_action.symbols import syntax"
    return [sys.executable, "-P", "-c", f"{imports}\n{setup}\n{ENTRY_POINT}"]


def run_verb(repo, *args, setup="", env=None):
    done = subprocess.run([*command(setup), *args], cwd=repo.path, env=GIT_ENV | (env or {}), **PIPES)
    return Result(done.returncode, done.stdout, done.stderr)


class Action:
    """The action, started on the pull request's latest event. Its temporary files go to `temp`."""

    def __init__(self, pull, setup="", env=None, cwd=None):
        self.step = Step(pull.hub, pull.event)
        self.temp = self.step.directory / "temp"
        self.temp.mkdir()
        env = {"PATH": GIT_ENV["PATH"], "TMPDIR": str(self.temp)} | self.step.env | (env or {})
        self.process = subprocess.Popen(
            [*command(setup), "action"], cwd=cwd or self.step.workspace, env=env, **PIPES
        )

    def finish(self):
        out, err = self.process.communicate()
        return self.step.result(self.process.returncode, out, err)
