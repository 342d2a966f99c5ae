"""Add a note on a symbol or a file, to be shown to whoever next changes it.

example:
  ripwire-action note shop/cart.py::Cart.total "Round once, at the end: invoices must match to the cent."
"""

import argparse
import os
from pathlib import Path

from ripwire_action.cli.workspace import Workspace
from ripwire_action.memory.notes import new_note
from ripwire_action.memory.recall import placing
from ripwire_action.memory.targets import resolve_target
from ripwire_action.model.memory import NOTES
from ripwire_action.review.escape import terminal


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "target",
        metavar="TARGET",
        help="PATH, PATH:LINE, PATH::NAME or NAME, with PATH from the analysed root",
    )
    parser.add_argument("text", metavar="TEXT", help="what to know before changing it")


def run(args: argparse.Namespace) -> int:
    with Workspace(args.repo) as workspace:
        repository = workspace.repository
        target = resolve_target(workspace.codebase, from_root(args.target, workspace.root))
        note = new_note(target, args.text, repository.commit(repository.resolve("HEAD")), repository.branch())
        edits = workspace.edit(NOTES, lambda data: placing(workspace.codebase, data, note))
    if not edits:
        print(terminal(f"{target} already has this note."))
    else:
        done = "Moved a dangling note to" if any(edit.removes for edit in edits) else "Added a note on"
        print(terminal(f"{done} {target}. Commit {NOTES} to share it."))
    return 0


def from_root(target: str, root: Path) -> str:
    """Shells and editors hand out absolute paths. One outside the root stays absolute, and is refused."""
    if not os.path.isabs(target):
        return target
    path, separator, name = target.partition("::")
    return os.path.realpath(path).removeprefix(f"{root.resolve()}/") + separator + name
