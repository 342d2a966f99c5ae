"""The signatures that tell a file's namesakes apart."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from typing import TYPE_CHECKING

from ripwire_action.languages.language import Language
from ripwire_action.model.symbols import Symbol
from ripwire_action.symbols.outline import Entry
from ripwire_action.symbols.parameters import parameters_of

if TYPE_CHECKING:
    from tree_sitter import Node


def signed(
    language: Language, entries: Sequence[Entry], known: dict[tuple[Node, ...], list[str]]
) -> list[Symbol]:
    """Their symbols, each overload with its signature. `known` keeps those for another version to borrow."""
    symbols = [entry.symbol for entry in entries]
    by_name: defaultdict[tuple[object, ...], list[int]] = defaultdict(list)
    for index, symbol in enumerate(symbols):
        if symbol.form == "function":
            by_name[symbol.owners, symbol.name].append(index)
    for indexes in by_name.values():
        if len(indexes) > 1:
            namesakes = [entries[index] for index in indexes]
            nodes = tuple(entry.definition.span for entry in namesakes)
            known[nodes] = known.get(nodes) or _signatures(language, namesakes)
            for index, signature in zip(indexes, known[nodes], strict=True):
                symbols[index] = replace(symbols[index], signature=signature)
    return symbols


def _signatures(language: Language, namesakes: Sequence[Entry]) -> list[str]:
    """The shortest marks that tell overloads apart. The only one with a body needs none."""
    variants = [definition.variant for _, definition, _ in namesakes]
    if len(set(variants)) == len(variants):
        return variants
    lists = [parameters_of(language, definition.inner) for _, definition, _ in namesakes]
    typed = [", ".join(each.type or each.name for each in listed) for listed in lists]
    spelled = [", ".join(f"{each.name} {each.type}".strip() for each in listed) for listed in lists]
    options = (
        [f"({listed}){variant}" for listed, variant in zip(option, variants, strict=True)]
        for option in (typed, spelled)
    )
    signatures = max([[""] * len(namesakes), *options], key=lambda option: len(set(option)))
    with_body = [index for index, (symbol, _, _) in enumerate(namesakes) if symbol.has_body]
    if len(with_body) == 1:
        signatures[with_body[0]] = ""
    return signatures
