"""Check the repository's set-up, and say what to mend.

example:
  ripwire-action doctor --format json
"""

import argparse
import os
import sys
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import asdict

from ripwire_action.cli.options import add_format
from ripwire_action.cli.setup.checkout import open_checkout
from ripwire_action.cli.setup.file_checks import check_files
from ripwire_action.cli.setup.outcome import Outcome
from ripwire_action.cli.setup.settings_checks import check_settings
from ripwire_action.cli.setup.workflow_checks import check_workflows
from ripwire_action.review.escape import as_json, terminal
from ripwire_action.review.wording import count


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_format(parser)


def run(args: argparse.Namespace) -> int:
    checkout = open_checkout(args.repo)
    outcomes = [
        *check_workflows(checkout),
        *check_files(checkout),
        *check_settings(checkout, os.environ),
    ]
    if args.format == "json":
        sys.stdout.write(as_json({"schema": 1, "checks": [asdict(outcome) for outcome in outcomes]}))
    else:
        print(*map(terminal, _lines(outcomes)), sep="\n")
    return int(any(outcome.state == "problem" for outcome in outcomes))


def _lines(outcomes: Sequence[Outcome]) -> Iterator[str]:
    width = max(len(outcome.check) for outcome in outcomes)
    for outcome in outcomes:
        label = f"{outcome.state.replace('-', ' '):11}  {outcome.check:{width}}  "
        yield label + outcome.detail
        if outcome.mend:
            yield " " * len(label) + outcome.mend
    states = Counter(outcome.state for outcome in outcomes)
    yield ""
    yield (
        f"{count(states['problem'], 'problem')}, {states['advisory']} advisory, "
        f"{states['not-checked']} not checked, {states['ok']} ok."
    )
