"""How a row stands against today's code. It never gates, and never stops a row from covering."""

import re
import sys
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace

from ripwire_action.kinds import KINDS
from ripwire_action.memory.acks import locator
from ripwire_action.memory.healing import Home, own_keys
from ripwire_action.memory.keys import content_id
from ripwire_action.memory.ledger import OURS
from ripwire_action.model.memory import Row
from ripwire_action.model.record import record
from ripwire_action.model.report import Staleness
from ripwire_action.model.symbols import Symbol
from ripwire_action.symbols.codebase import Codebase, is_measured

# The bar for a kind at a path.
Bars = Callable[[str, str], int | None]
# By kind, and by the symbols that a row is on.
Sizes = Mapping[tuple[str, tuple[Symbol, ...]], int | None]


@record
class Standing:
    row: Row
    # A copy's row has two. For any other, the largest of those that share the key.
    symbols: tuple[Symbol, ...] = ()
    size: int | None = None
    stale: Staleness | None = None
    healed: bool = False
    # Another tool's row that we cannot reproduce: never stale, never pruned.
    unjudged: bool = False
    # The row with its heal saved, and lowered to today's size.
    replacement: Row | None = None


def judge(row: Row, home: Home, codebase: Codebase, bars: Bars, known: Sizes | None = None) -> Standing:
    """For a row on a symbol. `home`'s symbols are `codebase`'s own."""
    functions = [symbol for symbol in home.symbols if is_measured(symbol)]
    # ripwire also measures a class, which in C++ shares its key with its constructor.
    on_a_type = row.kind == "verbosity" and any(symbol.form != "function" for symbol in home.symbols)
    foreign = row.kind not in KINDS or (row.prov != OURS and (on_a_type or not functions))
    if foreign or any(_is_misread(codebase, symbol) for symbol in functions):
        return Standing(row, home.symbols[:1], healed=home.healed, unjudged=True)
    candidates = home.symbols if row.kind == "api-surface" else functions
    if not candidates:
        return Standing(row, stale="target-gone")
    sizes = {symbol: _size(row, symbol, codebase, known or {}) for symbol in candidates}
    symbol = max(sizes, key=lambda each: (sizes[each] is not None, sizes[each]))
    standing = Standing(row, (symbol,), sizes[symbol], healed=home.healed)
    gone = standing.size is None or standing.size <= _bar(row, bars(row.kind, symbol.path))
    if gone and KINDS[row.kind].size is not None:
        return replace(standing, stale="finding-gone")
    if not home.healed and not in_scope(row, [symbol]):
        return replace(standing, stale="foreign-scope")
    return replace(standing, replacement=_replacement(standing, home))


def _is_misread(codebase: Codebase, symbol: Symbol) -> bool:
    """A syntax error, in the function or in what may be the rest of it, can make it count too little."""
    file = codebase.file_of(symbol)
    end = next((each.line for each in file.symbols if each.line > symbol.end_line), sys.maxsize)
    return any(error.start <= end and error.stop > symbol.line for error in file.error_lines)


def in_scope(row: Row, symbols: Sequence[Symbol]) -> bool:
    """Whether the row's `by=`, ripwire's `--scope`, takes in any of their paths."""
    patterns = row.by.split(",") if row.by else ["diff"]
    return "diff" in patterns or any(_covers(each, symbol.path) for each in patterns for symbol in symbols)


def _covers(pattern: str, path: str) -> bool:
    from fnmatch import fnmatchcase

    pattern = re.sub(r"^\./|/+$", "", pattern)
    if "*" in pattern or "?" in pattern:
        return fnmatchcase(path, pattern.replace("[", "[[]"))
    return pattern in ("", ".") or f"{path}/".startswith(f"{pattern}/")


def size_of(kind: str, codebase: Codebase, symbols: tuple[Symbol, ...], known: Sizes) -> int | None:
    if (kind, symbols) in known:
        return known[kind, symbols]
    size = KINDS[kind].size
    return size(codebase, symbols) if size else None


def on_functions(homes: Mapping[Row, Home]) -> list[tuple[str, tuple[Symbol, ...]]]:
    """What `judge` will ask the size of."""
    return [(row.kind, (each,)) for row, home in homes.items() for each in filter(is_measured, home.symbols)]


def costly_sizes(codebase: Codebase, asked: Sequence[tuple[str, tuple[Symbol, ...]]]) -> Sizes:
    """Those that would each take a pass over the tree, from one pass for each kind."""
    known: dict[tuple[str, tuple[Symbol, ...]], int | None] = {}
    # So that a file whose syntax tree was released is parsed again only once.
    asked = sorted(asked, key=lambda each: each[1][0].path)
    for name, kind in KINDS.items():
        if kind.sizes and (groups := [symbols for each, symbols in asked if each == name]):
            known |= dict(zip(((name, group) for group in groups), kind.sizes(codebase, groups), strict=True))
    return known


def _size(row: Row, symbol: Symbol, codebase: Codebase, known: Sizes) -> int | None:
    size = size_of(row.kind, codebase, (symbol,), known)
    if size is None or row.prov == OURS or KINDS[row.kind].bar is None:
        return size
    return max(size, int(getattr(codebase.metrics(symbol), row.kind).ripwire))


def _bar(row: Row, bar: int | None) -> int:
    default = KINDS[row.kind].bar
    if bar is None or default is None:
        return -1
    # ripwire's bars are fixed, so it may need a row that a laxer policy does not.
    return bar if row.prov == OURS else min(bar, default)


def lowered(row: Row, size: int | None) -> Row:
    # Only under a bar do both tools count alike.
    comparable = KINDS[row.kind].bar is not None or row.prov == OURS
    if not (comparable and size and size < row.magnitude):
        return row
    return replace(row, magnitude=size, now=None if row.now is None else size)


def _replacement(standing: Standing, home: Home) -> Row | None:
    row, symbol = lowered(standing.row, standing.size), standing.symbols[0]
    if home.healed:
        shared = (key for key in own_keys(symbol) if all(key in own_keys(each) for each in home.symbols))
        row = replace(row, key=next(shared), by=row.by if in_scope(row, [symbol]) else None)
    if row == standing.row:
        return None
    return replace(row, cid=content_id(symbol), locator=locator(symbol))
