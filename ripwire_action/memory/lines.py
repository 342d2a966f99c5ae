"""The ledger and the notes as lines. An edit keeps every other byte."""

import io
from bisect import bisect_right
from codecs import BOM_UTF8, BOM_UTF16_BE, BOM_UTF16_LE
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import accumulate

from ripwire_action.model.memory import SLOT, Edit, Problem
from ripwire_action.model.report import Slot
from ripwire_action.model.repository import MAX_FILE_BYTES


def _raw_lines(data: bytes | None) -> list[bytes]:
    # Only LF ends a line, as for git and ripwire.
    return io.BytesIO(_unmarked(data)).readlines()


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


def _unmarked(data: bytes | None) -> bytes:
    return (data or b"").removeprefix(BOM_UTF8)


def _split(data: bytes) -> list[str]:
    text = data.decode(errors="surrogateescape")
    lines = text.removesuffix("\n").split("\n") if text else []
    return [line.rstrip("\r") for line in lines] if "\r" in text else lines


def split_lines(data: bytes | None) -> list[str]:
    return _split(_unmarked(data))


def lines_holding(data: bytes | None, text: str) -> Iterator[str]:
    """For a few texts, this is far cheaper than splitting."""
    data, needle, end = _unmarked(data), _encode(text), 0
    while 0 <= (found := data.find(needle, end)) < len(data):
        end = data.find(b"\n", found) + 1 or len(data)
        yield from _split(data[data.rfind(b"\n", 0, found) + 1 : end])


def gained_lines(before: bytes | None, after: bytes | None) -> Counter[str]:
    """How many more times `after` has each line, or fewer. Runs that are the same are never split."""
    gained: Counter[str] = Counter()
    old, new = _unmarked(before), _unmarked(after)
    # As offsets, since copying the runs would cost several times as much as comparing them.
    runs, view = [(0, len(old), 0, len(new))], memoryview(old)
    while runs:
        start, stop, new_start, new_stop = runs.pop()
        if stop - start == new_stop - new_start and new.startswith(view[start:stop], new_start):
            continue
        middle = old.find(b"\n", (start + stop) // 2, stop)
        anchor = old[middle : old.find(b"\n", middle + 1, stop) + 1] if middle >= 0 else b""
        if anchor and (there := new.find(anchor, new_start, new_stop)) >= 0:
            runs += [(start, middle + 1, new_start, there + 1), (middle + 1, stop, there + 1, new_stop)]
        else:
            gained.update(_split(new[new_start:new_stop]))
            gained.subtract(_split(old[start:stop]))
    return gained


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
