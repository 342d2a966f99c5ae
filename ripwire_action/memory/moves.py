"""Follows rows across a change."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from functools import cached_property
from weakref import proxy

from ripwire_action.memory.healing import Healer, Home, index, own_keys
from ripwire_action.model.memory import Row
from ripwire_action.model.symbols import Symbol
from ripwire_action.symbols.change import Change


class Moves:
    def __init__(self, change: Change) -> None:
        self.change = change
        self._renamed = {
            file.head: file.base
            for file in change.files
            if file.head and file.base and file.head != file.base
        }
        self.at_base = Healer(change.base, change.history)
        # A cycle would keep the syntax trees of every replayed merge until the next full collection.
        moves = proxy(self)
        self.at_head = Healer(change.head, change.history, self._renamed, lambda: moves._vanished_keys)

    @cached_property
    def head_symbols(self) -> list[Symbol]:
        return self._symbols_of(self.change.head_files)

    def _symbols_of(self, paths: Collection[str]) -> list[Symbol]:
        """Those in the changed files among these, less the ones that were set aside."""
        symbols: list[Symbol] = []
        for file in (file for path, file in self.change.head_files.items() if path in paths):
            set_aside = set(file.outlined) - self._paired
            symbols += (symbol for symbol in file.symbols if symbol not in set_aside)
        return symbols

    @cached_property
    def _paired(self) -> set[Symbol | None]:
        return {pair.head for pair in self.change.pairs}

    @cached_property
    def touched(self) -> list[Symbol]:
        """The base symbols that the change edits, renames, moves or removes."""
        return [
            old
            for old, new in ((pair.base, pair.head) for pair in self.change.pairs)
            if old and (not new or old.source != new.source or own_keys(old) != own_keys(new))
        ]

    def follow(self, rows: Iterable[Row], symbols: Sequence[Symbol], *, far: bool = True) -> dict[Row, Home]:
        """The rows that are on these head symbols.

        A row that healed on the base stays with its symbol while that is edited in place, as any row does.
        """
        rows = list(rows)
        homes = self.at_head.homes(rows, symbols, far=far)
        kept = {before: symbol for symbol in symbols if (before := self._before(symbol))}
        lost = (row for row in rows if row not in homes)
        for row, home in self.at_base.homes(lost, list(kept), far=False).items():
            if home.healed:
                homes[row] = Home(tuple(kept[symbol] for symbol in home.symbols), healed=True)
        return homes

    def follow_touched(self, was_on: Mapping[Row, Home]) -> dict[Row, Home]:
        """Where the rows on these base symbols are at head. Most keep their key, and need no other file."""
        paths = {symbol.path for home in was_on.values() for symbol in home.symbols}
        homes = self.at_head.by_key(list(was_on), self._symbols_of(paths))
        if lost := [row for row in was_on if row not in homes]:
            homes |= self.follow(lost, self.head_symbols, far=False)
        return homes

    def homes_of(self, rows: Sequence[Row]) -> dict[Row, Home]:
        """Sought only in the changed files, and in those that the rows name."""
        if not rows:
            return {}
        nearby = dict.fromkeys((*self.head_symbols, *self.at_head.named_by(rows)))
        return self.follow(rows, list(nearby), far=False)

    def _before(self, symbol: Symbol) -> Symbol | None:
        if symbol in self._paired or symbol.path not in self.change.head_files:
            return self._in_place.get(symbol)
        return self.change.left_out.get(symbol)

    @cached_property
    def _in_place(self) -> dict[Symbol, Symbol]:
        """The base symbol of each head symbol that kept its name and its file."""
        return {
            new: old
            for old, new in ((pair.base, pair.head) for pair in self.change.pairs)
            if old and new
            if (old.path, old.scope, old.name) == (self._renamed.get(new.path, new.path), new.scope, new.name)
        }

    @cached_property
    def _vanished_keys(self) -> set[str]:
        left = index((symbol for symbol in self.head_symbols if symbol.has_body), own_keys)
        return {key for symbol in self.touched for key in own_keys(symbol) if key not in left}
