"""An event goes in, and a review and a status come out."""

from pathlib import Path

import pytest

from ripwire_action.model.report import POLICY
from tests.action.scenes import cart, grown, harmless, ledger, many_findings, names
from tests.fake_github import WRITE, FakeGitHub
from tests.repo import branchy


def test_a_gating_finding_gets_a_status_a_thread_a_summary_and_outputs(hub):
    pull = grown(hub)
    run = pull.run()

    assert (run.code, pull.status.state, run.commands) == (0, "failure", [])
    assert pull.status.target_url.endswith(f"/acme/shop/actions/runs/{run.step.env['GITHUB_RUN_ID']}")
    [thread] = pull.threads
    assert (thread.path, thread.line) == ("cart.py", 26)
    assert "12 → 23" in thread.body
    assert f"#discussion_r{thread.comments[0].id}" in pull.summary
    assert "total" in run.job_summary
    assert [run.outputs[name] for name in ("verdict", "gating", "accepted")] == ["fail", "1", "0"]
    assert [(each["symbol"], each["now"]) for each in run.report["findings"]] == [("total", 23)]


def test_with_nothing_to_tell_there_is_a_status_and_no_comment(hub):
    pull = harmless(hub)
    run = pull.run()
    assert (pull.status.state, run.outputs["verdict"]) == ("success", "pass")
    assert names(run.writes) == ["create_status"]


@pytest.mark.parametrize("findings", [1, 60])
def test_a_first_review_takes_15_requests_at_most_and_a_rerun_10_reads(hub, findings):
    pull = many_findings(hub, findings)
    pull.approve()
    first, second = pull.run(), pull.run()

    assert first.outputs["gating"] == str(findings)
    assert len(first.requests) <= 15
    assert len(second.requests) <= 10
    assert (second.writes, first.waits, second.waits) == ([], [], [])


def test_a_fix_turns_the_status_green_and_resolves_the_thread(hub):
    pull = grown(hub)
    pull.run()
    pull.push(cart(13))
    pull.run()

    assert pull.status.state == "success"
    assert [thread.resolved for thread in pull.threads] == [True]
    assert len(pull.bot_comments) == 1
    assert "❌" not in pull.summary
    assert pull.run().writes == []


def test_a_token_that_cannot_resolve_still_says_that_it_is_fixed_and_tries_only_once(hub):
    pull, permissions = grown(hub), WRITE | {"contents": "read"}
    pull.run(permissions=permissions)
    before = pull.threads[0].body
    pull.push(cart(13))

    assert pull.run(permissions=permissions).code == 0
    assert not pull.threads[0].resolved
    assert pull.threads[0].body != before
    assert pull.run(permissions=permissions).writes == []


@pytest.mark.parametrize(("by_person", "resolved"), [(False, False), (True, True)])
def test_a_finding_that_returns_reopens_its_thread_but_never_against_a_person(hub, by_person, resolved):
    pull = grown(hub)
    pull.run()
    if by_person:
        pull.resolve(pull.threads[0])
    for complexity in (13, 24):
        pull.push(cart(complexity))
        pull.run()
    assert [thread.resolved for thread in pull.threads] == [resolved]
    assert pull.status.state == "failure"


@pytest.mark.parametrize(("now", "state", "accepted"), [(23, "success", "1"), (24, "failure", "0")])
def test_a_row_on_the_base_covers_up_to_its_size_and_the_finding_stays_in_sight(hub, now, state, accepted):
    hub.commit(cart(12) | ledger(23))
    pull = hub.open(cart(now))
    assert (pull.run().outputs["accepted"], pull.status.state) == (accepted, state)
    assert "a flat table" in pull.threads[0].body


def test_a_thread_can_stand_on_a_deleted_line(hub):
    helper = "def _tax(x):\n    return x * 2\n"
    hub.commit({"cart.py": f"{helper}\n\ndef total(x):\n    x = _tax(x)\n    return x\n"})
    pull = hub.open({"cart.py": f"{helper}\n\ndef total(x):\n    return x\n"})
    pull.run()
    assert [(thread.original.side, thread.line) for thread in pull.threads] == [("LEFT", 6)]


def test_a_draft_gets_its_threads_once_it_is_ready(hub):
    pull = grown(hub, draft=True)
    pull.run()
    assert (pull.status.state, pull.threads) == ("failure", [])
    pull.mark_ready()
    pull.run()
    assert len(pull.threads) == 1


def test_under_a_root_threads_use_the_paths_of_the_repository(hub):
    hub.commit({POLICY: "root: app\n", "app/cart.py": branchy("total", 12)})
    pull = hub.open({"app/cart.py": branchy("total", 23)})
    assert pull.run().report["findings"][0]["path"] == "cart.py"
    assert [thread.path for thread in pull.threads] == ["app/cart.py"]


def test_an_enterprise_server_is_reached_through_the_runners_urls(tmp_path):
    with FakeGitHub(tmp_path, enterprise=True) as hub:
        pull = grown(hub)
        run = pull.run()
    assert (pull.status.state, len(pull.threads)) == ("failure", 1)
    assert {request.url.split("/")[4] for request in run.requests} == {"v3", "graphql"}


def test_in_the_container_the_report_is_named_relative_to_the_workspace(hub, tmp_path, monkeypatch):
    monkeypatch.setattr("ripwire_action.cli.job.outputs.MOUNTED_WORKSPACE", tmp_path)
    run = harmless(hub).run(env={"GITHUB_WORKSPACE": str(tmp_path), "RUNNER_TEMP": "/not/mounted"})
    report = Path(run.outputs["report"])
    assert not report.is_absolute()
    assert '"verdict": "pass"' in (tmp_path / report).read_text()
    assert (tmp_path / report).stat().st_mode & 0o044 == 0o044


def test_the_pull_requests_text_gives_the_runner_no_command_and_the_token_shows_nowhere(hub):
    path = "::add-mask::x ##[error]y\n::warning::z.py"
    hub.commit({path: branchy("total", 12)})
    pull = hub.open({path: branchy("total", 23)})
    run = pull.run(process=True)

    assert (run.outputs["gating"], run.commands) == ("1", [])
    assert "::stop-commands::" in run.out
    left = [file.read_bytes() for file in run.step.directory.rglob("*") if file.is_file()]
    assert run.step.token.secret not in f"{run.out} {run.err} {left} {[each.body for each in run.writes]}"
