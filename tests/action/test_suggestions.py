import pytest

from ripwire_action.memory.ledger import HEADER
from ripwire_action.model.memory import LEDGER, SLOT
from ripwire_action.model.report import POLICY
from tests.action.scenes import KEY, cart, grown, ledger, many_findings
from tests.action.stories import (
    NO_COMMITS,
    answers,
    click,
    commanded,
    ids,
    other_rows,
    play,
    posted,
    rows,
    settle,
)
from tests.changes import ALL_GATE
from tests.repo import branchy

BEFORE, AFTER = other_rows(6), other_rows(6, "params")
TOKEN = "ghp_" + "aB3dE5gH7jK9mN1pQ2sT4vW6yZ8cF0hJ2lN4"


def without_the_row(data):
    return b"".join(line for line in data.splitlines(keepends=True) if KEY.encode() not in line)


@pytest.mark.parametrize(
    "saved",
    [
        pytest.param((BEFORE + AFTER).encode(), id="between"),
        pytest.param(AFTER.encode(), id="first"),
        pytest.param((BEFORE + AFTER).replace("\n", "\r\n").encode(), id="crlf"),
        pytest.param(b"\xef\xbb\xbf" + (BEFORE + "\n# more\n" + AFTER).encode(), id="bom and comment"),
        pytest.param(BEFORE.encode() + b"ack other 00ff 1 caf\xe9\n", id="latin-1"),
    ],
)
def test_the_slot_and_the_click_add_one_line_in_sorted_place_and_keep_every_other_byte(hub, saved):
    hub.commit({LEDGER: saved})
    pull = commanded(hub)
    play(pull)
    assert KEY.encode() not in pull.read(LEDGER)
    click(pull)
    assert without_the_row(pull.read(LEDGER)) == saved
    keys = [(row.token, row.key) for row in sorted(rows(pull), key=lambda row: row.line)]
    assert ("complexity", KEY) in keys and keys == sorted(keys)


def test_a_missing_final_newline_and_a_click_that_brings_crlf_give_a_clean_row(hub):
    hub.commit({LEDGER: BEFORE.rstrip().encode()})
    pull = commanded(hub)
    play(pull)
    head = pull.apply(*pull.suggestions, crlf=True)
    settle(pull)
    assert [row.reason for row in rows(pull)][-2:] == ["old 6", "a flat table"]
    assert (pull.head, pull.suggestions, pull.status.state) == (head, [], "pending")


@pytest.mark.parametrize("text", [BEFORE, AFTER, BEFORE.rstrip()], ids=["below", "above", "no final newline"])
def test_a_place_in_the_diff_takes_the_suggestion_with_no_commit_and_keeps_its_anchor(hub, text):
    pull = commanded(hub, files={LEDGER: text})
    head = pull.head
    settle(pull)
    assert pull.head == head
    assert [thread.anchor.start_line for thread in pull.suggestions] == [None]
    click(pull)
    lines = pull.read(LEDGER).decode().splitlines()
    assert [line for line in lines if KEY not in line] == text.splitlines()
    assert len(lines) == 7 and lines == sorted(lines)


def test_a_quarantined_line_is_never_repeated_as_an_anchor(hub):
    pull = commanded(hub, files={LEDGER: f"ack complexity 0000000000000001 20 use {TOKEN}\n"})
    play(pull)
    assert len(pull.suggestions) == 1 and TOKEN not in posted(pull)


def test_a_second_ack_joins_the_suggestion_on_its_anchor(hub):
    pull = many_findings(hub, 2)
    play(pull)
    first, second = pull.threads
    pull.reply(first, "/ripwire ack one")
    play(pull)
    head, suggestions = pull.head, pull.suggestions
    pull.reply(second, "/ripwire ack two")
    settle(pull)
    assert (pull.head, pull.suggestions) == (head, suggestions)
    click(pull)
    assert sorted(row.reason for row in rows(pull)) == ["one", "two"]


def test_suggestions_in_two_places_can_be_committed_one_at_a_time(hub):
    def module(parameters):
        return {"api.py": f"def call({parameters}):\n    return 1\n"}

    hub.commit(cart(12) | module("a") | {LEDGER: other_rows(9, "nesting"), POLICY: ALL_GATE})
    pull = hub.open(cart(23) | module("a, b, c, d, e, f"))
    pull.comment(f"/ripwire ack {','.join(ids(play(pull)).values())} planned")
    play(pull)
    first, second = pull.suggestions
    pull.apply(first)
    settle(pull)
    assert pull.suggestions == [second]
    assert "was committed" in answers(pull)[0] and "Ready to accept" in answers(pull)[0]
    click(pull)
    assert len(rows(pull)) == 11 and SLOT.encode() not in pull.read(LEDGER)


def test_the_ledger_lives_under_the_policys_root(hub):
    hub.commit({POLICY: "root: my app\n", "my app/cart.py": branchy("total", 12)})
    pull = hub.open({"my app/cart.py": branchy("total", 23)})
    play(pull)
    pull.reply(pull.threads[0], "/ripwire ack a flat table")
    play(pull)
    click(pull)
    assert [row.key for row in rows(pull, f"my app/{LEDGER}")] == [KEY]
    assert pull.status.state == "pending"


@pytest.mark.parametrize("why", ["protected", "no contents: write", "fork", "author cannot write"])
def test_where_the_bot_may_not_commit_it_gives_the_row_a_link_and_the_command(hub, why):
    hub.commit({LEDGER: BEFORE})
    pull = commanded(hub, fork=why == "fork", author="stranger" if why == "author cannot write" else "author")
    if why == "protected":
        hub.protect(pull.branch)
    head = pull.head
    play(pull, permissions=NO_COMMITS if why == "no contents: write" else None)
    assert (pull.head, pull.suggestions) == (head, [])
    (answer,) = answers(pull)
    assert f"\nack complexity {KEY} 23 cid=" in answer
    assert f"/edit/{pull.branch}/{LEDGER})" in answer and "\nripwire-action ack " in answer


@pytest.mark.parametrize("old", ["", ledger(20)[LEDGER]], ids=["new row", "row to raise"])
def test_on_a_fork_any_line_of_the_file_in_the_diff_takes_the_suggestion(hub, old):
    hub.commit({LEDGER: BEFORE + old})
    pull = commanded(hub, fork=True, author="stranger")
    play(pull)
    pull.push({LEDGER: f"# Ours.\n{BEFORE}{old}"})
    settle(pull)
    assert "Commit suggestion" in answers(pull)[0]
    assert [finding["state"] for finding in click(pull).report["findings"]] == ["proposed"]
    assert pull.suggestions == []


def test_a_draft_is_answered_and_gets_its_suggestion_when_it_is_ready(hub):
    pull = grown(hub, draft=True)
    pull.comment(f"/ripwire ack {ids(play(pull))['total']} a flat table")
    head = pull.head
    settle(pull)
    assert (pull.head, pull.threads) == (head, [])
    assert f"ack complexity {KEY} 23" in answers(pull)[0]
    pull.mark_ready()
    play(pull)
    assert len(pull.suggestions) == len(answers(pull)) == 1


@pytest.mark.parametrize("how", ["fixed", "deleted", "edited", "resolved"])
def test_a_slot_that_is_no_longer_needed_is_offered_for_removal(hub, how):
    hub.commit({LEDGER: BEFORE})
    pull = commanded(hub)
    command = pull.comments[0]
    play(pull)
    {
        "fixed": lambda: pull.push(cart(13)),
        "deleted": lambda: pull.delete(command),
        "edited": lambda: pull.edit(command, "/ripwire ack anything goes", by="maintainer"),
        "resolved": lambda: pull.resolve(*pull.suggestions),
    }[how]()
    play(pull)
    assert pull.status.state == ("pending" if how == "fixed" else "failure")
    assert ("No row is needed" if how == "fixed" else "Withdrawn") in answers(pull)[0]
    click(pull)
    assert (pull.read(LEDGER).decode(), pull.suggestions) == (BEFORE, [])
    assert pull.status.state == ("success" if how == "fixed" else "failure")


def test_a_suggestion_is_closed_when_its_row_comes_by_hand(hub):
    pull = commanded(hub, files={LEDGER: BEFORE})
    play(pull)
    pull.push({LEDGER: ledger(23)[LEDGER] + BEFORE})
    settle(pull, permissions=NO_COMMITS)
    assert pull.suggestions == []


def test_the_bots_commit_gets_its_status_and_the_answer_says_how_ci_starts(hub):
    pull = commanded(hub)
    head, events = pull.head, len(hub.events)
    play(pull)
    assert pull.head != head and len(hub.events) == events
    assert pull.status.state == "failure" and "starts CI" in answers(pull)[0]


@pytest.mark.parametrize("request_name", ["Commit", "create_review"])
def test_a_run_killed_half_way_is_finished_by_the_next(hub, request_name):
    pull = commanded(hub)
    hub.fail(request_name, "kill", after=True)
    pull.run()
    head = pull.head
    assert answers(pull) == [] and pull.read(LEDGER).decode() == f"{HEADER}\n{SLOT}\n"
    settle(pull)
    assert pull.head == head and len(pull.suggestions) == len(answers(pull)) == 1


def test_prune_drops_lowers_and_rekeys_rows_of_the_whole_tree_and_leaves_the_rest(hub):
    unjudged = other_rows(8, "defect-shape")
    hub.commit(cart(20) | {LEDGER: other_rows(5) + ledger(30)[LEDGER] + unjudged})
    hub.commit({"cart.py": None, "basket.py": branchy("total", 20)})
    pull = hub.open({"README": "Hello.\n"})
    pull.comment("/ripwire prune")
    settle(pull)
    assert "prune** 6 rows" in answers(pull)[0]
    pull.apply(*pull.suggestions)
    settle(pull)
    row, rest = pull.read(LEDGER).decode().split("\n", 1)
    assert rest == unjudged
    assert row.split()[3] == "20" and KEY not in row and row.endswith("a flat table")
    assert "Pruned" in answers(pull)[0] and pull.status.state == "success"


def test_a_long_prune_is_proposed_in_rounds(hub):
    hub.commit({LEDGER: f"{HEADER}\n{other_rows(35)}"})
    pull = hub.open({"README": "Hello.\n"})
    pull.comment("/ripwire prune")
    play(pull)
    assert "the first 30" in answers(pull)[0]
    click(pull)
    assert len(rows(pull)) == 5
    click(pull)
    assert pull.read(LEDGER).decode() == f"{HEADER}\n"


def test_prune_on_a_fork_names_the_lines_and_a_tight_ledger_has_nothing_to_prune(hub):
    hub.commit(cart(23) | {LEDGER: other_rows(2) + ledger(23)[LEDGER]})
    pull = hub.open({"README": "Hello.\n"}, fork=True)
    pull.comment("/ripwire prune")
    play(pull)
    assert "delete lines 1, 2" in answers(pull)[0]
    pull.push(ledger(23))
    pull.comment("/ripwire prune")
    play(pull)
    assert "Pruned" in answers(pull)[0] and "Nothing to prune" in answers(pull)[1]


def test_no_suggestion_spans_a_line_that_the_pull_request_deleted(hub):
    first, _, last = other_rows(3).splitlines(keepends=True)
    hub.commit({LEDGER: other_rows(3)})
    pull = hub.open({LEDGER: first + last})
    pull.comment("/ripwire prune")
    play(pull)
    click(pull)
    assert rows(pull) == []
