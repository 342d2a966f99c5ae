"""A function's fan-in: how many functions call it. Calls are matched by name, not resolved."""

import posixpath
import re
from collections.abc import Collection, Sequence

from ripwire_action.model.symbols import Symbol
from ripwire_action.scan.reach import namesakes, reaches
from ripwire_action.scan.references import Mentions, Name, Reference, references
from ripwire_action.scan.sweep import relatives, sweep
from ripwire_action.symbols.codebase import Codebase
from ripwire_action.symbols.parse import SourceFile

# Past this many files, each further one that names the function counts as one caller, unparsed.
_PARSED_FILES = 8
_OPENS = rb" ?[({]|(::)?<"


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
    files = list(filter(None, map(codebase.file, nearest[:_PARSED_FILES])))
    plain = [file for file in files if file.path == symbol.path or not namesakes(file, symbol.name)]
    if len(plain) == len(files):
        return sum(_callers_in(file, symbol) for file in files) + len(nearest[_PARSED_FILES:])
    # The name has several meanings, and only a neighbour is sure to mean this one.
    home = posixpath.dirname(symbol.path)
    return sum(_callers_in(file, symbol) for file in plain if posixpath.dirname(file.path) == home)


def _callers_in(file: SourceFile, symbol: Symbol) -> int:
    own = [range(*file.node(each).byte_range) for each in namesakes(file, symbol.name)]
    mentions = references(file, Name.of(symbol).word, own)
    callers = {file.enclosing(each.line) for each in mentions if _is_call(file, each)}
    return sum(caller is not None and caller.form == "function" for caller in callers)


def _is_call(file: SourceFile, reference: Reference) -> bool:
    start, end = reference.node.byte_range
    if reference.is_prose:
        return False
    is_element = file.data[start - 1 : start] == b"<"
    return (
        file.language.name in ("ruby", "bash")
        or is_element
        or bool(re.match(_OPENS, file.data[end : end + 4]))
    )
