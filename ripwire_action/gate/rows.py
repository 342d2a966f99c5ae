"""Which rows are in force for a change, and which it proposes."""

from collections.abc import Callable, Mapping
from dataclasses import field, replace

from ripwire_action.gate.approval import Approval, Approvals
from ripwire_action.memory.keys import content_id
from ripwire_action.memory.ledger import Ledger, row_key
from ripwire_action.memory.moves import Moves
from ripwire_action.model.memory import Row
from ripwire_action.model.record import record
from ripwire_action.model.symbols import Symbol


@record
class Ledgers:
    base_tip: Ledger
    merge_base: Ledger
    head: Ledger


@record
class Rows:
    in_force: tuple[Row, ...]
    proposed: Mapping[Row, Approval] = field(default_factory=dict)
    # Removed by the change: they cover nothing, but growth past them still gates.
    removed: frozenset[Row] = frozenset()


def terms(row: Row | None) -> tuple[object, ...] | None:
    """What an approval is of, besides token and key. The reason and the locator may change."""
    return (row.magnitude, row.cid, row.prov) if row else None


def settle_rows(
    ledgers: Ledgers, moves: Moves, approvals: Approvals, ledger_at: Callable[[str], Ledger]
) -> Rows:
    tip, before, head = ledgers.base_tip.rows, ledgers.merge_base.rows, ledgers.head.rows
    in_force, removed = dict(tip), []
    for key, old in before.items():
        if key in tip and key not in head:
            removed.append(in_force.pop(key))
        elif key in tip and head[key].magnitude < min(old.magnitude, tip[key].magnitude):
            in_force[key] = replace(tip[key], magnitude=head[key].magnitude)
    proposed = {}
    tighter = tightenings(ledgers, moves)
    for key, row in head.items():
        if terms(row) in (terms(before.get(key)), terms(tip.get(key))):
            continue
        if approvals.already_reviewed or row in tighter:
            in_force[key] = row
        else:
            proposed[row] = approvals.of(_holds(row, ledger_at))
    return Rows(tuple(in_force.values()), proposed, frozenset(removed))


def _holds(row: Row, ledger_at: Callable[[str], Ledger]) -> Callable[[str], bool]:
    return lambda commit: terms(ledger_at(commit).rows.get(row_key(row))) == terms(row)


def tightenings(ledgers: Ledgers, moves: Moves) -> set[Row]:
    """The head's rows that need no approval: those that are lowered, and those that save a heal."""
    tip, before, head = ledgers.base_tip.rows, ledgers.merge_base.rows, ledgers.head.rows
    edited = [row for key, row in head.items() if terms(row) != terms(before.get(key))]
    if not edited:
        return set()
    # A row that the base has since revoked or changed is no ground for a new one.
    standing = {key: row for key, row in before.items() if terms(tip.get(key)) == terms(row)}
    dropped = [row for key, row in standing.items() if key not in head]
    lowered = {row: old for row in edited if (old := standing.get(row_key(row))) and _lowers(row, old)}
    free = {row for row, old in lowered.items() if row.cid == old.cid}
    doubtful = [row for row in (edited if dropped else lowered) if row not in free]
    homes = moves.homes_of(doubtful)
    # Some paths cannot be spelled in `p=`.
    if unplaced := [row for row in doubtful if row.cid and not row.locator and row not in homes]:
        homes |= moves.at_head.homes(unplaced, moves.at_head.all_symbols, far=False)
    present = {
        row: home.symbols
        for row, home in homes.items()
        if not home.healed and any(content_id(symbol) == row.cid for symbol in home.symbols)
    }
    symbols = list(dict.fromkeys(symbol for each in present.values() for symbol in each))
    heals: dict[tuple[Symbol, ...], list[Row]] = {}
    for old, home in moves.follow(dropped, symbols).items():
        # By all of its symbols: a new key must not take in a namesake that the old row never covered.
        heals.setdefault(home.symbols, []).extend([old] if home.healed else [])
    saved = {row for row, each in present.items() if any(_is_within(row, old) for old in heals.get(each, ()))}
    return free | saved | (lowered.keys() & present.keys())


def _is_within(row: Row, old: Row) -> bool:
    return (row.token, row.prov) == (old.token, old.prov) and row.magnitude <= old.magnitude


def _lowers(row: Row, old: Row) -> bool:
    return _is_within(row, old) and row.magnitude != old.magnitude
