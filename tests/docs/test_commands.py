"""Every command in the manual is run as it is printed. `test_scripts.py` has those that set up a machine."""

import json
import os
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
import yaml

from ripwire_action.cli.main import main
from ripwire_action.gate.policy import Policy
from ripwire_action.gate.policy_file import read_policy
from ripwire_action.model.report import POLICY
from tests.changes import logic
from tests.docs.pages import HOME, ROOT, commands, fenced
from tests.repo import GIT_ENV, Repo, branchy

VERB, BENCHMARK, INSTALL = "ripwire-action ", ("python benchmarks/", "python3 benchmarks/"), "pip install "
BIN = Path(sys.executable).parent
ENV = GIT_ENV | {"PATH": f"{BIN}{os.pathsep}{os.environ['PATH']}"}
# What keeps a benchmark short, and from installing its peers.
SMALL = {"speed.py": ["--alone"], "growth.py": ["--scale", "0.015"], "planted.py": ["--each", "1"]}
# Stands in for ripwire. These are its numbers for `total` in rates.py.
METRICS = '<r><f p="shop/rates.py"><s t="fn" n="total" ccx="5" nest="1" params="1"/></f></r>'


def cart(complexity):
    return {"shop/cart.py": "class Cart:\n" + branchy("total", complexity, "    ")}


@pytest.fixture
def shop(repo):
    """On main, a note, a row and a policy. On a branch, a change within the row."""
    rates = "# The rates of the shop.\n" + logic("_rate", "tax", 2) + logic("total", "cart", 5)
    repo.commit({"shop/rates.py": rates + "RATE = [\n    _rate(1),\n]\n", POLICY: "approvals: 1\n"} | cart(3))
    repo.commit(cart(10))
    repo.git("switch", "-qc", "topic")
    repo.commit(cart(20))
    return repo


def test_no_command_is_left_out():
    assert commands() == commands(VERB, *BENCHMARK, INSTALL, "python3 scripts/")


@pytest.mark.parametrize("command", commands(VERB))
def test_a_verb(shop, cli, check, command, monkeypatch, capsys):
    [finding] = [each["id"] for each in check()["findings"] if each["state"] == "gating"]
    argv = shlex.split(command.replace("3f9a1c2", finding))[1:]
    if argv[0] not in ("init", "ack"):
        cli("init", "--owner", "@reviewer")
        cli("ack", finding, "--reason", "A flat table")
        shop.commit()
    monkeypatch.chdir(shop.path)
    code = main(argv)
    out, err = capsys.readouterr()
    assert (code, bool(out), err) == (0, True, "")


@pytest.mark.parametrize("command", commands(*BENCHMARK))
def test_a_benchmark(shop, command, tmp_path):
    # Some look twenty merges back.
    for size in range(21, 39):
        shop.commit(cart(size))
    ripwire = tmp_path / "ripwire"
    ripwire.write_text(f"#!/bin/sh\necho '{METRICS}'\n")
    ripwire.chmod(0o755)
    given = {"REPOSITORY": shop.path, "DIRECTORY": shop.path, "path/to/ripwire": ripwire}
    _, script, *words = shlex.split(command)
    arguments = [given.get(word.removesuffix("..."), word) for word in words]
    argv = [sys.executable, script, *arguments, *SMALL.get(Path(script).name, ())]
    done = subprocess.run(argv, cwd=ROOT, env=ENV, capture_output=True, text=True)
    assert (done.returncode, bool(done.stdout)) == (0, True), done.stderr


@pytest.mark.parametrize("command", commands(INSTALL))
def test_an_install_from_the_git_url(command, tmp_path):
    """The URL leads to a copy of this tree, and the dependencies are those already installed."""
    source = Repo(tmp_path / "source")
    shutil.copytree(
        ROOT / "ripwire_action", source.path / "ripwire_action", ignore=lambda *_: ["__pycache__"]
    )
    source.commit({name: (ROOT / name).read_bytes() for name in ("pyproject.toml", "README.md")})
    source.git("config", "--file", str(tmp_path / "gitconfig"), f"url.{source.path.as_uri()}.insteadOf", HOME)
    env = ENV | {"GIT_CONFIG_GLOBAL": str(tmp_path / "gitconfig"), "GIT_ALLOW_PROTOCOL": "file"}
    offline = ("--no-index", "--no-deps", "--no-build-isolation", "--no-cache-dir", "--no-compile")
    argv = [sys.executable, "-m", *shlex.split(command), *offline, "--target", tmp_path / "site"]
    done = subprocess.run(argv, env=env, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    assert (tmp_path / "site/bin/ripwire-action").exists()
    assert (tmp_path / "site/ripwire_action/templates/summary.md.j2").exists()


def test_the_step_that_writes_sarif_passes_on_a_finding_and_fails_on_an_error(shop):
    [[step, upload]] = map(yaml.safe_load, fenced("yaml", pages=[ROOT / "docs/report.md"]))
    shop.git("update-ref", "refs/remotes/origin/main", "main")

    def run(base):
        env = ENV | {"GITHUB_BASE_REF": base}
        return subprocess.run(["bash", "-ec", step["run"]], cwd=shop.path, env=env).returncode

    assert run("main") == 0
    [sarif] = json.loads((shop.path / upload["with"]["sarif_file"]).read_text())["runs"]
    assert [result["ruleId"] for result in sarif["results"] if result["level"] == "error"] == ["complexity"]
    assert run("absent") != 0


def test_the_agents_settings_start_the_server(shop):
    [settings] = map(json.loads, fenced("json", pages=[ROOT / "docs/mcp.md"]))
    server = settings["mcpServers"]["ripwire"]
    hello = {"protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": {"name": "a", "version": "1"}}
    request = json.dumps({"jsonrpc": "2.0", "id": 1, "method": "initialize", "params": hello})
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    with subprocess.Popen([server["command"], *server["args"]], cwd=shop.path, env=ENV, **pipes) as process:
        print(request, file=process.stdin, flush=True)
        assert "tools" in json.loads(process.stdout.readline())["result"]["capabilities"]


def test_every_policy_loads():
    others = ("name: ripwire", "repos:", "- run:")
    policies = [block for block in fenced("yaml", "yml") if not block.startswith(others)]
    assert policies
    assert Policy() not in [read_policy(block.encode()) for block in policies]
