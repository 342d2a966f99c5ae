import pytest

from tests.fake_github import FakeGitHub


@pytest.fixture
def hub(repo, cli, tmp_path, monkeypatch):
    cli("init", "--owner", "@reviewer")
    repo.commit()
    with FakeGitHub(tmp_path / "hub") as hub:
        hub.commit({".github/CODEOWNERS": "* @reviewer\n"})
        repo.git("remote", "add", "origin", f"{hub.url}/{hub.repository}.git")
        monkeypatch.setenv("GITHUB_API_URL", hub.api_url)
        monkeypatch.setenv("GH_TOKEN", hub.token({"contents": "read"}).secret)
        yield hub


def branch_rule(cli):
    result = cli("doctor", "--format", "json")
    states = [check["state"] for check in result.json["checks"] if check["check"] == "branch-rule"]
    assert result.code == ("problem" in states)
    return states


@pytest.mark.parametrize(
    ("rule", "expected"),
    [
        (None, ["problem", "problem"]),
        ({"checks": ("ripwire",), "code_owners": True}, ["ok", "ok"]),
        ({"checks": ("tests",), "code_owners": True}, ["problem", "ok"]),
        ({"checks": ("ripwire",)}, ["ok", "problem"]),
        ({"checks": ("ripwire",), "code_owners": True, "classic": True}, ["ok", "not-checked"]),
    ],
)
def test_the_branch_rule_is_read_and_nothing_is_written(hub, cli, rule, expected):
    if rule:
        hub.protect("main", **rule)
    assert branch_rule(cli) == expected
    assert not any(request.write for request in hub.requests)


def test_an_administrator_sees_classic_protection(hub, cli, monkeypatch):
    hub.protect("main", checks=("ripwire",), classic=True)
    monkeypatch.setenv("GITHUB_TOKEN", hub.token({"contents": "read", "administration": "read"}).secret)
    assert branch_rule(cli) == ["ok", "problem"]


def test_an_owner_that_github_rejects_is_a_problem(hub, cli):
    hub.protect("main", checks=("ripwire",), code_owners=True)
    hub.commit({".github/CODEOWNERS": "* @reviewer\n/.github/ @acme\n"})
    result = cli("doctor")
    assert result.code == 1
    assert "GitHub rejects line 2 of CODEOWNERS on main." in result.out


def test_a_refused_token_checks_nothing_and_is_not_shown(hub, cli, monkeypatch):
    monkeypatch.setenv("GH_TOKEN", "expired-token")
    assert branch_rule(cli) == ["not-checked"]
    assert "expired-token" not in cli("doctor").out


def test_the_token_does_not_follow_the_remote(hub, cli, monkeypatch):
    monkeypatch.delenv("GITHUB_API_URL")
    monkeypatch.setattr("ripwire_action.github.settings.branch_rules", lambda *_: pytest.fail("it was sent"))
    assert "Set GITHUB_API_URL" in cli("doctor").out
    assert hub.requests == []
