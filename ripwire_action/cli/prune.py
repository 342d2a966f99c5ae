"""Drop stale rows, save heals, and lower loose rows to today's size.

example:
  ripwire-action prune
"""

import argparse

from ripwire_action.cli.options import add_format
from ripwire_action.cli.workspace import Workspace
from ripwire_action.gate.pruning import prunings
from ripwire_action.memory.ledger import read_ledger, row_key
from ripwire_action.memory.staleness import Standing
from ripwire_action.model.memory import LEDGER, Edit
from ripwire_action.review.escape import as_json
from ripwire_action.review.formats.rows import describe, row_fields, stale_fields


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_format(parser)


def run(args: argparse.Namespace) -> int:
    with Workspace(args.repo) as workspace:
        assessment = workspace.assess_ledger()
        due = [each for each in assessment.standings if each.stale or each.replacement]
        pruned: list[Standing] = []

        def edits(data: bytes | None) -> list[Edit]:
            # Another process may have edited the file since it was judged. Its rows are left alone.
            ledger = read_ledger(data)
            pruned.extend(each for each in due if ledger.rows.get(row_key(each.row)) == each.row)
            return [edit for pruning in prunings(pruned, ledger) for edit in pruning.edits]

        workspace.edit(LEDGER, edits, assessment.policy.root)
    if args.format == "json":
        print(
            as_json({"schema": 1, "rows": list(map(row_fields, pruned)), "stale": stale_fields(pruned)}),
            end="",
        )
        return 0
    for standing in pruned:
        print(_done(standing))
    print(f"Commit {LEDGER}. Tightening it needs no approval." if pruned else "Nothing to prune.")
    return 0


def _done(standing: Standing) -> str:
    old, new = standing.row, standing.replacement
    if new is None:
        return f"dropped  {describe(standing)} ({standing.stale})"
    lower = f" {old.magnitude} → {new.magnitude}" if new.magnitude < old.magnitude else ""
    return f"{'re-keyed' if standing.healed else 'lowered':<9}{describe(standing)}{lower}"
