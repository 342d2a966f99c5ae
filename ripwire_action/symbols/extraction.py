"""Finds code that passed from one function to another: out into a new one, or in from a removed one."""

from collections import Counter, defaultdict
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
    inside = _new_inside(new, pairs)
    donors = {
        pair.base: pair
        for pair in pairs
        if pair.base and (inside[pair.head] or _lost_lines(pair.base, pair.head))
    }
    if not new or not donors:
        return {}
    had = {symbol: _runs(base, symbol) for symbol in donors}
    # Code that went into a nested function has left its owner, as when a callback is given a name.
    lost = {
        symbol: had[symbol] - _runs(head, pair.head, inside[pair.head]) for symbol, pair in donors.items()
    }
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


class Removed:
    """The functions that a change removes."""

    def __init__(self, base: Codebase, head: Codebase, pairs: Sequence[Pair]) -> None:
        self._base, self._head = base, head
        self._index = Index(
            {pair.base: _runs(base, pair.base) for pair in pairs if pair.base and not pair.head}
        )

    def absorbed(self, before: Symbol | None, symbol: Symbol) -> list[Symbol]:
        """Those whose code is now mostly in this function, and makes up a fair part of what it gained."""
        runs = _runs(self._head, symbol)
        gained = runs - _runs(self._base, before)
        return [
            removed
            for removed, likeness in self._index.nearest(runs)
            if likeness.kept >= _INHERITED
            if len(gained & self._index.runs[removed]) >= max(2 * _SHARED, len(gained) // 5)
        ]


def _new_inside(new: Sequence[Symbol], pairs: Sequence[Pair]) -> dict[Symbol | None, list[Symbol]]:
    """The new functions that are nested in each existing one."""
    by_owner = defaultdict(list)
    for symbol in new:
        for depth in range(1, len(symbol.owners) + 1):
            by_owner[symbol.path, *symbol.owners[:depth]].append(symbol)
    inside: dict[Symbol | None, list[Symbol]] = defaultdict(list)
    for owner in (pair.head for pair in pairs if pair.base and pair.head):
        inside[owner] = by_owner[owner.path, *owner.owners, owner.name]
    return inside


def _lost_lines(before: Symbol, after: Symbol | None) -> bool:
    return after is None or bool(Counter(before.source.split(b"\n")) - Counter(after.source.split(b"\n")))


def _runs(codebase: Codebase, symbol: Symbol | None, besides: Sequence[Symbol] = ()) -> Runs:
    return runs_of(codebase.file_of(symbol).body_tokens(symbol, besides) if symbol else ())
