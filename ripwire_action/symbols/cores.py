"""Where a process of our own lends the analysis its other cores. Left alone, all is done in turn."""

from collections.abc import Callable, Collection, Iterable, Iterator
from contextlib import AbstractContextManager, nullcontext
from itertools import starmap
from typing import TypeVar

T = TypeVar("T")
File = tuple[str, bytes]


class Cores:
    def parse_each(self, parse: Callable[[str, bytes], T], files: Iterable[File]) -> Iterator[T]:
        """The results, in any order."""
        return starmap(parse, files)

    def skim_each(self, skim: Callable[[str, bytes], T], files: Iterable[File]) -> Iterator[T]:
        """As `parse_each`, for results that hold no syntax tree. They may be copies."""
        return starmap(skim, files)

    def meanwhile(
        self, work: Callable[[], T], shared: Callable[[], Collection[object]]
    ) -> AbstractContextManager[Callable[[], T]]:
        """Gives a function that waits for the result of `work`, which may read only what is in memory.

        The result is a copy, but for the `shared` objects in it.
        """
        return nullcontext(work)


current = Cores()


def lent_if(is_worth_it: bool) -> Cores:
    return current if is_worth_it else Cores()
