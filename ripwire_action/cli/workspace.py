"""The user's own checkout, as the local verbs see it."""

import fcntl
import os
import shutil
from collections.abc import Callable, Sequence
from functools import cached_property
from pathlib import Path
from typing import Self

from ripwire_action.cli.pipeline import assess
from ripwire_action.gate.assessment import Assessment
from ripwire_action.gate.policy import Policy
from ripwire_action.gate.policy_file import read_policy
from ripwire_action.git.repository import Repository
from ripwire_action.memory.lines import apply_edits, unreadable
from ripwire_action.model.errors import CannotRun
from ripwire_action.model.memory import Edit
from ripwire_action.model.report import POLICY
from ripwire_action.model.repository import History
from ripwire_action.symbols.codebase import Codebase
from ripwire_action.symbols.roles import read_roles


class Workspace:
    def __init__(self, directory: str | Path) -> None:
        self.repository = Repository(directory)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.repository.__exit__()

    @cached_property
    def _snapshot(self) -> str:
        return self.repository.snapshot()

    @cached_property
    def policy(self) -> Policy:
        """The working tree's. A report is judged by the base's."""
        return read_policy(self.repository.tree(self._snapshot).read(POLICY))

    @property
    def root(self) -> Path:
        return self.repository.top / self.policy.root

    @cached_property
    def codebase(self) -> Codebase:
        roles = read_roles(self.repository.tree(self._snapshot), self.policy.root)
        return Codebase(self.repository.tree(self._snapshot, self.policy.root), roles)

    @cached_property
    def history(self) -> History:
        return self.repository.history(self.repository.resolve("HEAD"), self.policy.root)

    def assess(
        self,
        base: str | None = None,
        head: str | None = None,
        *,
        staged: bool = False,
    ) -> Assessment:
        repository = self.repository
        try:
            base_tip = repository.resolve(repository.default_branch() if base is None else base)
            commit = repository.resolve("HEAD" if head is None else head)
        except CannotRun:
            if base is not None or head is not None or not repository.is_empty():
                raise
            base_tip = commit = repository.empty_commit()
        merge_base = repository.merge_base(base_tip, commit)
        return assess(repository, base_tip, merge_base, head and commit, staged=staged)

    def assess_ledger(self) -> Assessment:
        """For judging rows, which needs no base. With one, the rows that this branch needs are known."""
        try:
            return self.assess()
        except CannotRun:
            return self.assess("HEAD")

    def edit(
        self, name: str, make_edits: Callable[[bytes | None], Sequence[Edit]], root: str | None = None
    ) -> Sequence[Edit]:
        """Reads, edits and replaces a file under the root, while no other process can."""
        file = self.repository.top / (root or self.policy.root) / name
        if file.resolve() != file:
            raise CannotRun(f"{name} is, or lies behind, a symbolic link. Make it a plain file.")
        # The folder is locked, since the file is replaced and a lock file would be left behind.
        folder = os.open(file.parent, os.O_RDONLY | os.O_DIRECTORY)
        try:
            fcntl.flock(folder, fcntl.LOCK_EX)
            data = file.read_bytes() if file.exists() else None
            if problem := unreadable(name, data):
                raise CannotRun(f"{name} cannot be edited: {problem.why}.")
            if edits := make_edits(data):
                _replace(file, apply_edits(data, edits))
            return edits
        finally:
            os.close(folder)


def _replace(file: Path, data: bytes) -> None:
    draft = file.with_name(f"{file.name}.new~")
    draft.unlink(missing_ok=True)
    try:
        with draft.open("xb") as stream:
            stream.write(data)
            stream.flush()
            os.fsync(stream.fileno())
        if file.exists():
            shutil.copymode(file, draft)
        draft.replace(file)
    finally:
        draft.unlink(missing_ok=True)
