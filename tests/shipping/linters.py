"""actionlint and zizmor, run on a repository's workflows."""

import shutil
import subprocess
import sys
from pathlib import Path

import pytest

COMMANDS = {
    "actionlint": [shutil.which("actionlint"), "-no-color"],
    "zizmor": [Path(sys.executable).with_name("zizmor"), "--offline", "--quiet", "--strict-collection"],
}
each_linter = pytest.mark.parametrize("linter", COMMANDS)


def complaints(linter, directory, *more):
    """What the linter objects to, or "". `more` are files that only zizmor reads."""
    if COMMANDS[linter][0] is None:
        pytest.skip("actionlint is not on PATH")
    files = [*sorted(Path(directory, ".github/workflows").iterdir()), *(more if linter == "zizmor" else ())]
    done = subprocess.run([*COMMANDS[linter], *files], cwd=directory, capture_output=True, text=True)
    return f"exit {done.returncode}\n{done.stdout}{done.stderr}" if done.returncode else ""
