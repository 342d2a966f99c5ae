"""The release workflow's steps in git, on the repository in the working directory."""

import argparse
import re
import subprocess
import sys
import tomllib
from pathlib import Path

BUILDS = "  image: Dockerfile\n"
BOT = ("user.name=github-actions[bot]", "user.email=41898282+github-actions[bot]@users.noreply.github.com")


def git(*arguments):
    identity = [part for setting in BOT for part in ("-c", setting)]
    return subprocess.run(["git", *identity, *arguments], check=True, stdout=subprocess.PIPE).stdout


def new_tag():
    tag = "v" + tomllib.loads(Path("pyproject.toml").read_text())["project"]["version"]
    if git("tag", "--list", tag):
        sys.exit(f"{tag} is already released. Raise the version in pyproject.toml.")
    return tag


def tag_release(image):
    if not re.fullmatch(r"[a-z0-9][a-z0-9._:/-]*@sha256:[0-9a-f]{64}", image):
        sys.exit(f"{image!r} does not name an image by digest. Pass NAME@sha256:DIGEST.")
    tag, action = new_tag(), Path("action.yml")
    text = action.read_text()
    if text.count(BUILDS) != 1:
        sys.exit("action.yml does not build from the Dockerfile. Release from the default branch.")
    git("switch", "--quiet", "--detach")
    action.write_text(text.replace(BUILDS, f"  image: docker://{image}\n"))
    git("commit", "--quiet", "--message", f"Release {tag}", "--", str(action))
    git("tag", tag)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    steps = parser.add_subparsers(dest="step", required=True)
    steps.add_parser("name", help="print the release's tag, or fail if it exists")
    steps.add_parser("tag", help="tag a commit whose action.yml names the image").add_argument("image")
    args = parser.parse_args()
    if args.step == "name":
        print(new_tag())
    else:
        tag_release(args.image)


if __name__ == "__main__":
    main()
