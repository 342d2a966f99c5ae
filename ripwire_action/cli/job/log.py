"""The job's log, in which the runner obeys any line that looks like a command."""

import os

from ripwire_action.review.escape import terminal


def text(untrusted: str) -> None:
    resume = os.urandom(16).hex()
    lines = map(terminal, untrusted.rstrip("\n").split("\n"))
    print(f"::stop-commands::{resume}", *lines, f"::{resume}::", sep="\n", flush=True)


def warning(message: str) -> None:
    _annotate("warning", message)


def error(message: str) -> None:
    _annotate("error", message)


def _annotate(level: str, message: str) -> None:
    print(f"::{level} title=ripwire::{terminal(message).replace('%', '%25')}", flush=True)
