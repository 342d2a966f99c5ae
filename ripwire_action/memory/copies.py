"""Finds the two functions behind the key of a copy's row."""

import os
import re
from collections.abc import Collection, Iterable, Iterator
from functools import cached_property
from itertools import chain, combinations, product

from ripwire_action.memory.definers import Search
from ripwire_action.memory.healing import Index, index, located_in
from ripwire_action.memory.keys import before, fnv1a, ids, low_bytes
from ripwire_action.memory.naming import all_symbols_in, path_in
from ripwire_action.model.memory import Row
from ripwire_action.model.symbols import Symbol
from ripwire_action.symbols.codebase import Codebase, is_measured

Ids = tuple[bytes, bytes]
Pairs = Iterator[tuple[Symbol, Symbol]]

# Rows times functions has no bound. Each try of an id takes some microseconds.
MAX_TRIES = 4_000_000


class Members:
    """For rows with `members`. Bare names hold no path, so several pairs can share a key."""

    def __init__(self, codebase: Codebase, rows: Collection[Row], search: Search) -> None:
        homes = {id: path_in(codebase, id) if "::" in id else None for row in rows for id in row.members}
        self._files = search(codebase, [id for id, path in homes.items() if not path])
        self._files |= {id: [path] for id, path in homes.items() if path}
        self._by_id = _by_id(all_symbols_in(codebase, chain(*self._files.values())))

    def pairs(self, row: Row) -> Pairs:
        first, second = (self._by_id.get(id, []) for id in sorted(row.members, key=os.fsencode))
        return _pairs(first, second, located_in(row))

    def hiding_places(self, row: Row) -> list[str]:
        """Where a syntax error could hide a member that was not found."""
        return [path for id in row.members if id not in self._by_id for path in self._files[id]]


class CopyKeys:
    """For rows without `members`. A key hashes two ids in turn, so knowing one spares trying every pair."""

    def __init__(self, symbols: Iterable[Symbol]) -> None:
        self._by_id = {os.fsencode(f"{id}\n"): found for id, found in _by_id(symbols).items()}
        self._ids = list(self._by_id)
        self._firsts = {fnv1a(id): id for id in self._ids}
        self._by_path: dict[str | None, list[tuple[int, bytes]]] = {}
        for id, found in self._by_id.items():
            for symbol in found:
                self._by_path.setdefault(symbol.path, []).append((symbol.line, id))
        self._columns: dict[int, bytes] = {}
        self._tries = 0

    def pairs(self, row: Row) -> Pairs | None:
        """None once earlier rows have used up the tries."""
        if self._tries >= MAX_TRIES:
            return None
        state, path = int(row.key, 16), located_in(row)
        line = re.search(r":(\d{1,9})$", row.locator or "")
        there = sorted(
            self._by_path.get(path, ()), key=lambda each: abs(each[0] - int(line[1] if line else 0))
        )
        near = [id for _, id in there]
        # Only a row that points to neither function takes a look at every one.
        found = self._ending(near, state) or self._starting(near, state) or self._ending(self._ids, state)
        return _pairs(self._by_id[found[0]], self._by_id[found[1]], path) if found else iter(())

    def _ending(self, seconds: Iterable[bytes], state: int) -> Ids | None:
        """Each step of the hash can be undone."""
        for second in seconds:
            self._tries += 1
            if first := self._firsts.get(before(second, state)):
                return first, second
        return None

    def _starting(self, firsts: Iterable[bytes], state: int) -> Ids | None:
        """The hash's low byte depends on no other, and so rules out all but one id in 256."""
        for first in firsts:
            middle, place = fnv1a(first), -1
            column = self._column(middle % 256)
            while (place := column.find(state % 256, place + 1)) >= 0:
                self._tries += 1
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


def _by_id(symbols: Iterable[Symbol]) -> Index:
    return index(filter(is_measured, symbols), ids)


def _pairs(firsts: list[Symbol], seconds: list[Symbol], likely_path: str | None) -> Pairs:
    ordered = [sorted(each, key=lambda symbol: symbol.path != likely_path) for each in (firsts, seconds)]
    return combinations(ordered[0], 2) if firsts is seconds else product(ordered[0], ordered[1])
