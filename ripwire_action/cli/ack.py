"""Write the rows that accept findings into the ledger, for a reviewer to approve.

example:
  ripwire-action ack 3f9a1c2 --reason "mirrors the wire format"
"""

import argparse

from ripwire_action.cli.options import add_base
from ripwire_action.cli.workspace import Workspace
from ripwire_action.memory.acks import ack_edits, row_for
from ripwire_action.memory.ledger import HEADER
from ripwire_action.model.errors import CannotRun
from ripwire_action.model.memory import LEDGER
from ripwire_action.review.escape import terminal


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("ids", metavar="ID", nargs="+", help="a finding's id, as `check` prints it")
    parser.add_argument("--reason", metavar="TEXT", required=True, help="why it is worth accepting")
    add_base(parser)


def run(args: argparse.Namespace) -> int:
    ids = " ".join(args.ids).translate(str.maketrans(",[]", "   ")).lower().split()
    with Workspace(args.repo) as workspace:
        assessment = workspace.assess(args.base)
        findings = {finding.id: finding for finding in assessment.findings}
        if unknown := [id for id in ids if id not in findings]:
            raise CannotRun(
                f"No finding has the id {', '.join(unknown)}. `check`, with the same --base, lists them."
            )
        rows = [row_for(findings[id], args.reason) for id in ids if findings[id].state != "accepted"]
        edits = workspace.edit(LEDGER, lambda data: ack_edits(data, rows), assessment.policy.root)
    if not edits and any(findings[id].state == "gating" for id in ids):
        raise CannotRun("The base has revoked or lowered this branch's row. Merge the base, then ack again.")
    for line in (line for edit in edits for line in edit.lines if line != HEADER):
        print(terminal(line))
    if edits:
        print(f"Commit {LEDGER}. It counts once a reviewer approves.")
    else:
        print(f"{LEDGER} already covers this, and is unchanged. To reword a reason, edit its line.")
    return 0
