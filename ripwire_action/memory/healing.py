"""Finds the symbols that rows are on, also when a row's key has gone out of date.

A row heals in two cases only: its file was renamed, or its symbol is gone and exactly one symbol has its cid.
"""

import os
import re
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from functools import cached_property
from itertools import chain

from ripwire_action.memory.keys import content_id, key_of, keys_at, legacy_keys, scopes
from ripwire_action.memory.naming import all_symbols_in
from ripwire_action.model.memory import Row
from ripwire_action.model.record import record
from ripwire_action.model.repository import History
from ripwire_action.model.symbols import Symbol
from ripwire_action.scan.files import holding
from ripwire_action.symbols import cores
from ripwire_action.symbols.codebase import Codebase, is_measured
from ripwire_action.symbols.parse import SourceFile

Index = dict[str, list[Symbol]]

_FEW_GUESSES = 50_000
_FEW_NEEDLES = 100
_MANY_BODIES = 2000


@record
class Home:
    """The symbols that share a row's key. If `healed`, the row holds another key than theirs."""

    symbols: tuple[Symbol, ...]
    healed: bool = False


def index(symbols: Iterable[Symbol], keys: Callable[[Symbol], Iterable[str]]) -> Index:
    found: Index = {}
    for symbol in symbols:
        for key in keys(symbol):
            found.setdefault(key, []).append(symbol)
    return found


def own_keys(symbol: Symbol) -> list[str]:
    return keys_at(symbol, symbol.path)


def located_in(row: Row) -> str | None:
    """The path in the row's `p=`. It says where to look first, and only a key says what was found."""
    return row.locator and re.sub(r":[0-9]+$", "", row.locator)


class Healer:
    """For one tree. `renamed` maps paths to those they had in `history`'s newest commit."""

    def __init__(
        self,
        codebase: Codebase,
        history: History,
        renamed: Mapping[str, str] | None = None,
        gone: Callable[[], Collection[str]] = frozenset,
    ) -> None:
        self.codebase = codebase
        self._history = history
        self._renamed = renamed or {}
        self._gone = gone

    @cached_property
    def all_symbols(self) -> list[Symbol]:
        """This parses the whole tree, so it is the last resort."""
        return all_symbols_in(self.codebase, self.codebase.source_paths())

    def named_by(self, rows: Collection[Row]) -> list[Symbol]:
        """The symbols of the files that the rows' locators name."""
        present, keys = self.codebase.tree.paths(), {row.key for row in rows}
        paths = [path for path in map(located_in, rows) if path and path in present]

        def measure(file: SourceFile) -> None:
            for symbol in filter(is_measured, file.symbols):
                if not keys.isdisjoint(own_keys(symbol)):
                    file.metrics(symbol)

        self.codebase.skim(paths, measure)
        return all_symbols_in(self.codebase, paths)

    def homes(self, rows: Iterable[Row], symbols: Sequence[Symbol], *, far: bool = True) -> dict[Row, Home]:
        """The rows that are on any of `symbols`. Only with `far` are renames sought in history."""
        homes: dict[Row, Home] = {}
        lost = list(rows)
        routes = (self.by_key, self._by_rename, self._by_legacy_key, self._by_history, self._by_content)
        for route in routes:
            if lost and symbols and (far or route != self._by_history):
                homes |= route(lost, symbols)
                lost = [row for row in lost if row not in homes]
        return homes

    def by_key(self, rows: list[Row], symbols: Sequence[Symbol]) -> dict[Row, Home]:
        by_key = index(symbols, own_keys)
        return {row: Home(tuple(by_key[row.key])) for row in rows if row.key in by_key}

    def _by_rename(self, rows: list[Row], symbols: Sequence[Symbol]) -> dict[Row, Home]:
        renamed = self._renamed
        return self._by_paths(rows, symbols, lambda path: [renamed[path]] if path in renamed else [])

    def _by_history(self, rows: list[Row], symbols: Sequence[Symbol]) -> dict[Row, Home]:
        # History is costly to fetch, so it is asked only if some row may have moved.
        names = {(scope, symbol.name) for symbol in symbols for scope in scopes(symbol)}
        many = len(names) * len(rows) > _FEW_GUESSES
        if not many and not any(self._may_have_moved(row, names) for row in rows):
            return {}
        return self._by_paths(
            rows, symbols, lambda path: self._history.earlier_paths(self._renamed.get(path, path))
        )

    def _may_have_moved(self, row: Row, names: Collection[tuple[str, str]]) -> bool:
        path = located_in(row)
        return (
            not path
            or path not in self.codebase.tree.paths()
            or any(key_of(path, *name) == row.key for name in names)
        )

    def _by_paths(
        self, rows: list[Row], symbols: Sequence[Symbol], earlier: Callable[[str], Sequence[str]]
    ) -> dict[Row, Home]:
        paths = {path: earlier(path) for path in {symbol.path for symbol in symbols}}

        def vacated_keys(symbol: Symbol) -> Iterable[str]:
            for path in paths[symbol.path]:
                # A new file may have taken the old name, and a namesake in it the key.
                successor = self.codebase.file(path) if path in self.codebase.tree.paths() else None
                if not successor or all(each.name != symbol.name for each in successor.symbols):
                    yield from keys_at(symbol, path)

        by_key = index(symbols, vacated_keys)
        claimed = ((row, by_key[row.key]) for row in rows if row.key in by_key)
        return {row: Home(tuple(found), healed=True) for row, found in claimed if _in_one_file(found)}

    def _by_legacy_key(self, rows: list[Row], symbols: Sequence[Symbol]) -> dict[Row, Home]:
        by_key = index(symbols, legacy_keys)
        claimed = {row: by_key[row.key] for row in rows if row.key in by_key}
        # A bare name holds no path, so it must be the only one in the tree.
        rivals = index(
            self._symbols_near(os.fsencode(found[0].name) for found in claimed.values()), legacy_keys
        )
        return {
            row: Home(tuple(found), healed=True)
            for row, found in claimed.items()
            if _in_one_file([*found, *rivals.get(row.key, ())])
        }

    def _by_content(self, rows: list[Row], symbols: Sequence[Symbol]) -> dict[Row, Home]:
        rows = [row for row in rows if row.cid]
        by_cid = _by_cid(symbols) if rows else {}
        claimed = {row: by_cid[row.cid] for row in rows if row.cid in by_cid and len(by_cid[row.cid]) == 1}
        needles = {_longest_word(found[0]) for found in claimed.values()}
        near = self._symbols_near(needles)
        # While there are few needles, looking for them is cheaper than hashing.
        if len(needles) <= _FEW_NEEDLES:
            near = [each for each in near if any(word in each.source for word in needles)]
        twins = _by_cid(near)
        return {
            row: Home(tuple(found), healed=True)
            for row, found in claimed.items()
            if len(twins.get(row.cid or "", ())) == 1 and self._is_gone(row.key)
        }

    def _is_gone(self, key: str) -> bool:
        return key in self._gone() or key not in self._keys_with_a_body

    @cached_property
    def _keys_with_a_body(self) -> Collection[str]:
        return index((symbol for symbol in self.all_symbols if symbol.has_body), own_keys).keys()

    def _symbols_near(self, needles: Iterable[bytes]) -> list[Symbol]:
        """At least the symbols of every file that holds one of `needles`."""
        wanted = set(needles)
        if not wanted:
            return []
        if b"" in wanted or "all_symbols" in self.__dict__:
            return self.all_symbols
        return all_symbols_in(self.codebase, chain.from_iterable(holding(self.codebase, wanted).values()))


def _in_one_file(symbols: Iterable[Symbol]) -> bool:
    return len({symbol.path for symbol in symbols}) == 1


def _by_cid(symbols: Sequence[Symbol]) -> Index:
    """Hashing a whole tree takes as long as parsing it, so a fork may do half."""
    bodies = [symbol for symbol in symbols if symbol.has_body]
    half = len(bodies) // 2
    lent = cores.lent_if(len(bodies) >= _MANY_BODIES)
    with lent.meanwhile(lambda: list(map(content_id, bodies[half:])), tuple) as rest:
        cids = dict(zip(bodies, [*map(content_id, bodies[:half]), *rest()], strict=True))
    return index(bodies, lambda symbol: [cids[symbol]])


def _longest_word(symbol: Symbol) -> bytes:
    """Text that every symbol with the same cid holds, whatever its name, spacing and encoding."""
    lines = (line for line in symbol.source.split(b"\n") if b"ripwire-ack:" not in line)
    text = b" ".join(lines).replace(os.fsencode(symbol.name), b" ")
    return max(re.findall(rb"[!-~]+", text), key=len, default=b"")
