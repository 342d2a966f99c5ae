"""The ledger and the notes as lines. An edit keeps every other byte."""

import io
from bisect import bisect_right
from codecs import BOM_UTF8, BOM_UTF16_BE, BOM_UTF16_LE
from collections.abc import Callable, Iterable, Sequence
from itertools import accumulate

from ripwire_action.model.memory import SLOT, Edit, Problem
from ripwire_action.model.report import Slot
from ripwire_action.model.repository import MAX_FILE_BYTES


def _raw_lines(data: bytes | None) -> list[bytes]:
    # Only LF ends a line, as for git and ripwire.
    return io.BytesIO((data or b"").removeprefix(BOM_UTF8)).readlines()


def _encode(text: str) -> bytes:
    return text.encode(errors="surrogateescape")


def unreadable(path: str, data: bytes | None) -> Problem | None:
    if data and len(data) > MAX_FILE_BYTES:
        return Problem(path, 1, f"the file is over {MAX_FILE_BYTES >> 20} MB: prune it")
    if data and data.startswith((BOM_UTF16_LE, BOM_UTF16_BE)):
        return Problem(path, 1, "the file is in UTF-16: save it as UTF-8")
    if data and b"\r" in data.strip() and b"\n" not in data.strip():
        return Problem(path, 1, "the file's lines end in CR alone: save it with LF or CRLF")
    return None


def split_lines(data: bytes | None) -> list[str]:
    return [line.rstrip(b"\r\n").decode(errors="surrogateescape") for line in _raw_lines(data)]


def is_content(line: str) -> bool:
    return bool(line.strip()) and not line.lstrip().startswith("#")


def one_line(text: str) -> str:
    return " ".join(text.split())


def sorted_places(lines: Sequence[str]) -> Callable[[str], int]:
    """The number of the line that a new one goes above, in byte order. Branches then rarely conflict."""
    # The highest line so far is in order, even if the file is not.
    highest = list(accumulate((_encode(line) if is_content(line) else b"" for line in lines), max))
    return lambda new: bisect_right(highest, _encode(new)) + 1


def slots(path: str, data: bytes | None) -> list[Slot]:
    return [Slot(path, n) for n, line in enumerate(split_lines(data), 1) if line.startswith(SLOT)]


def apply_edits(data: bytes | None, edits: Iterable[Edit]) -> bytes:
    """Edits are numbered as in `data`. Those at one line keep their order."""
    lines = _raw_lines(data)
    ending = b"\r\n" if lines and lines[0].endswith(b"\r\n") else b"\n"
    above: dict[int, list[bytes]] = {}
    for edit in sorted(edits, key=lambda edit: edit.removes > 0):
        above.setdefault(edit.line - 1, []).extend(_encode(line) + ending for line in edit.lines)
        lines[edit.line - 1 : edit.line - 1 + edit.removes] = [b""] * edit.removes
    if above.get(len(lines)) and lines and lines[-1] and not lines[-1].endswith(b"\n"):
        lines[-1] += ending
    bom = BOM_UTF8 if (data or b"").startswith(BOM_UTF8) else b""
    return bom + b"".join(b"".join(above.get(n, ())) + line for n, line in enumerate([*lines, b""]))
