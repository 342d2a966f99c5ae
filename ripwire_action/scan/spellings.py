"""Finds calls that spell a function's name in another letter case, as PHP allows."""

from collections.abc import Iterable

from ripwire_action.model.symbols import Symbol
from ripwire_action.scan.references import Name
from ripwire_action.scan.sweep import relatives
from ripwire_action.symbols.codebase import Codebase
from ripwire_action.symbols.words import Words, offsets, spaced


def respelled(codebase: Codebase, symbols: Iterable[Symbol]) -> set[Symbol]:
    words = {each: Name.of(each).word for each in symbols if codebase.file_of(each).language.ignores_case}
    if not words:
        return set()
    search = Words(word.lower() for word in words.values())
    spellings: dict[bytes, set[bytes]] = {word.lower(): set() for word in words.values()}
    for _, data in codebase.tree.read_many(relatives(codebase, (each.path for each in words))):
        text = spaced(data).lower()
        for word in search.held_by(text):
            calls = (start for start in offsets(text, word) if data.startswith(b"(", start + len(word)))
            spellings[word].update(data[start : start + len(word)] for start in calls)
    return {symbol for symbol, word in words.items() if spellings[word.lower()] - {word}}
