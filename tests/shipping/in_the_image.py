"""The built image, started as the runner starts it. `scripts/image.py` runs this; pytest alone does not."""

import json
import os
import subprocess

import pytest

from ripwire_action.languages import LANGUAGES
from tests.fake_github import FakeGitHub
from tests.fake_github.runner import Step
from tests.repo import Repo, branchy

ENGINE, IMAGE = os.environ["IMAGE_ENGINE"], os.environ["IMAGE_NAME"]
IMPORTS = ("ripwire_action", "github", "yaml", "jinja2", "json", "re", "tree_sitter", "sitecustomize")
RUNNERS_UID = 1001


@pytest.fixture(scope="module")
def start():
    """Run the image's entry point, given the engine's options and arguments to replace its default ones."""
    if ENGINE == "docker":
        yield lambda options, *arguments: capture("docker", "run", "--rm", *options, IMAGE, *arguments)
        return
    # buildah runs a command in a container, and leaves the entry point to its caller.
    config = json.loads(capture("buildah", "inspect", "--type", "image", IMAGE).stdout)["OCIv1"]["config"]
    container = capture("buildah", "from", "--pull-never", IMAGE).stdout.strip()

    def run(options, *arguments):
        options = [option.replace("--workdir=", "--workingdir=") for option in options]
        return capture(
            "buildah", "run", *options, container, *config["Entrypoint"], *(arguments or config["Cmd"])
        )

    yield run
    capture("buildah", "rm", container)


def capture(*command):
    return subprocess.run(command, capture_output=True, text=True)


def run_step(start, pull):
    """In a workspace that another user owns, full of modules named like ours, and on PYTHONPATH."""
    step = Step(pull.hub, pull.event)
    Repo(step.workspace).commit({f"{name}.py": "raise SystemExit('imported')" for name in IMPORTS})
    if os.geteuid() == 0:
        subprocess.run(["chown", "-R", str(RUNNERS_UID), step.workspace], check=True)
    env = {name: value.replace(str(step.directory), "/github") for name, value in step.env.items()}
    env |= {"HOME": "/github", "PYTHONPATH": "/github/workspace"}
    options = ["--network=host", f"--volume={step.directory}:/github", "--workdir=/github/workspace"]
    done = start([*options, *(f"--env={name}={value}" for name, value in env.items())])
    assert done.returncode == 0, done.stdout + done.stderr
    return step.result(done.returncode, done.stdout, done.stderr)


def test_a_finding_is_reviewed_accepted_and_approved(start, tmp_path):
    with FakeGitHub(tmp_path) as hub:
        hub.commit({"cart.py": branchy("total", 3)})
        pull = hub.open({"cart.py": branchy("total", 20)})
        run = run_step(start, pull)
        assert (pull.status.state, run.outputs["verdict"], run.outputs["gating"]) == ("failure", "fail", "1")
        assert run.report["findings"][0]["symbol"] == "total"
        assert "total" in pull.summary
        assert run_step(start, pull).writes == []

        pull.reply(pull.threads[0], "/ripwire ack a flat table")
        run_step(start, pull)
        pull.apply(*pull.suggestions)
        pull.approve()
        assert run_step(start, pull).outputs["accepted"] == "1"
        assert pull.status.state == "success"


def test_every_grammar_loads(start, repo):
    names = [f"empty{next(iter(language.extensions))}" for language in LANGUAGES.values()]
    repo.change({}, dict.fromkeys(names, "\n"))
    trusted = [
        "--env=GIT_CONFIG_COUNT=1",
        "--env=GIT_CONFIG_KEY_0=safe.directory",
        "--env=GIT_CONFIG_VALUE_0=*",
    ]
    done = start(
        [f"--volume={repo.path}:/repo", "--workdir=/repo", *trusted], "check", "--head=HEAD", "--format=json"
    )
    assert done.returncode == 0, done.stderr
    assert json.loads(done.stdout)["skipped"] == []
