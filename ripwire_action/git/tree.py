"""The files of one commit."""

from collections import Counter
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
        self._changes: dict[tuple[str, str], list[FileChange]] = {}

    def paths(self) -> Collection[str]:
        return self._ids().keys()

    def read(self, path: str) -> bytes | None:
        if path not in self._read:
            self._read[path] = dict(self.read_many([path])).get(path)
        return self._read[path]

    def read_many(self, paths: Iterable[str]) -> Iterator[tuple[str, bytes]]:
        paths = list(paths)
        blob = self.blob if len(paths) <= FEW_PATHS else self._ids().get
        ids = {self.prefix + path: found for path in paths if (found := blob(path))}
        for path, data in self._blobs.read(ids):
            yield path.removeprefix(self.prefix), data

    def blob(self, path: str) -> str | None:
        if self._listing is not None:
            return self._listing.get(path)
        return self._blobs.objects.blob_at(self.sha, self.prefix + path)

    def changes(self, since: Tree) -> Sequence[FileChange]:
        assert isinstance(since, GitTree)
        key = since.sha, since.prefix
        if key not in self._changes:
            self._changes[key] = self._with_renames(since)
        return self._changes[key]

    def edits(self, since: "GitTree", *options: str) -> dict[FileChange, tuple[str, str]]:
        """Each changed file's blob before and after. Without options, a rename is two changes."""
        prefix, sides = self.prefix, [since.sha, self.sha]
        if since.prefix != prefix:
            prefix, sides = "", [f"{tree.sha}:{tree.prefix}" for tree in (since, self)]
        diff = ("diff-tree", "-r", "-z", "--no-renames", *options, *sides, *pathspecs(prefix))
        fields = iter(self._blobs.objects.git.fields(*diff))
        edits = {}
        for entry in fields:
            old_mode, new_mode, before, after, status = entry[1:].split()
            old = next(fields).removeprefix(prefix)
            new = next(fields).removeprefix(prefix) if status[0] == "R" else old
            if _is_file(old_mode) or _is_file(new_mode):
                change = FileChange(old if _is_file(old_mode) else None, new if _is_file(new_mode) else None)
                edits[change] = before, after
        return edits

    def _with_renames(self, since: "GitTree") -> list[FileChange]:
        edits = self.edits(since)
        if self._listing is None and since._listing is not None:
            # Far cheaper than to have git list a second tree.
            self._listing = since._listing | {file.head: edits[file][1] for file in edits if file.head}
            for path in (file.base for file in edits if file.base and not file.head):
                del self._listing[path]
        added = Counter(after for file, (_, after) in edits.items() if not file.base)
        deleted = Counter(before for file, (before, _) in edits.items() if not file.head)
        if not (added and deleted):
            return list(edits)
        # Git compares contents to find renames. Each that kept its id needs none, but a spare twin does.
        self._blobs.fetch((added - deleted) + (deleted - added))
        return list(self.edits(since, "-M", f"-l{_RENAME_LIMIT}"))

    def _ids(self) -> dict[str, str]:
        if self._listing is None:
            entries = self._blobs.objects.git.fields("ls-tree", "-r", "-z", self.sha, *pathspecs(self.prefix))
            files = (entry.partition("\t") for entry in entries if _is_file(entry))
            start = len(self.prefix)
            self._listing = {path[start:]: about[len("100644 blob ") :] for about, _, path in files}
        return self._listing


def _is_file(mode: str) -> bool:
    return mode.startswith("100")
