"""Runs git: no shell, a minimal environment, and limits on time and output."""

import os
import signal
import subprocess
import tempfile
import threading
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import IO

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
_NO_PROGRAMS = {"core.hooksPath": os.devnull, "core.fsmonitor": "false"}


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
        with self.stream(*args, stdin=stdin) as stdout:
            output = stdout.read(MAX_OUTPUT_BYTES + 1)
            if len(output) > MAX_OUTPUT_BYTES:
                raise CannotRun(
                    f"git {args[0]} printed over {MAX_OUTPUT_BYTES >> 20} MB. Set a smaller `root`."
                )
        return os.fsdecode(output)

    def line(self, *args: str, stdin: bytes = b"") -> str:
        return self.run(*args, stdin=stdin).removesuffix("\n")

    def fields(self, *args: str) -> list[str]:
        """For output asked for with `-z`, the only form in which git does not quote paths."""
        return self.run(*args).split("\0")[:-1]

    @contextmanager
    def stream(self, *args: str, stdin: bytes = b"") -> Iterator[IO[bytes]]:
        # Files on either side, so that no full pipe can stall git while its output is read.
        with tempfile.TemporaryFile() as given, tempfile.TemporaryFile() as errors:
            given.write(stdin)
            given.seek(0)
            with self._start(args, given, errors) as process:
                assert process.stdout is not None
                timer = threading.Timer(MAX_SECONDS, _kill, [process])
                timer.daemon = True
                timer.start()
                try:
                    yield process.stdout
                    process.wait()
                finally:
                    timer.cancel()
                    _kill(process)
            if process.returncode:
                errors.seek(0)
                raise GitFailed(f"git {args[0]} failed: {_cause(process.returncode, errors.read(4096))}.")

    def _start(self, args: tuple[str, ...], stdin: IO[bytes], stderr: IO[bytes]) -> subprocess.Popen[bytes]:
        env = {name: os.environ[name] for name in _INHERITED if name in os.environ} | _FIXED | self._env
        # Settings travel in the environment, because an argument list is public and one holds the token.
        config = _NO_PROGRAMS | self._config
        env["GIT_CONFIG_COUNT"] = str(len(config))
        for n, (key, value) in enumerate(config.items()):
            env |= {f"GIT_CONFIG_KEY_{n}": key, f"GIT_CONFIG_VALUE_{n}": value}
        try:
            return subprocess.Popen(
                ["git", "-C", self.directory, *args],
                env=env,
                stdin=stdin,
                stdout=subprocess.PIPE,
                stderr=stderr,
                start_new_session=True,
            )
        except FileNotFoundError:
            raise CannotRun("git was not found. Install it, and put it on PATH.") from None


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
