"""A changed file of which only the part around the change is parsed, until more is asked for."""

from collections.abc import Sequence
from contextlib import suppress
from functools import cached_property
from operator import attrgetter

from ripwire_action.languages import language_of
from ripwire_action.model.symbols import Skipped, Symbol
from ripwire_action.symbols.cuts import parse_around
from ripwire_action.symbols.outline import Entry
from ripwire_action.symbols.parse import SourceFile, parse
from ripwire_action.symbols.syntax import Unreadable, normalise


class Excerpt(SourceFile):
    """`root`, `outlined` and `outlined_errors` are of that part alone, which has no syntax error."""

    @cached_property
    def symbols(self) -> Sequence[Symbol]:
        own = {twin: symbol for symbol, twin in self._twins.items() if twin.signature == symbol.signature}
        return tuple(own.get(symbol, symbol) for symbol in self._complete.outlined)

    @property
    def error_lines(self) -> Sequence[range]:
        return self._complete.outlined_errors

    def is_broken(self, symbol: Symbol) -> bool:
        return self.node(symbol).has_error

    @cached_property
    def _complete(self) -> SourceFile:
        file = parse(self.path, self.data)
        # Past a limit, the excerpt is all that can be known.
        return self if isinstance(file, Skipped) else file

    @cached_property
    def _twins(self) -> dict[Symbol, Symbol]:
        """Its own symbols, as the whole file has them. A syntax error in a gap can cost some."""
        identity = attrgetter("line", "owners", "name", "source")
        found = {identity(symbol): symbol for symbol in self._complete.outlined}
        return {symbol: found[identity(symbol)] for symbol in self.outlined if identity(symbol) in found}

    def _whole(self) -> SourceFile:
        return self._complete

    def _locate(self, symbol: Symbol) -> tuple[Sequence[Entry], int]:
        if symbol in self._places and not (self._is_cut(symbol) and symbol in self._twins):
            return self._parse.entries, self._places[symbol]
        return self._complete._parse.entries, self._complete._places[self._twins.get(symbol, symbol)]


def parse_excerpts(path: str, base: bytes, head: bytes) -> tuple[SourceFile, SourceFile] | None:
    """Of both versions. None if they are better parsed whole."""
    language = language_of(path)
    with suppress(Unreadable):
        base, head = normalise(base), normalise(head)
        if language and (found := parse_around(path, language, base, head)):
            return Excerpt(path, language, base, found[0]), Excerpt(path, language, head, found[1])
    return None
