"""One source file, parsed. Its outline is made at once, and everything else when it is asked for."""

from __future__ import annotations

from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from itertools import starmap, zip_longest
from operator import attrgetter, ne
from typing import TYPE_CHECKING

from ripwire_action.languages import Language, language_of
from ripwire_action.languages.language import Definition
from ripwire_action.model.symbols import Metrics, Parameter, Skipped, Symbol
from ripwire_action.symbols import tokens
from ripwire_action.symbols.gaps import Gap, filled, find_gaps, ranges_between
from ripwire_action.symbols.metrics import measure
from ripwire_action.symbols.outline import Entry, outline
from ripwire_action.symbols.overloads import signed
from ripwire_action.symbols.parameters import parameters_of
from ripwire_action.symbols.reuse import kept_runs
from ripwire_action.symbols.syntax import Syntax, Unreadable, error_lines, normalise, syntax_tree
from ripwire_action.symbols.walker import Function

if TYPE_CHECKING:
    from tree_sitter import Node

# Searching a file for each of its functions takes quadratic time.
MAX_FUNCTIONS = 10_000
# With less of a file in gaps, the parser's own reuse is as quick.
_WORTH_A_GAP = 0.3


class SourceFile:
    def __init__(self, path: str, language: Language, data: bytes, like: SourceFile | None) -> None:
        self.path = path
        self.language = language
        # UTF-8, with LF and no BOM.
        self.data = data
        like = (like._lender or like) if like and like.language is language else None
        # The version that the definitions in the gaps are copied from.
        self._lender: SourceFile | None = None
        self._gaps: Sequence[Gap] = ()
        if not (like and self._parse_between_gaps(like)):
            self._parse_whole(like)
        if sum(entry.symbol.form == "function" for entry in self._entries) > MAX_FUNCTIONS:
            raise Unreadable(f"it has more than {MAX_FUNCTIONS:,} functions")
        self._signatures: dict[tuple[Node, ...], list[str]] = self._lender._signatures if self._lender else {}
        # In source order, an owner before its members.
        self.symbols: Sequence[Symbol] = tuple(signed(language, self._entries, self._signatures))
        self._metrics: dict[Symbol, Metrics] = {}
        self._parameters: dict[Symbol, tuple[Parameter, ...]] = {}
        self._tokens: dict[tuple[Symbol, ...], Sequence[bytes]] = {}
        self._shapes: dict[Symbol, tuple[bytes, ...]] = {}

    def _parse_whole(self, like: SourceFile | None) -> None:
        self._syntax: Syntax = syntax_tree(self.language, self.data, like._syntax if like else None)
        self.root = self._syntax.tree.root_node
        self._entries: Sequence[Entry] = outline(
            self.path, self.language, self.data, self.root, like._entries if like else ()
        )

    def _parse_between_gaps(self, like: SourceFile) -> bool:
        # A section, or text that the grammar is kept from, reaches further than the guards can show.
        if (
            like.path != self.path
            or like.root.has_error
            or self.language.section
            or like._syntax.text != like.data
        ):
            return False
        gaps = find_gaps(self.language, like.data, like.root, like._entries, kept_runs(like.data, self.data))
        if sum(len(gap.offsets) for gap in gaps) < _WORTH_A_GAP * len(self.data) or not gaps:
            return False
        syntax = syntax_tree(self.language, self.data, only=ranges_between(gaps, self.data))
        root = syntax.tree.root_node
        if root.has_error or syntax.text != self.data:
            return False
        entries = filled(outline(self.path, self.language, self.data, root), gaps)
        if entries is None:
            return False
        self._syntax, self.root, self._entries, self._gaps, self._lender = syntax, root, entries, gaps, like
        return True

    def _close_gaps(self) -> None:
        self._parse_whole(self._lender)
        self._gaps, self._lender = (), None

    @cached_property
    def _places(self) -> dict[Symbol, int]:
        return {symbol: place for place, symbol in enumerate(self.symbols)}

    def _definition(self, symbol: Symbol) -> Definition:
        place = self._places[symbol]
        gap = bisect_right(self._gaps, symbol.line, key=lambda gap: gap.lines.stop)
        if gap < len(self._gaps) and self._gaps[gap].lines.start <= symbol.end_line:
            self._close_gaps()
        return self._entries[place].definition

    def unborrowed_lines(self) -> Iterator[tuple[int, bytes]]:
        """Each line with its number, but for some that the other version is known to have too."""
        start, number = 0, 1
        for gap in self._gaps:
            yield from enumerate(self.data[start : gap.offsets.start - 1].split(b"\n"), number)
            start, number = gap.offsets.stop, gap.lines.stop
        yield from enumerate(self.data[start:].split(b"\n"), number)

    def node_at(self, offset: int) -> Node:
        if any(offset in gap.offsets for gap in self._gaps):
            self._close_gaps()
        return self.root.descendant_for_byte_range(offset, offset + 1) or self.root

    @cached_property
    def lines(self) -> list[str]:
        return self.data.decode().removesuffix("\n").split("\n") if self.data else []

    @cached_property
    def error_lines(self) -> Sequence[range]:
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
        spans, end = set(), self.node(symbol).end_byte
        for place in range(self._places[symbol] + 1, len(self._entries)):
            inner, definition, _ = self._entries[place]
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
        start = bisect_left(self.symbols, symbol.line, key=attrgetter("line"))
        stop = bisect_left(self.symbols, symbol.end_line, key=attrgetter("line"))
        return [each for each in self.symbols[start:stop] if each.form == "function"]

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
        return SourceFile(path, language, normalise(data), like)
    except Unreadable as reason:
        return Skipped(path, str(reason))
