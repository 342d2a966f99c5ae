"""A function's fan-in: how many functions call it. Calls are matched by name, not resolved."""

import posixpath
from collections.abc import Collection, Sequence

from ripwire_action.model.symbols import Symbol
from ripwire_action.scan.reach import reaches
from ripwire_action.scan.references import Mentions, Name, references
from ripwire_action.scan.sweep import relatives, sweep
from ripwire_action.symbols.codebase import Codebase
from ripwire_action.symbols.parse import SourceFile

# Past this many files, each further one that names the function counts as one caller, unparsed.
_PARSED_FILES = 8


def fan_in(codebase: Codebase, symbols: Collection[Symbol]) -> dict[Symbol, int]:
    named = [symbol for symbol in symbols if not symbol.anonymous]
    paths = relatives(codebase, (symbol.path for symbol in named))
    owners = {Name(symbol.owners[-1].encode()) for symbol in named if symbol.owners}
    mentions = Mentions(dict.fromkeys({*map(Name.of, named), *owners}, len(paths)), paths)
    sweep(codebase.tree, [mentions])
    counts = dict.fromkeys(symbols, 0)
    for symbol in named:
        holders = set(mentions.holders[Name.of(symbol)])
        if symbol.owners:
            # Elsewhere, `x.get()` is most likely a call of some other type's method.
            holders &= {symbol.path, *mentions.holders[Name(symbol.owners[-1].encode())]}
        counts[symbol] = _count(codebase, symbol, sorted(holders))
    return counts


def _count(codebase: Codebase, symbol: Symbol, holders: Sequence[str]) -> int:
    if symbol.visibility != "public":
        holders = [path for path in holders if reaches(codebase, path, symbol)]
    nearest = sorted(holders, key=lambda path: -len(posixpath.commonprefix([path, symbol.path])))
    codebase.load(nearest[:_PARSED_FILES])
    files = filter(None, map(codebase.file, nearest[:_PARSED_FILES]))
    return sum(_callers_in(file, symbol) for file in files) + len(nearest[_PARSED_FILES:])


def _callers_in(file: SourceFile, symbol: Symbol) -> int:
    namesakes = [each for each in file.symbols if each.name == symbol.name and each.has_body]
    if namesakes and file.path != symbol.path:
        return 0
    callers = {file.enclosing(each.line) for each in references(file, Name.of(symbol).word, namesakes)}
    return sum(caller is not None and caller.form == "function" and caller.has_body for caller in callers)
