"""The files of one commit."""

from collections.abc import Collection, Iterable, Iterator, Sequence

from ripwire_action.git.blobs import Blobs
from ripwire_action.model.repository import FileChange, Tree

# Up to this many paths, naming them to git is cheaper than having it list everything.
FEW_PATHS = 32
# Git's search for edited renames is quadratic, and it gives up past this many files on a side.
_RENAME_LIMIT = 3000


def pathspecs(prefix: str, paths: Collection[str] = ()) -> list[str]:
    if 0 < len(paths) <= FEW_PATHS:
        return ["--", *(f":(literal){prefix}{path}" for path in paths)]
    return ["--", f":(literal){prefix}"] if prefix else ["--"]


class GitTree:
    def __init__(self, blobs: Blobs, sha: str, prefix: str) -> None:
        self.sha = sha
        self._blobs = blobs
        self.prefix = prefix
        self._listing: dict[str, str] | None = None
        self._read: dict[str, bytes | None] = {}
        self._changes: dict[str, list[FileChange]] = {}

    def paths(self) -> Collection[str]:
        return self._ids().keys()

    def read(self, path: str) -> bytes | None:
        if path not in self._read:
            self._read[path] = dict(self.read_many([path])).get(path)
        return self._read[path]

    def read_many(self, paths: Iterable[str]) -> Iterator[tuple[str, bytes]]:
        paths = list(paths)
        ids = self._ids(paths) if paths else {}
        for path, data in self._blobs.read({self.prefix + path: ids[path] for path in paths if path in ids}):
            yield path.removeprefix(self.prefix), data

    def blob(self, path: str) -> str | None:
        return self._ids([path]).get(path)

    def changes(self, since: Tree) -> Sequence[FileChange]:
        assert isinstance(since, GitTree)
        if since.sha not in self._changes:
            self._changes[since.sha] = self._with_renames(since)
        return self._changes[since.sha]

    def _with_renames(self, since: "GitTree") -> list[FileChange]:
        changes = list(self._diff(since, "--no-renames"))
        added = [change.head for change in changes if change.head and not change.base]
        deleted = [change.base for change in changes if change.base and not change.head]
        if not (added and deleted):
            return changes
        # Git compares contents to find renames. A file that kept its id moved unedited, and needs none.
        new, old = self._ids(), since._ids()
        self._blobs.fetch({new[path] for path in added} ^ {old[path] for path in deleted})
        return list(self._diff(since, "-M", f"-l{_RENAME_LIMIT}"))

    def _diff(self, since: "GitTree", *options: str) -> Iterator[FileChange]:
        diff = ("diff-tree", "-r", "-z", *options, since.sha, self.sha, *pathspecs(self.prefix))
        fields = iter(self._blobs.git.fields(*diff))
        for entry in fields:
            old_mode, new_mode, _, _, status = entry[1:].split()
            old = next(fields).removeprefix(self.prefix)
            new = next(fields).removeprefix(self.prefix) if status[0] == "R" else old
            if _is_file(old_mode) or _is_file(new_mode):
                yield FileChange(old if _is_file(old_mode) else None, new if _is_file(new_mode) else None)

    def _ids(self, paths: Collection[str] = ()) -> dict[str, str]:
        """The blob ids of at least these paths; with none given, of all."""
        if self._listing is not None:
            return self._listing
        # A path that leaves the tree is in no listing, and git would refuse it.
        paths = [path for path in paths if not {"", ".", ".."} & set(path.split("/")) and "\0" not in path]
        ids = {}
        start = len(self.prefix)
        for entry in self._blobs.git.fields("ls-tree", "-r", "-z", self.sha, *pathspecs(self.prefix, paths)):
            if _is_file(entry):
                about, _, path = entry.partition("\t")
                ids[path[start:]] = about[len("100644 blob ") :]
        if not 0 < len(paths) <= FEW_PATHS:
            self._listing = ids
        return ids


def _is_file(mode: str) -> bool:
    return mode.startswith("100")
