"""The copies that a change makes, each with the one function that it is most like."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cache
from typing import NamedTuple

from ripwire_action.kinds.counted import holds
from ripwire_action.kinds.idioms import are_other_tables, are_variants, excuse, is_idiom, is_test_case
from ripwire_action.model.findings import Cause, Measure
from ripwire_action.model.symbols import Pair, Symbol
from ripwire_action.scan.bodies import MIN_TOKENS, Body, resemblance, similarity
from ripwire_action.scan.callers import fan_in
from ripwire_action.scan.lookalikes import Found, Lookalikes
from ripwire_action.scan.sweep import relatives
from ripwire_action.symbols.change import Change
from ripwire_action.symbols.codebase import is_measured
from ripwire_action.symbols.extraction import Donors
from ripwire_action.symbols.likeness import Likeness, runs_of

DUPLICATION = "duplication"
REUSED_HELPER = "new-clone-of-reused-helper"
REUSED_FROM = 3
# Two functions this alike at base were a pair already, whatever the change did to them.
_KIN = 0.80
_OWN = 0.70


class _Match(NamedTuple):
    serious: bool
    existed: bool
    alike: float
    original: Body


class Copies:
    """Run the `searches` over the head and `search_changed_files`, then ask for the `measures`."""

    def __init__(self, change: Change) -> None:
        self._change = change
        self._head = cache(lambda symbol: Body(change.head.file_of(symbol), symbol))
        self._base = cache(lambda symbol: Body(change.base.file_of(symbol), symbol))
        self._pairs = {pair.head: pair for pair in change.edited_functions if pair.head}
        product: list[Body] = []
        helpers: list[Body] = []
        for symbol, pair in self._pairs.items():
            role = change.exempt(self._bare(symbol))
            is_wanted = role is None or (
                role == "test" and not is_test_case(change.head.file_of(symbol), symbol)
            )
            if is_wanted and self._is_fresh(symbol, pair):
                (helpers if role else product).append(self._head(symbol))
        # A test's helper may copy any code of the project's own. The product cannot reuse a test.
        self._groups = [(product, (None,)), (helpers, (None, "test"))]
        paths = [set(self._paths(bodies, roles)) for bodies, roles in self._groups]
        self._changed = [change.head_files.keys() & each for each in paths]
        self.searches = [
            Lookalikes(bodies, each - changed)
            for (bodies, _), each, changed in zip(self._groups, paths, self._changed, strict=True)
        ]

    def search_changed_files(self) -> list[Found]:
        """What each search finds in them. It reads only what is in memory."""
        for search, paths in zip(self.searches, self._changed, strict=True):
            for path in paths:
                search.see_known(
                    path, self._change.head_files[path].data, self._change.texts.vocabularies[path]
                )
        return [search.finish() for search in self.searches]

    def bodies(self) -> list[Body]:
        """Those whose originals are sought."""
        return [body for bodies, _ in self._groups for body in bodies]

    def measures(self) -> Iterator[Measure]:
        found: dict[Body, _Match] = {}
        for (bodies, roles), search in zip(self._groups, self.searches, strict=True):
            for body in bodies:
                if (match := self._best(body, search, roles)) and not self._has_moved(body, match.original):
                    found[body] = match
        found = _outermost(found)
        originals = {match.original.symbol for match in found.values() if match.existed}
        callers = fan_in(self._change.head, originals)
        for body, match in found.items():
            yield self._measure(body, match, callers.get(match.original.symbol, 0))

    def _paths(self, bodies: Sequence[Body], roles: Sequence[str | None]) -> list[str]:
        paths = relatives(self._change.head, (body.symbol.path for body in bodies))
        return [path for path in paths if self._change.base.roles.of(path) in roles]

    def _is_fresh(self, symbol: Symbol, pair: Pair) -> bool:
        """It is new or rewritten, and has enough logic to be a copy."""
        if len(symbol.source) < MIN_TOKENS or self._change.head.file_of(symbol).is_broken(symbol):
            return False
        if pair.base and _barely_changed(pair.base, symbol):
            return False
        body = self._head(symbol)
        if len(body.shape) < MIN_TOKENS or is_idiom(body):
            return False
        return not (pair.base and _is_own_work(self._base(pair.base), body))

    def _best(self, body: Body, search: Lookalikes, roles: Sequence[str | None]) -> _Match | None:
        matches: list[_Match] = []
        for path in dict.fromkeys([body.symbol.path, *search.files_for(body)]):
            for original in self._originals(body, path, roles):
                if self._were_kin(body, original):
                    return None
                matches.extend(self._match(body, original))
            # Its own file comes first because it is parsed, not because it is the likeliest.
            if path != body.symbol.path and any(match.existed for match in matches):
                break
        return max(matches, key=lambda match: (match.serious, match.existed, match.alike), default=None)

    def _originals(self, body: Body, path: str, roles: Sequence[str | None]) -> list[Body]:
        file = self._change.head.file(path)
        if file is None or self._change.base.roles.of_file(path, file.data) not in roles:
            return []
        bodies = (
            self._head(each)
            for each in file.symbols
            if is_measured(each) and each is not body.symbol and ("test" in roles or not each.is_test)
            if not (holds(each, body.symbol) or holds(body.symbol, each)) and body.may_be_in(each.source)
        )
        return [other for other in bodies if resemblance(body, other) and not are_other_tables(body, other)]

    def _match(self, body: Body, original: Body) -> Iterator[_Match]:
        copy, symbol = body.symbol, original.symbol
        if are_variants(copy, symbol):
            return
        earlier = self._earlier(original)
        existed = earlier is not None and bool(similarity(earlier, original, _KIN))
        # Of two new functions, the later one is the copy.
        if existed or (symbol.path, symbol.line) < (copy.path, copy.line):
            yield _Match(
                existed and not excuse(body, original), existed, similarity(body, original), original
            )

    def _earlier(self, body: Body) -> Body | None:
        """The same function at base."""
        pair = self._pairs.get(body.symbol)
        return body if pair is None else self._base(pair.base) if pair.base else None

    def _were_kin(self, body: Body, original: Body) -> bool:
        one, other = self._earlier(body), self._earlier(original)
        return bool(one and other and similarity(one, other, _KIN) and _same_names(one, other))

    def _has_moved(self, body: Body, original: Body) -> bool:
        """Its code left another function, as when a helper is drawn out of one of two old copies."""
        change = self._change
        donors = [
            pair
            for pair in change.edited_functions
            if pair.base and pair.head is not body.symbol and body.may_be_in(pair.base.source)
            if not (pair.head and holds(pair.head, original.symbol))
        ]
        if Donors(change.base, change.head, [Pair(None, body.symbol, True), *donors]).source_of(body.symbol):
            return True
        # Its variables may have been renamed on the way, or it may have been wrapped where it stood.
        return any(resemblance(body, self._base(pair.base)) and self._has_left(pair, body) for pair in donors)

    def _has_left(self, pair: Pair, body: Body) -> bool:
        if pair.head is None or holds(pair.head, body.symbol):
            return True
        return not similarity(self._head(pair.head), body, _KIN)

    def _bare(self, symbol: Symbol) -> Measure:
        before = self._pairs[symbol].base
        return Measure(kind=DUPLICATION, symbol=symbol, before=before, origin="new-symbol", was=0, now=0)

    def _measure(self, body: Body, match: _Match, callers: int) -> Measure:
        symbol, original = body.symbol, match.original
        line = next(iter(self._change.added_lines(self._pairs[symbol])), symbol.line)
        is_reused = callers >= REUSED_FROM
        return replace(
            self._bare(symbol),
            kind=REUSED_HELPER if is_reused else DUPLICATION,
            origin="preexisting" if self._earlier(body) or self._earlier(original) else "new-symbol",
            now=callers if is_reused else max(body.size, original.size),
            serious=match.serious,
            causes=(Cause(symbol.path, line, body.file.lines[line - 1], 0, "starts the copy"),),
            original=original.symbol,
            detail=f"{int(match.alike * 100 + 1e-9)}% alike",
        )


def _barely_changed(before: Symbol, after: Symbol) -> bool:
    """Judged by its lines, which spares splitting a long function into tokens for a small edit."""
    old, new = (set(map(bytes.strip, symbol.source.split(b"\n"))) for symbol in (before, after))
    return sum(map(len, old ^ new)) * 10 <= sum(map(len, old | new))


def _is_own_work(earlier: Body, body: Body) -> bool:
    """Most of it was there before. If it now looks like another function, it was not copied from that."""
    if Likeness.of(runs_of(earlier.tokens), runs_of(body.tokens)).inherited >= _OWN:
        return True
    return bool(similarity(earlier, body)) and _same_names(earlier, body)


def _same_names(one: Body, other: Body) -> bool:
    return len(one.names & other.names) * 2 >= min(len(one.names), len(other.names))


def _outermost(found: dict[Body, _Match]) -> dict[Body, _Match]:
    """A copied function's own nested functions are no further copies."""
    by_path = defaultdict(list)
    for body in found:
        by_path[body.symbol.path].append(body.symbol)
    return {
        body: match
        for body, match in found.items()
        if not any(holds(outer, body.symbol) for outer in by_path[body.symbol.path])
    }
