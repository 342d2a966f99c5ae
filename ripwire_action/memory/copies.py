"""Finds the two functions behind the key of a copy's row."""

import os
from collections.abc import Iterable, Iterator
from itertools import chain, product

from ripwire_action.memory.healing import index
from ripwire_action.memory.keys import before, fnv1a, ids
from ripwire_action.model.symbols import Symbol


class CopyKeys:
    """Such a key hashes two ids in turn. Undoing one and looking up the other spares trying every pair."""

    def __init__(self, symbols: Iterable[Symbol]) -> None:
        functions = (symbol for symbol in symbols if symbol.form == "function" and symbol.has_body)
        self._by_id = {os.fsencode(f"{id}\n"): found for id, found in index(functions, ids).items()}
        self._firsts = {fnv1a(id): id for id in self._by_id}

    def pairs(self, key: str, likely_path: str | None) -> Iterator[tuple[Symbol, Symbol]]:
        """Bare names hold no path, so several pairs can share a key."""
        likely = (id for id, found in self._by_id.items() if found[0].path == likely_path)
        for second in chain(likely, self._by_id):
            if first := self._firsts.get(before(second, int(key, 16))):
                pairs = product(self._by_id[first], self._by_id[second])
                return (pair for pair in pairs if pair[0] is not pair[1])
        return iter(())
