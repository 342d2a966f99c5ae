"""The targets that a symbol answers to, and the way back from a target to its symbols."""

import os
import re
from collections.abc import Collection, Iterable, Iterator

from ripwire_action.memory.keys import ripwire_id
from ripwire_action.model.symbols import Symbol
from ripwire_action.scan.files import holding
from ripwire_action.symbols.codebase import Codebase


def full_target(symbol: Symbol) -> str:
    return f"{symbol.path}::{symbol.full_name}"


def targets_of(symbol: Symbol) -> set[str]:
    # Without its signature too, so that a note outlives the arrival of an overload.
    unsigned = full_target(symbol).removesuffix(symbol.signature)
    targets = {ripwire_id(symbol), full_target(symbol), unsigned}
    # ripwire gave a Go method no scope at first.
    return targets | {symbol.name} if symbol.language == "go" else targets


def path_in(codebase: Codebase, target: str) -> str | None:
    """The file that a target names, or names a symbol in."""
    paths = codebase.tree.paths()
    ends = [len(target), *(match.start() for match in re.finditer("::", target))]
    return next((target[:end] for end in ends if target[:end] in paths), None)


def symbols_in(codebase: Codebase, paths: Iterable[str]) -> Iterator[Symbol]:
    """Parses each file only when its turn comes."""
    for path in paths:
        if file := codebase.file(path):
            yield from file.symbols


def files_naming(codebase: Codebase, names: Collection[str]) -> dict[str, list[str]]:
    """For each name, the source files that hold it as a whole word."""
    held: dict[str, list[bytes]] = {}
    for word, paths in holding(codebase, [os.fsencode(name) for name in names]).items():
        for path in paths:
            held.setdefault(path, []).append(word)
    naming: dict[str, list[str]] = {name: [] for name in names}
    for path, data in codebase.tree.read_many(held):
        for word in held[path]:
            if _holds_word(data, word):
                naming[os.fsdecode(word)].append(path)
    return {name: sorted(paths) for name, paths in naming.items()}


def _holds_word(data: bytes, word: bytes) -> bool:
    at = -1
    while (at := data.find(word, at + 1)) >= 0:
        neighbours = data[max(at - 1, 0) : at] + data[at + len(word) : at + len(word) + 1]
        if not re.search(rb"\w", neighbours):
            return True
    return False


def symbols_named(codebase: Codebase, targets: Collection[str]) -> dict[str, list[Symbol]]:
    """The symbols that each stored target names. Only a bare name costs a pass over the tree."""
    found: dict[str, list[Symbol]] = {target: [] for target in targets}
    paths = {path_in(codebase, target) for target in found if "::" in target}
    bare = [target for target in found if not re.search("::|/|^$", target) and not path_in(codebase, target)]
    paths.update(*files_naming(codebase, bare).values())
    wanted = sorted(filter(None, paths))
    codebase.load(wanted)
    for symbol in symbols_in(codebase, wanted):
        for target in targets_of(symbol) & found.keys():
            found[target].append(symbol)
    return found
