"""The pairs made so far, and the two ways to make more: by an equal key, and by likeness."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Sequence
from functools import cache
from itertools import filterfalse, repeat
from operator import attrgetter

from ripwire_action.model.symbols import Metrics, Symbol
from ripwire_action.symbols.codebase import is_measured
from ripwire_action.symbols.likeness import Index, Likeness, Runs, runs_of
from ripwire_action.symbols.parse import SourceFile

Key = Callable[[Symbol], Hashable | None]
Place = tuple[str, tuple[str, ...]]


place: Callable[[Symbol], Place] = attrgetter("path", "owners")


def functions(symbols: Iterable[Symbol | None]) -> list[Symbol]:
    return [symbol for symbol in symbols if symbol and is_measured(symbol)]


class Matching:
    def __init__(self, files: Iterable[SourceFile]) -> None:
        self._files: dict[Symbol, SourceFile] = {}
        for file in files:
            self._files.update(zip(file.outlined, repeat(file)))
        self._runs: dict[Symbol, Runs] = {}
        self._functions_of = cache(lambda file: functions(file.symbols))
        # Holds each pair both ways round.
        self.partner: dict[Symbol, Symbol] = {}

    def shape(self, symbol: Symbol) -> tuple[bytes, ...]:
        return self._files[symbol].shape(symbol)

    def runs(self, symbol: Symbol) -> Runs:
        if symbol not in self._runs:
            self._runs[symbol] = runs_of(self.shape(symbol))
        return self._runs[symbol]

    def metrics(self, symbol: Symbol) -> Metrics:
        return self._files[symbol].metrics(symbol)

    def family(self, symbol: Symbol) -> str:
        return self._files[symbol].language.family

    def likeness(self, base: Symbol, head: Symbol) -> Likeness:
        return Likeness.of(self.runs(base), self.runs(head))

    def neighbours(self, symbol: Symbol, count: int) -> list[Symbol]:
        """The functions of its file, from so many before it to so many after it."""
        file = self._files[symbol]
        every = self._functions_of(file)
        first = bisect_left(every, symbol.line, key=attrgetter("line"))
        own = next((index for index in range(first, len(every)) if every[index] is symbol), first)
        near = every[max(own - count, 0) : own + count + 1]
        self._files.update(zip(near, repeat(file)))
        return near

    def index(self, symbols: Iterable[Symbol]) -> Index:
        return Index({symbol: self.runs(symbol) for symbol in symbols})

    def differ(self, base: Symbol, head: Symbol) -> bool:
        return base.source != head.source and self._files[base].differs(base, self._files[head], head)

    def free(self, symbols: Iterable[Symbol]) -> list[Symbol]:
        return list(filterfalse(self.partner.__contains__, symbols))

    def join(self, base: Symbol, head: Symbol) -> None:
        if base not in self.partner and head not in self.partner:
            self.partner[base], self.partner[head] = head, base

    def part(self, symbol: Symbol) -> None:
        if symbol in self.partner:
            del self.partner[self.partner.pop(symbol)]

    def groups(
        self, bases: Iterable[Symbol], heads: Iterable[Symbol], key: Key
    ) -> list[tuple[list[Symbol], list[Symbol]]]:
        """The free symbols of both sides that share a key. The key None is shared with nothing."""
        sides = self.free(bases), self.free(heads)
        if not all(sides):
            return []
        groups: dict[Hashable, tuple[list[Symbol], list[Symbol]]] = defaultdict(lambda: ([], []))
        for side, symbols in enumerate(sides):
            for symbol in symbols:
                groups[key(symbol)][side].append(symbol)
        return [group for shared, group in groups.items() if shared is not None and all(group)]

    def join_equal(self, bases: Iterable[Symbol], heads: Iterable[Symbol], key: Key) -> None:
        """Pair those that share a key, in source order."""
        bases, heads = self.free(bases), self.free(heads)
        waiting: dict[Hashable, list[Symbol]] = defaultdict(list)
        for base in reversed(bases if heads else ()):
            waiting[key(base)].append(base)
        waiting.pop(None, None)
        for head in heads if waiting else ():
            if queue := waiting.get(key(head)):
                base = queue.pop()
                self.partner[base], self.partner[head] = head, base

    def join_alike(
        self,
        bases: Sequence[Symbol],
        heads: Sequence[Symbol],
        score: Callable[[Symbol, Symbol, Likeness], float],
    ) -> None:
        """Pair the best scores first. A score of 0 pairs nothing."""
        bases, heads = self.free(bases), self.free(heads)
        if not bases or not heads:
            return
        index = self.index(bases)
        scored = [
            (score(base, head, likeness), base, head)
            for head in heads
            for base, likeness in index.nearest(self.runs(head))
        ]
        for points, base, head in sorted(scored, key=lambda candidate: -candidate[0]):
            if points:
                self.join(base, head)

    def join_closest(self, bases: Iterable[Symbol], heads: Iterable[Symbol], key: Key) -> None:
        """Pair all that share a key. Where several do, likeness decides, then source order."""
        for before, after in self.groups(bases, heads, key):
            if len(before) + len(after) > 2:
                self.join_equal(before, after, self.shape)
                self.join_alike(before, after, lambda _base, _head, likeness: likeness.overall)
            self.join_equal(before, after, key)
