"""Reads file contents by object id."""

import hashlib
import os
from collections.abc import Callable, Collection, Iterator, Mapping
from pathlib import Path
from typing import IO

from ripwire_action.git.process import Git
from ripwire_action.model.errors import CannotRun
from ripwire_action.model.repository import MAX_FILE_BYTES


class Blobs:
    def __init__(
        self, git: Git, checkout: Path | None, fetch: Callable[[Collection[str]], None] = lambda ids: None
    ) -> None:
        self.git = git
        self.fetch = fetch
        self._checkout = checkout

    def read(self, wanted: Mapping[str, str]) -> Iterator[tuple[str, bytes]]:
        """The contents of each path in `wanted`, which maps it to its blob's id."""
        packed = {}
        for path, blob in wanted.items():
            data = self._checked_out(path, blob)
            if data is None:
                packed[path] = blob
            else:
                yield path, data
        yield from zip(packed, self.unpack(packed.values()), strict=True)

    def unpack(self, ids: Collection[str]) -> Iterator[bytes]:
        if ids:
            self.fetch(ids)
            with self.git.stream("cat-file", "--batch", "--buffer", stdin="\n".join(ids).encode()) as stream:
                yield from (_next_blob(stream) for _ in ids)

    def _checked_out(self, path: str, blob: str) -> bytes | None:
        """Hashing a file costs a fifth of unpacking its blob, and needs no trust in the checkout."""
        if self._checkout is None:
            return None
        try:
            file = os.open(f"{self._checkout}/{path}", os.O_RDONLY | os.O_NOFOLLOW | os.O_NONBLOCK)
            try:
                data = os.read(file, min(os.fstat(file).st_size, MAX_FILE_BYTES))
            finally:
                os.close(file)
        except OSError:
            return None
        digest = (hashlib.sha1 if len(blob) == 40 else hashlib.sha256)(b"blob %d\0" % len(data))
        digest.update(data)
        return data if digest.hexdigest() == blob else None


def _next_blob(stream: IO[bytes]) -> bytes:
    header = stream.readline().split()
    if len(header) != 3:
        raise CannotRun("git lacks the contents of a file. Run `git fetch`, or clone the repository again.")
    size = int(header[2])
    data = stream.read(min(size, MAX_FILE_BYTES + 1))
    for left in range(size + 1 - len(data), 0, -MAX_FILE_BYTES):
        stream.read(min(left, MAX_FILE_BYTES))
    return data
