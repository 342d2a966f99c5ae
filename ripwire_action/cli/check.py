"""Report what a change made worse, against its merge base.

example:
  ripwire-action check --base main --format json
"""

import argparse
import sys

from ripwire_action.cli.options import add_base, add_format, wants_colour
from ripwire_action.cli.workspace import Workspace
from ripwire_action.review.formats import FORMATS, render

# On the default branch itself, a pass says nothing of the last commits.
_NOTHING_COMPARED = "No analysed file differs from the merge base, {}. For past commits, try --base HEAD~1."


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_base(parser)
    head = parser.add_mutually_exclusive_group()
    head.add_argument("--head", metavar="REF", help="the change (default: the working tree)")
    head.add_argument("--staged", action="store_true", help="check what is staged, for a pre-commit hook")
    parser.add_argument("--strict", action="store_true", help="exit 1 on pending too")
    add_format(parser, FORMATS)


def run(args: argparse.Namespace) -> int:
    with Workspace(args.repo) as workspace:
        assessment = workspace.assess(args.base, args.head, staged=args.staged)
        report = assessment.report
    if not assessment.change.files and sys.stderr.isatty():
        print(_NOTHING_COMPARED.format(report.base[:7]), file=sys.stderr)
    print(render(report, args.format, colour=wants_colour()), end="")
    return int(report.verdict == "fail" or (args.strict and report.verdict == "pending"))
