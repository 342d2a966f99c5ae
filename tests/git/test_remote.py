"""The action's private repository fetches only what is asked for."""

import random

import pytest

from ripwire_action.git.remote import Remote
from ripwire_action.model.errors import CannotRun
from ripwire_action.model.repository import MAX_FILE_BYTES, FileChange
from tests.repo import Repo, branchy


@pytest.fixture
def served(repo):
    repo.git("config", "uploadpack.allowFilter", "true")
    repo.git("config", "uploadpack.allowAnySHA1InWant", "true")
    return repo.path.as_uri()


def fetched(remote):
    return sum(pack.stat().st_size for pack in remote.top.glob("objects/pack/*.pack"))


def noise(seed):
    return random.Random(seed).randbytes(100_000)


def test_only_the_blobs_that_are_read_are_fetched(repo, served):
    head = repo.commit({"a.py": "wanted", "asset.bin": noise(1)})
    with Remote(served, "token", None) as remote:
        remote.fetch([head])
        assert (remote.tree(head).read("a.py"), remote.tree(head).read("absent")) == (b"wanted", None)
        assert fetched(remote) < 5000
        assert (remote.tree(head).read("asset.bin"), fetched(remote) > 100_000) == (noise(1), True)
        assert "token" not in (remote.top / "config").read_text()
    assert not remote.top.exists()


def test_blobs_are_borrowed_from_a_shallow_workspace_whose_files_are_not_trusted(repo, served, tmp_path):
    first = repo.commit({"asset.bin": noise(1)})
    head = repo.commit({"a.py": "committed"})
    repo.git("clone", "-q", "--depth=1", served, str(tmp_path / "workspace"))
    Repo(tmp_path / "workspace").write({"a.py": "tampered!", "asset.bin": None})
    with Remote(served, "token", tmp_path / "workspace") as remote:
        remote.fetch([head])
        assert dict(remote.tree(head).read_many(["a.py", "asset.bin"])) == {
            "a.py": b"committed",
            "asset.bin": noise(1),
        }
        assert [commit.sha for commit in remote.history(head).commits()] == [head, first]
        assert fetched(remote) < 5000


def test_renames_are_found_between_commits_and_in_history(repo, served):
    first = repo.commit({"a.py": branchy("f", 10), "same.bin": noise(1)})
    second = repo.commit({"a.py": None, "b.py": branchy("f", 11), "same.bin": None, "moved.bin": noise(1)})
    head = repo.commit({"c.py": ""})
    with Remote(served, "token", None) as remote:
        remote.fetch([first, second, head])
        changes = remote.tree(second).changes(remote.tree(first))
        assert set(changes) == {FileChange("a.py", "b.py"), FileChange("same.bin", "moved.bin")}
        assert [remote.history(head).earlier_paths(path) for path in ("b.py", "c.py")] == [["a.py"], []]


def test_history_is_fetched_only_as_far_back_as_asked(repo, served):
    day = 86_400
    shas = [repo.commit({"a": str(n)}, date=f"@{1_700_000_000 + n * day} +0000") for n in range(30)]
    with Remote(served, "token", None) as remote:
        remote.fetch(shas[-1:])
        recent = remote.history(shas[-1]).commits(["a"], since=1_700_000_000 + 27 * day)
        assert [(commit.sha, commit.parents) for commit in recent] == [
            (shas[n], (shas[n - 1],)) for n in (29, 28, 27)
        ]
        assert remote.is_shallow()
        assert list(remote.history(shas[-1]).versions("a", shas[-2:])) == [b"28", b"29"]


def test_a_file_past_the_limit_is_cut_and_the_next_is_whole(repo, served):
    head = repo.commit({"big": bytes(2 * MAX_FILE_BYTES + 5), "small": "whole"})
    with Remote(served, "token", None) as remote:
        remote.fetch([head])
        files = dict(remote.tree(head).read_many(["big", "small"]))
    assert (len(files["big"]), files["small"]) == (MAX_FILE_BYTES + 1, b"whole")


@pytest.mark.parametrize("sha", ["1" * 40, "main", "--upload-pack=x"])
def test_a_commit_that_cannot_be_fetched_is_an_error(repo, served, sha):
    repo.commit()
    with Remote(served, "token", None) as remote, pytest.raises(CannotRun):
        remote.fetch([sha])


def test_git_is_stopped_at_its_limits(repo, monkeypatch):
    from ripwire_action.git import process

    monkeypatch.setattr(process, "MAX_SECONDS", 0.1)
    monkeypatch.setattr(process, "MAX_OUTPUT_BYTES", 1000)
    git = process.Git(repo.path, config={"alias.hang": "!sleep 60", "alias.flood": "!yes"})
    with pytest.raises(CannotRun, match="took over"):
        git.run("hang")
    with pytest.raises(CannotRun, match="printed over"):
        git.run("flood")


def test_expected_files_come_with_the_next_fetch(repo, served):
    head = repo.commit({"a": "1", "dir/b": "2", "c": "3"})
    with Remote(served, "token", None) as remote:
        remote.fetch([head])
        remote.expect(head, ["dir/b", "absent"])
        packs = []
        for path in ("a", "dir/b", "c"):
            remote.tree(head).read(path)
            packs.append(len(list(remote.top.glob("objects/pack/*.pack"))))
    assert packs == [2, 2, 3]


@pytest.mark.parametrize(("deleted", "added"), [(2, 1), (1, 2)])
def test_renames_are_found_among_files_with_the_same_contents(repo, served, deleted, added):
    old = {f"old{n}/__init__.py": "" for n in range(deleted)} | {"gone.py": "X = 1\n"}
    new = {f"new{n}/__init__.py": "" for n in range(added)} | {"other.py": "Y = 2\n"}
    base, head = repo.commit(old), repo.commit(dict.fromkeys(old) | new)
    with Remote(served, "token", None) as remote:
        remote.fetch([base, head])
        changes = remote.tree(head).changes(remote.tree(base))
    assert {each.base for each in changes} - {None} == set(old)
    assert {each.head for each in changes} - {None} == set(new)
