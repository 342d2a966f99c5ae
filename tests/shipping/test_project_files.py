import re
import tomllib
from pathlib import Path

import pytest
import yaml
from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

from ripwire_action.cli.setup.workflows import FORKS, MAIN, template
from tests.shipping.linters import complaints, each_linter

ROOT = Path(__file__).parents[2]
PROJECT = tomllib.loads((ROOT / "pyproject.toml").read_text())
RUNTIME = PROJECT["project"]["dependencies"]
BUILD = PROJECT["build-system"]["requires"] + PROJECT["dependency-groups"]["build"]
EXTRAS = [line for extra in PROJECT["project"]["optional-dependencies"].values() for line in extra]
WANTED = {
    "runtime": RUNTIME,
    "build": BUILD,
    "dev": RUNTIME + BUILD + EXTRAS + PROJECT["dependency-groups"]["dev"],
}


def locked(name):
    return set(re.findall(r"(?m)^([\w.-]+)==(\S+).*\n +--hash=sha256:", lock_text(name)))


def lock_text(name):
    return (ROOT / f"requirements/{name}.txt").read_text()


@each_linter
def test_our_own_workflows_pass_the_linters(linter):
    assert complaints(linter, ROOT, "action.yml") == ""


@pytest.mark.parametrize("name", [MAIN, FORKS])
def test_our_own_pull_requests_get_what_init_writes(name):
    assert (ROOT / ".github/workflows" / name).read_text() == template(name)


def test_the_readmes_workflow_is_inits_without_the_hand_over_to_the_second():
    pasted = re.search(r"(?s)```yaml\n(.*?)```", (ROOT / "README.md").read_text())[1]
    written = yaml.safe_load(template(MAIN))
    # The one job names its own permissions.
    del written["permissions"], written["jobs"]["review"]["steps"][0]["if"]
    assert yaml.safe_load(pasted) == written


@pytest.mark.parametrize("path", ["Dockerfile", "scripts/environment.py"])
def test_a_lock_is_installed_without_resolving_so_that_no_new_release_can_break_it(path):
    installs = [line for line in (ROOT / path).read_text().splitlines() if "--require-hashes" in line]
    assert installs
    assert [line for line in installs if "--no-deps" not in line] == []


@pytest.mark.parametrize("name", WANTED)
def test_the_locks_satisfy_pyproject(name):
    pins = locked(name)
    unmet = [
        str(wanted)
        for wanted in map(Requirement, WANTED[name])
        if not any(
            pin == canonicalize_name(wanted.name) and version in wanted.specifier for pin, version in pins
        )
    ]
    assert unmet == [], "run python3 scripts/lock.py"
    assert "://" not in lock_text(name)


def test_the_image_runs_the_versions_that_are_tested():
    assert locked("runtime") | locked("build") < locked("dev")
