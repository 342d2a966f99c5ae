"""Finds the new functions whose code was taken out of an existing one."""

from collections import Counter
from collections.abc import Sequence

from ripwire_action.model.symbols import Pair, Symbol
from ripwire_action.symbols.codebase import Codebase
from ripwire_action.symbols.likeness import Index, Runs, runs_of

# This many of a new function's runs of tokens, and this part of them, were in the existing one.
_SHARED = 6
_INHERITED = 0.6


def find_extractions(base: Codebase, head: Codebase, pairs: Sequence[Pair]) -> dict[Symbol, Pair]:
    """For each such function, the pair that it was taken from."""
    new = [pair.head for pair in pairs if pair.head and not pair.base]
    donors = {pair.base: pair for pair in pairs if pair.base and _lost_lines(pair.base, pair.head)}
    if not new or not donors:
        return {}
    had = {symbol: _runs(base, symbol) for symbol in donors}
    lost = {symbol: had[symbol] - _runs(head, pair.head) for symbol, pair in donors.items()}
    index = Index(lost)
    found = {}
    for symbol in new:
        runs = _runs(head, symbol)
        for donor, likeness in index.nearest(runs):
            # What the donor still holds was copied, so much of the code must also have left it.
            inherited = len(runs & had[donor]) >= max(_SHARED, _INHERITED * len(runs))
            if inherited and likeness.inherited >= _INHERITED / 2:
                found[symbol] = donors[donor]
                break
    return found


def _lost_lines(before: Symbol, after: Symbol | None) -> bool:
    return after is None or bool(Counter(before.source.split(b"\n")) - Counter(after.source.split(b"\n")))


def _runs(codebase: Codebase, symbol: Symbol | None) -> Runs:
    return runs_of(codebase.file_of(symbol).body_tokens(symbol) if symbol else ())
