"""The targets that a symbol answers to, and the way back from a target to its symbols."""

import re
from collections.abc import Collection, Iterable, Iterator, Sequence

from ripwire_action.memory.definers import files_defining, files_naming
from ripwire_action.memory.keys import ripwire_id
from ripwire_action.model.symbols import Symbol
from ripwire_action.symbols.codebase import Codebase

_BATCH = 16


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


def symbols_in(codebase: Codebase, paths: Sequence[str]) -> Iterator[Symbol]:
    """Parses a few files at a time, so that a caller who stops early is spared the rest."""
    for start in range(0, len(paths), _BATCH):
        batch = paths[start : start + _BATCH]
        codebase.skim(batch)
        for file in filter(None, map(codebase.file, batch)):
            yield from file.symbols


def all_symbols_in(codebase: Codebase, paths: Iterable[str]) -> list[Symbol]:
    """In the order of their paths."""
    paths = sorted(set(paths))
    codebase.skim(paths)
    return list(symbols_in(codebase, paths))


def symbols_named(codebase: Codebase, targets: Collection[str]) -> dict[str, list[Symbol]]:
    """The symbols that each stored target names. Only a bare name costs a pass over the tree."""
    found: dict[str, list[Symbol]] = {target: [] for target in targets}
    paths = {path_in(codebase, target) for target in found if "::" in target}
    bare = [target for target in found if not re.search("::|/|^$", target) and not path_in(codebase, target)]
    likely = set().union(*files_defining(codebase, bare).values())
    defined = {target for symbol in all_symbols_in(codebase, likely) for target in targets_of(symbol)}
    paths.update(likely, *files_naming(codebase, set(bare) - defined).values())
    for symbol in all_symbols_in(codebase, filter(None, paths)):
        for target in targets_of(symbol) & found.keys():
            found[target].append(symbol)
    return found
