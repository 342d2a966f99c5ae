"""One source file, parsed. Its outline is made at once, and everything else when it is asked for."""

from __future__ import annotations

from bisect import bisect_left
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cached_property
from itertools import starmap, zip_longest
from operator import attrgetter, ne
from typing import TYPE_CHECKING

from ripwire_action.languages import Language, language_of
from ripwire_action.languages.language import Definition
from ripwire_action.model.symbols import Metrics, Skipped, Symbol
from ripwire_action.symbols import tokens
from ripwire_action.symbols.metrics import measure
from ripwire_action.symbols.outline import outline
from ripwire_action.symbols.syntax import Syntax, Unreadable, error_lines, normalise, syntax_tree
from ripwire_action.symbols.walker import Function

if TYPE_CHECKING:
    from tree_sitter import Node

# Searching a file for each of its functions takes quadratic time.
MAX_FUNCTIONS = 10_000


class SourceFile:
    def __init__(self, path: str, language: Language, data: bytes, like: SourceFile | None) -> None:
        self.path = path
        self.language = language
        # UTF-8, with LF and no BOM.
        self.data = data
        like = like if like and like.language is language else None
        self._syntax: Syntax = syntax_tree(language, data, like._syntax if like else None)
        self.root = self._syntax.tree.root_node
        known = like._definitions if like else {}
        self._definitions: dict[Symbol, Definition] = outline(path, language, data, self.root, known)
        if sum(each.form == "function" for each in self._definitions) > MAX_FUNCTIONS:
            raise Unreadable(f"it has more than {MAX_FUNCTIONS:,} functions")
        # In source order, an owner before its members.
        self.symbols: Sequence[Symbol] = tuple(self._definitions)
        self._metrics: dict[Symbol, Metrics] = {}
        self._shapes: dict[Symbol, tuple[bytes, ...]] = {}

    @cached_property
    def lines(self) -> list[str]:
        return self.data.decode().removesuffix("\n").split("\n") if self.data else []

    @cached_property
    def error_lines(self) -> Sequence[range]:
        return error_lines(self.root)

    @cached_property
    def _function_spans(self) -> frozenset[Node]:
        return frozenset(each.span for each in self._definitions.values() if each.form == "function")

    def node(self, symbol: Symbol) -> Node:
        return self._definitions[symbol].span

    def body(self, symbol: Symbol) -> Node | None:
        return self.language.body(self._definitions[symbol].inner)

    def is_broken(self, symbol: Symbol) -> bool:
        return self.node(symbol).has_error

    def metrics(self, symbol: Symbol) -> Metrics:
        if symbol not in self._metrics:
            function = Function(self.language, self.data, self._definitions[symbol], self._function_spans)
            self._metrics[symbol] = measure(function, is_method=bool(symbol.owners))
        return self._metrics[symbol]

    def shape(self, symbol: Symbol) -> tuple[bytes, ...]:
        """Its tokens without layout, comments or its own name. Equal shapes mean that nothing changed."""
        if symbol not in self._shapes:
            self._shapes[symbol] = tuple(tokens.shape(self.language, self.data, self._definitions[symbol]))
        return self._shapes[symbol]

    def differs(self, symbol: Symbol, file: SourceFile, other: Symbol) -> bool:
        """Whether their shapes differ. It stops at a difference, and skips the members that they share."""
        ours, theirs = self._members(symbol), file._members(other)
        shapes = (
            self._shape(symbol, ours, set(theirs.values())),
            file._shape(other, theirs, set(ours.values())),
        )
        return any(starmap(ne, zip_longest(*shapes)))

    def _shape(self, symbol: Symbol, members: Mapping[Node, bytes], shared: set[bytes]) -> Iterator[bytes]:
        whole = {node for node, source in members.items() if source in shared}
        return tokens.shape(self.language, self.data, self._definitions[symbol], whole)

    def _members(self, symbol: Symbol) -> dict[Node, bytes]:
        """The source of each function in a type."""
        if symbol.form != "type":
            return {}
        return {self.node(each): each.source for each in self.functions_in(symbol)}

    def functions_in(self, symbol: Symbol) -> list[Symbol]:
        """Those that start on any of its lines but the last."""
        start = bisect_left(self.symbols, symbol.line, key=attrgetter("line"))
        stop = bisect_left(self.symbols, symbol.end_line, key=attrgetter("line"))
        return [each for each in self.symbols[start:stop] if each.form == "function"]

    def body_tokens(self, symbol: Symbol, whole: Iterable[Symbol] = ()) -> Sequence[bytes]:
        """A string is one token, and so is each of `whole`. Comments and docstrings are none."""
        body = self.body(symbol)
        return tokens.raw(self.language, self.data, body, set(map(self.node, whole))) if body else ()

    def enclosing(self, line: int) -> Symbol | None:
        """The innermost function that holds the line, else the innermost type."""
        around = [each for each in reversed(self.symbols) if each.line <= line <= each.end_line]
        return next((each for form in ("function", "type") for each in around if each.form == form), None)


def parse(path: str, data: bytes, like: SourceFile | None = None) -> SourceFile | Skipped:
    """`like` is another version of the file, and only saves time."""
    language = language_of(path)
    if language is None:
        return Skipped(path, "it is in no language that is measured")
    try:
        return SourceFile(path, language, normalise(data), like)
    except Unreadable as reason:
        return Skipped(path, str(reason))
