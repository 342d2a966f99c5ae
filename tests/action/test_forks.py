"""Tokens that cannot write, and the second workflow that makes up for them."""

import pytest

from tests.action.scenes import cart, grown, harmless, names, proposing
from tests.fake_github import WRITE

FORK = {"fork": True, "author": "stranger"}


@pytest.mark.parametrize(
    ("scene", "code", "marks"),
    [
        (grown, 1, ["::error file=cart.py,line=26,"]),
        (proposing, 1, ["::warning file=.ripwire_quality_acks,line=1,"]),
        (harmless, 0, []),
    ],
)
def test_a_read_only_token_leaves_annotations_and_an_exit_code(hub, scene, code, marks):
    pull = scene(hub, **FORK)
    run = pull.run()

    assert (run.code, pull.status, pull.comments) == (code, None, [])
    assert [line.partition("title=")[0] for line in run.commands if " file=" in line] == marks
    assert "ripwire" in run.job_summary
    assert len(run.writes) <= 2


def test_a_token_that_can_only_set_the_status_also_annotates(hub):
    pull = grown(hub)
    run = pull.run(permissions=WRITE | {"pull-requests": "read"})
    assert (run.code, pull.status.state) == (0, "failure")
    assert any(line.startswith("::error file=cart.py") for line in run.commands)


def test_a_token_that_can_only_comment_fails_the_job_in_place_of_the_status(hub):
    pull = grown(hub)
    hub.commit({"README": "The base has moved."})
    run = pull.run(permissions={"contents": "read", "pull-requests": "write"})
    assert (run.code, pull.status, len(pull.threads)) == (1, None, 1)


@pytest.mark.parametrize("options", [FORK, {"author": "dependabot[bot]"}])
def test_the_second_workflow_gives_the_full_review(hub, options):
    pull = grown(hub, **options)
    assert pull.event.read_only
    run = pull.relay()
    assert (run.code, pull.status.state, len(pull.threads)) == (0, "failure", 1)
    assert len(run.requests) <= 15
    assert pull.relay().writes == []


def test_an_approval_on_a_fork_counts_through_the_second_workflow(hub):
    pull = proposing(hub, **FORK)
    pull.relay()
    assert pull.status.state == "pending"
    pull.approve()
    pull.relay()
    assert pull.status.state == "success"


def test_the_second_workflow_finds_a_fork_past_the_first_page_of_pull_requests(hub):
    pull = grown(hub, **FORK)
    other = hub.commit({"README": "Something else."}, branch="other")
    for _ in range(101):
        hub.open(other, branch="other")
    pull.relay()
    assert (pull.status.state, hub.status(other)) == ("failure", None)


def test_the_second_workflow_leaves_a_head_that_has_moved_to_that_pushs_run(hub):
    pull = grown(hub, **FORK)
    hub.meanwhile("Status", lambda: pull.push(cart(13)))
    run = pull.relay()
    assert (run.code, run.writes) == (0, [])


def test_the_second_workflow_ignores_runs_that_were_not_for_a_pull_request(hub):
    pull = grown(hub, **FORK)
    pull.comment("/ripwire check", by="stranger")
    run = pull.relay()
    assert (run.code, run.traffic) == (0, [])


@pytest.mark.parametrize(("fork", "state"), [(False, "success"), (True, "failure")])
def test_a_forks_branch_is_not_trusted_for_its_name(hub, fork, state):
    hub.commit({".github/ripwire.yml": "trusted-heads: [develop]\n"})
    pull = grown(hub, branch="develop", fork=fork)
    pull.relay()
    assert pull.status.state == state


def test_a_forks_branch_never_leads_to_a_commit_on_ours_of_the_same_name(hub):
    pull = grown(hub, branch="release", **FORK)
    hub.set_branch("release", pull.head)
    finding = pull.relay().report["findings"][0]["id"]
    pull.comment(f"/ripwire ack {finding} a flat table", by="maintainer")
    assert "Commit" not in names(pull.run().writes)
    assert "ack complexity" in pull.bot_comments[-1].body
