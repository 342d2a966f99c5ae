import shlex
from urllib.parse import parse_qs, urlsplit

import pytest

from ripwire_action.memory.ledger import HEADER
from ripwire_action.model.memory import LEDGER, SLOT
from ripwire_action.model.report import POLICY
from tests.action.scenes import KEY, cart, grown, ledger, many_findings
from tests.action.stories import acked, answers, click, commanded, ids, other_rows, play, posted, rows, settle
from tests.changes import ALL_GATE
from tests.fake_github import Rejected


def test_an_ack_goes_from_a_reply_to_the_merge_and_holds_later_changes_to_its_size(hub):
    hub.protect("main", checks=("ripwire",))
    pull = acked(hub)
    finding = pull.threads[0]
    settle(pull)
    assert pull.read(LEDGER).decode() == f"{HEADER}\n{SLOT}\n"
    assert pull.status.state == "failure"
    (answer,) = answers(pull)
    assert "Commit suggestion" in answer.partition("a reviewer with write access")[0]

    pull.apply(*pull.suggestions)
    settle(pull)
    (row,) = rows(pull)
    assert (row.token, row.key, row.magnitude, row.was, row.reason) == (
        "complexity",
        KEY,
        23,
        12,
        "a flat table",
    )
    assert pull.read(LEDGER).decode().splitlines()[1] in answer
    assert pull.status.state == "pending"
    assert "was committed" in answers(pull)[0]
    with pytest.raises(Rejected):
        pull.merge()

    head = pull.head
    pull.approve()
    settle(pull)
    assert (pull.head, pull.status.state) == (head, "success")
    assert "a flat table" in finding.body and "Approved by `reviewer`" in finding.body
    group = pull.enqueue()
    hub.run()
    assert hub.status(group).state == "success"
    pull.merge()

    hub.commit(cart(20))
    within = hub.open(cart(23))
    assert play(within).outputs["accepted"] == "1"
    assert within.status.state == "success" and "a flat table" in within.summary
    past = hub.open(cart(24))
    play(past)
    assert past.status.state == "failure"


def test_a_row_is_raised_in_place_and_needs_a_new_approval(hub):
    hub.commit(cart(23) | ledger(23))
    pull = hub.open(cart(24))
    play(pull)
    pull.approve()
    pull.reply(pull.threads[0], "/ripwire ack one more country")
    settle(pull)
    assert pull.read(LEDGER).decode() == f"{SLOT}\n{ledger(23)[LEDGER]}"
    assert [list(thread.anchor.lines) for thread in pull.suggestions] == [[1, 2]]
    click(pull)
    assert [(row.magnitude, row.reason) for row in rows(pull)] == [
        (24, "one more country | prior: a flat table")
    ]
    assert pull.status.state == "pending"


def test_several_findings_share_one_commit_one_suggestion_and_one_answer(hub):
    pull = many_findings(hub, 3)
    found = ids(play(pull))
    before = pull.head
    pull.comment(f"/ripwire ack {found['call_0']}, {found['call_1'].upper()} mirrors the wire format")
    settle(pull)
    assert hub.store.merge_base(before, pull.head) == before
    assert len(pull.suggestions) == len(answers(pull)) == 1
    run = click(pull)
    assert {row.reason for row in rows(pull)} == {"mirrors the wire format"}
    assert len(rows(pull)) == 2 and list(ids(run)) == ["call_2"]


def test_namesakes_with_one_key_get_one_row(hub):
    def module(first, second):
        return {"a.js": f"class A {{ run({first}) {{ f(); }} }}\nclass B {{ run({second}) {{ g(); }} }}\n"}

    hub.commit(module("a", "a") | {POLICY: ALL_GATE})
    pull = hub.open(module("a,b,c,d,e,f", "a,b,c,d,e,f,g"))
    pull.comment(f"/ripwire ack {' '.join(ids(play(pull)).values())} the plugin interface")
    play(pull)
    click(pull)
    assert [row.magnitude for row in rows(pull)] == [7]


def test_a_lone_maintainer_is_green_after_the_click(hub):
    hub.commit({POLICY: "approvals: 0\n"})
    pull = acked(hub)
    play(pull)
    assert "approves" not in answers(pull)[0]
    click(pull)
    assert pull.status.state == "success" and "self-accepted" in pull.summary


def test_on_a_fork_the_row_comes_with_a_link_that_creates_the_file(hub):
    pull = acked(hub, fork=True, author="stranger")
    head = pull.head
    settle(pull)
    assert (pull.head, pull.suggestions) == (head, [])
    link = urlsplit(answers(pull)[0].partition(f"[Create `{LEDGER}`](")[2].partition(")")[0])
    assert link.path == f"/stranger/shop/new/{pull.branch}"
    query = parse_qs(link.query)
    pull.push({query["filename"][0]: query["value"][0]})
    play(pull)
    assert pull.status.state == "pending" and "was committed" in answers(pull)[0]
    pull.approve()
    play(pull)
    assert pull.status.state == "success"


@pytest.mark.parametrize("reason", ["it's $(flat) & `wide`", "--flat"])
def test_the_local_command_in_an_answer_writes_the_row_in_that_answer(hub, repo, cli, reason):
    pull = commanded(hub, reason, fork=True, author="stranger")
    play(pull)
    (answer,) = answers(pull)
    command = next(line for line in answer.splitlines() if line.startswith("ripwire-action "))
    repo.change(cart(12), cart(23))
    assert cli(*shlex.split(command)[1:]).code == 0
    row = (repo.path / LEDGER).read_text().splitlines()[1]
    assert row in answer.splitlines() and row.endswith(reason)


def test_a_force_push_that_outdates_it_gets_a_new_suggestion_and_no_new_answer(hub):
    pull = acked(hub, files={LEDGER: other_rows(2)})
    play(pull)
    (first,) = pull.suggestions
    pull.push(cart(22), force=True)
    settle(pull)
    (second,) = pull.suggestions
    assert second is not first and first.resolved and "```" not in first.body
    assert len(answers(pull)) == 1
    click(pull)
    assert [row.magnitude for row in rows(pull)] == [22]


def test_a_finding_that_grows_is_asked_about_again_once(hub):
    pull = acked(hub)
    finding = pull.threads[0]
    play(pull)
    pull.push(cart(24))
    settle(pull)
    assert "was 23 when the ack was written, and is now **24**" in finding.comments[-1].body
    assert len(finding.comments) == 4
    assert "ack complexity" not in posted(pull)

    pull.reply(finding, "/ripwire ack still flat")
    settle(pull)
    assert "Replaced" in answers(pull)[0]
    click(pull)
    assert [(row.magnitude, row.reason) for row in rows(pull)] == [(24, "still flat")]


@pytest.mark.parametrize("in_thread", [True, False])
@pytest.mark.parametrize("seen_by_the_pushs_run", [True, False])
def test_a_push_that_races_the_command_is_not_accepted_with_it(hub, in_thread, seen_by_the_pushs_run):
    pull = grown(hub)
    name = ids(play(pull))["total"]

    def command():
        text = f"/ripwire ack {name} a flat table"
        pull.reply(pull.threads[0], text, by="reviewer") if in_thread else pull.comment(text, by="reviewer")

    head = pull.push(cart(40))
    if seen_by_the_pushs_run:
        command()
    else:
        # The run has read the pull request, and is about to show the new size.
        hub.meanwhile(lambda request: request.write, command)
        play(pull)
    play(pull)
    (answer,) = answers(pull)
    assert "was 23 when the ack was written" in answer
    assert (pull.head, pull.suggestions) == (head, [])


def test_an_edit_that_keeps_the_size_does_not_spoil_a_command_that_it_races(hub):
    pull = grown(hub)
    name = ids(play(pull))["total"]
    pull.push({"other.py": "def broken(:\n"})
    hub.meanwhile(lambda request: request.write, lambda: pull.comment(f"/ripwire ack {name} a flat table"))
    play(pull)
    play(pull)
    assert len(pull.suggestions) == 1


def test_a_row_that_was_committed_and_then_removed_stays_away(hub):
    pull = acked(hub)
    play(pull)
    click(pull)
    head = pull.push({LEDGER: None})
    settle(pull)
    assert (pull.head, pull.suggestions, pull.status.state) == (head, [], "failure")

    pull.reply(pull.threads[0], "/ripwire ack on second thoughts")
    play(pull)
    assert len(pull.suggestions) == 1


def test_an_ack_of_a_finding_that_has_its_row_proposes_nothing(hub):
    pull = commanded(hub, files=ledger(23))
    play(pull)
    assert "already covers" in answers(pull)[0] and pull.suggestions == []


def test_a_row_revoked_on_the_base_is_proposed_afresh_once_the_base_is_merged(hub):
    hub.commit(cart(12) | ledger(23))
    pull = hub.open(cart(23))
    hub.commit({LEDGER: f"{HEADER}\n"})
    play(pull)
    pull.reply(pull.threads[0], "/ripwire ack still needed")
    settle(pull)
    assert "was revoked" in answers(pull)[0] and pull.suggestions == []
    pull.update_branch()
    play(pull)
    click(pull)
    assert [row.reason for row in rows(pull)] == ["still needed"]
    assert pull.status.state == "pending"
