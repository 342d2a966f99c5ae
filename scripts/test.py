"""Set up, then check style, types and behaviour. Arguments go to pytest."""

import os
import shutil
import subprocess
import sys

from environment import BIN, ROOT, install, run, say, when_changed

SPEC_LIST = ROOT / "tests/fake_github/specs.txt"
SPECS = ROOT / ".cache/specs"


def install_specs():
    npm = shutil.which("npm")
    if npm is None:
        say("No npm on PATH: the checks against GitHub's API descriptions and other schemas are skipped")
        return
    lines = (line.strip() for line in SPEC_LIST.read_text().splitlines())
    packages = [line for line in lines if line and not line.startswith("#")]

    def work():
        say("Installing GitHub's API descriptions into .cache/specs")
        run(npm, "install", "--prefix", SPECS, "--ignore-scripts", "--no-audit", "--no-fund", *packages)

    SPECS.mkdir(parents=True, exist_ok=True)
    when_changed(SPECS / "stamp", [SPEC_LIST], work)


def passes(tool, *arguments):
    say(" ".join([tool, *arguments]))
    path = f"{BIN}{os.pathsep}{os.environ['PATH']}"
    return subprocess.run([BIN / tool, *arguments], cwd=ROOT, env=os.environ | {"PATH": path}).returncode == 0


def main():
    install("dev")
    install_specs()
    if shutil.which("actionlint") is None:
        say("No actionlint on PATH: its check of the workflows is skipped")
    steps = [
        ("ruff", "check", "."),
        ("ruff", "format", "--check", "."),
        ("mypy",),
        ("pytest", "-q", "-rfEs", "-n", "auto", *sys.argv[1:]),
    ]
    failed = [" ".join(step[:2]) for step in steps if not passes(*step)]
    if failed:
        sys.exit(f"Failed: {', '.join(failed)}")


if __name__ == "__main__":
    main()
