"""Reads objects through one lasting `git cat-file`, since starting git costs more than most answers."""

import os
import re
import stat
from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

from ripwire_action.git.process import Git, Process
from ripwire_action.model.errors import CannotRun
from ripwire_action.model.repository import MAX_FILE_BYTES


class Object(NamedTuple):
    id: str
    # Unless it is a tree, this stops one byte past MAX_FILE_BYTES.
    data: bytes


class Objects:
    def __init__(self, git: Git) -> None:
        self.git = git
        self._process: Process | None = None
        self._entries = lru_cache(maxsize=256)(self._read_tree)

    def use(self, git: Git) -> None:
        self.close()
        self.git = git

    def close(self) -> None:
        if self._process:
            self._process.close()
        self._process = None

    def find(self, names: Sequence[str]) -> list[Object | None]:
        """For a few names, none of which holds a line end."""
        self._process = self._process or self.git.start("cat-file", "--batch")
        try:
            self._process.ask(os.fsencode("".join(f"{name}\n" for name in names)))
            return [_next_object(self._process) for _ in names]
        except BaseException:
            # What it has yet to say would be taken for the next answer.
            self.close()
            raise

    def read(self, names: Sequence[str]) -> list[Object]:
        found = list(filter(None, self.find(names)))
        if len(found) < len(names):
            raise CannotRun(
                "git lacks the contents of a file. Run `git fetch`, or clone the repository again."
            )
        return found

    def blob_at(self, sha: str, path: str) -> str | None:
        """The id of the regular file at this path of a commit or a tree."""
        mode, found = stat.S_IFDIR, f"{sha}^{{tree}}"
        for name in os.fsencode(path).split(b"/"):
            entry = self._entries(found).get(name) if stat.S_ISDIR(mode) else None
            if entry is None:
                return None
            mode, found = int(entry[0], 8), entry[1].hex()
        return found if stat.S_ISREG(mode) else None

    def _read_tree(self, name: str) -> dict[bytes, tuple[bytes, bytes]]:
        [tree] = self.read([name])
        entries = re.findall(rb"(?s)(\d+) ([^\0]+)\0(.{%d})" % (len(tree.id) // 2), tree.data)
        return {name: (mode, found) for mode, name, found in entries}


def _next_object(process: Process) -> Object | None:
    header = process.output.readline()
    if header.endswith((b" missing\n", b" ambiguous\n")):
        return None
    if header:
        found, kind, size = header.split()
        data = process.output.read(int(size) if kind == b"tree" else min(int(size), MAX_FILE_BYTES + 1))
        for left in range(int(size) - len(data), 0, -MAX_FILE_BYTES):
            process.output.read(min(left, MAX_FILE_BYTES))
        if process.output.read(1):
            return Object(found.decode(), data)
    process.finish()
    raise CannotRun("git cat-file stopped short. Run `git fsck`.")
