import subprocess
import sys
from pathlib import Path

import pytest
import yaml

from tests.repo import GIT_ENV

ROOT = Path(__file__).parents[2]
IMAGE = "registry.example/shop/gate@sha256:" + "ab" * 32


@pytest.fixture
def release(repo):
    repo.commit(
        {"action.yml": (ROOT / "action.yml").read_bytes(), "pyproject.toml": 'project.version = "1.2.3"'}
    )

    def run(*arguments):
        command = [sys.executable, ROOT / "scripts/release.py", *arguments]
        return subprocess.run(command, cwd=repo.path, env=GIT_ENV, capture_output=True, text=True)

    return run


def test_the_tag_names_the_image_by_digest_and_the_branch_still_builds(repo, release):
    assert release("name").stdout == "v1.2.3\n"
    assert release("tag", IMAGE).returncode == 0
    branch, tag = (yaml.safe_load(repo.git("show", f"{ref}:action.yml")) for ref in ("main", "v1.2.3"))
    assert branch["runs"] == {"using": "docker", "image": "Dockerfile"}
    assert tag == branch | {"runs": {"using": "docker", "image": f"docker://{IMAGE}"}}
    assert repo.git("rev-parse", "v1.2.3^") == repo.git("rev-parse", "main")


@pytest.mark.parametrize(
    "image", ["registry.example/gate:v1", "registry.example/gate@null", IMAGE + "\nx: y"]
)
def test_an_image_without_a_digest_is_not_released(repo, release, image):
    assert "by digest" in release("tag", image).stderr
    assert repo.git("tag") == repo.git("status", "--short") == ""


def test_a_version_is_released_once(repo, release):
    repo.git("tag", "v1.2.3")
    done = release("name")
    assert (done.returncode, done.stdout) == (1, "")
    assert "already released" in done.stderr


def test_an_action_that_already_names_an_image_is_not_released(repo, release):
    repo.commit({"action.yml": f"runs:\n  using: docker\n  image: docker://{IMAGE}\n"})
    assert release("tag", IMAGE).returncode == 1
    assert repo.git("tag") == ""
