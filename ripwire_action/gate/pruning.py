"""The rows that could be dropped, re-keyed or lowered."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

from ripwire_action.gate.rows import Ledgers, terms
from ripwire_action.memory.acks import replacing
from ripwire_action.memory.healing import located_in
from ripwire_action.memory.ledger import OURS, Ledger, row_key
from ripwire_action.memory.moves import Moves
from ripwire_action.memory.staleness import Bars, Standing, costly_sizes, judge, on_functions
from ripwire_action.memory.survey import COPY_KINDS, Survey
from ripwire_action.model.findings import Finding
from ripwire_action.model.memory import Row
from ripwire_action.model.report import Pruning


def changed_standings(ledgers: Ledgers, moves: Moves, bars: Bars) -> Iterator[Standing]:
    """Of the rows that the change makes stale, heals or leaves room under. Others are not its business."""
    old = ledgers.merge_base.rows
    rows = [row for key, row in ledgers.head.rows.items() if terms(row) == terms(old.get(key))]
    if not rows:
        return
    was_on = moves.at_base.homes(rows, moves.touched, far=False)
    homes = moves.follow_touched(was_on)
    base, head = moves.change.base, moves.change.head
    were, are = costly_sizes(base, on_functions(was_on)), costly_sizes(head, on_functions(homes))
    for row, home in was_on.items():
        before = judge(row, home, base, bars, were)
        after = Standing(row, before.symbols, stale="target-gone")
        if row in homes:
            after = judge(row, homes[row], head, bars, are)
        improved = (after.size or 0) < (before.size or 0)
        if not before.unjudged and not before.stale and (after.stale or after.healed or improved):
            yield after
    yield from _undone_copies(rows, moves, bars)


def _undone_copies(rows: Sequence[Row], moves: Moves, bars: Bars) -> Iterator[Standing]:
    """Finding a copy's original takes the whole tree, so it waits for a sign that the copy was undone."""
    shrunk = {
        pair.base.path
        for pair in moves.change.edited_functions
        if pair.base and (not pair.head or 2 * len(pair.head.source) < len(pair.base.source))
    }
    copies = [
        row for row in rows if row.kind in COPY_KINDS and row.prov == OURS and located_in(row) in shrunk
    ]
    return (standing for standing in Survey(moves, bars).standings(copies) if standing.stale)


def all_standings(ledgers: Ledgers, moves: Moves, bars: Bars, findings: Sequence[Finding]) -> list[Standing]:
    """A row that covers one of the change's findings is not stale, though its symbol be removed."""
    covering = {row_key(finding.row): finding for finding in findings if finding.row}
    standings = Survey(moves, bars).standings(list(ledgers.head.rows.values()))
    for n, standing in enumerate(standings):
        finding = covering.get(row_key(standing.row))
        if finding and standing.stale in ("target-gone", "finding-gone"):
            standings[n] = Standing(standing.row, (finding.symbol,), finding.now)
        elif standing.row.kind == "api-surface" and row_key(standing.row) not in ledgers.merge_base.rows:
            # It may be for a symbol that the branch removes from some other base.
            standings[n] = replace(standing, stale=None, unjudged=bool(standing.stale))
        elif finding and standing.replacement and standing.replacement.magnitude < finding.now:
            standings[n] = replace(standing, replacement=None)
    return standings


def prunings(standings: Iterable[Standing], ledger: Ledger) -> Iterator[Pruning]:
    for standing in standings:
        row, new = standing.row, standing.replacement
        if not standing.stale and not new:
            continue
        occupant = ledger.rows.get(row_key(new)) if new and standing.healed else None
        redundant = new and occupant and occupant.magnitude >= new.magnitude
        edits = replacing(ledger, row_key(row), None if redundant else new)
        yield Pruning(row, next(iter(standing.symbols), None), standing.stale, new, tuple(edits))
