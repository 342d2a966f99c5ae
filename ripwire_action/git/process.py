"""Runs git: no shell, a minimal environment, and limits on time and output."""

import io
import os
import select
import signal
import subprocess
import tempfile
import time
from collections.abc import Mapping, Sequence
from contextlib import closing, suppress
from pathlib import Path
from typing import IO, Any

from ripwire_action.model.errors import CannotRun

MAX_SECONDS = 300
MAX_OUTPUT_BYTES = 512 * 1024 * 1024

# Where git and the user's own settings are, and how to reach the network. GIT_DIR and its kin, which
# a hook inherits, would point git at another repository.
_INHERITED = (
    *("PATH", "HOME", "XDG_CONFIG_HOME", "GIT_CONFIG_GLOBAL", "GIT_CONFIG_NOSYSTEM", "SSH_AUTH_SOCK"),
    *("GIT_SSL_CAINFO", "SSL_CERT_FILE", "SSL_CERT_DIR"),
    *("http_proxy", "https_proxy", "no_proxy", "HTTPS_PROXY", "NO_PROXY"),
)
_FIXED = {
    "LC_ALL": "C",
    "GIT_TERMINAL_PROMPT": "0",
    "GIT_NO_REPLACE_OBJECTS": "1",
    "GIT_OPTIONAL_LOCKS": "0",
}
# Before 2.36, git would take `false` for the name of a program.
_NO_PROGRAMS = {"core.hooksPath": os.devnull, "core.fsmonitor": ""}


class GitFailed(CannotRun):
    pass


class Git:
    def __init__(
        self, directory: Path, env: Mapping[str, str] | None = None, config: Mapping[str, str] | None = None
    ) -> None:
        self.directory = directory
        self._env = dict(env or {})
        self._config = dict(config or {})

    def using(self, env: Mapping[str, str] | None = None, config: Mapping[str, str] | None = None) -> "Git":
        return Git(self.directory, {**self._env, **(env or {})}, {**self._config, **(config or {})})

    def run(self, *args: str, stdin: bytes = b"") -> str:
        # From a file, so that no full pipe can stall git while its output is read.
        with tempfile.TemporaryFile() as given:
            given.write(stdin)
            given.seek(0)
            with closing(self.start(*args, stdin=given)) as process:
                # In pieces, because one read reserves memory for all that it asks for.
                output = bytearray()
                while len(output) <= MAX_OUTPUT_BYTES and (piece := process.output.read(1 << 16)):
                    output += piece
                if len(output) > MAX_OUTPUT_BYTES:
                    raise CannotRun(
                        f"git {args[0]} printed over {MAX_OUTPUT_BYTES >> 20} MB. Set a smaller `root`."
                    )
                process.finish()
        return os.fsdecode(bytes(output))

    def line(self, *args: str, stdin: bytes = b"") -> str:
        return self.run(*args, stdin=stdin).removesuffix("\n")

    def fields(self, *args: str) -> list[str]:
        """For output asked for with `-z`, the only form in which git does not quote paths."""
        return self.run(*args).split("\0")[:-1]

    def start(self, *args: str, stdin: IO[bytes] | int = subprocess.PIPE) -> "Process":
        env = {name: os.environ[name] for name in _INHERITED if name in os.environ} | _FIXED | self._env
        # Settings travel in the environment, because an argument list is public and one holds the token.
        config = _NO_PROGRAMS | self._config
        env["GIT_CONFIG_COUNT"] = str(len(config))
        for n, (key, value) in enumerate(config.items()):
            env |= {f"GIT_CONFIG_KEY_{n}": key, f"GIT_CONFIG_VALUE_{n}": value}
        try:
            return Process(self.directory, args, env, stdin)
        except FileNotFoundError:
            raise CannotRun("git was not found. Install it, and put it on PATH.") from None


class Process:
    """One run of git. Its `output` ends early if git does not answer in time."""

    def __init__(
        self, directory: Path, args: Sequence[str], env: Mapping[str, str], stdin: IO[bytes] | int
    ) -> None:
        self._name = args[0]
        self._errors = tempfile.TemporaryFile()  # noqa: SIM115
        self._git = subprocess.Popen(
            ["git", "-C", directory, *args],
            env=env,
            stdin=stdin,
            stdout=subprocess.PIPE,
            stderr=self._errors,
            bufsize=0,
            start_new_session=True,
        )
        self._pipe = _TimedPipe(self._git)
        self.output = io.BufferedReader(self._pipe, 1 << 16)

    def ask(self, request: bytes) -> None:
        """For a request that fits in a pipe. The time limit starts again."""
        assert self._git.stdin
        self._pipe.deadline = time.monotonic() + MAX_SECONDS
        # If git has ended, so will its output.
        with suppress(BrokenPipeError):
            self._git.stdin.write(request)

    def finish(self) -> None:
        """Once the output has ended: raises GitFailed if git failed."""
        if code := self._git.wait():
            self._errors.seek(0)
            raise GitFailed(f"git {self._name} failed: {_cause(code, self._errors.read(4096))}.")

    def close(self) -> None:
        with self._errors, self._git:
            _kill(self._git)


class _TimedPipe(io.RawIOBase):
    def __init__(self, git: subprocess.Popen[bytes]) -> None:
        assert git.stdout
        self.deadline = time.monotonic() + MAX_SECONDS
        self._git = git
        self._pipe = git.stdout.fileno()
        self._poll = select.poll()
        self._poll.register(self._pipe, select.POLLIN)

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        left = self.deadline - time.monotonic()
        if left > 0 and self._poll.poll(left * 1000):
            return os.readv(self._pipe, [buffer])
        _kill(self._git)
        return 0


def _kill(process: subprocess.Popen[bytes]) -> None:
    # The whole group: a fetch's helper would otherwise keep the pipe open.
    if process.returncode is None:
        with suppress(ProcessLookupError, PermissionError):
            os.killpg(process.pid, signal.SIGKILL)


def _cause(code: int, errors: bytes) -> str:
    if code == -signal.SIGKILL:
        return f"it ran out of memory, or took over {MAX_SECONDS} s"
    lines = errors.decode(errors="replace").splitlines() or [f"exit {code}"]
    fatal = next((line for line in lines if line.startswith("fatal: ")), lines[-1])
    return fatal.removeprefix("fatal: ").rstrip(".")
