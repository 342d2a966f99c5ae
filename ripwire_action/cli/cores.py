"""Spreads a wide change over the cores: threads for the grammars, which release the GIL, and a fork."""

import gc
import os
import signal
from collections.abc import Callable, Collection, Iterable, Iterator
from contextlib import AbstractContextManager, contextmanager, suppress
from typing import BinaryIO, TypeVar

from ripwire_action.symbols.cores import Cores, File

T = TypeVar("T")

# For a smaller file, tree-sitter keeps the GIL.
LARGE_FILE_BYTES = 16 << 10
# Less is parsed before threads would pay for themselves.
THREADS_FROM_BYTES = 1 << 20
_BATCH_BYTES = 16 << 20
# A thread that wants the GIL waits for it, so it takes more threads than cores to keep them busy.
_THREADS = 4


class AllCores(Cores):
    def __init__(self, side_by_side: Callable[[int], AbstractContextManager[None]]) -> None:
        """`side_by_side` watches the parsing of so many bytes at once."""
        self._side_by_side = side_by_side

    def parse_each(self, parse: Callable[[str, bytes], T], files: Iterable[File]) -> Iterator[T]:
        for batch, size in _batches(files):
            parsed = None
            large = [len(data) for _, data in batch if len(data) >= LARGE_FILE_BYTES]
            if len(large) > 1 and sum(large) >= THREADS_FROM_BYTES:
                # One at a time, the file that is to blame will be found.
                with suppress(MemoryError), self._side_by_side(size):
                    parsed = _in_threads(parse, batch)
            yield from parsed or super().parse_each(parse, batch)

    @contextmanager
    def meanwhile(
        self, work: Callable[[], T], shared: Callable[[], Collection[object]]
    ) -> Iterator[Callable[[], T]]:
        by_id = {id(each): each for each in shared()}
        reader, writer = os.pipe()
        if not (child := os.fork()):
            try:
                os.close(reader)
                with open(writer, "wb") as pipe:
                    _send(work(), pipe, by_id)
            finally:
                os._exit(0)
        os.close(writer)
        try:
            with open(reader, "rb") as answer:
                yield lambda: _receive(answer, by_id, work)
        finally:
            os.kill(child, signal.SIGKILL)
            os.waitpid(child, 0)


def _batches(files: Iterable[File]) -> Iterator[tuple[list[File], int]]:
    batch, size = [], 0
    for file in files:
        batch.append(file)
        size += len(file[1])
        if size >= _BATCH_BYTES:
            yield batch, size
            batch, size = [], 0
    yield batch, size


def _in_threads(parse: Callable[[str, bytes], T], files: list[File]) -> list[T]:
    from concurrent.futures import ThreadPoolExecutor

    # The largest first, so that no thread is left alone with one at the end.
    files = sorted(files, key=lambda file: -len(file[1]))
    with _allocating(), ThreadPoolExecutor(_THREADS) as threads:
        return list(threads.map(lambda file: parse(*file), files))


@contextmanager
def _allocating() -> Iterator[None]:
    """For work that makes millions of objects, and keeps them."""
    gc.disable()
    try:
        yield
    finally:
        # This ages every object without a look at any.
        gc.freeze()
        gc.unfreeze()
        gc.enable()


def _send(result: object, pipe: BinaryIO, shared: Collection[int]) -> None:
    """An object that is older than the fork has the same id on both sides."""
    import pickle

    class Pickler(pickle.Pickler):
        def persistent_id(self, each: object) -> int | None:
            return id(each) if id(each) in shared else None

    Pickler(pipe).dump(result)


def _receive(pipe: BinaryIO, shared: dict[int, object], work: Callable[[], T]) -> T:
    import pickle

    class Unpickler(pickle.Unpickler):
        def persistent_load(self, number: int) -> object:
            return shared[number]

    try:
        result: T = Unpickler(pipe).load()
    except (EOFError, pickle.UnpicklingError):
        # The child died. Done here, the work succeeds, or fails where it is seen.
        return work()
    return result
