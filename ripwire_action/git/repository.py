"""A git repository on this machine."""

import re
import tempfile
from collections.abc import Iterable
from contextlib import ExitStack, suppress
from functools import cached_property, partial
from pathlib import Path
from typing import Self
from weakref import WeakValueDictionary

from ripwire_action.git.blobs import Blobs
from ripwire_action.git.history import GitHistory, log
from ripwire_action.git.objects import Objects
from ripwire_action.git.process import Git, GitFailed
from ripwire_action.git.tree import GitTree
from ripwire_action.git.worktree import alternates, write_tree
from ripwire_action.model.errors import CannotRun
from ripwire_action.model.repository import Commit, History

_DEFAULT_BRANCHES = (
    *("refs/remotes/origin/HEAD", "refs/remotes/origin/main", "refs/remotes/origin/master"),
    *("refs/heads/main", "refs/heads/master", "refs/heads/trunk"),
)


class Repository:
    def __init__(self, directory: str | Path) -> None:
        try:
            where = Git(Path(directory)).line("rev-parse", "--is-inside-work-tree", "--show-cdup")
        except GitFailed as error:
            raise CannotRun(f"{error} Run this in a git repository, or name one with --repo.") from None
        inside, _, up = where.partition("\n")
        self.top = (Path(directory).resolve() / up).resolve()
        self.has_working_tree = inside == "true"
        self._use(Git(self.top), Blobs(Objects(Git(self.top)), self.top if self.has_working_tree else None))

    def _use(self, git: Git, blobs: Blobs) -> None:
        self._git = git
        self._blobs = blobs
        self._trees: WeakValueDictionary[tuple[str, str], GitTree] = WeakValueDictionary()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._blobs.objects.close()
        self._cleanup.close()

    @cached_property
    def _cleanup(self) -> ExitStack:
        return ExitStack()

    @cached_property
    def _scratch(self) -> Path:
        return Path(self._cleanup.enter_context(tempfile.TemporaryDirectory(prefix="ripwire-action-")))

    def resolve(self, ref: str) -> str:
        with suppress(GitFailed):
            if re.fullmatch(r"[^\0\n]{1,2000}", ref) and (
                commit := self._blobs.objects.find([f"{ref}^{{commit}}"])[0]
            ):
                return commit.id
        if ref == "HEAD":
            raise CannotRun("This branch has no commit to compare with. Make a first commit.")
        raise CannotRun(f"'{ref}' names no commit here. Check its spelling, or fetch it.")

    def default_branch(self) -> str:
        refs = self._git.run("for-each-ref", "--format=%(refname)", *_DEFAULT_BRANCHES).splitlines()
        for ref in _DEFAULT_BRANCHES:
            if ref in refs:
                return ref
        raise CannotRun("There is no origin/HEAD, main or master to compare with. Name the base with --base.")

    def branch(self) -> str:
        """`HEAD` when detached."""
        return self._git.line("branch", "--show-current") or "HEAD"

    def remote_url(self) -> str | None:
        return self._git.line("config", "--default=", "--get", "remote.origin.url") or None

    def is_shallow(self) -> bool:
        return self._git.line("rev-parse", "--is-shallow-repository") == "true"

    def merge_base(self, base: str, head: str) -> str:
        try:
            return self._git.line("merge-base", base, head)
        except GitFailed:
            remedy = (
                "This clone is shallow: run `git fetch --unshallow`."
                if self.is_shallow()
                else "Their histories are unrelated: name another base with --base."
            )
            raise CannotRun(f"{base[:7]} and {head[:7]} have no merge base. {remedy}") from None

    def commit(self, sha: str) -> Commit:
        return Commit(*next(log(self._git, "-n1", sha, "--"))[:5], ())

    def tree(self, sha: str, root: str = ".") -> GitTree:
        return self._trees.setdefault((sha, root), GitTree(self._blobs, sha, _prefix(root)))

    def history(self, sha: str, root: str = ".") -> History:
        return GitHistory(self._blobs, self._git, sha, partial(self.tree, root=root), self._deepen)

    def snapshot(self, staged: bool = False) -> str:
        """The id of a tree that holds the working tree as it is now, or the index."""
        if not self.has_working_tree:
            raise CannotRun(
                "This repository has no working tree. Use a clone that has, or `check --head REF`."
            )
        self._blobs.objects.use(self._git.using(alternates(self._scratch)))
        return write_tree(self._git, self._scratch, staged=staged)

    def is_empty(self) -> bool:
        return not self._git.line("rev-list", "--all", "-n1")

    def empty_commit(self) -> str:
        """Something for a first commit to be compared with. It is kept outside the repository."""
        self._git = self._git.using(alternates(self._scratch))
        self._blobs.objects.use(self._git)
        identity = {"user.name": "nobody", "user.email": "nobody"}
        git = self._git.using({"GIT_OBJECT_DIRECTORY": str(self._scratch)}, identity)
        return git.line("commit-tree", "--no-gpg-sign", "-m", "Nothing yet", git.line("mktree"))

    def fetch(self, shas: Iterable[str]) -> None:
        for sha in shas:
            self.resolve(sha)

    def _deepen(self, sha: str, since: int | None, commits: int) -> None:
        """A user's own clone is read as it is."""


def _prefix(root: str) -> str:
    return "" if root == "." else f"{root}/"
