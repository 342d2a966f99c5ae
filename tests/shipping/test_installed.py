"""The product as users get it: from a wheel, as a hook, and through the demo."""

import os
import shlex
import subprocess
import sys
import zipfile
from pathlib import Path

import yaml

from tests.repo import GIT_ENV, branchy

ROOT = Path(__file__).parents[2]
PROGRAM = Path(sys.executable).with_name("ripwire-action")


def test_the_wheel_holds_the_whole_package_and_runs_outside_the_checkout(repo, tmp_path):
    build = [sys.executable, "-m", "hatchling", "build", "--target", "wheel", "--directory", tmp_path]
    subprocess.run(build, cwd=ROOT, check=True, capture_output=True)
    with zipfile.ZipFile(next(tmp_path.glob("*.whl"))) as wheel:
        wheel.extractall(tmp_path / "site")
    sources = (path for path in (ROOT / "ripwire_action").rglob("*") if path.suffix != ".pyc")
    assert [
        path
        for path in sources
        if path.is_file() and not (tmp_path / "site" / path.relative_to(ROOT)).exists()
    ] == []

    def run(*arguments):
        # With -S, the editable install's path file is not read, so only the wheel supplies the package.
        path = os.pathsep.join(
            [str(tmp_path / "site"), *(entry for entry in sys.path if "-packages" in entry)]
        )
        command = [sys.executable, "-S", PROGRAM, *arguments]
        return subprocess.run(
            command, cwd=repo.path, env=GIT_ENV | {"PYTHONPATH": path}, capture_output=True, text=True
        )

    repo.change({"cart.py": branchy("total", 3)}, {"cart.py": branchy("total", 20)})
    review = run("check", "--format", "markdown")
    assert (review.returncode, review.stderr) == (1, "")
    assert "`total`" in review.stdout
    assert run("init", "--owner", "@reviewer").returncode == 0
    assert run("doctor").returncode == 0


def test_the_hook_judges_what_is_staged(repo):
    [hook] = yaml.safe_load((ROOT / ".pre-commit-hooks.yaml").read_text())
    name, *arguments = shlex.split(hook["entry"])

    def exit_code():
        return subprocess.run([PROGRAM.with_name(name), *arguments], cwd=repo.path, env=GIT_ENV).returncode

    repo.commit({"cart.py": branchy("total", 3)})
    repo.write({"cart.py": branchy("total", 20)})
    assert exit_code() == 0
    repo.git("add", "cart.py")
    repo.write({"cart.py": branchy("total", 3)})
    assert exit_code() == 1


def test_the_demo_shows_a_regression_an_accepted_finding_and_a_note(monkeypatch, capfd):
    monkeypatch.syspath_prepend(ROOT / "scripts")
    import demo

    assert demo.show_example(PROGRAM) == 0
    review = capfd.readouterr().out
    assert "Cart.total" in review
    assert "ships without its sorting code" in review
    assert "Round once, at the end" in review
