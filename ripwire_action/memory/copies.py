"""Finds the two functions behind the key of a copy's row."""

import os
import re
from collections.abc import Iterable, Iterator
from functools import cached_property
from itertools import combinations, product

from ripwire_action.memory.healing import index, located_in
from ripwire_action.memory.keys import before, fnv1a, ids, low_bytes
from ripwire_action.model.memory import Row
from ripwire_action.model.symbols import Symbol
from ripwire_action.symbols.codebase import is_measured

Ids = tuple[bytes, bytes]


class CopyKeys:
    """Such a key hashes two ids in turn. Knowing one of them spares trying every pair."""

    def __init__(self, symbols: Iterable[Symbol]) -> None:
        functions = (symbol for symbol in symbols if is_measured(symbol))
        self._by_id = {os.fsencode(f"{id}\n"): found for id, found in index(functions, ids).items()}
        self._ids = list(self._by_id)
        self._firsts = {fnv1a(id): id for id in self._ids}
        self._by_path: dict[str | None, list[tuple[int, bytes]]] = {}
        for id, found in self._by_id.items():
            for symbol in found:
                self._by_path.setdefault(symbol.path, []).append((symbol.line, id))
        self._columns: dict[int, bytes] = {}

    def pairs(self, row: Row) -> Iterator[tuple[Symbol, Symbol]]:
        """Bare names hold no path, so several pairs can share a key."""
        state, path = int(row.key, 16), located_in(row)
        line = re.search(r":(\d{1,9})$", row.locator or "")
        there = sorted(
            self._by_path.get(path, ()), key=lambda each: abs(each[0] - int(line[1] if line else 0))
        )
        near = [id for _, id in there]
        # Only a row whose copy has left its file takes a look at every function.
        found = self._ending(near, state) or self._starting(near, state) or self._ending(self._ids, state)
        return _pairs(self._by_id[found[0]], self._by_id[found[1]], path) if found else iter(())

    def _ending(self, seconds: Iterable[bytes], state: int) -> Ids | None:
        """Each step of the hash can be undone."""
        for second in seconds:
            if first := self._firsts.get(before(second, state)):
                return first, second
        return None

    def _starting(self, firsts: Iterable[bytes], state: int) -> Ids | None:
        """The hash's low byte depends on no other, and so rules out all but one id in 256."""
        for first in firsts:
            middle, place = fnv1a(first), -1
            column = self._column(middle % 256)
            while (place := column.find(state % 256, place + 1)) >= 0:
                if fnv1a(self._ids[place], middle) == state:
                    return first, self._ids[place]
        return None

    def _column(self, low: int) -> bytes:
        """What each id makes of this low byte."""
        if low not in self._columns:
            self._columns[low] = self._low_bytes[low::256]
        return self._columns[low]

    @cached_property
    def _low_bytes(self) -> bytes:
        return b"".join(map(low_bytes, self._ids))


def _pairs(
    firsts: list[Symbol], seconds: list[Symbol], likely_path: str | None
) -> Iterator[tuple[Symbol, Symbol]]:
    ordered = [sorted(each, key=lambda symbol: symbol.path != likely_path) for each in (firsts, seconds)]
    return combinations(ordered[0], 2) if firsts is seconds else product(ordered[0], ordered[1])
