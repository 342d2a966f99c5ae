"""Every event means "bring the pull request up to date", or ends at once with a line that says why."""

import pytest

from tests.action.scenes import cart, grown, harmless, ledger, names, proposing
from tests.fake_github.state import Event

DEEDS = {
    "pull_request_review": lambda pull: pull.review("COMMENTED", body="A remark."),
    "pull_request_review_comment": lambda pull: pull.comment_on("cart.py", 26, "/ripwire check"),
    "issue_comment": lambda pull: pull.comment("/ripwire check"),
}


@pytest.mark.parametrize("event", DEEDS)
def test_any_event_makes_up_for_a_run_that_was_dropped(hub, event):
    pull = grown(hub)
    DEEDS[event](pull)
    assert (pull.event.name, pull.run().code, pull.status.state) == (event, 0, "failure")


def test_pull_request_target_is_a_pull_request_whose_token_can_write_on_a_fork(hub):
    pull = grown(hub, fork=True, author="stranger")
    run = hub.run(Event("pull_request_target", pull.event.payload, pull))
    assert (run.code, pull.status.state, len(pull.threads)) == (0, "failure", 1)


def test_a_late_run_judges_the_present_head_and_not_its_events(hub):
    pull = harmless(hub)
    opened, first = pull.event, pull.head
    pull.push(cart(23))
    hub.run(opened)
    assert (pull.status.state, hub.status(first)) == ("failure", None)


def test_a_change_of_base_is_judged_anew(hub):
    hub.commit(cart(12))
    hub.commit(ledger(23), branch="lenient")
    pull = hub.open(hub.commit(cart(23), branch="work"), base="lenient", branch="work")
    assert pull.run().outputs["verdict"] == "pass"
    pull.retarget("main")
    pull.run()
    assert pull.status.state == "failure"


@pytest.mark.parametrize("body", ["Thanks!", "> /ripwire check"])
def test_a_comment_that_is_no_command_ends_the_run_before_any_request(hub, body):
    pull = grown(hub)
    for write in (pull.comment, lambda text: pull.comment_on("cart.py", 26, text)):
        write(body)
        run = pull.run()
        assert (run.code, run.traffic) == (0, [])
        assert run.out == "Nothing to do: the comment holds no /ripwire command.\n"


def test_a_comment_that_is_no_command_imports_nothing_heavy(hub):
    pull = grown(hub)
    pull.comment("Thanks!")
    run = pull.run(process=True, env={"PYTHONPROFILEIMPORTTIME": "1"})
    imported = {line.rpartition("|")[2].strip() for line in run.err.splitlines()}
    assert "ripwire_action.cli.job.events" in imported
    assert not imported & {"github", "requests", "jinja2", "yaml", "tree_sitter", "ripwire_action.git"}


def test_a_command_on_an_issue_is_left_alone(hub):
    pull = grown(hub)
    pull.comment("/ripwire check")
    del pull.event.payload["issue"]["pull_request"]
    run = pull.run()
    assert (run.code, run.traffic) == (0, [])


@pytest.mark.parametrize("end", ["close", "merge"])
def test_a_closed_pull_request_gets_no_write(hub, end):
    pull = grown(hub)
    opened = pull.event
    getattr(pull, end)()
    run = hub.run(opened)
    assert (run.code, names(run.traffic)) == (0, ["Pull"])


@pytest.mark.parametrize(
    ("env", "said"),
    [
        ({"INPUT_GITHUB-TOKEN": None}, "github-token is empty"),
        ({"INPUT_GITHUB-TOKEN": " "}, "github-token is empty"),
        ({"GITHUB_API_URL": None}, "GITHUB_API_URL is not set"),
        ({"GITHUB_EVENT_NAME": "push"}, "does not run on `push`"),
        ({"GITHUB_EVENT_NAME": "merge_group"}, "does not hold a `merge_group` event"),
        ({"GITHUB_EVENT_PATH": "missing.json"}, "Check GITHUB_EVENT_PATH"),
    ],
)
def test_a_bad_set_up_gets_one_line_and_exit_2(hub, env, said):
    run = grown(hub).run(env=env)
    [line] = (run.out + run.err).splitlines()
    assert said in line
    assert (run.code, hub.requests) == (2, [])


def test_a_token_that_github_does_not_know_gets_one_line_and_exit_2(hub):
    run = grown(hub).run(env={"INPUT_GITHUB-TOKEN": "unknown"})
    [line] = (run.out + run.err).splitlines()
    assert (run.code, "Bad credentials. Check the token" in line) == (2, True)


def test_a_merge_group_is_judged_with_its_rows_in_force(hub):
    pull = proposing(hub)
    group = pull.enqueue()
    run = pull.run()
    assert (hub.status(group).state, run.outputs["accepted"]) == ("success", "1")
    assert names(run.writes) == ["create_status"]
    assert pull.run().writes == []


def test_a_merge_group_fails_when_two_changes_pass_a_row_together(hub):
    def code(first, last):
        middle = "    x += 1\n" * 8
        return {"cart.py": cart(20)["cart.py"].replace("(x):\n", f"(x):\n{first}{middle}") + last}

    extra = "    if x < 0:\n        x = 0\n"
    hub.commit(code("", "") | ledger(21))
    one, other = hub.open(code(extra, "")), hub.open(code("", extra))
    assert other.run().outputs["verdict"] == "pass"
    one.merge()
    group = other.enqueue()
    other.run()
    assert hub.status(group).state == "failure"


def test_a_merge_group_that_cannot_be_fetched_gets_an_error(hub):
    pull = harmless(hub)
    group = pull.enqueue()
    hub.fail("git", 500, times=99)
    assert (pull.run().code, hub.status(group).state) == (2, "error")


def test_a_merge_group_needs_no_pull_request_in_its_event(hub):
    base = hub.commit(cart(12))
    head = hub.commit(cart(23), branch="queue")
    hub.run(Event("merge_group", {"merge_group": {"base_sha": base, "head_sha": head}}))
    assert hub.status(head).state == "failure"
