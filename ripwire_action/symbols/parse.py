"""One source file, parsed. Its outline is made at once, and everything else when it is asked for."""

from __future__ import annotations

from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property, lru_cache
from itertools import starmap, zip_longest
from operator import attrgetter, ne
from typing import TYPE_CHECKING

from ripwire_action.languages import Language, language_of
from ripwire_action.languages.language import Definition
from ripwire_action.model.symbols import Metrics, Parameter, Skipped, Symbol
from ripwire_action.symbols import tokens
from ripwire_action.symbols.borrowing import borrow
from ripwire_action.symbols.gaps import Parse, lines_between, parse_whole
from ripwire_action.symbols.metrics import measure
from ripwire_action.symbols.outline import Entry
from ripwire_action.symbols.overloads import signed
from ripwire_action.symbols.parameters import parameters_of
from ripwire_action.symbols.syntax import Unreadable, error_lines, normalise
from ripwire_action.symbols.walker import Function

if TYPE_CHECKING:
    from tree_sitter import Node

# Searching a file for each of its functions takes quadratic time.
MAX_FUNCTIONS = 10_000


class SourceFile:
    def __init__(
        self, path: str, language: Language, data: bytes, parse: Parse, lender: SourceFile | None = None
    ) -> None:
        self.path = path
        self.language = language
        # UTF-8, with LF and no BOM.
        self.data = data
        self._held: Parse | None = parse
        # The version that the definitions in the gaps are copied from.
        self._lender = lender
        if sum(entry.symbol.form == "function" for entry in parse.entries) > MAX_FUNCTIONS:
            raise Unreadable(f"it has more than {MAX_FUNCTIONS:,} functions")
        self._signatures: dict[tuple[Node, ...], list[str]] = lender._signatures if lender else {}
        # All of `symbols`, unless it is an excerpt.
        self.outlined: Sequence[Symbol] = tuple(signed(language, parse.entries, self._signatures))
        self._metrics: dict[Symbol, Metrics] = {}
        self._parameters: dict[Symbol, tuple[Parameter, ...]] = {}
        self._tokens: dict[tuple[Symbol, ...], Sequence[bytes]] = {}
        self._shapes: dict[Symbol, tuple[bytes, ...]] = {}

    @property
    def symbols(self) -> Sequence[Symbol]:
        """In source order, an owner before its members."""
        return self.outlined

    @property
    def _parse(self) -> Parse:
        return self._held or _parsed_again(self)

    def release(self) -> None:
        """Frees the syntax tree, which is most of its memory. Only for a file that was parsed on its own."""
        _ = self.outlined_errors
        self._held, self._signatures = None, {}

    @property
    def root(self) -> Node:
        return self._parse.root

    @cached_property
    def _places(self) -> dict[Symbol, int]:
        return {symbol: place for place, symbol in enumerate(self.outlined)}

    def _whole(self) -> SourceFile:
        """The file that has the nodes of the gaps: this one, once it is parsed again."""
        if self._lender:
            self._held = parse_whole(self.path, self.language, self.data, self._lender._parse)
            self._lender = None
        return self

    def _is_cut(self, symbol: Symbol) -> bool:
        gaps = self._held.gaps if self._held else ()
        place = bisect_right(gaps, symbol.line, key=lambda gap: gap.lines.stop)
        return place < len(gaps) and gaps[place].lines.start <= symbol.end_line

    def _locate(self, symbol: Symbol) -> tuple[Sequence[Entry], int]:
        """An outline that has all of its nodes, and its place there."""
        return (self._whole() if self._is_cut(symbol) else self)._parse.entries, self._places[symbol]

    def _definition(self, symbol: Symbol) -> Definition:
        entries, place = self._locate(symbol)
        return entries[place].definition

    def parsed_lines(self) -> Iterator[tuple[int, bytes]]:
        """Each line with its number, but for some that the other version is known to have too."""
        return lines_between(self._parse.gaps, self.data)

    def node_at(self, offset: int) -> Node:
        root = (self._whole() if any(offset in gap.offsets for gap in self._parse.gaps) else self).root
        return root.descendant_for_byte_range(offset, offset + 1) or root

    @cached_property
    def lines(self) -> list[str]:
        return self.data.decode().removesuffix("\n").split("\n") if self.data else []

    @property
    def error_lines(self) -> Sequence[range]:
        return self.outlined_errors

    @cached_property
    def outlined_errors(self) -> Sequence[range]:
        """All of `error_lines`, unless it is an excerpt."""
        return error_lines(self.root)

    def node(self, symbol: Symbol) -> Node:
        return self._definition(symbol).span

    def body(self, symbol: Symbol) -> Node | None:
        return self.language.body(self._definition(symbol).inner)

    def is_broken(self, symbol: Symbol) -> bool:
        return self.root.has_error and self.node(symbol).has_error

    def metrics(self, symbol: Symbol) -> Metrics:
        if symbol not in self._metrics:
            function = Function(self.language, self.data, self._definition(symbol), self._spans_in(symbol))
            self._metrics[symbol] = measure(function, self.parameters(symbol), is_method=bool(symbol.owners))
        return self._metrics[symbol]

    def _spans_in(self, symbol: Symbol) -> set[Node]:
        """Those of the functions in it."""
        entries, own = self._locate(symbol)
        spans, end = set(), entries[own].definition.span.end_byte
        for place in range(own + 1, len(entries)):
            inner, definition, _ = entries[place]
            if inner.line > symbol.end_line or definition.span.start_byte >= end:
                break
            if inner.form == "function":
                spans.add(definition.span)
        return spans

    def parameters(self, symbol: Symbol) -> tuple[Parameter, ...]:
        if symbol not in self._parameters:
            self._parameters[symbol] = parameters_of(self.language, self._definition(symbol).inner)
        return self._parameters[symbol]

    def shape(self, symbol: Symbol) -> tuple[bytes, ...]:
        """Its tokens without layout, comments or its own name. Equal shapes mean that nothing changed."""
        if symbol not in self._shapes:
            self._shapes[symbol] = tuple(tokens.shape(self.language, self.data, self._definition(symbol)))
        return self._shapes[symbol]

    def differs(self, symbol: Symbol, file: SourceFile, other: Symbol) -> bool:
        """Whether their shapes differ. It stops at a difference, and skips the nodes that they share."""
        ours, theirs = self._definition(symbol), file._definition(other)
        whole: set[Node] = set()
        # Under another name, the same text may no longer be a call to itself.
        if symbol.name == other.name:
            whole = tokens.shared(self.language, self.data, ours.span, file.data, theirs.span)
        shapes = (
            tokens.shape(self.language, self.data, ours, whole),
            tokens.shape(file.language, file.data, theirs, whole),
        )
        return any(starmap(ne, zip_longest(*shapes)))

    def functions_in(self, symbol: Symbol) -> list[Symbol]:
        """Those that start on any of its lines but the last."""
        symbols = self.symbols if self._is_cut(symbol) else self.outlined
        start = bisect_left(symbols, symbol.line, key=attrgetter("line"))
        stop = bisect_left(symbols, symbol.end_line, key=attrgetter("line"))
        return [each for each in symbols[start:stop] if each.form == "function"]

    def body_tokens(self, symbol: Symbol, whole: Iterable[Symbol] = ()) -> Sequence[bytes]:
        """A string is one token, and so is each of `whole`. Comments and docstrings are none."""
        if (key := (symbol, *whole)) not in self._tokens:
            body, nodes = self.body(symbol), set(map(self.node, key[1:]))
            self._tokens[key] = tokens.raw(self.language, self.data, body, nodes) if body else ()
        return self._tokens[key]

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
        return _parsed(path, language, normalise(data), like and (like._lender or like))
    except Unreadable as reason:
        return Skipped(path, str(reason))


def _parsed(path: str, language: Language, data: bytes, like: SourceFile | None) -> SourceFile:
    if like is None or like.language is not language or like._parse.gaps:
        return SourceFile(path, language, data, parse_whole(path, language, data))
    can_lend = like.path == path and like._parse.syntax.text == like.data
    if can_lend and (borrowed := borrow(path, language, data, like._parse)):
        return SourceFile(path, language, data, borrowed, like)
    return SourceFile(path, language, data, parse_whole(path, language, data, like._parse))


@lru_cache(maxsize=4)
def _parsed_again(file: SourceFile) -> Parse:
    return parse_whole(file.path, file.language, file.data)
