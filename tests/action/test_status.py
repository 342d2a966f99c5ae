"""The status is never a false success."""

import pytest

from ripwire_action.model.report import POLICY
from tests.action.scenes import cart, grown, harmless, ledger, names, proposing
from tests.fake_github.faults import ALWAYS


def approved(hub):
    pull = proposing(hub)
    return pull, pull.approve()


def states(pull):
    return [status.state for status in pull.hub.statuses[pull.head]]


def test_an_invalid_policy_on_the_base_is_an_error_in_one_line(hub):
    hub.commit({POLICY: "aprovals: 1\n"})
    pull = harmless(hub)
    run = pull.run()

    assert (run.code, pull.status.state, run.outputs) == (2, "error", {})
    [line] = (run.out + run.err).splitlines()
    assert all("aprovals" in text for text in (line, pull.status.description, run.job_summary))
    assert pull.run().writes == []


def test_a_head_that_shares_no_history_with_its_base_is_an_error(hub):
    hub.commit(cart(12))
    pull = hub.open(hub.new_commit(None, cart(13), "first", "author"))
    assert (pull.run().code, pull.status.state) == (2, "error")
    assert "shares no history" in pull.status.description


@pytest.mark.parametrize("request_name", ["Pull", "compare", "list_files", "git", "Status"])
def test_an_earlier_success_does_not_outlive_a_run_that_fails(hub, request_name):
    pull = harmless(hub)
    pull.run()
    # This event names no commit, so the run has to find out where to say that it failed.
    pull.comment("/ripwire check")
    hub.fail(request_name, 500, times=ALWAYS)
    assert (pull.run().code, states(pull)) == (2, ["success", "error"])


def test_a_crash_is_an_error_and_its_text_gives_the_runner_no_command(hub, monkeypatch):
    def crash(*_, **__):
        raise RuntimeError("\n::add-mask::x")

    monkeypatch.setattr("ripwire_action.cli.job.judge.assess", crash)
    pull = harmless(hub)
    run = pull.run()
    assert (run.code, pull.status.state) == (2, "error")
    assert ("add-mask" in run.err, run.commands) == (True, [])


def test_a_status_that_did_not_land_is_set_again_and_one_that_did_is_not(hub):
    pull = harmless(hub)
    hub.fail("create_status")
    assert (pull.run().code, states(pull)) == (0, ["success"])
    pull.push(cart(14))
    hub.fail("create_status", after=True)
    assert (pull.run().code, states(pull)) == (0, ["success"])


def test_the_job_fails_if_it_cannot_take_a_success_back(hub):
    pull, review = approved(hub)
    pull.run()
    pull.dismiss(review)
    hub.fail("create_status", times=ALWAYS)
    run = pull.run()
    assert (run.code, names(run.writes).count("create_status")) == (1, 3)


def test_the_job_summary_is_written_before_anything_is_posted(hub):
    pull = grown(hub)
    hub.fail("create_status", "kill")
    run = pull.run(process=True)
    assert run.code < 0
    assert "total" in run.job_summary


def test_pull_requests_that_share_a_head_get_the_worst_of_their_verdicts(hub):
    strict = grown(hub)
    hub.commit(ledger(23), branch="lenient")
    lenient = hub.open(strict.head, base="lenient", fork=True)

    assert lenient.relay().outputs["verdict"] == "fail"
    assert states(strict) == ["failure"]
    assert strict.status.description.startswith("#1: ")
    assert "✅" in lenient.summary
    assert strict.run().writes == []

    strict.close()
    lenient.relay()
    assert states(lenient) == ["failure", "success"]


def test_a_pull_request_that_shares_the_head_and_cannot_be_judged_is_an_error_for_both(hub):
    pull = harmless(hub)
    hub.commit({POLICY: "aprovals: 1\n"}, branch="broken")
    hub.open(pull.head, base="broken")
    pull.run()
    assert (pull.status.state, pull.status.description[:4]) == ("error", "#2: ")


def test_a_run_that_cannot_see_who_shares_its_head_sets_no_success(hub):
    pull = harmless(hub)
    hub.fail("Status", 403, times=ALWAYS)
    pull.run()
    assert pull.status is None


def test_a_slow_run_does_not_write_the_verdict_that_it_started_with(hub):
    pull, review = approved(hub)
    hub.meanwhile("git", lambda: (pull.dismiss(review), pull.run()))
    assert pull.run().outputs["verdict"] == "pending"
    assert states(pull) == ["pending"]


def test_a_verdict_overtaken_on_its_way_to_github_is_taken_back(hub):
    pull, review = approved(hub)
    hub.meanwhile("create_status", lambda: (pull.dismiss(review), pull.run()))
    pull.run()
    assert states(pull) == ["pending", "success", "pending"]
    assert "Awaits approval" in pull.summary


def test_a_slow_run_that_fails_leaves_a_later_runs_verdict(hub):
    pull = harmless(hub)
    hub.meanwhile("compare", lambda: (pull.run(), hub.fail("list_files", 500, times=ALWAYS)))
    assert (pull.run().code, states(pull)) == (2, ["success"])


@pytest.mark.parametrize("request_name", ["git", "create_review", "create_comment"])
def test_a_head_that_moves_mid_run_ends_up_with_its_own_verdict_and_summary(hub, request_name):
    pull = grown(hub)
    hub.meanwhile(request_name, lambda: pull.push(cart(25)))
    pull.run()
    assert (pull.status.state, len(pull.threads)) == ("failure", 1)
    assert pull.head[:7] in pull.summary
    assert "12 → 25" in pull.threads[0].body


def test_a_pull_request_that_never_holds_still_ends_in_an_error(hub):
    pull, _ = approved(hub)
    hub.fail("Status", pull.approve, times=ALWAYS)
    assert (pull.run().code, states(pull)) == (2, ["error"])


@pytest.mark.parametrize(("how", "method"), [(502, "GET"), (503, "POST"), ("drop", "POST")])
@pytest.mark.parametrize(("times", "state"), [(1, "failure"), (ALWAYS, "error")])
def test_a_fetch_that_fails_is_tried_once_more(hub, how, method, times, state):
    pull = grown(hub)
    hub.fail(lambda request: (request.name, request.method) == ("git", method), how, times=times)
    run = pull.run()
    assert pull.status.state == state
    # Curl itself sends a request again if a connection that it reused is dropped.
    assert run.waits == [1] or (how, times, run.waits) == ("drop", 1, [])
