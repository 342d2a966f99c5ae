"""Show a review, with no token and no service.

With no arguments, of a small repository that this script builds. Otherwise the first argument is a
repository of yours, and the rest go to `ripwire-action check`.
"""

import json
import os
import subprocess
import sys
import tempfile
from pathlib import Path

import demo_shop as shop
from environment import BIN, install, say

IDENTITY = ("-c", "user.name=author", "-c", "user.email=author@example.com")


def git(directory, *arguments):
    # The user's signing keys and hooks have no part in this repository.
    plain = {"PATH": os.environ["PATH"], "GIT_CONFIG_GLOBAL": os.devnull, "GIT_CONFIG_NOSYSTEM": "1"}
    subprocess.run(["git", *IDENTITY, *arguments], cwd=directory, env=plain, check=True)


def commit(directory, message):
    git(directory, "add", "--all")
    git(directory, "commit", "--quiet", "--message", message)


def write(directory, cart, label):
    (directory / "cart.py").write_text(cart)
    (directory / "shipping.py").write_text(label)


def verb(program, directory, name, *arguments):
    done = subprocess.run([program, name, "--repo", directory, *arguments], stdout=subprocess.PIPE, text=True)
    if done.returncode not in (0, 1):
        sys.exit(done.returncode)
    return done.stdout


def build(program, directory):
    """On main, a note and an accepted finding. On a branch, a regression that meets both."""
    git(directory, "init", "--quiet", "--initial-branch=main")
    write(directory, shop.CART, shop.LABEL)
    (directory / ".github").mkdir()
    (directory / ".github/ripwire.yml").write_text(shop.POLICY)
    commit(directory, "Start the shop")

    git(directory, "switch", "--quiet", "--create", "labels")
    write(directory, shop.CART, shop.LABEL_ABROAD)
    findings = json.loads(verb(program, directory, "check", "--format", "json"))["findings"]
    gating = [finding["id"] for finding in findings if finding["state"] == "gating"]
    verb(program, directory, "ack", *gating, "--reason", "A parcel ships without its sorting code")
    verb(program, directory, "note", "Cart.total", "Round once, at the end: invoices must match to the cent")
    write(directory, shop.CART, shop.LABEL)
    commit(directory, "Make room for shipping abroad, and note how totals round")
    git(directory, "branch", "--force", "main")

    git(directory, "switch", "--quiet", "--create", "coupons")
    write(directory, shop.CART_WITH_COUPONS, shop.LABEL_ABROAD)
    commit(directory, "Add coupons, and ship abroad")


def show_example(program):
    with tempfile.TemporaryDirectory() as directory:
        say("Building a small git repository")
        build(program, Path(directory))
        say("ripwire-action check")
        code = subprocess.run([program, "check", "--repo", directory]).returncode
    # The example is meant to be blocked.
    return 0 if code == 1 else 2


def main():
    if sys.argv[1:] in (["-h"], ["--help"]):
        print(__doc__)
        return 0
    install("runtime", "build")
    program = BIN / "ripwire-action"
    if sys.argv[1:]:
        return subprocess.run([program, "check", "--repo", *sys.argv[1:]]).returncode
    return show_example(program)


if __name__ == "__main__":
    sys.exit(main())
