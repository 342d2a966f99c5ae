"""The manual's scripts, in a copy whose tools only record their calls: the real ones need the network."""

import os
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from tests.docs.pages import ROOT, commands

TOOLS = ("python", "pip", "uv", "ruff", "mypy", "pytest", "npm", "docker")
RECORDER = '#!/bin/sh\necho "${0##*/} $*" >> "$CALLS"\ntest "${0##*/}" != "$FAILING"\n'
# The start of some of each script's calls, in order.
CALLS = {
    "scripts/demo.py": ["python -m pip"],
    "scripts/test.py": ["python -m pip", "npm install", "ruff check", "ruff format", "mypy", "pytest"],
    "scripts/lock.py": ["python -m pip", *["uv pip compile"] * 3],
    "scripts/image.py": ["docker build", "pytest -q tests/shipping/in_the_image.py", "docker images"],
}


@pytest.fixture
def run(tmp_path):
    for folder in ("scripts", "requirements"):
        shutil.copytree(ROOT / folder, tmp_path / folder)
    for file in ("pyproject.toml", "tests/fake_github/specs.txt"):
        (tmp_path / file).parent.mkdir(parents=True, exist_ok=True)
        shutil.copy(ROOT / file, tmp_path / file)
    tools = tmp_path / ".venv/bin"
    tools.mkdir(parents=True)
    for tool in TOOLS:
        (tools / tool).write_text(RECORDER)
        (tools / tool).chmod(0o755)
    (tools / "ripwire-action").symlink_to(Path(sys.executable).with_name("ripwire-action"))

    def run(command, failing=""):
        env = {"PATH": f"{tools}{os.pathsep}{os.environ['PATH']}", "CALLS": tmp_path / "calls"}
        argv = [sys.executable, *shlex.split(command)[1:]]
        done = subprocess.run(
            argv, cwd=tmp_path, env=env | {"FAILING": failing}, capture_output=True, text=True
        )
        return done, (tmp_path / "calls").read_text().splitlines()

    return run


@pytest.mark.parametrize("command", commands("python3 scripts/"))
def test_a_script_calls_its_tools_in_order(run, command):
    _, script, *arguments = shlex.split(command)
    done, calls = run(command)
    assert done.returncode == 0, done.stderr
    assert calls[-1].endswith(" ".join(arguments))
    remaining = iter(calls)
    assert [start for start in CALLS[script] if not any(call.startswith(start) for call in remaining)] == []
    assert ("1 finding to fix or accept" in done.stdout) == (script == "scripts/demo.py")


@pytest.mark.parametrize("tool", ["ruff", "mypy", "pytest"])
def test_the_test_script_fails_if_any_tool_does(run, tool):
    done, calls = run("python3 scripts/test.py", failing=tool)
    assert (done.returncode, f"Failed: {tool}" in done.stderr, calls[-1].split()[0]) == (1, True, "pytest")
