"""The one comparison: a row covers a finding if token and key are equal, and `now <= magnitude`."""

import hashlib
import os
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import field, replace

from ripwire_action.gate.grading import Graded
from ripwire_action.gate.rows import Rows
from ripwire_action.memory.healing import Home
from ripwire_action.memory.keys import copy_keys, measure_key, measure_token
from ripwire_action.memory.ledger import OURS, row_key
from ripwire_action.memory.moves import Moves
from ripwire_action.model.findings import Finding, Measure, State
from ripwire_action.model.memory import Row
from ripwire_action.model.record import record
from ripwire_action.model.symbols import Symbol

_ORDER: tuple[State, ...] = ("gating", "proposed", "accepted", "advisory")


@record
class _Matches:
    # On the finding's symbol, so they may cover it.
    own: list[Row] = field(default_factory=list)
    # On what it was before a rename or a move. They cover nothing, but their limit holds.
    former: list[Row] = field(default_factory=list)


def covers(row: Row, measure: Measure) -> bool:
    """Another tool's row is held to ripwire's count where that is higher, since its writer meant that."""
    size = measure.now if row.prov == OURS else max(measure.now, measure.ripwire_now or 0)
    return size <= row.magnitude


def ratchet(graded: Sequence[Graded], rows: Rows, moves: Moves) -> list[Finding]:
    graded = sorted(graded, key=lambda each: (each.measure.symbol.path, each.measure.symbol.line))
    matches = _match(
        [each.measure for each in graded], [*rows.in_force, *rows.proposed, *rows.removed], moves
    )
    taken: set[str] = set()
    findings = (
        _judge(_finding(each, _new_id(each.measure, taken)), each.can_gate, found, rows)
        for each, found in zip(graded, matches, strict=True)
    )
    return sorted(findings, key=lambda finding: _ORDER.index(finding.state))


def _finding(graded: Graded, id: str) -> Finding:
    return Finding(
        **vars(graded.measure),
        id=id,
        key=measure_key(graded.measure),
        state="gating" if graded.gates else "advisory",
        bar=graded.bar,
        why=graded.why,
        exempt=graded.exempt,
    )


def _judge(finding: Finding, can_gate: bool, matches: _Matches, rows: Rows) -> Finding:
    covering = [row for row in matches.own if row not in rows.removed and covers(row, finding)]
    if row := _largest(row for row in covering if row not in rows.proposed):
        return replace(finding, state="accepted", row=row, why=f"a row accepts it up to {row.magnitude}")
    agreed = [
        row
        for row in (*matches.own, *matches.former)
        if row not in rows.proposed or rows.proposed[row].approved
    ]
    if row := _largest(row for row in covering if row in agreed):
        approval = rows.proposed[row]
        why = f"an approved row accepts it up to {row.magnitude}"
        accepted = replace(finding, state="accepted", row=row, why=why)
        return replace(accepted, approvers=approval.approvers, self_accepted=approval.self_accepted)
    if row := _largest(covering):
        return replace(finding, state="proposed", row=row, why="its row awaits approval")
    if agreed and not any(covers(row, finding) for row in agreed):
        return _past(finding, max(agreed, key=lambda row: row.magnitude), can_gate)
    return finding


def _past(finding: Finding, limit: Row, can_gate: bool) -> Finding:
    if not can_gate:
        return replace(finding, limit=limit)
    why = f"it is past its accepted limit of {limit.magnitude}"
    if finding.now <= limit.magnitude:
        why += f": ripwire wrote that row, and counts {finding.ripwire_now} here"
    return replace(finding, state="gating", limit=limit, why=why)


def _largest(rows: Iterable[Row]) -> Row | None:
    return max(rows, key=lambda row: row.magnitude, default=None)


def _match(measures: Sequence[Measure], rows: Sequence[Row], moves: Moves) -> list[_Matches]:
    if not rows:
        return [_Matches()] * len(measures)
    by_key: dict[tuple[str, str], list[Row]] = defaultdict(list)
    for row in rows:
        by_key[row_key(row)].append(row)
    on_symbols = [measure for measure in measures if not measure.original]
    tokens = set(map(measure_token, on_symbols))
    rows = [row for row in rows if row.token in tokens]
    at_head = dict.fromkeys(each.symbol for each in on_symbols if not each.removed)
    at_base = dict.fromkeys(each.before for each in on_symbols)
    on = _by_symbol(moves.follow(rows, list(at_head)))
    on |= _by_symbol(moves.at_base.homes(rows, list(filter(None, at_base))))

    def rows_on(symbol: Symbol | None, measure: Measure) -> list[Row]:
        token = measure_token(measure)
        if symbol and measure.original:
            return [row for key in copy_keys(symbol, measure.original) for row in by_key[token, key]]
        return [row for row in on.get(symbol, ()) if row.token == token] if symbol else []

    return [_Matches(rows_on(each.symbol, each), rows_on(each.before, each)) for each in measures]


def _by_symbol(homes: Mapping[Row, Home]) -> dict[Symbol, list[Row]]:
    rows: dict[Symbol, list[Row]] = {}
    for row, home in homes.items():
        for symbol in home.symbols:
            rows.setdefault(symbol, []).append(row)
    return rows


def _new_id(measure: Measure, taken: set[str]) -> str:
    """It holds no line, size or commit, and the symbol's name at base, so it survives pushes and rebases."""
    symbol = measure.before or measure.symbol
    seed = os.fsencode(f"{measure.kind}\0{symbol.path}\0{symbol.full_name}")
    while (id := hashlib.sha256(seed).hexdigest()[:7]) in taken:
        seed += b"\0"
    taken.add(id)
    return id
