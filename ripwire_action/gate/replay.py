"""What the gate would have said of past merges."""

from collections.abc import Callable, Iterable, Iterator, Sequence

from ripwire_action.gate.grading import Measurement
from ripwire_action.gate.policy import Policy
from ripwire_action.gate.ratchet import ratchet
from ripwire_action.gate.rows import Rows
from ripwire_action.memory.ledger import read_ledger
from ripwire_action.memory.moves import Moves
from ripwire_action.model.memory import LEDGER
from ripwire_action.model.record import record
from ripwire_action.model.report import Flip, Report, Trial
from ripwire_action.model.repository import Commit, Revisions
from ripwire_action.symbols.change import compare
from ripwire_action.symbols.codebase import Codebase
from ripwire_action.symbols.roles import read_roles

TRIAL_MERGES = 20
# Bounds a trial by its work first, so that a rerun replays the same merges and writes nothing.
TRIAL_FILES = 500


@record
class Replayed:
    commit: Commit
    # One for each policy.
    reports: tuple[Report, ...]


def merges(revisions: Revisions, sha: str, last: int) -> list[Commit]:
    """Each commit on the first-parent line is one merged change, whether merged, squashed or pushed."""
    return [commit for commit in revisions.history(sha).commits(limit=last) if commit.parents]


def replay(revisions: Revisions, commit: Commit, policies: Sequence[Policy]) -> Replayed:
    """The rows that the merge left are in force, since it has been through review."""
    measured: dict[object, Measurement] = {}
    reports = []
    for policy in policies:
        scope = policy.root, policy.exclude
        measurement = measured[scope] = measured.get(scope) or _measure(revisions, commit, policy)
        change = measurement.change
        rows = Rows(tuple(read_ledger(change.head.tree.read(LEDGER)).rows.values()))
        findings = tuple(ratchet(measurement.graded(policy), rows, Moves(change)))
        skipped = tuple(change.skipped)
        reports.append(
            Report(
                base=commit.parents[0], head=commit.sha, root=policy.root, findings=findings, skipped=skipped
            )
        )
    return Replayed(commit, tuple(reports))


def _measure(revisions: Revisions, commit: Commit, policy: Policy) -> Measurement:
    base, head = (revisions.tree(sha, policy.root) for sha in (commit.parents[0], commit.sha))
    roles = read_roles(revisions.tree(commit.sha), policy.root)
    history = revisions.history(commit.parents[0], policy.root)
    return Measurement(
        compare(Codebase(base, roles), Codebase(head, roles), history, commit.time, policy.excludes)
    )


def try_policy(
    revisions: Revisions, base_tip: str, policies: tuple[Policy, Policy], out_of_time: Callable[[], bool]
) -> Trial:
    commits = merges(revisions, base_tip, TRIAL_MERGES)
    replayed: list[Replayed] = []
    cut_short = None if len(commits) == TRIAL_MERGES else "History is short: there were no more to replay."
    for commit in _affordable(revisions, commits):
        if out_of_time():
            return compared(replayed, "Time ran out before the rest were replayed.")
        replayed.append(replay(revisions, commit, policies))
    if len(replayed) < len(commits):
        cut_short = f"{len(commits) - len(replayed)} more were too large to replay here."
    return compared(replayed, cut_short)


def _affordable(revisions: Revisions, commits: Iterable[Commit]) -> Iterator[Commit]:
    left = TRIAL_FILES
    for commit in commits:
        files = len(revisions.tree(commit.sha).changes(revisions.tree(commit.parents[0])))
        if files <= left:
            left -= files
            yield commit


def compared(replayed: Sequence[Replayed], cut_short: str | None = None) -> Trial:
    verdicts = [(each.commit, each.reports[0].verdict, each.reports[-1].verdict) for each in replayed]
    return Trial(
        replayed=len(verdicts),
        blocked_before=sum(before == "fail" for _, before, _ in verdicts),
        blocked_after=sum(after == "fail" for _, _, after in verdicts),
        flips=tuple(
            Flip(commit.sha, commit.subject, was, now) for commit, was, now in verdicts if was != now
        ),
        cut_short=cut_short,
    )
