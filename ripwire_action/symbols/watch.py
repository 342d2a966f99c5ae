"""Where a supervising process learns what a grammar is working on. It imports nothing of ours."""

from collections.abc import Callable
from contextlib import AbstractContextManager, nullcontext


class Refused(Exception):
    """A clause that says which limit a source is past."""


def _unwatched(fingerprint: int) -> AbstractContextManager[None]:
    return nullcontext()


# Entered around each parse. It raises Refused for a source that has already cost a process.
parsing: Callable[[int], AbstractContextManager[None]] = _unwatched
