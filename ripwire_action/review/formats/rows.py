"""The ledger's rows as a person reads them, and as JSON."""

from collections.abc import Sequence

from ripwire_action.memory.healing import located_in
from ripwire_action.memory.staleness import Standing
from ripwire_action.review.escape import terminal

Fields = dict[str, object]


def state(standing: Standing) -> str:
    if standing.unjudged or standing.stale:
        return "unjudged" if standing.unjudged else "stale"
    return "healed" if standing.healed else "loose" if standing.replacement else "current"


def row_fields(standing: Standing) -> Fields:
    row, symbol = standing.row, next(iter(standing.symbols), None)
    return {
        "kind": row.kind,
        "key": row.key,
        "symbol": " ~ ".join(each.full_name for each in standing.symbols) or None,
        "path": symbol.path if symbol else located_in(row),
        "line": symbol and symbol.line,
        "magnitude": row.magnitude,
        "now": standing.size,
        "state": state(standing),
        "why": standing.stale,
        "reason": row.reason,
        "ledger_line": row.line,
    }


def stale_fields(standings: Sequence[Standing]) -> list[Fields]:
    return [
        {"kind": each.row.kind, "key": each.row.key, "why": each.stale} for each in standings if each.stale
    ]


def describe(standing: Standing) -> str:
    """Such as `shop/cart.py:41 Cart.total: complexity`."""
    fields = row_fields(standing)
    place = ":".join(str(part) for part in (fields["path"], fields["line"]) if part)
    return terminal(f"{place} {fields['symbol'] or standing.row.key}: {standing.row.kind}".lstrip())


def row_text(standing: Standing) -> str:
    row = standing.row
    sizes = f", accepted up to {row.magnitude}" if row.magnitude else ""
    sizes += f", now {standing.size}" if row.magnitude and standing.size is not None else ""
    why = f" ({standing.stale})" if standing.stale else ""
    return f"{state(standing):<9}{describe(standing)}{sizes}{why}\n{'':<9}{terminal(row.reason)}"
