"""Reads and formats the rows of `.ripwire_quality_acks`."""

import re
from collections.abc import Mapping
from dataclasses import field
from functools import lru_cache

from ripwire_action.memory.keys import group_key
from ripwire_action.memory.lines import is_content, split_lines, unreadable
from ripwire_action.memory.screening import screen
from ripwire_action.model.memory import LEDGER, Problem, Row
from ripwire_action.model.record import record

HEADER = "# Debt accepted through review, one row each: ack KIND KEY LIMIT [name=value ...] REASON"
NO_REASON = "(no reason given)"
OURS = "action"

RowKey = tuple[str, str]

_UINT32 = 2**32 - 1
_SPACE = " \t\v\f\r"
_FIELD = re.compile(f"([^{_SPACE}]*)[{_SPACE}]*")
_HEX = re.compile("[0-9a-fA-F]{1,16}")
_NUMBER = re.compile("[0-9]{1,10}")
_SPELLABLE = re.compile("""[^\0- "'<>&]+""")
_ANYTHING = re.compile(".+")
# Each group in any order, once each. The first word that does not fit starts the reason.
_TOKENS = (
    {"cid": _HEX, "by": _SPELLABLE},
    {"now": _NUMBER, "was": _NUMBER, "prov": _ANYTHING, "facet": _ANYTHING, "p": _ANYTHING},
)


@record
class Ledger:
    # Of duplicates, the one with the largest magnitude.
    rows: Mapping[RowKey, Row] = field(default_factory=dict)
    # The numbers of all the lines that spell each row.
    lines: Mapping[RowKey, list[int]] = field(default_factory=dict)
    problems: tuple[Problem, ...] = ()


class _Malformed(Exception):
    pass


def row_key(row: Row) -> RowKey:
    return row.token, row.key


def is_spellable(text: str) -> bool:
    return _SPELLABLE.fullmatch(text) is not None


# A pull request's three ledgers are nearly always the same bytes.
@lru_cache(maxsize=4)
def read_ledger(data: bytes | None) -> Ledger:
    if problem := unreadable(LEDGER, data):
        return Ledger(problems=(problem,))
    rows: dict[RowKey, Row] = {}
    lines: dict[RowKey, list[int]] = {}
    problems = []
    for number, line in enumerate(split_lines(data), 1):
        if not is_content(line):
            continue
        try:
            row = _read_row(line, number)
        except _Malformed as error:
            problems.append(Problem(LEDGER, number, f"malformed: {error}"))
            continue
        if why := screen(line):
            problems.append(Problem(LEDGER, number, f"quarantined: {why}"))
            continue
        key = row_key(row)
        lines.setdefault(key, []).append(number)
        if key not in rows or row.magnitude > rows[key].magnitude:
            rows[key] = row
    return Ledger(rows, lines, tuple(problems))


def _read_row(line: str, number: int) -> Row:
    if line.startswith(("<<<<<<<", "=======", ">>>>>>>", "|||||||")):
        raise _Malformed("it is a merge conflict marker")
    ack, rest = _next_field(line.lstrip(_SPACE))
    token, rest = _next_field(rest)
    key, rest = _next_field(rest)
    magnitude, rest = _next_field(rest)
    if ack != "ack" or not magnitude:
        raise _Malformed("a row reads `ack KIND KEY LIMIT REASON`, with `ack` in lower case")
    if not _HEX.fullmatch(key):
        raise _Malformed("its key is not 16 hex digits")
    if not _fits(_NUMBER, magnitude):
        raise _Malformed(f"its limit is not a whole number from 0 to {_UINT32}")
    if ":" not in token and int(magnitude) == 0:
        token += ":new-symbol"
    key = key.lower().zfill(16)
    tokens, rest = _read_tokens(rest)
    members, reason = _read_members(rest, key)
    return Row(
        token,
        key,
        int(magnitude),
        reason.rstrip(_SPACE),
        cid=tokens["cid"].lower().zfill(16) if tokens.get("cid", "").strip("0") else None,
        by=tokens.get("by"),
        now=int(tokens["now"]) if "now" in tokens else None,
        was=int(tokens["was"]) if "was" in tokens else None,
        prov=tokens.get("prov"),
        facet=tokens.get("facet"),
        locator=tokens.get("p"),
        members=members,
        line=number,
    )


def _read_tokens(text: str) -> tuple[dict[str, str], str]:
    tokens: dict[str, str] = {}
    for group in _TOKENS:
        while True:
            word, rest = _next_field(text)
            name, _, value = word.partition("=")
            if name in tokens or name not in group or not _fits(group[name], value):
                break
            tokens[name], text = value, rest
    return tokens, text


def _read_members(text: str, key: str) -> tuple[tuple[str, ...], str]:
    """ripwire keeps this token as the start of the reason. So do we, unless the key bears it out."""
    word, rest = _next_field(text)
    name, _, value = word.partition("=")
    members = tuple(value.split(","))
    is_true = name == "members" and len(members) == 2 and group_key(members) == key
    return (members, rest) if is_true else ((), text)


def _next_field(text: str) -> tuple[str, str]:
    match = _FIELD.match(text)
    assert match is not None
    return match[1], text[match.end() :]


def _fits(pattern: re.Pattern[str], value: str) -> bool:
    return pattern.fullmatch(value) is not None and (pattern is not _NUMBER or int(value) <= _UINT32)


def safe_reason(reason: str) -> str:
    """Quoted if a reader would take its first word for a token."""
    name, equals, _ = reason.partition("=")
    return f'"{reason}"' if equals and any(name in group for group in _TOKENS) else reason or NO_REASON


def format_row(row: Row) -> str:
    tokens = {"cid": row.cid, "by": row.by, "now": row.now, "was": row.was}
    tokens |= {
        "prov": row.prov,
        "facet": row.facet,
        "p": row.locator,
        "members": ",".join(row.members) or None,
    }
    spelled = (f"{name}={value}" for name, value in tokens.items() if value is not None)
    return " ".join(("ack", row.token, row.key, str(row.magnitude), *spelled, safe_reason(row.reason)))
