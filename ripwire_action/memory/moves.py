"""Follows rows across a change."""

from collections.abc import Iterable, Sequence
from functools import cached_property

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
        self.at_head = Healer(change.head, change.history, self._renamed, lambda: self._vanished_keys)

    def head_symbols(self, paths: Iterable[str]) -> list[Symbol]:
        """Those of the change, and all others of the changed files that have one of these paths."""
        changed = {file.head for file in self.change.files}
        paired = (pair.head for pair in self.change.pairs if pair.head)
        return list(dict.fromkeys((*paired, *self.at_head.symbols_of(filter(changed.__contains__, paths)))))

    @cached_property
    def _all_at_head(self) -> list[Symbol]:
        return self.head_symbols(file.head for file in self.change.files if file.head)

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
        kept = {self._in_place[symbol]: symbol for symbol in symbols if symbol in self._in_place}
        lost = (row for row in rows if row not in homes)
        for row, home in self.at_base.homes(lost, list(kept), far=False).items():
            if home.healed:
                homes[row] = Home(tuple(kept[symbol] for symbol in home.symbols), healed=True)
        return homes

    def homes_of(self, rows: Sequence[Row]) -> dict[Row, Home]:
        """Sought only in the changed files, and in those that the rows name."""
        if not rows:
            return {}
        nearby = dict.fromkeys((*self._all_at_head, *self.at_head.named_by(rows)))
        return self.follow(rows, list(nearby), far=False)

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
        left = index((symbol for symbol in self._all_at_head if symbol.has_body), own_keys)
        return {key for symbol in self.touched for key in own_keys(symbol) if key not in left}
