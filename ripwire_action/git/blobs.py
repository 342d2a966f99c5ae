"""Reads file contents by object id."""

import hashlib
import os
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from pathlib import Path

from ripwire_action.git.objects import Objects
from ripwire_action.model.repository import MAX_FILE_BYTES

# So many are held at once.
_BATCH = 16


class Blobs:
    def __init__(
        self,
        objects: Objects,
        checkout: Path | None,
        fetch: Callable[[Collection[str]], None] = lambda ids: None,
    ) -> None:
        self.objects = objects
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
        yield from zip(packed, self.unpack(list(packed.values())), strict=True)

    def unpack(self, ids: Sequence[str]) -> Iterator[bytes]:
        self.fetch(ids)
        for start in range(0, len(ids), _BATCH):
            yield from (blob.data for blob in self.objects.read(ids[start : start + _BATCH]))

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
