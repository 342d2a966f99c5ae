"""The hidden first lines by which the bot knows its own comments, and what it wrote them about."""

import json
import re
from typing import Any

from ripwire_action.model.pull import Comment
from ripwire_action.review.credentials import all_masked

# Opens a finding's thread. Among its fields: `id`, `size` (its `now`), and `before` (the last other size).
FINDING = "finding"
# Opens a note's thread. Field: `id`.
NOTE = "note"
# Fields: `sizes` and `before`, each by finding id.
SUMMARY = "summary"

_MARKER = re.compile(r"<!-- ripwire-action:([a-z-]+) (\{.*\}) -->\s*")


def marker(name: str, /, **fields: object) -> str:
    """One line. It counts only at the very top of a body, where no quoted text can stand."""
    data = json.dumps(all_masked(fields), separators=(",", ":"), sort_keys=True)
    data = re.sub(r"[<>@#`]|(?<=-)-", lambda found: f"\\u{ord(found[0]):04x}", data)
    return f"<!-- ripwire-action:{name} {data} -->"


def marked(body: str, *markers: str) -> str:
    return "\n".join((*markers, body))


def read_markers(comment: Comment, name: str) -> list[dict[str, Any]]:
    """The fields of each marker of this name. Anyone can type one, so only our untampered ones count."""
    if not comment.ours or comment.tampered:
        return []
    found = []
    for line in comment.body.split("\n"):
        match = _MARKER.fullmatch(line)
        if not match:
            break
        if match[1] == name:
            found += _fields(match[2])
    return found


def read_marker(comment: Comment, name: str) -> dict[str, Any] | None:
    return next(iter(read_markers(comment, name)), None)


def _fields(data: str) -> list[dict[str, Any]]:
    try:
        return [json.loads(data)]
    except ValueError:
        # Every workflow of the repository writes under the same name as we do.
        return []
