"""Hands the gate a repository and a clock, for the action and the local verbs alike."""

import time

from ripwire_action.gate.approval import Commits
from ripwire_action.gate.assessment import Assessment, Request
from ripwire_action.git.repository import Repository
from ripwire_action.model.authority import Authority

_NOBODY = Authority()


def assess(
    repository: Repository,
    base_tip: str,
    merge_base: str,
    head: str | None,
    authority: Authority = _NOBODY,
    *,
    prune_all: bool = False,
    staged: bool = False,
) -> Assessment:
    """With no `head`, of the working tree, or of what is `staged`."""
    now = int(time.time())
    # A commit's date is its author's to choose, and one in the future would empty the window of churn.
    made = min(repository.commit(head).time, now) if head else now
    commits = Commits(base_tip, merge_base, head or repository.snapshot(staged))
    return Assessment(repository, Request(commits, head, made, authority, prune_all), time.monotonic)
