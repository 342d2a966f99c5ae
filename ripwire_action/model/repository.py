"""How the analysis sees a repository. Paths use `/` and are relative to the analysed root."""

from collections.abc import Collection, Iterable, Iterator, Sequence
from typing import Protocol

from ripwire_action.model.record import record

MAX_FILE_BYTES = 8 * 1024 * 1024
# How many commits back a rename is followed, as in ripwire, or a revocation sought.
# The action fetches no more.
HORIZON = 400


@record
class FileChange:
    """An added file has no `base` path, a deleted one no `head` path, and a renamed one has two."""

    base: str | None
    head: str | None


@record
class Commit:
    sha: str
    parents: tuple[str, ...]
    time: int
    author: str
    subject: str
    # Those of the paths asked about that differ from the first parent's.
    paths: tuple[str, ...]


class Tree(Protocol):
    """The regular files of one commit, or of the working tree. Links and submodules are not in it."""

    def paths(self) -> Collection[str]: ...

    def read(self, path: str) -> bytes | None:
        """The file's bytes, or None if there is none. Past MAX_FILE_BYTES they stop one byte over."""

    def read_many(self, paths: Iterable[str]) -> Iterator[tuple[str, bytes]]:
        """As `read`, in any order, and far cheaper per file. Absent files are left out."""

    def changes(self, since: "Tree") -> Sequence[FileChange]: ...


class History(Protocol):
    """The past of one commit, along first parents. It may be cut short, as in a shallow clone."""

    def commits(
        self,
        paths: Collection[str] = (),
        *,
        since: int | None = None,
        limit: int | None = None,
        besides: str | None = None,
    ) -> Sequence[Commit]:
        """Newest first. With `paths`, only the commits that changed one of them.

        Those that the commit `besides` descends from are left out, as it is.
        """

    def tree(self, sha: str) -> Tree: ...

    def versions(self, path: str, shas: Iterable[str]) -> Iterator[bytes | None]:
        """One file as each of these commits has it, far cheaper than a `read` of each."""

    def earlier_paths(self, path: str) -> Sequence[str]:
        """The names that the file had before it was renamed, newest first."""


class Revisions(Protocol):
    """Any commit's tree and history. `root` is relative to the repository."""

    def tree(self, sha: str, root: str = ".") -> Tree: ...

    def history(self, sha: str, root: str = ".") -> History: ...

    def fetch(self, shas: Iterable[str]) -> None:
        """Make sure that these commits can be read, or raise CannotRun."""

    def merge_base(self, base: str, head: str) -> str:
        """Raises CannotRun if none is within reach."""
