"""Promise 1: a row covers a finding only if token and key are equal, and `now <= magnitude`."""

import pytest

from ripwire_action.memory.keys import hash_text, key_of
from tests.changes import ALL_GATE, POLICY
from tests.repo import branchy
from tests.rows import cid, ledger, row, states


def grow(repo, rows, was=10, now=20, head=None):
    repo.change({"a.py": branchy("f", was), **ledger(*rows)}, {"a.py": branchy("f", now), **(head or {})})


def test_an_unchanged_tree_reports_nothing(repo, check):
    repo.change({"a.py": branchy("f", 40), **ledger(row(20))}, {})
    report = check()
    assert report["verdict"] == "pass"
    assert not any(
        report[part] for part in ("findings", "proposals", "stale", "skipped", "problems", "notes")
    )


@pytest.mark.parametrize(
    ("magnitude", "state", "verdict"),
    [(21, "accepted", "pass"), (20, "accepted", "pass"), (19, "gating", "fail")],
)
def test_one_past_the_row_gates(repo, check, magnitude, state, verdict):
    grow(repo, [row(magnitude)])
    report = check()
    assert (states(report), report["verdict"]) == ({"f": state}, verdict)


def test_an_accepted_finding_stays_visible_with_its_reason(repo, check):
    grow(repo, [row(20, reason="mirrors the spec")])
    [finding] = check()["findings"]
    assert (finding["reason"], finding["key"]) == ("mirrors the spec", key_of("a.py", "", "f"))


@pytest.mark.parametrize(
    "other",
    [
        row(99, name="g", tokens="p=a.py:1"),
        row(99, path="b.py", tokens="p=a.py:1"),
        row(99, scope="C"),
        row(99, kind="nesting"),
        row(99, kind="complexity:preexisting"),
        row(99, kind="Complexity"),
        row(0),
        row(0, tokens="now=99 was=0"),
        *map(row, (-1, "99x", "99.0", 2**32 + 99)),
        "# " + row(99),
    ],
)
def test_no_other_row_covers(repo, check, other):
    repo.change(
        {"a.py": branchy("f", 10) + branchy("g", 30), **ledger(other)},
        {"a.py": branchy("f", 20) + branchy("g", 30)},
    )
    assert states(check()) == {"f": "gating"}


@pytest.mark.parametrize(
    ("origin", "state"), [(":preexisting", "accepted"), (":new-symbol", "gating"), ("", "gating")]
)
def test_a_row_with_no_magnitude_covers_only_its_own_origin(repo, check, origin, state):
    policy = {".github/ripwire.yml": "kinds: {api-surface: {mode: gate}}"}
    rows = ledger(row(0, name="gone", kind=f"api-surface{origin}"))
    repo.change({"a.py": "def gone(a):\n    return a\n\nX = 1\n", **policy, **rows}, {"a.py": "X = 1\n"})
    assert states(check(), "api-surface") == {"gone": state}


@pytest.mark.parametrize(
    ("rows", "state"), [([], "advisory"), ([row(20)], "gating"), ([row(21)], "accepted")]
)
def test_small_growth_gates_only_past_an_agreed_limit(repo, check, rows, state):
    grow(repo, rows, 20, 21)
    assert states(check()) == {"f": state}


@pytest.mark.parametrize(("magnitude", "state"), [(20, "gating"), (21, "advisory")])
def test_deleting_the_row_does_not_lift_its_limit(repo, check, magnitude, state):
    grow(repo, [row(magnitude)], 20, 21, ledger())
    assert states(check()) == {"f": state}


@pytest.mark.parametrize(("magnitude", "state"), [(20, "gating"), (21, "advisory")])
def test_renaming_the_function_does_not_lift_its_limit(repo, check, magnitude, state):
    repo.change({"a.py": branchy("f", 20), **ledger(row(magnitude))}, {"a.py": branchy("g", 21)})
    assert states(check()) == {"g": state}


def test_a_deleted_row_covers_nothing(repo, check):
    grow(repo, [row(30)], head=ledger())
    assert states(check()) == {"f": "gating"}


@pytest.mark.parametrize(("lowered", "state"), [(20, "accepted"), (19, "gating")])
def test_a_lowered_row_holds_at_once(repo, check, lowered, state):
    grow(repo, [row(30)], head=ledger(row(lowered)))
    report = check()
    assert (states(report), report["proposals"]) == ({"f": state}, [])


@pytest.mark.parametrize(
    ("policy", "path"), [("kinds: {complexity: {mode: advise}}", "a.py"), ("", "tests/a.py")]
)
def test_a_limit_gates_only_where_its_kind_can(repo, check, policy, path):
    base = {path: branchy("f", 20), ".github/ripwire.yml": policy, **ledger(row(20, path=path))}
    repo.change(base, {path: branchy("f", 21)})
    [finding] = check()["findings"]
    assert (finding["state"], finding["limit"]) == ("advisory", 20)


@pytest.mark.parametrize(
    ("magnitude", "tokens", "state"), [(6, "prov=action", "accepted"), (6, "", "gating"), (7, "", "accepted")]
)
def test_another_tools_row_is_held_to_ripwires_higher_count(repo, check, magnitude, tokens, state):
    base = {
        "a.py": "def _f(a):\n    return a\n",
        POLICY: ALL_GATE,
        **ledger(row(magnitude, "_f", kind="params", tokens=tokens)),
    }
    repo.change(base, {"a.py": "def _f(a, b, c, *, d, e, g):\n    return a\n"})
    report = check()
    assert states(report, "params") == {"_f": state}
    assert ("counts 7" in report["findings"][0]["why"]) == (state == "gating")


@pytest.mark.parametrize(
    ("now", "state", "limit"), [(17, "accepted", None), (19, "accepted", None), (20, "gating", 19)]
)
def test_of_two_rows_on_one_symbol_the_larger_speaks(repo, check, now, state, limit):
    grow(repo, [row(18), f"ack complexity {hash_text('f')} 19 legacy\n"], 16, now)
    [finding] = check()["findings"]
    assert (finding["state"], finding["limit"], finding["magnitude"]) == (state, limit, None if limit else 19)
    assert "ripwire wrote" not in finding["why"]


def test_growth_within_the_larger_of_two_deleted_rows_passes_no_limit(repo, check):
    grow(repo, [row(20), f"ack complexity {hash_text('f')} 21 legacy\n"], 20, 21, ledger())
    assert states(check()) == {"f": "advisory"}


def test_a_row_covers_only_its_own_kind_of_a_symbols_findings(repo, check):
    grow(repo, [row(99, kind="verbosity")], 10, 40)
    report = check()
    assert (states(report), states(report, "verbosity")) == ({"f": "gating"}, {"f": "accepted"})


@pytest.mark.parametrize(("scope", "state"), [("C", "accepted"), ("", "gating")])
def test_outside_go_a_method_is_covered_only_under_its_scope(repo, check, scope, state):
    base, head = ({"a.py": "class C:\n" + branchy("f", size, "    ")} for size in (10, 20))
    repo.change({**base, **ledger(row(20, scope=scope))}, head)
    assert states(check()) == {"C.f": state}


def go_method(receiver, branches):
    return (
        f"func (r *{receiver}) run(x int) {{\n"
        + "".join(f"\tif x == {n} {{ x++ }}\n" for n in range(branches))
        + "}\n"
    )


@pytest.mark.parametrize(("scope", "b_state"), [("A", "gating"), ("", "accepted")])
def test_both_go_forms_are_read_and_the_older_one_covers_namesakes(repo, check, scope, b_state):
    def source(branches):
        return {"a.go": "package a\n" + go_method("A", branches) + go_method("B", branches)}

    repo.change({**source(10), **ledger(row(20, "run", "a.go", scope=scope))}, source(20))
    report = check()
    assert states(report) == {"A.run": "accepted", "B.run": b_state}
    assert key_of("a.go", "A", "run") in {finding["key"] for finding in report["findings"]}


@pytest.mark.parametrize(("other", "state"), [("g", "accepted"), ("f", "gating")])
def test_a_legacy_key_is_read_only_if_it_is_unambiguous(repo, check, other, state):
    rows = ledger(f"ack complexity {hash_text('f')} 20 old\n")
    repo.change(
        {"a.py": branchy("f", 10), "b.py": f"def {other}():\n    f()\n", **rows}, {"a.py": branchy("f", 20)}
    )
    assert states(check()) == {"f": state}


def test_a_row_follows_a_file_that_the_change_renames(repo, check):
    repo.change({"a.py": branchy("f", 15), **ledger(row(18))}, {"a.py": None, "b.py": branchy("f", 18)})
    assert states(check()) == {"f": "accepted"}


def test_a_row_does_not_follow_a_function_that_moves_to_another_file_and_grows(repo, check):
    filler = "".join(f"NAME_{n} = {n}\n" for n in range(50))
    base = {"a.py": filler + branchy("f", 15), **ledger(row(26, tokens=cid(branchy("f", 15))))}
    repo.change(base, {"a.py": filler, "b.py": branchy("f", 26)})
    assert states(check()) == {"f": "gating"}


@pytest.mark.parametrize("tokens", ["", "p=a.py:1"])
@pytest.mark.parametrize(("successor", "state"), [(None, "accepted"), ("g", "accepted"), ("f", "gating")])
def test_a_row_follows_renames_in_the_bases_history_unless_its_key_is_live_again(
    repo, check, tokens, successor, state
):
    repo.commit({"a.py": branchy("f", 9), **ledger(row(20, tokens=tokens))})
    repo.commit({"a.py": None, "b.py": branchy("f", 10)})
    repo.commit({"b.py": None, "c.py": branchy("f", 10)})
    repo.change({"a.py": branchy(successor, 1)} if successor else {}, {"c.py": branchy("f", 20)})
    assert states(check()) == {"f": state}


def test_a_row_does_not_follow_a_file_that_was_deleted_and_an_unrelated_one_added(repo, check):
    repo.commit({"a.py": "def f():\n    return 'unrelated'\n", **ledger(row(20))})
    repo.change({"a.py": None, "b.py": branchy("f", 10)}, {"b.py": branchy("f", 20)})
    assert states(check()) == {"f": "gating"}


def test_a_row_does_not_follow_a_function_that_is_renamed_and_rewritten(repo, check):
    repo.change(
        {"a.py": branchy("f", 15), **ledger(row(30, tokens=cid(branchy("f", 15))))},
        {"a.py": branchy("g", 26)},
    )
    assert states(check()) == {"g": "gating"}


@pytest.mark.parametrize(
    ("elsewhere", "state"),
    [({}, "accepted"), ({"b.py": branchy("twin", 20)}, "gating"), ({"old.py": branchy("f", 1)}, "gating")],
    ids=["gone and unique", "two have its cid", "its symbol lives"],
)
def test_a_row_follows_its_content(repo, check, elsewhere, state):
    rows = ledger(row(20, path="old.py", tokens=cid(branchy("f", 20))))
    repo.change({"a.py": branchy("g", 10), **elsewhere, **rows}, {"a.py": branchy("g", 20)})
    assert states(check()) == {"g": state}


@pytest.mark.parametrize(
    ("name", "now", "state"), [("g", 26, "accepted"), ("g", 27, "gating"), ("h", 26, "gating")]
)
def test_a_row_that_healed_on_the_base_holds_while_its_function_is_edited_in_place(
    repo, check, name, now, state
):
    rows = ledger(row(26, tokens=cid(branchy("f", 15))))
    repo.change({"a.py": branchy("g", 15), **rows}, {"a.py": branchy(name, now)})
    assert states(check()) == {name: state}


def test_a_findings_id_survives_a_push_a_rename_and_a_rebase(repo, check):
    grow(repo, [])
    [before] = check()["findings"]
    repo.commit({"a.py": "import os\n\n" + branchy("g", 21)})
    repo.git("checkout", "-q", "main")
    repo.commit({"b.py": "X = 1\n"})
    repo.git("rebase", "-q", "main", "topic")
    after = check()["findings"][0]
    assert (after["id"], after["now"], len(after["id"])) == (before["id"], 21, 7)


def test_namesakes_have_ids_of_their_own(repo, check):
    repo.change({"a.py": branchy("f", 10) + branchy("f", 11)}, {"a.py": branchy("f", 20) + branchy("f", 21)})
    assert len({finding["id"] for finding in check()["findings"] if finding["kind"] == "complexity"}) == 2
