"""Faults that other pull request bots have shipped, less those about commands and suggestions."""

import os
import subprocess

import pytest

from ripwire_action.model.report import POLICY
from tests.action.scenes import cart, grown, harmless, ledger, many_findings, names, proposing
from tests.changes import ALL_GATE
from tests.fake_github import BOT
from tests.fake_github.faults import ALWAYS
from tests.fake_github.state import MAX_BODY
from tests.repo import GIT_ENV, branchy


def test_a_finding_in_an_untouched_file_does_not_lose_the_review(hub):
    caller = "from tax import _tax\n\n\ndef price(x):\n    return _tax(x)\n"
    hub.commit({"tax.py": "def _tax(x):\n    return x * 2\n", "price.py": caller})
    pull = grown(hub, {"price.py": None})
    run = pull.run()
    assert {each["path"] for each in run.report["findings"] if each["state"] == "gating"} == {
        "cart.py",
        "tax.py",
    }
    assert [request.status for request in run.writes if request.name == "create_review"] == [200]
    assert "tax.py" not in {thread.path for thread in pull.threads}
    assert "_tax" in pull.summary


def test_a_refused_review_moves_its_findings_to_the_summary_and_keeps_the_verdict(hub):
    pull = grown(hub)
    hub.fail("create_review", 422, times=ALWAYS)
    run = pull.run()
    assert (run.code, pull.status.state, pull.threads) == (0, "failure", [])
    assert "if x == 12:" in pull.summary
    assert names(run.writes).count("create_review") == 1


def test_no_range_leaves_its_hunk_and_one_line_is_sent_without_a_start(hub):
    def code(extra):
        still = "".join(f"    y = {n}\n" for n in range(9))
        return {"cart.py": branchy("total", 14).replace("(x):\n", f"(x):\n{extra}{still}") + still + extra}

    hub.commit(code("") | ledger(15))
    pull = hub.open(code("    if x < 0:\n        x = 0\n"))
    [review] = [request for request in pull.run().writes if request.name == "create_review"]
    assert len(pull.files["cart.py"].hunks("RIGHT")) == 2
    assert set(review.body["comments"][0]) == {"path", "line", "side", "body"}

    # Raising the row takes a suggestion over two lines: the slot and the row.
    pull.reply(pull.threads[0], "/ripwire ack still a flat table")
    pull.run()
    assert [list(thread.anchor.lines) for thread in pull.suggestions] == [[1, 2]]


@pytest.mark.parametrize("how", [502, "drop"])
def test_a_large_review_that_errors_yet_was_posted_is_not_posted_again(hub, how):
    pull = many_findings(hub, 45)
    hub.fail("create_review", how, after=True)
    run = pull.run()
    assert (names(run.writes).count("create_review"), len(pull.threads)) == (1, 30)
    assert pull.run().writes == []


def test_comments_are_not_doubled_and_nobody_elses_is_edited(hub):
    pull = grown(hub)
    pull.run()
    summary, thread = pull.comments.pop(), pull.threads.pop()
    forged = [
        pull.comment(summary.body, by="stranger"),
        pull.comment_on("cart.py", 26, thread.body).comments[0],
    ]
    for n in range(105):
        pull.comment(f"Remark {n}")
        pull.comment_on("cart.py", 26, f"Remark {n}")
    pull.comments.append(summary)
    pull.threads.append(thread)

    pull.push({"cart.py": "import os\n\n\n" + branchy("total", 24)})
    assert set(names(pull.run().writes)) == {"create_status", "edit_comment", "edit_thread_comment"}
    assert summary.edited and thread.comments[0].edited
    assert [comment.edited for comment in forged] == [None, None]


def test_a_big_pull_request_gates_on_files_that_github_lists_without_a_patch_or_not_at_all(hub):
    hub.commit(cart(12) | {"z.py": "def last(a):\n    pass\n", POLICY: ALL_GATE})
    files = {f"data/{n}.txt": "x" for n in range(3001)} | {"z.py": "def last(a, b, c, d, e, f):\n    pass\n"}
    pull = hub.open(files | {"cart.py": branchy("total", 23) + "# More.\n" * 3000})
    run = pull.run()
    assert (run.outputs["gating"], pull.status.state, pull.threads) == ("2", "failure", [])
    assert names(run.requests).count("list_files") == 30


def test_a_diff_that_github_cannot_make_costs_only_the_threads(hub):
    pull = grown(hub)
    hub.fail("list_files", 422, times=ALWAYS)
    assert (pull.run().code, pull.status.state, pull.threads) == (0, "failure", [])
    assert "total" in pull.summary


def test_text_is_cut_to_githubs_limits(hub):
    pull = many_findings(hub, 50, path=f"{'deep/' * 400}api.py")
    run = pull.run()
    assert (run.outputs["gating"], {request.status for request in run.writes}) == ("50", {200, 201})
    assert MAX_BODY / 2 < len(pull.summary) <= MAX_BODY


def test_a_status_holds_no_character_that_github_refuses(hub):
    hub.commit({POLICY: f"{'🙂' * 200}: 1\n"})
    pull = harmless(hub)
    pull.run()
    assert (pull.status.state, pull.status.description.isascii()) == ("error", True)


def test_the_pull_request_is_not_blamed_for_the_bases_changes(hub):
    pull = grown(hub)
    hub.commit({"other.py": "def other(a):\n    pass\n"})
    joined = hub.commit({"other.py": "def other(a, b, c, d, e, f):\n    pass\n"})
    pull.update_branch()
    hub.commit({"cart.py": "import os\n" * 20 + branchy("total", 12)})
    run = pull.run()
    assert (run.report["base"], [each["symbol"] for each in run.report["findings"]]) == (joined, ["total"])
    assert [(thread.line, thread.comments[0].commit) for thread in pull.threads] == [(26, pull.head)]


def test_the_gate_does_not_stay_red_after_approval(hub):
    hub.protect("main", checks=["ripwire"])
    pull = grown(hub)
    codes = [pull.run().code]
    pull.push(ledger(23))
    codes.append(pull.run().code)
    pull.approve()
    codes.append(pull.run().code)
    assert codes == [0, 0, 0]
    assert [(each.context, each.state) for each in hub.statuses[pull.head]] == [
        ("ripwire", "pending"),
        ("ripwire", "success"),
    ]
    assert pull.merge() == hub.branches["main"]


def test_the_wrong_approval_does_not_count(hub):
    pull = proposing(hub)
    pull.approve()
    for _ in range(100):
        pull.review("COMMENTED", body="One more thing.")
    assert pull.run().outputs["verdict"] == "pass"
    pull.request_changes()
    assert pull.run().outputs["verdict"] == "pending"
    pull.approve()
    pull.push(ledger(99))
    assert pull.run().outputs["verdict"] == "pending"


def test_a_maintainer_is_not_refused_and_a_bot_reviewer_is_not_looked_up(hub):
    pull = proposing(hub)
    pull.approve("Copilot")
    pull.approve("stranger")
    assert pull.run().outputs["verdict"] == "pending"
    pull.approve("maintainer")
    run = pull.run()
    assert (run.outputs["verdict"], run.commands) == ("pass", [])


def test_a_workspace_of_another_owner_is_borrowed_from_and_left_as_it_was(hub, tmp_path):
    pull, workspace, temp = grown(hub), tmp_path / "workspace", tmp_path / "temp"
    subprocess.run(["git", "clone", "-q", hub.store.path, workspace], env=GIT_ENV, check=True)
    temp.mkdir()
    before = sorted(workspace.rglob("*"))
    if os.getuid() == 0:
        for path in (workspace, *before):
            os.chown(path, 1001, 1001)

    alone = pull.run()
    run = pull.run(process=True, env={"GITHUB_WORKSPACE": str(workspace), "TMPDIR": str(temp)})
    assert (run.code, run.outputs["gating"]) == (0, "1")
    assert names(run.traffic).count("git") < names(alone.traffic).count("git")
    assert (sorted(workspace.rglob("*")), list(temp.iterdir())) == (before, [])


def test_a_fork_does_not_fail_for_its_403s(hub):
    pull = proposing(hub, fork=True, author="stranger")
    pull.approve()
    run = pull.run()
    assert {request.status for request in run.writes} == {403}
    assert (run.code, run.outputs["verdict"]) == (0, "pass")
    assert "a flat table" in run.job_summary


def test_files_with_odd_names_do_not_escape_the_check(hub):
    paths = ["größe.py", "購物車.py", "a b.py", 'say "hi".py', "-x.py", "tab\t.py"]
    hub.commit({path: f"def call_{n}(a):\n    pass\n" for n, path in enumerate(paths)} | {POLICY: ALL_GATE})
    pull = hub.open({path: f"def call_{n}(a, b, c, d, e, f):\n    pass\n" for n, path in enumerate(paths)})
    pull.run()
    assert {thread.path for thread in pull.threads if thread.comments[0].author == BOT} == set(paths)
