"""The workflows that `init` writes, driven through the fake GitHub with the permissions that they ask for."""

import pytest

from tests.fake_github import FakeGitHub, events
from tests.repo import branchy
from tests.shipping.dispatcher import Dispatcher, with_payload

WORSE = {"cart.py": branchy("total", 20)}


@pytest.fixture
def hub(tmp_path):
    with FakeGitHub(tmp_path / "hub") as hub:
        hub.commit({"cart.py": branchy("total", 3)})
        yield hub


@pytest.fixture
def github(hub, repo, cli):
    cli("init")
    return Dispatcher(hub, repo.path / ".github/workflows")


def acting(jobs):
    return [job.workflow for job in jobs if job.run]


def test_every_subscribed_event_brings_a_branchs_pull_request_up_to_date(hub, github):
    def settles(state):
        assert acting(github.deliver()) == ["ripwire"]
        assert pull.status.state == state

    def lose_the_status():
        hub.statuses.clear()

    pull = hub.open(WORSE, draft=True)
    settles("failure")
    pull.mark_ready()
    settles("failure")
    pull.reply(pull.threads[0], "/Ripwire ack a flat table")
    settles("failure")
    pull.apply(*pull.suggestions)
    settles("pending")
    approval = pull.approve()
    settles("success")
    pull.dismiss(approval)
    settles("pending")

    lose_the_status()
    pull.comment("/ripwire check")
    settles("pending")
    lose_the_status()
    pull.review("COMMENTED", body="/ripwire check")
    settles("pending")
    lose_the_status()
    hub.send(events.pull_request(pull, "reopened", "author"))
    settles("pending")
    lose_the_status()
    hub.send(with_payload(events.pull_request(pull, "edited", "author"), changes={"base": {"ref": {}}}))
    settles("pending")
    assert {job.queue for job in github.history} == {"ripwire 1"}

    group = pull.enqueue()
    assert acting(github.deliver()) == ["ripwire"]
    assert hub.status(group).state == "success"

    [on] = [workflow["on"] for workflow in github.workflows if workflow["name"] == "ripwire"]
    subscribed = {
        (name, kind) for name in on for kind in (on[name] or {"types": ["checks_requested"]})["types"]
    }
    assert {(job.event.name, job.event.payload["action"]) for job in github.history} == subscribed


@pytest.mark.parametrize("how", [{"fork": True, "author": "stranger"}, {"author": "dependabot[bot]"}])
def test_a_fork_or_dependabot_only_wakes_the_second_workflow(hub, github, how):
    pull = hub.open(WORSE, **how)
    jobs = github.deliver()
    assert acting(jobs) == ["ripwire-forks"]
    assert [job.queue for job in jobs] == ["ripwire 1", "ripwire 1"]
    assert pull.status.state == "failure"
    assert len(pull.threads) == 1


def test_each_command_and_review_on_a_fork_gets_one_run(hub, github):
    pull = hub.open(WORSE, fork=True, author="stranger")
    github.deliver()
    pull.reply(pull.threads[0], "/ripwire ack a flat table", by="stranger")
    assert acting(github.deliver()) == ["ripwire-forks"]
    assert "ack complexity" in pull.threads[0].comments[-1].body
    pull.comment("/ripwire help", by="stranger")
    assert acting(github.deliver()) == ["ripwire"]
    pull.approve()
    assert acting(github.deliver()) == ["ripwire-forks"]


@pytest.mark.parametrize("fork", [False, True])
def test_talk_starts_no_job(hub, github, fork):
    pull = hub.open(WORSE, fork=fork)
    github.delivered = 1
    pull.reply(pull.comment_on("cart.py", 10, "Why so many?"), "It is a table.")
    pull.review("COMMENTED", body="Looks fine.")
    hub.send(with_payload(events.pull_request(pull, "edited", "author"), changes={"title": {"from": "Old"}}))
    command = events.issue_comment(pull, pull.comment("Thanks!"))
    hub.send(with_payload(command, issue={"number": 9}, comment={"body": "/ripwire check"}))
    assert len(hub.events) == 9
    assert github.deliver() == []


@pytest.mark.parametrize(
    ("body", "answers"),
    [("> /ripwire check", 0), ("See github.com/ripwire-action", 0), ("Agreed.\n\n/ripwire check", 1)],
)
def test_a_run_that_may_do_nothing_cannot_displace_the_one_waiting_in_the_queue(hub, github, body, answers):
    pull = hub.open(WORSE)
    pull.comment(body)
    push, comment = github.deliver()
    assert push.queue == "ripwire 1" != comment.queue
    assert bool(comment.run.requests) == bool(answers)
    assert sum("Checked" in each.body for each in pull.bot_comments) == answers
