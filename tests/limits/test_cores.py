"""A wide change is spread over the cores. Only the sizes from which that happens are lowered."""

import os

import pytest

from ripwire_action.memory.keys import hash_content
from tests.changes import logic
from tests.limits.processes import run_verb
from tests.limits.test_supervisor import HAZARDS
from tests.repo import branchy
from tests.rows import ledger, row

pytestmark = pytest.mark.skipif(os.cpu_count() < 2, reason="one core is never shared")

SPREAD = """
import os, sys, threading
from ripwire_action.cli import cores
from ripwire_action.symbols import change, codebase, gaps, parse
cores.SPREAD_FROM_BYTES = change.WIDE_FUNCTIONS = change.WIDE_BYTES = 1
codebase._KEPT_BYTES = 0
"""
# Says where the parsing and the measuring are done.
TRACED = """
def traced(function):
    def call(*args, **options):
        is_main = threading.current_thread() is threading.main_thread()
        os.write(2, b"fork " if os.getppid() != supervisor_id else b"" if is_main else b"thread ")
        return function(*args, **options)
    return call
supervisor_id = os.getpid()
gaps.outline, parse.measure = traced(gaps.outline), traced(parse.measure)
"""
FAILS = """
supervisor_id, measure = os.getpid(), parse.measure
parse.measure = lambda *args, **options: %s if %s else measure(*args, **options)
"""


@pytest.fixture
def wide(repo):
    def files(size):
        return {f"{topic}.py": logic(topic, topic, size) for topic in ("cart", "tax", "rate", "fee")}

    repo.change(files(10), files(22) | {"copy.py": logic("again", "cart", 22)})
    report = run_verb(repo, "check", "--format", "json").json
    assert [each["state"] for each in report["findings"]].count("gating") == 4
    return report


def test_the_report_is_the_same(repo, wide):
    result = run_verb(repo, "check", "--format", "json", setup=SPREAD + TRACED)
    assert (result.json, set(result.err.split())) == (wide, {"thread", "fork"})


@pytest.mark.parametrize("failure", ["os.abort()", "1 / 0"])
def test_what_the_fork_fails_to_do_is_done_without_it(repo, wide, failure):
    setup = SPREAD + FAILS % (failure, "os.getppid() != supervisor_id")
    assert run_verb(repo, "check", "--format", "json", setup=setup).json == wide


def test_what_fails_in_both_is_no_verdict(repo, wide):
    result = run_verb(repo, "check", setup=SPREAD + FAILS % ("1 / 0", "args[0].definition.name == 'fee'"))
    assert (result.code, result.out, "ZeroDivisionError" in result.err) == (2, "", True)


@HAZARDS
def test_a_file_that_is_too_much_for_its_grammar_costs_only_itself(repo, path, before, after, setup, why):
    repo.change({"a.py": logic("f", "cart", 10), path: before}, {"a.py": logic("f", "cart", 22), path: after})
    result = run_verb(repo, "check", "--format", "json", setup=SPREAD + setup)
    assert [each["symbol"] for each in result.json["findings"]] == ["f"]
    assert [(each["path"], why in each["why"]) for each in result.json["skipped"]] == [(path, True)]


def with_rows(files):
    return files | ledger(*(row(20, path=path, tokens=f"prov=action p={path}:1") for path in files))


def row_states(repo, setup):
    result = run_verb(repo, "acks", "--format", "json", setup=SPREAD + setup)
    return {each["path"]: each["state"] for each in result.json["rows"]}, set(result.err.split())


@pytest.mark.parametrize(
    ("setup", "places"),
    [(TRACED, {"fork"}), (FAILS % ("os.abort()", "os.getppid() != supervisor_id"), set())],
)
def test_files_that_rows_name_are_skimmed_in_forks_or_else_without_them(repo, setup, places):
    repo.commit(with_rows({"a.py": branchy("f", 20), "b.py": branchy("f", 18), "c.py": branchy("f", 3)}))
    assert row_states(repo, setup) == ({"a.py": "current", "b.py": "loose", "c.py": "stale"}, places)


@HAZARDS
def test_a_skimmed_file_that_is_too_much_for_its_grammar_costs_only_its_row(
    repo, path, before, after, setup, why
):
    repo.commit(with_rows({"a.py": branchy("f", 20), path: after}))
    assert row_states(repo, setup)[0] == {"a.py": "current", path: "unjudged"}


@pytest.mark.parametrize(
    ("paths", "state"), [(["a.py"], "healed"), (["z.py"], "healed"), (["a.py", "z.py"], "stale")]
)
def test_a_row_heals_by_content_in_either_half_of_a_tree_unless_both_have_it(repo, paths, state):
    moved = branchy("g", 20)
    tokens = f"cid={hash_content('g', moved.strip().encode())} prov=action p=gone.py:1"
    others = {f"m{size}.py": branchy("h", size) for size in range(1, 5)}
    repo.commit(others | dict.fromkeys(paths, moved) | ledger(row(20, path="gone.py", tokens=tokens)))
    states, _ = row_states(repo, "from ripwire_action.memory import healing\nhealing._MANY_BODIES = 1\n")
    assert list(states.values()) == [state]
