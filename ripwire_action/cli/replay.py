"""Show what the gate would have said of past merges, and what another policy would change.

example:
  ripwire-action replay --last 50
"""

import argparse
import sys
from collections.abc import Iterator, Sequence
from pathlib import Path

from ripwire_action.cli.options import add_base, add_format
from ripwire_action.gate.policy import Policy
from ripwire_action.gate.policy_file import PolicyError, read_policy
from ripwire_action.gate.replay import merges, replay
from ripwire_action.git.repository import Repository
from ripwire_action.model.errors import CannotRun
from ripwire_action.model.report import POLICY
from ripwire_action.model.repository import Commit
from ripwire_action.review.formats.replay import bar, replay_json, replay_text


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--last", metavar="N", type=int, default=30, help="how many merges (default: 30)")
    parser.add_argument("--policy", metavar="FILE", type=Path, help="a policy to compare with the base's")
    add_base(parser)
    add_format(parser)


def run(args: argparse.Namespace) -> int:
    if args.last < 1:
        raise CannotRun("--last is how many merges to replay. Make it 1 or more.")
    with Repository(args.repo) as repository:
        tip = repository.resolve(args.base or repository.default_branch())
        policies = [
            read_policy(repository.tree(tip).read(POLICY)),
            *([_read(args.policy)] if args.policy else []),
        ]
        commits = merges(repository, tip, args.last)
        replayed = [replay(repository, commit, policies) for commit in _with_progress(commits)]
    print((replay_json if args.format == "json" else replay_text)(replayed, args.last), end="")
    return 0


def _read(file: Path) -> Policy:
    try:
        return read_policy(file.read_bytes())
    except PolicyError as error:
        raise PolicyError(error.line, error.why, str(file)) from None


def _with_progress(commits: Sequence[Commit]) -> Iterator[Commit]:
    if not sys.stderr.isatty():
        yield from commits
        return
    for done, commit in enumerate(commits):
        print(f"\r{bar(done, len(commits), '░')} {done}/{len(commits)}", end="", file=sys.stderr, flush=True)
        yield commit
    print("\r\x1b[K", end="", file=sys.stderr, flush=True)
