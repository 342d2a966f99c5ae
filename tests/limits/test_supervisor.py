"""Real grammars crash, hang and eat memory here. Only the limits are lowered."""

import signal
import sys
import threading

import anyio
import pytest
from mcp import Client, StdioServerParameters

from tests.action.scenes import cart, grown, harmless
from tests.limits.processes import Action, command, run_verb
from tests.repo import branchy

CPP = "int f(int a) { return a; }\n"
PYTHON = "def f(a):\n    return a\n"
DEEP = "".join(" " * depth + "if a:\n" for depth in range(600)) + " " * 600 + "'a'\n"
CRASHES = "syntax.MAX_INDENTS = 10_000"
SLOW = "a<b," * 1_000_000
on_linux = pytest.mark.skipif(sys.platform != "linux", reason="no other system holds a process to the cap")

HAZARDS = pytest.mark.parametrize(
    ("path", "before", "after", "setup", "why"),
    [
        pytest.param("odd.py", PYTHON, DEEP, CRASHES, "crashes its grammar", id="crash"),
        pytest.param("odd.cpp", CPP, SLOW, "supervisor.MAX_PARSE_SECONDS = 0.2", "0.2 s", id="hang"),
        pytest.param(
            "odd.cpp", CPP, SLOW, "supervisor.MAX_PARSE_MIB = 40", "40 MiB", id="memory", marks=on_linux
        ),
    ],
)


@HAZARDS
def test_check_names_the_file_and_measures_the_rest(repo, path, before, after, setup, why):
    repo.change(cart(12) | {path: before}, cart(23) | {path: after})
    result = run_verb(repo, "check", "--format", "json", setup=setup)
    assert (result.code, result.err) == (1, "")
    assert [finding["symbol"] for finding in result.json["findings"]] == ["total"]
    assert [(each["path"], why in each["why"]) for each in result.json["skipped"]] == [(path, True)]


@HAZARDS
def test_the_action_holds_for_review_what_it_could_measure_at_base(hub, path, before, after, setup, why):
    hub.commit({path: before})
    pull = hub.open({path: after})
    action = Action(pull, setup)
    run = action.finish()
    assert (run.code, run.report["verdict"], pull.status.state) == (0, "pending", "pending")
    assert why in pull.summary
    assert not list(action.temp.iterdir())


def test_a_source_that_crashed_at_base_is_measured_once_it_is_mended(repo):
    repo.change({"odd.py": DEEP}, {"odd.py": PYTHON})
    report = run_verb(repo, "check", "--format", "json", setup=CRASHES).json
    assert [each["why"] for each in report["skipped"]] == [
        "`f` could not be measured at base, and so cannot be compared"
    ]


def test_too_many_such_files_are_an_error(repo):
    repo.change(cart(1), {f"odd{n}.py": f"{DEEP}# {n}\n" for n in range(2)})
    assert run_verb(repo, "check", setup=f"{CRASHES}; supervisor.MAX_REFUSED = 2").code == 0
    result = run_verb(repo, "check", setup=f"{CRASHES}; supervisor.MAX_REFUSED = 1")
    assert (result.code, result.out) == (2, "")
    assert "too much for their grammars" in result.err


CRASH_AFTER_PARSING = """
import os
from ripwire_action.symbols import parse
parse.SourceFile.metrics = lambda *_: os.abort()
"""


def test_a_crash_outside_a_grammar_is_no_verdict(repo):
    repo.change(cart(12), cart(13))
    result = run_verb(repo, "check", setup=CRASH_AFTER_PARSING)
    assert (result.code, result.out) == (2, "")
    assert "signal 6" in result.err


def test_a_crash_outside_a_grammar_takes_an_earlier_success_back(hub):
    pull = harmless(hub)
    pull.run()
    assert pull.status.state == "success"
    pull.comment("/ripwire check")
    run = Action(pull, CRASH_AFTER_PARSING).finish()
    assert (run.code, run.outputs, pull.status.state) == (2, {}, "error")
    assert "signal 6" in run.job_summary


def interrupted(pull, number):
    """Runs the action, and signals it as it waits for its first fetch."""
    waiting, ended = threading.Event(), threading.Event()
    pull.hub.meanwhile("git", lambda: (waiting.set(), ended.wait(60)))
    action = Action(pull)
    assert waiting.wait(60)
    action.process.send_signal(number)
    run = action.finish()
    ended.set()
    return action, run


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM])
def test_a_cancelled_job_sets_an_error_and_cleans_up(hub, number):
    pull = grown(hub)
    action, run = interrupted(pull, number)
    assert (run.code, pull.status.state, run.err) == (2, "error", "ripwire-action: interrupted.\n")
    assert not list(action.temp.iterdir())


def test_the_worker_does_not_outlive_a_killed_supervisor(hub):
    _, run = interrupted(grown(hub), signal.SIGKILL)
    assert (run.code, run.writes) == (-signal.SIGKILL, [])


def test_help_and_misuse_keep_their_exit_codes(repo):
    helped, misused = run_verb(repo, "--help"), run_verb(repo, "check", "--nonsense")
    assert (helped.code, "verbs" in helped.out, misused.code, "--nonsense" in misused.err) == (
        0,
        True,
        2,
        True,
    )


@on_linux
def test_an_agents_server_outlives_a_grammar_and_imports_nothing_of_the_repository(repo):
    trap = {"json.py": "raise SystemExit(9)"}
    repo.change(
        {"a.py": branchy("f", 12), "odd.cpp": CPP} | trap, {"a.py": branchy("f", 23), "odd.cpp": SLOW}
    )
    program, *args = command()
    server = StdioServerParameters(command=program, args=[*args, "mcp"], cwd=repo.path)

    async def talk():
        async with Client(server) as client:
            return await client.call_tool("report", {}), await client.call_tool("guide", {"kind": "params"})

    report, guide = anyio.run(talk)
    assert report.structured_content["verdict"] == "fail"
    assert "to parse" in str(report.structured_content["skipped"])
    assert not guide.is_error
