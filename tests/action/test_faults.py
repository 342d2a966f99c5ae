"""Any request of the ack story may fail. The next run then ends where a run without the fault would have.

Each test run tries a seeded sample of the faults. RIPWIRE_ALL_FAULTS=1 tries them all, in some minutes.
"""

import os
import random
import re

import pytest

from ripwire_action.model.memory import LEDGER
from tests.action.scenes import cart, grown, names
from tests.fake_github import BOT
from tests.fake_github.faults import ALWAYS

STORY = {
    "open": lambda pull: None,
    "ack": lambda pull: pull.reply(pull.threads[0], "/ripwire ack a flat table", by="maintainer"),
    "apply": lambda pull: pull.apply(*pull.suggestions),
    "approve": lambda pull: pull.approve(),
    "dismiss": lambda pull: pull.dismiss(next(each for each in pull.reviews if each.state == "APPROVED")),
}
# An outage, and a killed run, last for the rest of that run.
FAULTS = {"once": 502, "outage": 502, "drop": "drop", "rate-limit": "rate-limit", "403": 403, "kill": "kill"}
SAMPLE = 2


def seen(pull):
    """All that people see, less the ids, which differ between plays."""
    comments = [comment.body for comment in pull.bot_comments]
    threads = [
        (each.path, each.line, each.resolved, [c.body for c in each.comments]) for each in pull.threads
    ]
    commits = pull.hub.store.git("rev-list", "--count", pull.head)
    state = (
        pull.status.state,
        pull.status.description,
        sorted(comments),
        threads,
        pull.read(LEDGER),
        commits,
    )
    return re.sub(r"discussion_r\d+|blob/\w{40}|`\w{7}` against", "", repr(state))


def faults_of(run):
    return [
        (index, kind, after)
        for index, request in enumerate(run.requests)
        for kind in FAULTS
        # Whether a read took effect makes no difference.
        for after in ((False, True) if request.write else (False,))
    ]


@pytest.mark.parametrize("step", STORY)
def test_after_any_fault_the_next_run_ends_in_the_same_state(hub, step):
    pull = grown(hub)
    for name, deed in STORY.items():
        deed(pull)
        if name == step:
            break
        pull.run()
    restore = hub.save()
    faults, expected, state = faults_of(pull.run()), seen(pull), pull.status.state
    if not os.environ.get("RIPWIRE_ALL_FAULTS"):
        faults = random.Random(step).sample(faults, SAMPLE)

    print(f"Trying {len(faults)} faults.")
    for index, kind, after in faults:
        restore()
        pull = hub.pulls[1]
        stood = len(hub.statuses[pull.head])
        hub.fail(index, FAULTS[kind], after=after, times=ALWAYS if kind == "outage" else 1)
        run = pull.run()
        fault = (run.requests[index].name, index, kind, after)

        if state != "success":
            assert "success" not in [status.state for status in hub.statuses[pull.head][stood:]], fault
            assert run.code or pull.status.state != "success", fault
        assert sum(run.waits) <= 90, fault
        hub.faults.clear()
        pull.run()
        assert seen(pull) == expected, fault


@pytest.mark.parametrize("how", [502, 422, 403, "rate-limit"])
def test_comments_that_cannot_be_posted_never_change_the_verdict(hub, how):
    pull = grown(hub)
    hub.fail(lambda request: request.write and request.name != "create_status", how, times=ALWAYS)
    run = pull.run()
    assert (run.code, pull.status.state, run.outputs["verdict"], pull.comments) == (0, "failure", "fail", [])
    assert any(line.startswith("::warning") for line in run.commands)


def test_an_outage_once_the_status_is_set_leaves_the_verdict(hub):
    pull = grown(hub)
    hub.meanwhile("create_status", lambda: hub.fail(0, times=ALWAYS), after=True)
    assert (pull.run().code, pull.status.state) == (0, "failure")


def test_a_reply_that_never_comes_is_given_up_on(hub, monkeypatch):
    pull = grown(hub)
    monkeypatch.setattr("ripwire_action.github.client.TIMEOUT", 2)
    hub.fail("create_comment", "timeout", after=True)
    assert "ReadTimeout" in pull.run().out
    assert len(pull.bot_comments) == 1


@pytest.mark.parametrize("request_name", ["create_review", "create_comment"])
def test_two_runs_at_once_leave_one_review(hub, request_name):
    pull = grown(hub)
    hub.meanwhile(request_name, pull.run)
    pull.run()
    assert (len(pull.threads), len(pull.bot_comments)) == (1, 1)
    assert f"#discussion_r{pull.threads[0].comments[0].id}" in pull.summary


def acked(hub):
    pull = grown(hub)
    pull.run()
    STORY["ack"](pull)
    return pull


def answers(pull):
    return [comment.body for comment in pull.threads[0].comments[1:] if comment.author == BOT]


@pytest.mark.parametrize("request_name", ["Commit", "create_review", "create_reply"])
def test_two_runs_at_once_leave_one_slot_one_suggestion_and_one_answer(hub, request_name):
    pull = acked(hub)
    hub.meanwhile(request_name, pull.run)
    pull.run()
    assert (pull.read(LEDGER).count(b"slot"), len(pull.suggestions), len(answers(pull))) == (1, 1, 1)
    assert pull.run().writes == []


def test_the_same_comment_twice_from_another_workflow_is_left_alone(hub):
    pull = grown(hub)
    theirs = [pull.comment("Coverage is unchanged.", by=BOT) for _ in range(2)]
    pull.run()
    assert pull.comments[:2] == theirs


def test_a_push_that_beats_the_slot_commit_is_kept(hub):
    pull = acked(hub)
    hub.meanwhile("Commit", lambda: pull.push({"README": "More."}))
    pull.run()
    assert (pull.read("README"), len(pull.suggestions), pull.status.state) == (b"More.", 1, "failure")


def test_the_slot_commit_is_waited_for_until_the_pull_request_shows_it(hub):
    pull = acked(hub)
    before = pull.head

    def lag():
        slotted, pull.head = pull.head, before
        hub.meanwhile("Pull", lambda: pull.follow(slotted, BOT), after=True)

    hub.meanwhile("Commit", lag, after=True)
    run = pull.run()
    assert (run.waits, names(run.writes).count("Commit"), len(pull.suggestions)) == ([0.5], 1, 1)


def test_the_job_fails_if_its_slot_commit_may_have_left_a_head_without_a_status(hub):
    pull = acked(hub)
    hub.meanwhile("Commit", lambda: hub.fail(0, times=ALWAYS))
    hub.fail("Commit", after=True)
    assert (pull.run().code, pull.status) == (2, None)


def test_a_refused_suggestion_is_answered_with_the_row_to_add_by_hand(hub):
    pull = acked(hub)
    hub.fail("create_review", 422, times=ALWAYS)
    pull.run()
    [answer] = answers(pull)
    assert "ack complexity" in answer
    assert names(pull.run().writes) == ["create_review"]


def test_a_command_past_the_first_page_of_its_thread_is_answered(hub):
    pull = grown(hub)
    pull.run()
    for n in range(100):
        pull.reply(pull.threads[0], f"Remark {n}")
    STORY["ack"](pull)
    pull.push(cart(23) | {"README": "More."})
    pull.run()
    assert (len(answers(pull)), len(pull.suggestions)) == (1, 1)


@pytest.mark.parametrize("how", ["rate-limit", "too-quickly"])
@pytest.mark.parametrize("request_name", ["create_review", "create_reply"])
def test_a_comment_that_a_rate_limit_turned_away_is_sent_again_after_the_wait(hub, request_name, how):
    pull = acked(hub)
    hub.fail(request_name, how)
    assert pull.run().waits
    [answer] = answers(pull)
    assert "Commit suggestion" in answer and len(pull.suggestions) == 1


def test_a_change_too_large_for_github_to_compare_gets_its_merge_base_from_git(hub):
    pull = grown(hub)
    base = pull.merge_base
    pull.push({"README": "More."})
    hub.commit(cart(30))
    hub.fail(lambda request: request.name in ("compare", "list_files"), "huge-diff", times=ALWAYS)
    run = pull.run()
    assert (run.code, run.report["base"], pull.status.state) == (0, base, "failure")
