"""Diffs as GitHub shows them, and where a comment may stand in one."""

import re
from dataclasses import dataclass, replace

from tests.fake_github.state import Rejected

MAX_PATCH_LINES = 3000
STATUSES = {"A": "added", "D": "removed", "M": "modified", "R": "renamed", "T": "changed"}
HUNK = re.compile(r"^@@ -(\d+)(?:,(\d+))? \+(\d+)(?:,(\d+))? @@", re.MULTILINE)


@dataclass(frozen=True)
class FileDiff:
    path: str
    previous_path: str | None
    status: str
    blob: str
    # None for a binary or large file, or a bare rename.
    patch: str | None

    def hunks(self, side):
        at = 0 if side == "LEFT" else 2
        starts = [(int(found[at]), int(found[at + 1] or 1)) for found in HUNK.findall(self.patch or "")]
        return [range(start, start + length) for start, length in starts]


def parse_diff(output):
    """The files of `git diff -z --raw -p`, by path."""
    raw, _, patches = output.decode(errors="replace").partition("\0\0")
    fields = iter(raw.split("\0") if raw else ())
    sections = iter(re.split(r"^diff --git ", patches, flags=re.MULTILINE)[1:])
    files = {}
    for field in fields:
        *_, blob, (letter, *_) = field.split()
        previous = next(fields) if letter == "R" else None
        path, section = next(fields), next(sections)
        if letter == "T":
            section = next(sections)
        hunk = HUNK.search(section)
        shown = hunk and section.count("\n") <= MAX_PATCH_LINES
        patch = section[hunk.start() :].removesuffix("\n") if shown else None
        files[path] = FileDiff(path, previous, STATUSES[letter], blob, patch)
    return files


def is_on_diff(files, anchor):
    if anchor.path not in files:
        return False
    hunks = files[anchor.path].hunks(anchor.side)
    return anchor.whole_file or any(anchor.lines[0] in hunk and anchor.line in hunk for hunk in hunks)


def spans_deleted_line(file, anchor):
    line = 0
    for text in file.patch.split("\n"):
        if header := HUNK.match(text):
            line = int(header[3])
        elif text.startswith("-") and line in anchor.lines[1:]:
            return True
        line += text.startswith(("+", " "))
    return False


def check_anchor(files, anchor):
    if anchor.path not in files:
        raise Rejected(422, "Unprocessable Entity", "Path could not be resolved")
    if anchor.start_line is not None and anchor.start_line >= anchor.line:
        raise Rejected(422, "Unprocessable Entity", "start line must precede the end line")
    if not is_on_diff(files, anchor):
        raise Rejected(422, "Unprocessable Entity", "Line could not be resolved")


def carried(anchor, files):
    """Where the anchor's lines are after a diff without context. None if it changed any of them."""
    if anchor.path not in files:
        return anchor
    if files[anchor.path].patch is None:
        return None
    shift = 0
    for old, new in zip(files[anchor.path].hunks("LEFT"), files[anchor.path].hunks("RIGHT"), strict=True):
        # A hunk that only inserts names the line above it.
        first, last = (old.start, old.stop - 1) if old else (old.start + 1, old.start)
        if last < anchor.lines[0]:
            shift += len(new) - len(old)
        elif first <= anchor.line:
            return None
    return replace(
        anchor, line=anchor.line + shift, start_line=anchor.start_line and anchor.start_line + shift
    )
