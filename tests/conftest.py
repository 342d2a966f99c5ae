import contextlib
import io
import json
from dataclasses import dataclass

import pytest

from tests.repo import Repo


@dataclass
class Result:
    code: int
    out: str
    err: str

    @property
    def json(self):
        return json.loads(self.out)


@pytest.fixture
def repo(tmp_path):
    return Repo(tmp_path / "repo")


@pytest.fixture
def cli(repo):
    """Run a verb on `repo`, in this process."""
    from ripwire_action.cli.main import main

    def run(verb, *args):
        out, err = io.StringIO(), io.StringIO()
        with contextlib.redirect_stdout(out), contextlib.redirect_stderr(err):
            code = main([verb, "--repo", str(repo.path), *args])
        return Result(code, out.getvalue(), err.getvalue())

    return run


@pytest.fixture
def check(cli):
    """The JSON report of `check`."""

    def run(*args):
        result = cli("check", "--format", "json", *args)
        assert result.code in (0, 1), result.err
        return result.json

    return run
