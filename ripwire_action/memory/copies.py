"""Finds the two functions behind the key of a copy's row."""

import os
from collections.abc import Iterable, Iterator
from itertools import chain, combinations, product

from ripwire_action.memory.healing import index
from ripwire_action.memory.keys import before, fnv1a, ids
from ripwire_action.model.symbols import Symbol
from ripwire_action.symbols.codebase import is_measured


class CopyKeys:
    """Such a key hashes two ids in turn. Undoing one and looking up the other spares trying every pair."""

    def __init__(self, symbols: Iterable[Symbol]) -> None:
        functions = (symbol for symbol in symbols if is_measured(symbol))
        self._by_id = {os.fsencode(f"{id}\n"): found for id, found in index(functions, ids).items()}
        self._firsts = {fnv1a(id): id for id in self._by_id}
        self._by_path: dict[str | None, list[bytes]] = {}
        for id, found in self._by_id.items():
            self._by_path.setdefault(found[0].path, []).append(id)

    def pairs(self, key: str, likely_path: str | None) -> Iterator[tuple[Symbol, Symbol]]:
        """Bare names hold no path, so several pairs can share a key."""
        state = int(key, 16)
        for second in chain(self._by_path.get(likely_path, ()), self._by_id):
            if first := self._firsts.get(before(second, state)):
                return _pairs(self._by_id[first], self._by_id[second], likely_path)
        return iter(())


def _pairs(
    firsts: list[Symbol], seconds: list[Symbol], likely_path: str | None
) -> Iterator[tuple[Symbol, Symbol]]:
    ordered = [sorted(each, key=lambda symbol: symbol.path != likely_path) for each in (firsts, seconds)]
    return combinations(ordered[0], 2) if firsts is seconds else product(ordered[0], ordered[1])
