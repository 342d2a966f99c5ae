"""Applying suggestions: each block replaces exactly the lines that its thread is on."""

import re

from tests.fake_github.diffs import spans_deleted_line
from tests.fake_github.state import Rejected

BLOCK = re.compile(r"^(`{3,})suggestion[ \t]*\n(.*?)(?:^ {0,3}\1`*[ \t]*$|\Z)", re.MULTILINE | re.DOTALL)


def suggested(thread):
    """The lines of the thread's latest suggestion, or None if it has none."""
    for comment in reversed(thread.comments):
        if block := BLOCK.search(comment.body.replace("\r\n", "\n")):
            return block[2].removesuffix("\n").split("\n") if block[2] else []
    return None


def applied(pull, threads, crlf):
    """The new bytes of each file. With `crlf`, the new lines end so whatever the file's other lines do."""
    _check(threads, pull.files)
    files = {}
    for thread in sorted(threads, key=lambda thread: -thread.line):
        before = files.get(thread.path, pull.read(thread.path))
        lines = re.findall(rb"[^\n]*\n|[^\n]+", before)
        span = slice(thread.anchor.lines[0] - 1, thread.line)
        ending = b"\r\n" if crlf or lines[0].endswith(b"\r\n") else b"\n"
        new = b"".join(line.encode() + ending for line in suggested(thread))
        lines[span] = [new if lines[span][-1].endswith(b"\n") else new.removesuffix(ending)]
        files[thread.path] = b"".join(lines)
        if files[thread.path] == before:
            raise Rejected(422, "This suggestion is invalid because no changes were made to the code")
    return files


def _check(threads, files):
    if not threads or any(suggested(thread) is None for thread in threads):
        raise Rejected(422, "There is no suggestion to apply")
    if any(thread.outdated or thread.resolved or thread.original.side == "LEFT" for thread in threads):
        raise Rejected(422, "Suggestions that are outdated, resolved or on deleted lines cannot be applied")
    if any(spans_deleted_line(files[thread.path], thread.anchor) for thread in threads):
        raise Rejected(422, "Applying suggestions on deleted lines is not supported")
    lines = [(thread.path, line) for thread in threads for line in thread.anchor.lines]
    if len(lines) != len(set(lines)):
        raise Rejected(422, "Only one suggestion per line can be applied in a batch")
