"""Show who added, raised, lowered or removed each row and note, when, and in which pull request.

example:
  ripwire-action log --format json
"""

import argparse
from collections.abc import Iterator, Sequence
from datetime import UTC, datetime
from itertools import groupby

from ripwire_action.cli.options import add_format
from ripwire_action.cli.workspace import Workspace
from ripwire_action.memory.audit import Event, Trail, pull_request
from ripwire_action.memory.healing import located_in, own_keys
from ripwire_action.memory.naming import all_symbols_in
from ripwire_action.model.memory import LEDGER, NOTES, Row
from ripwire_action.review.escape import as_json, terminal
from ripwire_action.symbols.codebase import Codebase

SHALLOW = "This clone is shallow, so older entries may be missing. Run `git fetch --unshallow` to see them."


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_format(parser)


def run(args: argparse.Namespace) -> int:
    with Workspace(args.repo) as workspace:
        shallow = workspace.repository.is_shallow()
        trail = list(_trail(workspace, shallow))
        names = _symbol_names(workspace.codebase, trail)
    if args.format == "json":
        fields = [_fields(event, names) for event in trail]
        print(as_json({"schema": 1, "shallow": shallow, "events": fields}), end="")
    else:
        lines = list(_lines(trail, names)) or ["No row or note has been committed."]
        print(*map(terminal, lines + [SHALLOW] * shallow), sep="\n")
    return 0


def _trail(workspace: Workspace, shallow: bool) -> Iterator[Event]:
    # A shallow clone's oldest commit only seems to add all that it holds.
    commits = [
        commit for commit in workspace.history.commits([LEDGER, NOTES]) if commit.parents or not shallow
    ]
    trail = Trail()
    for commit, made in groupby(trail.events(workspace.history, commits), key=lambda event: event.commit):
        if len(commit.parents) > 1:
            branch = workspace.repository.history(commit.parents[1], workspace.policy.root)
            yield from trail.credited(list(made), branch)
        else:
            yield from made


def _symbol_names(codebase: Codebase, trail: Sequence[Event]) -> dict[str, str]:
    """By key, the symbols that still stand in the files that the rows point to."""
    rows = (event.entry for event in trail if isinstance(event.entry, Row))
    symbols = all_symbols_in(codebase, filter(None, map(located_in, rows)))
    return {key: symbol.full_name for symbol in symbols for key in own_keys(symbol)}


def _fields(event: Event, names: dict[str, str]) -> dict[str, object]:
    commit, entry = event.commit, event.entry
    fields: dict[str, object] = {
        "action": event.action,
        "author": (event.written_in or commit).author,
        "time": datetime.fromtimestamp(commit.time, UTC).isoformat(),
        "commit": commit.sha,
        "pull_request": pull_request(commit),
        "merged_by": commit.author if len(commit.parents) > 1 else None,
        "written_in": (event.written_in or commit).sha,
    }
    if not isinstance(entry, Row):
        return fields | {"path": NOTES, "target": entry.target, "text": entry.text}
    row = {"kind": entry.kind, "key": entry.key, "symbol": names.get(entry.key), "locator": entry.locator}
    return fields | {
        "path": LEDGER,
        **row,
        "was": event.was,
        "magnitude": entry.magnitude,
        "reason": entry.reason,
    }


def _lines(trail: Sequence[Event], names: dict[str, str]) -> Iterator[str]:
    for (commit, author), made in groupby(trail, lambda e: (e.commit, (e.written_in or e.commit).author)):
        number = pull_request(commit)
        merger = f", merged by {commit.author}" if author != commit.author else ""
        day = datetime.fromtimestamp(commit.time, UTC).date()
        yield f"{day}  {commit.sha[:7]}  {author}{merger}" + (f"  #{number}" if number else "")
        for event in made:
            subject, words = _described(event, names)
            yield f"  {event.action:7}  {subject}"
            yield f"  {'':7}  {words}"


def _described(event: Event, names: dict[str, str]) -> tuple[str, str]:
    entry = event.entry
    if not isinstance(entry, Row):
        return f"note on {entry.target or '(withheld)'}", f"> {entry.text}" if entry.text else "(quarantined)"
    size = f"up to {entry.magnitude}" if event.was is None else f"from {event.was} to {entry.magnitude}"
    place = f"  {entry.locator}" if entry.locator else ""
    return f"{entry.token} of {names.get(entry.key, entry.key)}, {size}{place}", f"> {entry.reason}"
