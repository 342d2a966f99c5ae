"""Write the workflows and the code-owner lines, and print the branch rule to set.

example:
  ripwire-action init --owner @my-org/maintainers
"""

import argparse
import re
from collections.abc import Iterator, Sequence

from ripwire_action.cli.setup.checkout import Checkout, open_checkout
from ripwire_action.cli.setup.code_owners import OWNER, CodeOwners
from ripwire_action.cli.setup.workflows import FORKS, MAIN, WORKFLOWS, template
from ripwire_action.gate.policy_file import read_policy
from ripwire_action.memory.lines import apply_edits
from ripwire_action.model.errors import CannotRun
from ripwire_action.model.report import POLICY
from ripwire_action.review.escape import terminal

_NEXT = f"""
Merge these files into the default branch. Then give that branch a rule, under Settings > Rules > Rulesets:
  - Require status checks to pass, with the check `ripwire`
  - Require a pull request before merging, with
      Require review from Code Owners
      Dismiss stale pull request approvals when new commits are pushed
If you work alone, first merge {POLICY} with `approvals: 0`, then require only the status.
`ripwire-action doctor` checks the result."""


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--owner",
        action="append",
        help="a code owner: @USER, @ORG/TEAM or an email address; repeatable (default: origin's owner)",
    )
    parser.add_argument("--pin", metavar="SHA", help="use the action at this commit, in place of main")


def run(args: argparse.Namespace) -> int:
    owners = [_owner(text) for text in args.owner or ()]
    if args.pin and not re.fullmatch("[0-9a-fA-F]{40}", args.pin):
        raise CannotRun("--pin takes a whole commit id. Give all 40 hex digits.")
    checkout = open_checkout(args.repo)
    code_owners = CodeOwners(checkout, read_policy(checkout.read(POLICY)).root)
    for name in (MAIN, FORKS):
        print(_write_workflow(checkout, f"{WORKFLOWS}/{name}", template(name, args.pin)))
    for line in _write_owners(checkout, code_owners, owners):
        print(terminal(line))
    print(_NEXT)
    return 0


def _owner(text: str) -> str:
    owner = text if "@" in text else f"@{text}"
    if not OWNER.fullmatch(owner):
        raise CannotRun(f"'{text}' cannot be a code owner. Give @USER, @ORG/TEAM or an email address.")
    return owner


def _write_workflow(checkout: Checkout, path: str, text: str) -> str:
    file = checkout.file(path)
    if file.exists():
        return f"Kept {path}, which exists."
    file.parent.mkdir(parents=True, exist_ok=True)
    file.write_bytes(text.encode())
    return f"Wrote {path}."


def _write_owners(checkout: Checkout, file: CodeOwners, owners: Sequence[str]) -> Iterator[str]:
    yield from (f"{detail} Name one there." for detail in file.disowned())
    if not file.missing():
        yield f"Kept {file.path}, whose rules reach the ledger, the notes and .github/."
        return
    if not owners:
        if checkout.origin is None:
            yield f"No remote says who owns this repository. Run again with --owner, or add to {file.path}:"
            yield from (f"  {pattern} @OWNER" for pattern in file.missing())
            return
        owners = ["@" + checkout.origin.slug.partition("/")[0]]
        yield f"Took {owners[0]} from the remote. If that is an organisation, change it to {owners[0]}/TEAM."
    checkout.file(file.path).write_bytes(apply_edits(file.data, [file.additions(owners)]))
    yield f"Added to {file.path}: {', '.join(file.missing())}, owned by {' '.join(owners)}."
