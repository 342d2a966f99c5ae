"""Spreads a wide change over the cores: threads for the grammars, which release the GIL, and forks."""

import gc
import os
import signal
from collections.abc import Callable, Collection, Iterable, Iterator
from contextlib import AbstractContextManager, ExitStack, contextmanager, suppress
from itertools import chain, starmap
from operator import call
from typing import Any, BinaryIO, TypeVar

from ripwire_action.symbols.cores import Cores, File

T = TypeVar("T")

# Less is parsed before threads or forks would pay for themselves.
SPREAD_FROM_BYTES = 1 << 20
_BATCH_BYTES = 16 << 20
# A thread that wants the GIL waits for it, so it takes more threads than cores to keep them busy.
_THREADS = 4
_FORKS = min(os.cpu_count() or 1, 4)
_M_TOP_PAD, _HEAP_STEP_BYTES = -2, 64 << 20

# By id, which is the same on both sides of a fork for an object that is older than it.
_shared: dict[int, object] = {}


class AllCores(Cores):
    def __init__(self, watching: Callable[[int], AbstractContextManager[None]]) -> None:
        """`watching` watches the parsing of so many bytes at once."""
        self._watching = watching

    def parse_each(self, parse: Callable[[str, bytes], T], files: Iterable[File]) -> Iterator[T]:
        return self._spread(_in_threads, parse, files)

    def skim_each(self, skim: Callable[[str, bytes], T], files: Iterable[File]) -> Iterator[T]:
        # Trees that come and go among lasting symbols fragment a heap, and parsing slows by a third.
        return self._spread(_in_forks, skim, files)

    def _spread(
        self, how: Callable[..., list[T]], parse: Callable[[str, bytes], T], files: Iterable[File]
    ) -> Iterator[T]:
        for batch, size in _batches(files):
            parsed = None
            if len(batch) > 1 and size >= SPREAD_FROM_BYTES:
                # One at a time, the file that is to blame will be found.
                with suppress(MemoryError), _allocating(), self._watching(size):
                    # The largest first, so that no core is left alone with one at the end.
                    parsed = how(parse, sorted(batch, key=lambda file: -len(file[1])))
            yield from parsed or starmap(parse, batch)

    @contextmanager
    def meanwhile(
        self, work: Callable[[], T], shared: Callable[[], Collection[object]]
    ) -> Iterator[Callable[[], T]]:
        # Whoever waits for a fork has more to do afterwards, and so goes first. An inner one is due first.
        with _forked(work, shared(), niceness=3 if _shared else 15) as result, _allocating():
            yield result


@contextmanager
def _forked(
    work: Callable[[], T], shared: Collection[object], niceness: int = 0
) -> Iterator[Callable[[], T]]:
    by_id = {id(each): each for each in shared if id(each) not in _shared}
    _shared.update(by_id)
    reader, writer = os.pipe()
    if not (child := os.fork()):
        try:
            os.close(reader)
            os.nice(niceness)
            gc.disable()
            with open(writer, "wb") as pipe:
                _send(work(), pipe)
        finally:
            os._exit(0)
    os.close(writer)
    try:
        with open(reader, "rb") as answer:
            yield lambda: _receive(answer, work)
    finally:
        os.kill(child, signal.SIGKILL)
        os.waitpid(child, 0)
        for number in by_id:
            del _shared[number]


def _batches(files: Iterable[File]) -> Iterator[tuple[list[File], int]]:
    batch, size = [], 0
    for file in files:
        batch.append(file)
        size += len(file[1])
        if size >= _BATCH_BYTES:
            yield batch, size
            batch, size = [], 0
    yield batch, size


def _in_threads(work: Callable[..., T], arguments: Iterable[tuple[Any, ...]]) -> list[T]:
    from concurrent.futures import ThreadPoolExecutor

    with ThreadPoolExecutor(_THREADS) as threads:
        return list(threads.map(lambda each: work(*each), arguments))


def _in_forks(skim: Callable[[str, bytes], T], files: list[File]) -> list[T]:
    from ripwire_action.languages import LANGUAGES

    def share(first: int) -> Callable[[], list[T]]:
        return lambda: list(starmap(skim, files[first::_FORKS]))

    with ExitStack() as forks:
        results = [forks.enter_context(_forked(share(n), LANGUAGES.values())) for n in range(_FORKS)]
        # glibc gives a thread its own heap, so what lasts stays out of the one that later parses use.
        return list(chain.from_iterable(_in_threads(call, zip(results))))


@contextmanager
def _allocating() -> Iterator[None]:
    """For work that makes millions of objects, and keeps them."""
    import ctypes

    # Left alone, glibc grows a thread's heap by a system call for each page.
    with suppress(AttributeError):
        ctypes.CDLL(None).mallopt(_M_TOP_PAD, _HEAP_STEP_BYTES)
    was_enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        # This ages every object without a look at any.
        gc.freeze()
        gc.unfreeze()
        if was_enabled:
            gc.enable()


def _send(result: object, pipe: BinaryIO) -> None:
    import pickle

    class Pickler(pickle.Pickler):
        # Unlike `persistent_id`, this is not called for every number and string.
        def reducer_override(self, each: object) -> Any:
            return (_older, (id(each),)) if id(each) in _shared else NotImplemented

    Pickler(pipe).dump(result)


def _older(number: int) -> object:
    return _shared[number]


def _receive(pipe: BinaryIO, work: Callable[[], T]) -> T:
    import pickle

    try:
        result: T = pickle.load(pipe)
    except (EOFError, pickle.UnpicklingError):
        # The child died. Done here, the work succeeds, or fails where it is seen.
        return work()
    return result
