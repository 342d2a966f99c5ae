"""Judges every row of a ledger against a whole tree."""

import re
from collections.abc import Sequence
from functools import cached_property
from itertools import islice

from ripwire_action.kinds import KINDS
from ripwire_action.languages import language_of
from ripwire_action.memory.audit import Trail
from ripwire_action.memory.copies import CopyKeys, Members
from ripwire_action.memory.definers import Search, files_defining, files_naming
from ripwire_action.memory.healing import Home, located_in, own_keys
from ripwire_action.memory.keys import legacy_keys
from ripwire_action.memory.ledger import OURS
from ripwire_action.memory.moves import Moves
from ripwire_action.memory.naming import all_symbols_in
from ripwire_action.memory.staleness import (
    Bars,
    Sizes,
    Standing,
    costly_sizes,
    in_scope,
    judge,
    lowered,
    on_functions,
    size_of,
)
from ripwire_action.model.memory import LEDGER, Row
from ripwire_action.model.repository import Commit
from ripwire_action.model.symbols import Symbol
from ripwire_action.symbols.codebase import Codebase

COPY_KINDS = ("duplication", "new-clone-of-reused-helper")
_FUNCTION_KINDS = ("complexity", "nesting", "params")
# ripwire measures functions in these, and we do not.
_OTHER_LANGUAGES = re.compile(r"\.(mm?|cuh?|metal|lua|dart|exs?|astro|gd|clj)$")
# Bare names can give one key to very many pairs.
_MOST_PAIRS = 1000


class Survey:
    def __init__(self, moves: Moves, bars: Bars) -> None:
        self._moves = moves
        self._healer = moves.at_head
        self._codebase = moves.change.head
        self._history = moves.change.history
        self._bars = bars
        self._earlier: dict[str, Codebase] = {}
        # A copy may be judged twice, and its files may have to be parsed again to size it.
        self._copy_sizes: dict[tuple[str, tuple[Symbol, ...]], int | None] = {}

    def standings(self, rows: Sequence[Row]) -> list[Standing]:
        homes = self._homes([row for row in rows if row.kind not in COPY_KINDS])
        known = costly_sizes(self._codebase, on_functions(homes))
        copies = self._copies([row for row in rows if row.kind in COPY_KINDS], files_defining)
        # The quick search can miss an odd definition, so it is not trusted with an edit.
        edited = [row for row, each in copies.items() if row.members and (each.stale or each.replacement)]
        copies |= self._copies(edited, files_naming)
        return [copies.get(row) or self._standing(row, homes.get(row), known) for row in rows]

    def _homes(self, rows: list[Row]) -> dict[Row, Home]:
        """The whole tree is parsed only for rows that are not where they say they are."""
        homes = self._moves.homes_of(rows)
        if lost := [row for row in rows if row not in homes and row.kind in KINDS]:
            homes |= self._healer.homes(lost, self._healer.all_symbols)
        return homes

    def _standing(self, row: Row, home: Home | None, known: Sizes) -> Standing:
        if home:
            return judge(row, home, self._codebase, self._bars, known)
        return Standing(row, stale="target-gone") if self._is_gone(row) else Standing(row, unjudged=True)

    def _copies(self, rows: list[Row], search: Search) -> dict[Row, Standing]:
        """The whole tree is parsed only for rows that do not name their members."""
        members = Members(self._codebase, rows, search)
        pairs: dict[Row, list[tuple[Symbol, Symbol]]] = {}
        # If the search has to stop, it is another tool's rows that go without, since they are never pruned.
        for row in sorted(rows, key=lambda row: row.prov != OURS):
            if (found := members.pairs(row) if row.members else self._copy_keys.pairs(row)) is not None:
                pairs[row] = list(islice(found, _MOST_PAIRS))
        asked = [(row.kind, pair) for row, found in pairs.items() for pair in found[:1]]
        self._copy_sizes |= costly_sizes(
            self._codebase, [each for each in asked if each not in self._copy_sizes]
        )
        return {row: self._copy(row, pairs.get(row), members.hiding_places(row)) for row in rows}

    def _copy(
        self, row: Row, pairs: Sequence[tuple[Symbol, Symbol]] | None, hiding_places: list[str]
    ) -> Standing:
        if pairs is None:
            return Standing(row, unjudged=True)
        for pair in pairs:
            size = self._copy_sizes[row.kind, pair] = size_of(
                row.kind, self._codebase, pair, self._copy_sizes
            )
            if size is None:
                continue
            if not in_scope(row, pair):
                return Standing(row, pair, size, "foreign-scope")
            # Another pair with this key may be larger.
            tighter = lowered(row, size) if len(pairs) == 1 else row
            return Standing(row, pair, size, replacement=None if tighter == row else tighter)
        paths = (located_in(row), None, *hiding_places, *(symbol.path for pair in pairs for symbol in pair))
        judged = row.prov == OURS and len(pairs) < _MOST_PAIRS and all(map(self._readable, paths))
        return Standing(row, stale="finding-gone") if judged else Standing(row, unjudged=True)

    @cached_property
    def _copy_keys(self) -> CopyKeys:
        return CopyKeys(self._healer.all_symbols)

    def _is_gone(self, row: Row) -> bool:
        """Whether a row with no symbol was on one that we would have found."""
        path = located_in(row)
        if row.kind not in KINDS or not self._readable(path):
            return False
        if row.prov == OURS:
            return True
        if row.key in self._legacy_keys:
            # Several files have a symbol of that name, so the row is on none of them for us.
            return False
        if row.kind in _FUNCTION_KINDS:
            return bool(language_of(path)) if path else not self._has_other_languages
        return self._was_a_function(row)

    def _readable(self, path: str | None) -> bool:
        """False if the file is there, but its symbols are not known. With no path: any changed file."""
        if path is None:
            return self._change_is_readable
        if path not in self._codebase.tree.paths():
            return True
        file = self._codebase.file(path)
        return file is not None and not file.error_lines

    @cached_property
    def _change_is_readable(self) -> bool:
        changed = (file.head for file in self._moves.change.files if file.head and language_of(file.head))
        return all(map(self._readable, changed))

    @cached_property
    def _legacy_keys(self) -> set[str]:
        return {key for symbol in self._healer.all_symbols for key in legacy_keys(symbol)}

    @cached_property
    def _has_other_languages(self) -> bool:
        return any(map(_OTHER_LANGUAGES.search, self._codebase.tree.paths()))

    def _was_a_function(self, row: Row) -> bool:
        """ripwire also keys constants, fields and headings. The commit that added the row shows which."""
        commit = self._added_in.get(row.key)
        if commit is None:
            return False
        tree = self._history.tree(commit.sha)
        if path := located_in(row):
            paths = [path]
        elif commit.parents:
            paths = [file.head for file in tree.changes(self._history.tree(commit.parents[0])) if file.head]
        else:
            paths = list(tree.paths())
        then = self._earlier.setdefault(commit.sha, Codebase(tree, self._codebase.roles))
        functions = (each for each in all_symbols_in(then, paths) if each.form == "function")
        return any(row.key in (*own_keys(each), *legacy_keys(each)) for each in functions)

    @cached_property
    def _added_in(self) -> dict[str, Commit]:
        events = Trail().events(self._history, self._history.commits([LEDGER]))
        added = (each for each in events if each.action == "added")
        return {each.entry.key: each.commit for each in added if isinstance(each.entry, Row)}
