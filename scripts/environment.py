"""The project's virtual environment, made on first use from the lock files."""

import hashlib
import os
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
VENV = ROOT / ".venv"
BIN = VENV / ("Scripts" if os.name == "nt" else "bin")
LOCKS = ROOT / "requirements"
PIP = (BIN / "python", "-m", "pip", "--disable-pip-version-check", "install", "-qq")


def run(*command, cwd=ROOT):
    """Run a command. If it fails, end the script with its exit code."""
    code = subprocess.run(command, cwd=cwd).returncode
    if code:
        sys.exit(code)


def say(text):
    print(f"==> {text}", file=sys.stderr, flush=True)


def when_changed(stamp, inputs, work):
    """Do `work` unless it last succeeded on the same input files."""
    digest = hashlib.sha256(b"".join(path.read_bytes() for path in inputs)).hexdigest()
    if not stamp.exists() or stamp.read_text() != digest:
        work()
        stamp.write_text(digest)


def create():
    if sys.version_info < (3, 11):  # noqa: UP036 - this runs before pip can say so
        sys.exit(f"This is Python {sys.version.split()[0]}. Run the script with Python 3.11 or later.")
    if not any(BIN.glob("pip*")):
        say("Making .venv")
        run(sys.executable, "-m", "venv", VENV)


def install(*names):
    """Install the named lock files, and the project itself as editable."""
    locks = [LOCKS / f"{name}.txt" for name in names]

    def work():
        say("Installing the locked dependencies into .venv")
        run(*PIP, "--no-deps", "--require-hashes", *(f"--requirement={lock}" for lock in locks))
        run(*PIP, "--no-deps", "--no-build-isolation", "--editable", ROOT)

    create()
    when_changed(VENV / f"{'-'.join(names)}.stamp", [*locks, ROOT / "pyproject.toml"], work)
