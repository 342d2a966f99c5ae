"""`check` and `replay` on repositories as people have them."""

import os
import subprocess
import sys

import pytest

from ripwire_action.cli.main import main
from tests.repo import Repo, branchy
from tests.rows import ledger, row, states

GATING = {"f": "gating"}


def one_line_refusal(result, cause):
    return (result.code, result.out, result.err.count("\n"), cause in result.err) == (2, "", 1, True)


def test_the_head_is_the_working_tree_or_the_index_or_a_commit(repo, cli, check):
    base, head = repo.change({"a.py": branchy("f", 10)}, {"a.py": branchy("f", 20)})
    repo.write({"a.py": branchy("f", 21)})
    repo.git("add", "a.py")
    repo.write({"a.py": branchy("f", 22)})
    reports = check(), check("--staged"), check("--head", "HEAD")
    assert [(each["findings"][0]["now"], each["base"], each["head"]) for each in reports] == [
        (22, base, None),
        (21, base, None),
        (20, base, head),
    ]
    assert cli("check").code == 1


def test_untracked_files_count_and_ignored_ones_and_nested_repositories_do_not(repo, check):
    repo.commit({".gitignore": "ignored.py\n"})
    repo.write({"new.py": branchy("f", 35), "ignored.py": branchy("g", 35)})
    Repo(repo.path / "nested").write({"c.py": branchy("h", 35)})
    assert states(check()) == GATING


def test_checking_leaves_the_repository_as_it_was(repo, check):
    def contents():
        return {file: file.read_bytes() for file in repo.path.rglob("*") if file.is_file()}

    repo.commit({"a.py": branchy("f", 10)})
    repo.write({"a.py": branchy("f", 20), "new.txt": "new"})
    before = contents()
    assert (states(check()), contents()) == (GATING, before)


def test_the_bases_own_changes_are_not_blamed(repo, check):
    repo.change({"a.py": branchy("f", 20)}, {"b.py": "X = 1\n"})
    repo.git("checkout", "-q", "main")
    repo.commit({"a.py": branchy("f", 1)})
    assert check("--head", "topic")["findings"] == []


@pytest.mark.parametrize(
    "path",
    [
        "a b.py",
        "q\"u'o.py",
        "日本語/é.py",
        "-rf.py",
        ":(top)*.py",
        "new\nline.py",
        os.fsdecode(b"caf\xe9.py"),
    ],
    ids=ascii,
)
def test_any_path_is_analysed_and_can_be_accepted(repo, cli, check, path):
    repo.change({path: branchy("f", 10)}, {path: branchy("f", 20)})
    [finding] = check()["findings"]
    assert (finding["path"], cli("ack", finding["id"], "--reason", "why").code) == (path, 0)
    assert states(check()) == {"f": "proposed"}


def test_links_and_submodules_are_not_followed(repo, check, tmp_path):
    (tmp_path / "outside.py").write_text(branchy("f", 40))
    first = repo.commit({"a.py": "X = 1\n"})
    (repo.path / "link.py").symlink_to(tmp_path / "outside.py")
    (repo.path / "loop.py").symlink_to("loop.py")
    repo.git("checkout", "-q", "-b", "topic")
    repo.git("add", "-A")
    repo.git("update-index", "--add", "--cacheinfo", f"160000,{first},module.py")
    repo.git("commit", "-q", "-m", "links")
    assert check()["findings"] == check("--head", "topic")["findings"] == []


def test_attributes_hide_nothing_and_no_program_of_the_repository_runs(repo, check, tmp_path):
    repo.commit({"a.py": branchy("f", 10), ".gitattributes": "*.py export-ignore -diff filter=x diff=x\n"})
    program = repo.path / ".git/hooks/post-index-change"
    program.parent.mkdir()
    program.write_text(f"#!/bin/sh\ntouch {tmp_path}/ran\n")
    program.chmod(0o755)
    for key in ("filter.x.clean", "filter.x.process", "diff.x.textconv", "diff.external", "core.fsmonitor"):
        repo.git("config", key, str(program))
    repo.git("config", "filter.x.required", "true")
    repo.write({"a.py": branchy("f", 20)})
    assert (states(check()), (tmp_path / "ran").exists()) == (GATING, False)


def test_a_huge_untracked_file_is_named_only_if_it_is_source(repo, check):
    repo.commit({"a.py": ""})
    for name in ("data.bin", "big.js"):
        with (repo.path / name).open("wb") as file:
            file.truncate(1 << 32)
    assert [each["path"] for each in check()["skipped"]] == ["big.js"]


def test_a_detached_head_a_linked_worktree_and_a_bare_clone_work(repo, check, tmp_path):
    repo.change({"a.py": branchy("f", 10)}, {"a.py": branchy("f", 20)})
    repo.git("worktree", "add", "-q", "--detach", str(tmp_path / "a:b"))
    repo.git("clone", "-q", "--bare", ".", str(tmp_path / "bare"))
    assert states(check("--repo", str(tmp_path / "a:b"))) == GATING
    assert states(check("--repo", str(tmp_path / "bare"), "--head", "topic")) == GATING


def test_the_default_base_is_the_remotes_default_branch(repo, check, tmp_path):
    repo.commit({"a.py": branchy("f", 10)})
    repo.git("branch", "-m", "develop")
    repo.git("clone", "-q", ".", str(tmp_path / "clone"))
    Repo(tmp_path / "clone").commit({"a.py": branchy("f", 20)})
    assert states(check("--repo", str(tmp_path / "clone"))) == GATING


@pytest.mark.parametrize("ref", ["nope", "--output=x", "", "main:a.py", "ma\0in"])
def test_an_unknown_ref_is_refused(repo, cli, ref):
    repo.commit({"a.py": ""})
    assert one_line_refusal(cli("check", f"--base={ref}"), "names no commit")
    assert one_line_refusal(cli("check", f"--head={ref}"), "names no commit")


def test_a_folder_with_no_repository_is_refused(cli, tmp_path):
    assert one_line_refusal(cli("check", "--repo", str(tmp_path / "nowhere")), "--repo")


def test_a_first_commit_is_compared_with_nothing(repo, check):
    repo.write({"a.py": branchy("f", 35)})
    assert (states(check()), check("--staged")["verdict"]) == (GATING, "pass")
    repo.commit()
    assert check()["findings"] == []


def test_with_no_default_branch_the_base_must_be_named(repo, cli):
    repo.commit({"a.py": ""})
    repo.git("branch", "-m", "develop")
    assert one_line_refusal(cli("check"), "--base")


def test_unrelated_histories_are_refused(repo, cli):
    repo.commit({"a.py": ""})
    repo.git("checkout", "-q", "--orphan", "topic")
    repo.commit({"b.py": ""})
    assert one_line_refusal(cli("check"), "unrelated")


def test_a_shallow_clone_works_if_it_holds_the_merge_base(repo, cli, check, tmp_path):
    repo.commit({"a.py": branchy("f", 9), **ledger(row(5, "other"))})
    repo.change({"a.py": branchy("f", 10)}, {"a.py": branchy("f", 20)})
    repo.commit()
    for depth in ("1", "3"):
        repo.git(
            "clone", "-q", "--depth", depth, "--no-single-branch", repo.path.as_uri(), str(tmp_path / depth)
        )
    assert one_line_refusal(
        cli("check", "--repo", str(tmp_path / "1"), "--base", "origin/main"), "--unshallow"
    )
    assert states(check("--repo", str(tmp_path / "3"), "--base", "origin/main")) == GATING


def test_a_crash_is_exit_2_and_no_verdict(repo, cli, monkeypatch):
    repo.commit({"a.py": ""})
    monkeypatch.setattr("ripwire_action.gate.assessment.ratchet", lambda *_: 1 / 0)
    result = cli("check")
    assert (result.code, result.out, "ZeroDivisionError" in result.err) == (2, "", True)


def test_a_change_with_no_source_loads_no_grammar_and_no_heavy_library(repo):
    repo.change({"a.py": branchy("f", 10)}, {"README.md": "words"})
    command = [sys.executable, "-X", "importtime", "-m", "ripwire_action", "check", "--repo", repo.path]
    done = subprocess.run(command, capture_output=True, text=True, check=True)
    loaded = {line.split()[-1].partition(".")[0] for line in done.stderr.splitlines()}
    assert "ripwire_action" in loaded
    assert not loaded & {"tree_sitter_python", "jinja2", "github", "yaml", "rapidfuzz", "ahocorasick_rs"}


def test_the_version_is_the_packages(capsys):
    with pytest.raises(SystemExit):
        main(["--version"])
    assert capsys.readouterr().out.removeprefix("ripwire-action ")[0].isdigit()


def test_replay_judges_each_merge_as_a_whole_with_the_rows_that_it_left(repo, cli):
    repo.change({"a.py": branchy("f", 10)}, {"a.py": branchy("f", 15)})
    repo.commit({"a.py": branchy("f", 20)})
    repo.git("checkout", "-q", "main")
    repo.git("merge", "-q", "--no-ff", "topic", "-m", "Merge topic")
    repo.commit({"a.py": branchy("f", 28), **ledger(row(28))}, "Accepted")
    merges = cli("replay", "--format", "json").json["merges"]
    assert [(each["subject"], each["report"]["verdict"]) for each in merges] == [
        ("Accepted", "pass"),
        ("Merge topic", "fail"),
    ]
    text = cli("replay").out
    assert all(
        part in text for part in ("f: complexity 10 → 20", "1 of 2 merges", "█", "1 gating of 2", "short")
    )
    assert cli("replay", "--last", "1").out.startswith("0 of 1 merge ")


def test_replay_says_what_another_policy_would_change(repo, cli, tmp_path):
    repo.commit({"a.py": branchy("f", 10)})
    repo.commit({"a.py": branchy("f", 20)}, "Grow")
    policy = tmp_path / "lax.yml"
    policy.write_text("kinds: {complexity: {bar: 20}}")
    assert "fail → pass" in cli("replay", "--policy", str(policy)).out
    policy.write_text("\nkind: {}")
    assert one_line_refusal(cli("replay", "--policy", str(policy)), "lax.yml, line 2")
    assert one_line_refusal(cli("replay", "--policy", str(tmp_path / "none")), "No such file")
