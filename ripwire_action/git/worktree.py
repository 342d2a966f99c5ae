"""Stores the working tree as a git tree in a scratch folder, leaving the repository as it was."""

import os
import shutil
from contextlib import suppress
from pathlib import Path

from ripwire_action.git.process import Git, GitFailed
from ripwire_action.model.repository import MAX_FILE_BYTES

_RETRIES = 4


def alternates(objects: Path) -> dict[str, str]:
    # Quoted, because a colon in the path would split it.
    quoted = str(objects).replace("\\", "\\\\").replace('"', '\\"')
    return {"GIT_ALTERNATE_OBJECT_DIRECTORIES": f'"{quoted}"'}


def write_tree(git: Git, scratch: Path, *, staged: bool) -> str:
    """The tree's id. Its new objects are in `scratch`."""
    paths = git.line("rev-parse", "--git-path", "index", "--git-path", "objects").split("\n")
    index, objects = (git.directory / path for path in paths)
    if staged:
        # `git commit -a` and `git commit PATH` show their hooks an index of their own.
        index = Path(os.environ.get("GIT_INDEX_FILE", index))
    copy = scratch / "index"
    copy.unlink(missing_ok=True)
    if index.exists():
        # With its time, from which git knows which files may have changed within the same second.
        shutil.copy2(index, copy)
    git = git.using(
        {"GIT_INDEX_FILE": str(copy), "GIT_OBJECT_DIRECTORY": str(scratch), **alternates(objects)},
        {"core.splitIndex": "false", "core.safecrlf": "false", "core.compression": "0", **_no_filters(git)},
    )
    if not staged:
        # Git gives up if a file goes while it is read, as an editor's draft or another `note`'s does.
        for _ in range(_RETRIES):
            with suppress(GitFailed):
                _stage_everything(git)
                break
        else:
            _stage_everything(git)
    return git.line("write-tree")


def _no_filters(git: Git) -> dict[str, str]:
    """A change's `.gitattributes` could otherwise start any filter program that the user has set up."""
    keys = git.fields("config", "-z", "--list", "--name-only")
    return {key: "" for key in keys if key.startswith("filter.")}


def _stage_everything(git: Git) -> None:
    dirty = git.fields("ls-files", "-z", "--modified", "--others", "--exclude-standard")
    if not dirty:
        return
    nested_repositories = [path for path in dirty if path.endswith("/")]
    large = [path for path in dirty if _size(git.directory / path) > MAX_FILE_BYTES]
    git.run("add", "-A", "--", ".", *(f":(exclude,literal){path}" for path in nested_repositories + large))
    if large:
        # Nothing past the limit is read, so a stand-in spares hashing a data set on every run.
        blob = git.line("hash-object", "-w", "--stdin", stdin=bytes(MAX_FILE_BYTES + 1))
        entries = "".join(f"100644 {blob}\t{path}\0" for path in large)
        git.run("update-index", "-z", "--index-info", stdin=os.fsencode(entries))


def _size(path: Path) -> int:
    try:
        return path.lstat().st_size
    except (FileNotFoundError, NotADirectoryError):
        return 0
