"""A path is looked up alone, listed with all others, or derived from a diff. All three must agree."""

from contextlib import nullcontext

import pytest

from ripwire_action.git.process import Git
from ripwire_action.git.repository import Repository
from ripwire_action.model.errors import CannotRun

FILES = {"a": "1", "d/e/f g": "2", "d/line\nend": "3", "gone": "4", "to-link": "5", "to-folder": "6"}
ASKED = [*FILES, "link", "new", "to-folder/x", "d", "d/e", "a/b", "", "d//e", "d/../a", "a\0"]


def test_every_way_to_a_file_agrees(repo):
    (repo.path / "link").symlink_to("a")
    base = repo.commit(FILES)
    for name in ("link", "gone", "to-link", "to-folder"):
        (repo.path / name).unlink()
    (repo.path / "to-link").symlink_to("a")
    head = repo.commit({"a": "edited", "link": "a file now", "new": "7", "to-folder/x": "8"})
    with Repository(repo.path) as repository:
        alone = {path: blob for path in ASKED if (blob := repository.tree(head).blob(path))}
        assert set(alone) == {"a", "d/e/f g", "d/line\nend", "link", "new", "to-folder/x"}
        assert set(repository.tree(head).paths()) == set(alone)
        before, after = repository.tree(base), repository.tree(head)
        assert set(before.paths()) == set(FILES)
        after.changes(before)
        assert {path: after.blob(path) for path in after.paths()} == alone


@pytest.mark.parametrize(
    "ref", ["absent", "HEAD\nHEAD", "@{upstream}", "^HEAD", "", "x" * 100_000, "HEAD^{tree}"], ids=range(7)
)
def test_a_bad_ref_does_not_spoil_the_next(repo, ref):
    head = repo.commit({"a": "1"})
    with Repository(repo.path) as repository:
        with pytest.raises(CannotRun, match="names no commit"):
            repository.resolve(ref)
        assert (repository.resolve("HEAD"), repository.tree(head).read("a")) == (head, b"1")


@pytest.mark.parametrize(("failures", "is_read"), [(2, True), (99, False)])
def test_a_file_that_goes_while_git_reads_it_costs_only_another_try(repo, monkeypatch, failures, is_read):
    repo.commit({"a": "1"})
    repo.write({"a": "2"})
    run, left = Git.run, iter(range(failures))

    def fail_to_add(git, *args, **options):
        return run(git, *args, *["gone"] * (args[0] == "add" and next(left, None) is not None), **options)

    monkeypatch.setattr(Git, "run", fail_to_add)
    with Repository(repo.path) as repository, nullcontext() if is_read else pytest.raises(CannotRun):
        assert repository.tree(repository.snapshot()).read("a") == b"2"
