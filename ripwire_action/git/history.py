"""The past of one commit, along first parents."""

from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from functools import cached_property

from ripwire_action.git.blobs import Blobs
from ripwire_action.git.process import Git
from ripwire_action.git.tree import GitTree, pathspecs
from ripwire_action.model.repository import HORIZON, Commit, Tree

# Each option pins something that the user's configuration could change.
_LOG = (
    *("log", "-z", "--first-parent", "--root", "--no-renames", "--no-color", "--no-show-signature"),
    *("--encoding=UTF-8", "--format=%H%x00%P%x00%ct%x00%an%x00%s"),
)
_WITH_FILES = ("--raw", "--diff-merges=first-parent", "--no-relative")


def log(git: Git, *args: str) -> Iterator[tuple[str, tuple[str, ...], int, str, str, dict[str, str]]]:
    """Each commit's fields, and then the status letter of each path that `--raw` lists."""
    fields = git.using(config={"log.follow": "false"}).fields(*_LOG, *args)
    at = 0
    while at < len(fields):
        sha, parents, time, author, subject = fields[at : at + 5]
        at += 5
        files = {}
        while at < len(fields) and fields[at].lstrip("\n").startswith(":"):
            files[fields[at + 1]] = fields[at][-1]
            at += 2
        yield sha, tuple(parents.split()), int(time or 0), author, subject, files


class GitHistory:
    def __init__(
        self,
        blobs: Blobs,
        git: Git,
        sha: str,
        tree: Callable[[str], GitTree],
        deepen: Callable[[str, int | None, int], None],
    ) -> None:
        self._git = git
        self._sha = sha
        self._blobs = blobs
        self._prefix = tree(sha).prefix
        self._tree = tree
        self._deepen = deepen

    def tree(self, sha: str) -> Tree:
        return self._tree(sha)

    def versions(self, path: str, shas: Iterable[str]) -> Iterator[bytes | None]:
        ids = [self._tree(sha).blob(path) for sha in shas]
        contents = self._blobs.unpack(list(filter(None, ids)))
        return (next(contents) if blob else None for blob in ids)

    def commits(
        self,
        paths: Collection[str] = (),
        *,
        since: int | None = None,
        limit: int | None = None,
        besides: str | None = None,
    ) -> Sequence[Commit]:
        self._deepen(self._sha, since, HORIZON if paths or limit is None else limit)
        options = [] if since is None else [f"--max-age={max(since, 0)}"]
        options += [f"^{besides}"] if besides else []
        if not paths:
            options += [] if limit is None else [f"-n{limit}"]
            return [Commit(*entry[:5], ()) for entry in log(self._git, *options, self._sha, "--")]
        wanted = {self._prefix + path: path for path in paths}
        commits = (
            Commit(*entry[:5], tuple(wanted[path] for path in entry[5] if path in wanted))
            for entry in log(self._git, *_WITH_FILES, *options, self._sha, *pathspecs(self._prefix, paths))
        )
        return [commit for commit in commits if commit.paths][:limit]

    def earlier_paths(self, path: str) -> Sequence[str]:
        earlier: list[str] = []
        newest = -1
        while added := next((a for a in self._additions.get(path, ()) if a[0] > newest), None):
            newest, sha, parent = added
            changes = self._tree(sha).changes(self._tree(parent)) if parent else ()
            source = next((change.base for change in changes if change.head == path), None)
            if source is None:
                break
            earlier.append(path := source)
        return earlier

    @cached_property
    def _additions(self) -> dict[str, list[tuple[int, str, str | None]]]:
        """The age and sha of each commit that added a path, and its parent if it may be a rename."""
        self._deepen(self._sha, None, HORIZON)
        additions: dict[str, list[tuple[int, str, str | None]]] = {}
        entries = log(self._git, *_WITH_FILES, f"-n{HORIZON}", self._sha, "--")
        for age, (sha, parents, *_, files) in enumerate(entries):
            parent = parents[0] if "D" in files.values() else None
            for path, status in files.items():
                if status == "A" and path.startswith(self._prefix):
                    additions.setdefault(path.removeprefix(self._prefix), []).append((age, sha, parent))
        return additions
