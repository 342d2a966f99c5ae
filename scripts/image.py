"""Build the action's image, run a pull request through it against the fake GitHub, and print its size."""

import argparse
import os
import shutil
import subprocess
import sys

from environment import BIN, install, run, say

IMAGE = "localhost/ripwire-action"


def find_engine():
    if shutil.which("docker") and subprocess.run(["docker", "info"], capture_output=True).returncode == 0:
        return "docker"
    if shutil.which("buildah"):
        return "buildah"
    sys.exit("No Docker engine answers, and buildah is not on PATH. Start the one or install the other.")


def main():
    parser = argparse.ArgumentParser(
        description=__doc__, epilog="Other arguments go to the build, such as --build-arg BASE_IMAGE=NAME."
    )
    _, build_options = parser.parse_known_args()
    engine = find_engine()
    install("dev")
    say(f"Building {IMAGE} with {engine}")
    run(engine, "build", "--tag", IMAGE, *build_options, ".")
    say("Running a pull request through it")
    os.environ.update(IMAGE_ENGINE=engine, IMAGE_NAME=IMAGE)
    run(BIN / "pytest", "-q", "tests/shipping/in_the_image.py")
    run(engine, "images", IMAGE)


if __name__ == "__main__":
    main()
