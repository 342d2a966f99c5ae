"""Does the work in a second process, so that a grammar that crashes, hangs or eats memory costs one file.

The worker notes in shared memory which source it is parsing. If it dies there, the work starts again
with that source refused. If it was parsing several, it starts again with one at a time.
That is safe because running twice changes nothing.
"""

import mmap
import os
import resource
import signal
import sys
import tempfile
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from typing import NoReturn

from ripwire_action.cli.cores import AllCores
from ripwire_action.model.errors import CannotRun
from ripwire_action.symbols import cores, watch

# CPU time, so that a busy runner skips nothing.
MAX_PARSE_SECONDS = 3
MAX_PARSE_MIB = 1024
# Each costs a new start.
MAX_REFUSED = 20

# No hash is -1.
_SEVERAL = -1
# A syntax tree takes about 30 times the bytes of its source.
_TREE_FACTOR = 64
_CANCELLING = (signal.SIGINT, signal.SIGTERM, signal.SIGHUP)


class Died(CannotRun):
    """The worker had no chance to say so itself."""


def supervise(work: Callable[[], int]) -> int:
    """The exit code of `work`. Call it before any thread is started."""
    supervisor = _Supervisor()
    # A dead worker cannot remove its own temporary files.
    with tempfile.TemporaryDirectory(prefix="ripwire-action-") as scratch:
        while (code := supervisor.run(work, scratch)) < 0:
            supervisor.blame(-code)
    return code


def leave(code: int) -> NoReturn:
    """Exit without taking the interpreter apart, which costs more than many a parse."""
    for stream in filter(None, (sys.stdout, sys.stderr)):
        try:
            stream.flush()
        except OSError:
            code = 2
    os._exit(code)


class _Supervisor:
    def __init__(self) -> None:
        self._parsing = memoryview(mmap.mmap(-1, 8)).cast("q")
        self._refused: dict[int, str] = {}
        self._cancelled = False
        self._is_careful = (os.cpu_count() or 1) < 2
        self._lifeline = os.pipe()

    def run(self, work: Callable[[], int], scratch: str) -> int:
        """The worker's exit code, or minus the signal that ended it."""
        self._parsing[0] = 0
        # Held back until each side has its handlers.
        signal.pthread_sigmask(signal.SIG_BLOCK, _CANCELLING)
        if not (worker := os.fork()):
            code = 2
            try:
                self._become_worker(scratch)
                code = work()
            except SystemExit as request:
                code = request.code if isinstance(request.code, int) else 2
            finally:
                leave(code)
        _on_cancel(lambda number: self._pass_on(number, worker))
        status = os.waitpid(worker, 0)[1]
        signal.pthread_sigmask(signal.SIG_BLOCK, _CANCELLING)
        return os.waitstatus_to_exitcode(status)

    def blame(self, number: int) -> None:
        if self._cancelled or not self._parsing[0]:
            raise Died(
                f"The run was ended by signal {number} ({signal.strsignal(number)}). "
                "If it had memory enough, this is a bug: please report it."
            )
        if self._parsing[0] == _SEVERAL:
            self._is_careful = True
            return
        if len(self._refused) == MAX_REFUSED:
            raise Died(f"Over {MAX_REFUSED} files are too much for their grammars. Split the change.")
        self._refused[self._parsing[0]] = _too_long() if number == signal.SIGPROF else _too_much()

    def _pass_on(self, number: int, worker: int) -> None:
        self._cancelled = True
        with suppress(ProcessLookupError):
            os.kill(worker, number)

    def _become_worker(self, scratch: str) -> None:
        # A core file would hold the token.
        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
        signal.signal(signal.SIGPROF, signal.SIG_DFL)
        tempfile.tempdir = scratch
        watch.parsing = self._watching
        if not self._is_careful:
            cores.current = AllCores(lambda size: self._limited(_SEVERAL, _TREE_FACTOR * size))
        os.close(self._lifeline[1])
        threading.Thread(target=self._end_with_supervisor, daemon=True).start()
        _on_cancel(_interrupt)

    def _end_with_supervisor(self) -> None:
        os.read(self._lifeline[0], 1)
        os._exit(2)

    @contextmanager
    def _watching(self, fingerprint: int) -> Iterator[None]:
        if fingerprint in self._refused:
            raise watch.Refused(self._refused[fingerprint])
        if self._parsing[0] == _SEVERAL:
            # The timer is the whole process's, so it ends a hang only once the other threads are done.
            signal.setitimer(signal.ITIMER_PROF, MAX_PARSE_SECONDS)
            start = time.thread_time()
            yield
            if time.thread_time() - start > MAX_PARSE_SECONDS:
                raise watch.Refused(_too_long())
            return
        try:
            with self._limited(fingerprint):
                yield
        except MemoryError:
            raise watch.Refused(_too_much()) from None

    @contextmanager
    def _limited(self, fingerprint: int, more_bytes: int = 0) -> Iterator[None]:
        before = resource.getrlimit(resource.RLIMIT_AS)
        self._parsing[0] = fingerprint
        try:
            _cap_memory((MAX_PARSE_MIB << 20) + more_bytes, *before)
            signal.setitimer(signal.ITIMER_PROF, MAX_PARSE_SECONDS)
            yield
        finally:
            signal.setitimer(signal.ITIMER_PROF, 0)
            resource.setrlimit(resource.RLIMIT_AS, before)
            self._parsing[0] = 0


def _too_long() -> str:
    return f"it takes more than {MAX_PARSE_SECONDS} s to parse"


def _too_much() -> str:
    # A grammar that is refused memory crashes, so the two look alike.
    return f"it crashes its grammar, or takes more than {MAX_PARSE_MIB} MiB to parse"


def _cap_memory(room: int, soft: int, hard: int) -> None:
    # Only Linux has this file, and only Linux holds a process to the cap.
    with suppress(FileNotFoundError), open("/proc/self/statm", "rb", buffering=0) as sizes:
        cap = int(sizes.read(64).split()[0]) * mmap.PAGESIZE + room
        if soft == resource.RLIM_INFINITY or cap < soft:
            resource.setrlimit(resource.RLIMIT_AS, (cap, hard))


def _on_cancel(handler: Callable[[int], None]) -> None:
    for number in _CANCELLING:
        # One that is ignored stays so, as under nohup.
        if signal.getsignal(number) != signal.SIG_IGN:
            signal.signal(number, lambda number, _: handler(number))
    signal.pthread_sigmask(signal.SIG_UNBLOCK, _CANCELLING)


def _interrupt(number: int) -> None:
    # Only once: a terminal signals both processes, and the second must not cut the clean-up short.
    _on_cancel(lambda number: None)
    raise KeyboardInterrupt
