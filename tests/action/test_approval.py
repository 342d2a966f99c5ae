"""Approval cannot be had cheaply. Each case is also played as a twin that does count."""

import pytest

from ripwire_action.model.memory import LEDGER
from ripwire_action.model.report import POLICY
from tests.action.scenes import cart, grown, ledger, proposing
from tests.fake_github.faults import ALWAYS


def by_the_author(hub, counts):
    pull = proposing(hub)
    pull.approve("reviewer" if counts else "author")
    return pull


def by_a_bot(hub, counts):
    hub.roles |= {"helper": "write", "helper[bot]": "write"}
    pull = proposing(hub)
    pull.comment("/ripwire check", by="helper")
    pull.approve("helper" if counts else "helper[bot]")
    return pull


def without_write_access(hub, counts):
    hub.roles["member"] = "maintain" if counts else "triage"
    pull = proposing(hub)
    pull.approve("member")
    return pull


def by_a_deleted_account(hub, counts):
    pull = proposing(hub)
    pull.approve().author = "reviewer" if counts else None
    return pull


def dismissed(hub, counts):
    pull = proposing(hub)
    first, second = pull.approve(), pull.approve()
    pull.dismiss(first if counts else second)
    return pull


def followed_by_a_request_for_changes(hub, counts):
    pull = proposing(hub)
    deeds = [pull.request_changes, pull.approve]
    for deed in deeds if counts else reversed(deeds):
        deed()
    return pull


def given_before_the_row_existed(hub, counts):
    pull = proposing(hub) if counts else grown(hub)
    pull.approve()
    pull.push(ledger(23) | {"README": "More."})
    return pull


def given_before_the_row_was_raised(hub, counts):
    pull = proposing(hub)
    pull.approve()
    pull.push(cart(24) | ledger(24))
    if counts:
        pull.approve()
    return pull


def of_a_commit_that_cannot_be_fetched(hub, counts):
    pull = proposing(hub)
    review = pull.approve()
    pull.push(cart(22) | ledger(23), force=True)
    if not counts:
        review.commit = "1" * 40
    return pull


def whose_look_up_fails(hub, counts):
    pull = proposing(hub)
    pull.approve()
    hub.fail(lambda request: "/reviewer/permission" in request.url, times=1 if counts else ALWAYS)
    return pull


def one_of_two_that_are_needed(hub, counts):
    hub.commit({POLICY: "approvals: 2\n"})
    pull = proposing(hub)
    pull.approve()
    pull.approve("maintainer" if counts else "reviewer")
    return pull


def waived_by_the_pull_requests_own_policy(hub, counts):
    waiver = {POLICY: "approvals: 0\n"}
    if counts:
        hub.commit(waiver)
    return grown(hub, ledger(23) | waiver)


def waived_for_an_author_without_write_access(hub, counts):
    hub.commit({POLICY: "approvals: 0\n"})
    return proposing(hub, author="author" if counts else "stranger")


@pytest.mark.parametrize("counts", [True, False], ids=["twin", "cheap"])
@pytest.mark.parametrize(
    "approval",
    [
        by_the_author,
        by_a_bot,
        without_write_access,
        by_a_deleted_account,
        dismissed,
        followed_by_a_request_for_changes,
        given_before_the_row_existed,
        given_before_the_row_was_raised,
        of_a_commit_that_cannot_be_fetched,
        whose_look_up_fails,
        one_of_two_that_are_needed,
        waived_by_the_pull_requests_own_policy,
        waived_for_an_author_without_write_access,
    ],
)
def test_a_row_counts_only_with_a_real_approval(hub, approval, counts):
    pull = approval(hub, counts)
    state = pull.run().report["findings"][0]["state"]
    assert (pull.status.state, state) == (("success", "accepted") if counts else ("pending", "proposed"))


@pytest.mark.parametrize(("revoked", "state"), [(False, "success"), (True, "failure")])
def test_a_row_revoked_on_the_base_covers_nothing_though_the_branch_still_has_it(hub, revoked, state):
    hub.commit(ledger(23))
    pull = grown(hub)
    hub.commit({LEDGER: "# Nothing is accepted.\n"} if revoked else {"README": "More."})
    pull.approve()
    pull.run()
    assert pull.status.state == state


@pytest.mark.parametrize(("approved_bar", "counts"), [(30, True), (20, False), (None, False)])
def test_the_pull_requests_own_policy_counts_only_as_it_was_approved(hub, approved_bar, counts):
    def policy(bar):
        return {POLICY: f"kinds:\n  complexity: {{bar: {bar}}}\n"}

    pull = grown(hub, policy(approved_bar or 30))
    if approved_bar:
        pull.approve()
    pull.push(policy(30))
    pull.run()
    assert (pull.status.state == "success") == counts
