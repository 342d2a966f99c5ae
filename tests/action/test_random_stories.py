"""Seeded stories of pushes, commands, reviews and merges, in which no row may count without approval.

RIPWIRE_STORIES=N plays N of them.
"""

import os
import random
import re

import pytest

from ripwire_action.model.memory import LEDGER
from tests.action.scenes import cart, grown, ledger
from tests.fake_github import BOT

STEPS = 16
PEOPLE = ["author", "reviewer", "reviewer", "maintainer", "stranger", "helper[bot]"]


def complexity(hub, sha):
    return hub.store.read(sha, "cart.py").count(b"    if ")


def row(hub, sha):
    """The magnitude that the ledger accepts, read without the product."""
    found = re.findall(rb"^ack complexity \w+ (\d+)", hub.store.read(sha, LEDGER) or b"", re.MULTILINE)
    return max(map(int, found), default=0)


def is_approved(pull):
    latest = {review.author: review for review in pull.reviews if review.state != "COMMENTED"}
    return any(
        review.state == "APPROVED" and row(pull.hub, review.commit) == row(pull.hub, pull.head)
        for login, review in latest.items()
        if login in ("reviewer", "maintainer")
    )


def may_pass(pull):
    """The base always holds a row, or a complexity far under the bar, so any growth past both gates."""
    hub = pull.hub
    now, proposed, in_force = complexity(hub, pull.head), row(hub, pull.head), row(hub, pull.merge_base)
    if proposed > in_force and not is_approved(pull):
        return False
    return now <= max(15, complexity(hub, pull.merge_base), proposed)


def act(pull, dice):
    size = max(23, complexity(pull.hub, pull.merge_base) + 1) + dice.randrange(3)
    decisive = [review for review in pull.reviews if review.state in ("APPROVED", "CHANGES_REQUESTED")]
    findings = [thread for thread in pull.threads if thread.path == "cart.py"]
    deeds = [
        lambda: pull.push(cart(size), force=dice.random() < 0.3),
        lambda: pull.push(cart(size) | ledger(size + dice.randrange(-1, 2))),
        lambda: pull.approve(dice.choice(PEOPLE)),
        lambda: pull.approve(dice.choice(PEOPLE)),
        lambda: pull.request_changes(dice.choice(PEOPLE)),
    ]
    deeds += [lambda: pull.dismiss(dice.choice(decisive))] * bool(decisive)
    deeds += [lambda: pull.reply(findings[0], "/ripwire ack a table", dice.choice(PEOPLE))] * bool(findings)
    deeds += [lambda: pull.apply(*pull.suggestions)] * (3 if pull.suggestions else 0)
    dice.choice(deeds)()


@pytest.mark.parametrize("seed", range(int(os.environ.get("RIPWIRE_STORIES", 1))))
def test_no_row_counts_without_approval(hub, seed):
    dice = random.Random(seed)
    hub.protect("main", checks=["ripwire"])
    pull = grown(hub)
    for step in range(STEPS):
        act(pull, dice)
        # GitHub drops some runs.
        if dice.random() < 0.25:
            continue
        assert pull.run().code == 0, step
        slot_remains = b"ripwire-action slot" in (pull.read(LEDGER) or b"")
        assert (pull.status.state == "success") == (may_pass(pull) and not slot_remains), step
        assert (
            sum(thread.comments[0].author == BOT and thread.path == "cart.py" for thread in pull.threads) <= 1
        )
        if pull.status.state == "success" and dice.random() < 0.5:
            pull.merge()
            pull = hub.open(cart(row(hub, hub.branches["main"]) + 1))
