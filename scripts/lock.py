"""Regenerate requirements/*.txt from pyproject.toml. Arguments go to uv, such as --upgrade."""

import sys

from environment import BIN, PIP, create, run

# The development lock comes first and holds everything, so the image runs the versions that were tested.
SAME_VERSIONS = ("--constraints", "requirements/dev.txt")
SOURCES = {
    "dev": ("pyproject.toml", "--all-extras", "--group", "dev", "--group", "build"),
    "runtime": ("pyproject.toml", *SAME_VERSIONS),
    "build": ("--group", "build", *SAME_VERSIONS),
}
COMPILE = ("pip", "compile", "--quiet", "--universal", "--python-version", "3.11", "--generate-hashes")


def main():
    create()
    run(*PIP, "uv")
    for name, sources in SOURCES.items():
        output = ("--no-annotate", "--output-file", f"requirements/{name}.txt")
        header = ("--custom-compile-command", "python3 scripts/lock.py")
        run(BIN / "uv", *COMPILE, *sources, *output, *header, *sys.argv[1:])


if __name__ == "__main__":
    main()
