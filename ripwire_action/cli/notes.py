"""List every note, and whether its code has changed or gone since it was written.

example:
  ripwire-action notes --format json
"""

import argparse
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import asdict

from ripwire_action.cli.options import add_format
from ripwire_action.cli.workspace import Workspace
from ripwire_action.memory.notes import read_notes
from ripwire_action.memory.recall import note_states
from ripwire_action.model.memory import NOTES, Problem
from ripwire_action.model.report import ShownNote
from ripwire_action.review.escape import as_json, terminal
from ripwire_action.review.formats.json import note_fields
from ripwire_action.review.wording import count


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_format(parser)


def run(args: argparse.Namespace) -> int:
    with Workspace(args.repo) as workspace:
        stored = read_notes(workspace.codebase.tree.read(NOTES))
        shown = note_states(workspace.codebase, stored.notes, workspace.history)
    if args.format == "json":
        notes = [{**note_fields(one), "stored_at": one.note.line} for one in shown]
        print(as_json({"schema": 1, "notes": notes, "problems": list(map(asdict, stored.problems))}), end="")
    else:
        print(*map(terminal, _lines(shown, stored.problems)), sep="\n")
    return 0


def _lines(shown: Sequence[ShownNote], problems: Sequence[Problem]) -> Iterator[str]:
    for one in shown:
        if one.state != "quarantined":
            place = f"  {one.path}:{one.symbol.line}" if one.symbol else ""
            yield f"{one.state:8}  {one.note.target}  ({one.note.date}){place}"
            yield f"{'':8}  > {one.note.text}"
    for problem in problems:
        yield f"ignored   {problem.path}:{problem.line}  {problem.why}"
    states = ", ".join(f"{number} {state}" for state, number in Counter(one.state for one in shown).items())
    yield (
        f"{count(len(shown), 'note')}: {states}."
        if shown
        else "No notes. Add one with `ripwire-action note`."
    )
