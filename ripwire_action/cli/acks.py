"""List the ledger's rows, with their symbols, sizes and states.

example:
  ripwire-action acks
"""

import argparse
from dataclasses import asdict

from ripwire_action.cli.options import add_format
from ripwire_action.cli.workspace import Workspace
from ripwire_action.memory.ledger import read_ledger
from ripwire_action.model.memory import LEDGER
from ripwire_action.review.escape import as_json
from ripwire_action.review.formats.rows import row_fields, row_text, stale_fields
from ripwire_action.review.wording import count


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_format(parser)


def run(args: argparse.Namespace) -> int:
    with Workspace(args.repo) as workspace:
        assessment = workspace.assess_ledger()
        standings = assessment.standings
        problems = read_ledger(assessment.change.head.tree.read(LEDGER)).problems
    if args.format == "json":
        rows = {"rows": list(map(row_fields, standings)), "stale": stale_fields(standings)}
        print(as_json({"schema": 1, **rows, "problems": list(map(asdict, problems))}), end="")
        return 0
    for standing in standings:
        print(row_text(standing))
    for problem in problems:
        print(f"{problem.path}:{problem.line} covers nothing. It is {problem.why}.")
    prunable = sum(bool(each.stale or each.replacement) for each in standings)
    advice = f" `ripwire-action prune` would edit {prunable}." if prunable else ""
    total = f"{count(len(standings), 'row')}.{advice}"
    print(total if standings else "No rows. Accept a finding with `ripwire-action ack`.")
    return 0
