from dataclasses import replace

import pytest

from ripwire_action.model.findings import Cause
from ripwire_action.model.pull import ChangedFile
from ripwire_action.model.symbols import Skipped
from ripwire_action.model.writes import EditComment, PostReview, SetResolved
from ripwire_action.review import markers
from ripwire_action.review.plan import plan_threads
from tests.fake_github import FakeGitHub
from tests.review.examples import PATCH, PATH, ROW, Pull, finding, note, report, snapshot, symbol


def places(report, *files):
    pull = Pull(*files)
    pull.review(report)
    return [(thread.path, thread.line, thread.on_deleted_line) for thread in pull.threads]


def many(count, prefix, **fields):
    return [finding(id=f"{prefix}{n:06}", **fields) for n in range(count)]


def test_a_thread_stands_on_the_costliest_line():
    assert places(report(finding())) == [(PATH, 44, False)]


def test_a_cause_outside_the_patch_gives_way_to_a_changed_line_of_the_symbol():
    assert places(report(finding(causes=(Cause(PATH, 49, "x", 1, "if"),)))) == [(PATH, 43, False)]


def test_a_deleted_reference_is_commented_in_its_own_file_under_its_new_name():
    dead = finding(symbol=symbol(path="lib.py"), causes=(Cause("old.py", 61, "g", 0, "last use", True),))
    assert places(report(dead), ChangedFile("new.py", "old.py", PATCH)) == [("new.py", 61, True)]


def test_a_removed_symbol_is_commented_on_its_deleted_line():
    gone = finding(symbol=symbol(line=61, end_line=61), removed=True, causes=())
    assert places(report(gone)) == [(PATH, 61, True)]


@pytest.mark.parametrize("file", [ChangedFile(PATH, None, None), ChangedFile("other.py", None, PATCH)])
def test_with_no_line_in_a_patch_the_summary_alone_explains_a_finding(file):
    pull = Pull(file)
    pull.review(report(finding()))
    assert not pull.threads
    assert "if item.on_sale and member:" in pull.summary


def test_paths_are_put_under_the_root():
    files = ChangedFile(PATH, None, PATCH), ChangedFile(f"app/{PATH}", None, PATCH)
    assert places(report(finding(), root="app"), *files) == [(f"app/{PATH}", 44, False)]


def test_an_advisory_finding_and_a_quarantined_note_get_no_thread():
    assert places(report(finding(state="advisory"), notes=(note("", state="quarantined"),))) == []


@pytest.mark.parametrize(
    ("shown", "place"),
    [
        (note(lines=(44,)), (PATH, 44, False)),
        (note(symbol=None, lines=()), (PATH, 43, False)),
        (note(symbol=symbol(line=58, end_line=62), lines=()), (PATH, 61, True)),
        (note(symbol=symbol(line=61, end_line=61), lines=(), state="dangling"), (PATH, 61, True)),
    ],
)
def test_a_note_stands_beside_the_change_to_what_it_is_on(shown, place):
    assert places(report(notes=(shown,))) == [place]


def test_a_note_is_not_put_on_a_change_to_its_neighbour():
    assert places(report(notes=(note(symbol=symbol(line=63, end_line=70), lines=()),))) == []


@pytest.mark.parametrize(
    ("fields", "title"),
    [
        ({"was": 0, "now": 1}, "**complexity 0 → 1** in `Cart.total`\n"),
        ({"was": 0, "now": 31, "before": None}, "**complexity 31** in"),
        ({"kind": "duplication", "was": 0, "now": 92, "original": symbol()}, "**duplication 92 tokens** in"),
        (
            {"kind": "new-clone-of-reused-helper", "was": 0, "now": 4, "original": symbol()},
            "**new-clone-of-reused-helper 4 callers** in",
        ),
        ({"kind": "api-surface", "was": 2, "now": 2}, "**api-surface** in"),
        ({"symbol": symbol(path="lib.py")}, "in `Cart.total` (`lib.py`)"),
    ],
)
def test_a_title_gives_only_the_numbers_and_the_file_that_tell_something(fields, title):
    pull = Pull()
    pull.review(report(finding(**fields)))
    assert title in pull.bodies[0]


def test_costs_on_one_line_are_one_row_and_rows_left_out_are_summed():
    causes = [Cause(PATH, 43, "def f(a, b):", 3, name) for name in ("a", "b")]
    causes += [Cause(PATH, 50 + n, "if x:", 2, "if") for n in range(8)]
    pull = Pull()
    pull.review(report(finding(causes=tuple(causes))))
    assert pull.bodies[0].count("def f(a, b):  ← +6 a, b") == pull.bodies[0].count("def f") == 1
    assert "and 3 more lines (+6)" in pull.bodies[0]


def test_a_finding_past_its_row_recalls_the_reason():
    pull = Pull()
    pull.review(report(finding(now=24, limit=ROW)))
    assert "> Accepted up to 23: The tax rules are this tangled." in pull.bodies[0]


def test_github_takes_a_thread_on_a_deleted_line_of_an_odd_path_under_the_root(tmp_path):
    path, helper = "app/@stranger `a|b`.py", "def _tidy(x):\n    return x.strip()\n"
    with FakeGitHub(tmp_path) as hub:
        before = "from lib import _tidy\ndef pay(a):\n    return _tidy(a)\n"
        hub.commit({".github/ripwire.yml": "root: app\n", "app/lib.py": helper, path: before})
        pull = hub.open({path: "def pay(a):\n    return a\n"})
        pull.run()
        [thread] = pull.threads
        assert (thread.path, thread.anchor.side) == (path, "LEFT")
        assert "**dead-code** in `_tidy` (`app/lib.py`)" in thread.body
        assert not pull.run().writes


def test_a_note_is_flagged_only_once_its_code_has_changed():
    pull = Pull()
    pull.review(report(notes=(note(),)))
    assert "> Prices are in cents" in pull.bodies[0]
    assert "2026-03-14" in pull.bodies[0]
    assert "has changed" not in pull.bodies[0]
    pull.review(report(notes=(note(state="changed"),)))
    [body] = pull.bodies
    assert "has changed" in body


def test_a_note_that_no_longer_applies_is_withdrawn():
    pull = Pull()
    pull.review(report(notes=(note(),)))
    pull.review(report())
    assert pull.threads[0].resolved
    assert "cents" not in pull.bodies[0]


def test_one_thread_follows_a_finding_from_gating_to_fixed():
    pull = Pull()
    for findings, words, resolved in [
        ([finding()], "/ripwire ack", False),
        ([finding(state="proposed")], "Once a reviewer approves", False),
        ([finding(state="accepted", approvers=("reviewer",))], "Approved by `reviewer`", False),
        ([finding(state="advisory")], "No longer gates", True),
        ([], "Fixed", True),
        ([finding()], "/ripwire ack", False),
    ]:
        pull.review(report(*findings))
        [thread] = pull.threads
        assert words in thread.comments[0].body
        assert thread.resolved == resolved


def test_a_finding_whose_file_cannot_be_read_is_not_called_fixed():
    pull = Pull()
    pull.review(report(finding()))
    pull.review(report(skipped=(Skipped(PATH, "it has a syntax error", True),)))
    assert "Not measured" in pull.bodies[0]
    assert not pull.threads[0].resolved
    pull.review(report())
    assert "Fixed" in pull.bodies[0]
    assert pull.threads[0].resolved


def test_a_thread_that_a_person_resolved_is_edited_but_never_reopened():
    pull = Pull()
    pull.review(report(finding()))
    pull.change_thread("T1", resolved=True)
    pull.review(report())
    pull.review(report(finding(now=30)))
    [thread] = pull.threads
    assert thread.resolved
    assert "12 → 30" in pull.bodies[0]


def test_a_fixed_thread_that_a_person_reopened_stays_open():
    pull = Pull()
    pull.review(report(finding()))
    pull.review(report())
    pull.change_thread("T1", resolved=False, resolved_by_us=False)
    assert pull.review(report()) == []


def test_a_token_that_cannot_resolve_is_asked_once_and_fixed_threads_free_their_places():
    pull = Pull(can_resolve=False)
    pull.review(report(*many(30, "a")))
    writes = pull.review(report(finding()))
    assert [type(write) for write in writes[:2]] == [SetResolved, EditComment]
    assert len(pull.threads) == 31


def test_a_push_that_only_shifts_a_finding_leaves_its_thread_alone():
    pull = Pull()
    pull.review(report(finding(original=symbol("sum"))))
    causes = tuple(replace(cause, line=cause.line + 9) for cause in finding().causes)
    shifted = finding(symbol=symbol(line=50), original=symbol("sum", line=99), causes=causes)
    pull.change(head="e" * 40)
    assert plan_threads(report(shifted, head="e" * 40), pull.snapshot) == []
    assert plan_threads(report(replace(shifted, now=19)), pull.snapshot) != []


def test_thirty_threads_are_open_at_most_and_gating_ones_come_first():
    pull = Pull()
    accepted = many(5, "b", state="accepted")
    writes = pull.review(report(*many(28, "a"), *accepted, notes=(note(),)))
    assert sum(isinstance(write, PostReview) for write in writes) == 1
    assert [body.count("❌") for body in pull.bodies] == [1] * 28 + [0] * 2
    pull.review(report(*many(26, "a"), *accepted, notes=(note(),)))
    assert (len(pull.threads), sum(not thread.resolved for thread in pull.threads)) == (32, 30)


def test_a_draft_gets_its_threads_once_it_is_ready():
    pull = Pull(draft=True)
    pull.review(report(finding()))
    assert not pull.threads
    pull.change(draft=False)
    pull.review(report(finding()))
    assert len(pull.threads) == 1


@pytest.mark.parametrize("can_resolve", [True, False])
def test_a_gating_finding_takes_the_place_of_a_lesser_thread_until_it_is_fixed(can_resolve):
    pull, accepted = Pull(can_resolve=can_resolve), many(29, "b", state="accepted")
    pull.review(report(*accepted, notes=(note(),)))
    pull.review(report(finding(), *accepted, notes=(note(),)))
    assert "❌" in pull.bodies[30]
    assert [thread.id for thread in pull.threads if thread.resolved] == ["T30"] * can_resolve
    pull.review(report(*accepted, notes=(note(),)))
    assert [thread.resolved for thread in pull.threads] == [False] * 30 + [can_resolve]


def test_a_gating_finding_never_takes_the_place_of_another():
    pull = Pull()
    pull.review(report(*many(30, "b")))
    pull.review(report(finding(), *many(30, "b")))
    assert [thread.resolved for thread in pull.threads] == [False] * 30


def test_a_marker_in_someone_elses_comment_claims_nothing():
    pull = Pull()
    pull.review(report(finding()))
    pull.change_comment(1, ours=False)
    [write] = plan_threads(report(finding(now=30)), pull.snapshot)
    assert isinstance(write, PostReview)


def test_a_thread_that_someone_edited_is_restored_and_its_fields_are_not_believed():
    pull = Pull()
    pull.review(report(finding()))
    [honest] = pull.bodies
    forged = markers.marked("Accepted", markers.marker(markers.FINDING, id=finding().id, size=99))
    pull.change_comment(1, body=forged, tampered=True)
    assert markers.read_marker(pull.threads[0].comments[0], markers.FINDING) is None
    assert plan_threads(report(), pull.snapshot) == []
    pull.review(report(finding()))
    assert pull.bodies == [honest]


def test_markers_keep_the_size_shown_before_the_present_one():
    pull = Pull()
    for now, state, before in [
        (18, "gating", None),
        (25, "gating", 18),
        (25, "proposed", 18),
        (20, "gating", 25),
    ]:
        pull.review(report(finding(now=now, state=state)))
        fields = markers.read_marker(pull.threads[0].comments[0], markers.FINDING)
        assert (fields["size"], fields.get("before")) == (now, before)
        fields = markers.read_marker(pull.snapshot.comments[0], markers.SUMMARY)
        assert (fields["sizes"], fields["before"].get("3f9a1c2")) == ({"3f9a1c2": now}, before)


def test_a_thread_fits_in_a_comment_whatever_it_quotes():
    long = "` " * 50_000
    causes = (Cause(PATH, 44, long, 1, long),) * 100
    huge = finding(symbol=symbol(long), why=long, detail=long, causes=causes, original=symbol(long))
    [write] = plan_threads(report(huge, notes=(note(long, state="dangling", new_target=long),)), snapshot())
    assert [len(thread.body) <= 65_536 for thread in write.threads] == [True, True]
