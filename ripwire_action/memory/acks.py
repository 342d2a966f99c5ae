"""Turns a finding into a row, and rows into edits of the ledger."""

from collections.abc import Iterable
from dataclasses import replace

from ripwire_action.memory.keys import content_id, measure_token, ripwire_id
from ripwire_action.memory.ledger import (
    HEADER,
    OURS,
    Ledger,
    RowKey,
    format_row,
    is_spellable,
    read_ledger,
    row_key,
    safe_reason,
)
from ripwire_action.memory.lines import one_line, sorted_places, split_lines
from ripwire_action.memory.screening import screen
from ripwire_action.model.errors import CannotRun
from ripwire_action.model.findings import Finding
from ripwire_action.model.memory import LEDGER, Edit, Row
from ripwire_action.model.symbols import Symbol

MAX_REASON = 1000
_MAX_ID = 300
_PRIOR = " | prior: "


def is_reason(text: str) -> bool:
    """Not the `...` or `REASON` of a command that was pasted as the report printed it."""
    return "".join(filter(str.isalnum, text)) not in ("", "REASON")


def row_for(finding: Finding, reason: str) -> Row:
    reason = one_line(reason)
    if not is_reason(reason):
        raise CannotRun("The reason is empty, or a placeholder. Say why this is worth accepting.")
    if len(reason) > MAX_REASON:
        raise CannotRun(f"The reason is over {MAX_REASON:,} characters. Shorten it, or link to the details.")
    if why := screen(reason):
        raise CannotRun(f"The reason is quarantined: {why}. Word it differently.")
    return Row(
        measure_token(finding),
        finding.key,
        finding.now,
        safe_reason(reason),
        cid=None if finding.original else content_id(finding.symbol),
        now=finding.now,
        was=finding.was,
        prov=OURS,
        locator=locator(finding.symbol),
        members=_members(finding.symbol, finding.original) if finding.original else (),
    )


def locator(symbol: Symbol) -> str | None:
    place = f"{symbol.path}:{symbol.line}"
    return place if _is_token(place) else None


def _members(*symbols: Symbol) -> tuple[str, ...]:
    """None, unless both can be spelled, and found again by their names."""
    ids = tuple(map(ripwire_id, symbols))
    are_plain = all("," not in id and len(id) <= _MAX_ID for id in ids) and _is_token(",".join(ids))
    return ids if are_plain and not any(symbol.anonymous for symbol in symbols) else ()


def _is_token(value: str) -> bool:
    return is_spellable(value) and value.isprintable() and not screen(value)


def ack_edits(data: bytes | None, rows: Iterable[Row]) -> list[Edit]:
    """Adds each row at its sorted place, or raises the row that is there."""
    ledger, lines = read_ledger(data), split_lines(data)
    # Namesakes can share a key, and then the largest speaks for all.
    largest = {row_key(row): row for row in sorted(rows, key=lambda row: row.magnitude)}
    place_of, edits = sorted_places(lines), []
    for key, row in sorted(largest.items()):
        old = ledger.rows.get(key)
        if old is None:
            edits.append(Edit(LEDGER, place_of(format_row(row)), 0, (format_row(row),)))
        elif _raises(row, old):
            edits += replacing(ledger, key, _raised(old, row))
    if edits and not lines:
        edits[0] = replace(edits[0], lines=(HEADER, *edits[0].lines))
    return edits


def replacing(ledger: Ledger, key: RowKey, row: Row | None) -> list[Edit]:
    """Puts `row` where the old one stands, and drops that one's duplicates, which would outlive it."""
    kept = ledger.rows[key].line
    return [Edit(LEDGER, n, 1, (format_row(row),) if row and n == kept else ()) for n in ledger.lines[key]]


def _raises(row: Row, old: Row) -> bool:
    return row.magnitude > old.magnitude or old.prov != OURS


def _raised(old: Row, row: Row) -> Row:
    before = old.reason.partition(_PRIOR)[0]
    reason = old.reason if before == row.reason else row.reason + (_PRIOR + before if before else "")
    return replace(row, reason=reason, by=old.by, facet=old.facet)
