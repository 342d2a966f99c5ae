"""Finds code that passed from one function to another: into a new one, or into one that existed."""

from collections import Counter, defaultdict
from collections.abc import Sequence

from ripwire_action.model.symbols import Pair, Symbol
from ripwire_action.symbols.codebase import Codebase
from ripwire_action.symbols.likeness import Index, Likeness, Runs, runs_of

# This many of a new function's runs of tokens, and this part of them, were in the existing one.
_SHARED = 6
_INHERITED = 0.6


class Donors:
    """The functions that a change took code out of, or removed."""

    def __init__(self, base: Codebase, head: Codebase, pairs: Sequence[Pair]) -> None:
        self._base, self._head = base, head
        inside = _new_inside([pair.head for pair in pairs if pair.head and not pair.base], pairs)
        self._pairs = {
            pair.base: pair
            for pair in pairs
            if pair.base and (inside[pair.head] or _lost_lines(pair.base, pair.head))
        }
        self._had = {symbol: _runs(base, symbol) for symbol in self._pairs}
        # Code that went into a nested function has left its owner, as when a callback is given a name.
        self._lost = {
            symbol: self._had[symbol] - _runs(head, pair.head, inside[pair.head])
            for symbol, pair in self._pairs.items()
        }
        self._index = Index(self._lost)

    def source_of(self, symbol: Symbol) -> Pair | None:
        """The pair that a new function was taken out of."""
        runs = _runs(self._head, symbol) if self._pairs else frozenset()
        for donor, likeness in self._index.nearest(runs):
            # What the donor still holds was copied, so much of the code must also have left it.
            inherited = len(runs & self._had[donor]) >= max(_SHARED, _INHERITED * len(runs))
            if (inherited and likeness.inherited >= _INHERITED / 2) or self._now_wraps(
                donor, symbol, likeness
            ):
                return self._pairs[donor]
        return None

    def absorbed(self, before: Symbol | None, symbol: Symbol) -> list[Symbol]:
        """The other functions whose lost code this one gained."""
        gained = _runs(self._head, symbol) - _runs(self._base, before)
        least = max(2 * _SHARED, len(gained) // 5)
        return [
            donor
            for donor, likeness in self._index.nearest(gained)
            if donor is not before and likeness.shared >= least and likeness.kept >= _INHERITED / 2
        ]

    def _now_wraps(self, donor: Symbol, symbol: Symbol, likeness: Likeness) -> bool:
        """The donor gave up most of its code to a function that it calls, however much that added."""
        rest = self._pairs[donor].head
        if rest is None or likeness.shared < max(2 * _SHARED, _INHERITED * len(self._had[donor])):
            return False
        return symbol.name.encode() in self._head.file_of(rest).body_tokens(rest)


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
