"""Turns what a person typed, or the line they pointed at, into the target that a note is stored under."""

import os
import posixpath
import re
from collections.abc import Iterable, Sequence
from itertools import islice

from ripwire_action.memory.definers import files_defining, files_naming
from ripwire_action.memory.keys import ripwire_id
from ripwire_action.memory.naming import full_target, path_in, symbols_in, targets_of
from ripwire_action.memory.screening import screen
from ripwire_action.model.errors import CannotRun
from ripwire_action.model.symbols import Symbol
from ripwire_action.scan.files import holding
from ripwire_action.symbols.codebase import Codebase
from ripwire_action.symbols.words import spaced

MAX_CANDIDATES = 8
MAX_NEAREST = 5
MAX_TARGET_CHARACTERS = 1000
# A hint is not worth parsing more files than this.
HINT_FILES = 30


class BadTarget(CannotRun):
    """The text names no one place. Unlike a failure to read the repository, a retry will not help."""


def resolve_target(codebase: Codebase, text: str) -> str:
    """`text` is a path, `path:line`, or a symbol's name with as much of its path and owners as it needs."""
    return _stored(codebase, locate(codebase, text))


def target_at(codebase: Codebase, path: str, line: int | None) -> str:
    """The symbol that encloses the line, else the file."""
    return _stored(codebase, _at(codebase, path, line))


def target_for(codebase: Codebase, symbol: Symbol) -> str:
    """ripwire's id, which both tools read, unless it would name something else too."""
    short, full = ripwire_id(symbol), full_target(symbol)
    unsearchable = symbol.anonymous or not (symbol.scope or symbol.name.isidentifier())
    if unsearchable or short in codebase.tree.paths():
        return full
    paths = [symbol.path] if symbol.scope else files_defining(codebase, [symbol.name])[symbol.name]
    others = (other for other in symbols_in(codebase, paths) if full_target(other) != full)
    return full if any(short in targets_of(other) for other in others) else short


def locate(codebase: Codebase, text: str) -> Symbol | str:
    """The one symbol or file that `text` means."""
    text = _normalised(text)
    path = path_in(codebase, text)
    if path == text:
        return path
    if (place := re.fullmatch(r"(.+):(\d{1,9})", text)) and place[1] in codebase.tree.paths():
        return _at(codebase, place[1], int(place[2]))
    matches = _in_file(codebase, path, text) if path else _anywhere(codebase, text)
    # A prototype and its definition are one thing to a person.
    matches = [symbol for symbol in matches if symbol.has_body] or matches
    candidates = sorted({full_target(symbol) for symbol in matches})
    if len(candidates) > 1:
        more = " and more" if len(candidates) > MAX_CANDIDATES else ""
        listed = ", ".join(candidates[:MAX_CANDIDATES])
        raise BadTarget(f"{text} names more than one symbol. Use one of: {listed}{more}.")
    if not matches:
        nearest = ", ".join(_nearest(codebase, path, text))
        advice = f"Nearest: {nearest}." if nearest else "Give a path from the analysed root, or path::name."
        raise BadTarget(f"No file or symbol is called {text}. {advice}")
    return matches[0]


def _normalised(text: str) -> str:
    text = text.strip().strip("`")
    if len(text) > MAX_TARGET_CHARACTERS:
        raise BadTarget(
            f"The target is over {MAX_TARGET_CHARACTERS:,} characters long. Name a file or symbol."
        )
    if why := screen(text):
        raise BadTarget(f"The target is refused: {why}. Name a file or symbol.")
    path, separator, name = text.partition("::")
    if not path:
        raise BadTarget("The target is missing. Name a file or symbol.")
    path = posixpath.normpath(path)
    if path.partition("/")[0] in ("", ".."):
        raise BadTarget(f"{path} is outside the analysed root. Give a path relative to the root.")
    return path + separator + name


def _at(codebase: Codebase, path: str, line: int | None) -> Symbol | str:
    if path not in codebase.tree.paths():
        raise BadTarget(f"{path} is not a file under the analysed root. Put the note on one that is.")
    file = codebase.file(path) if line else None
    return (file.enclosing(line) if file and line else None) or path


def _stored(codebase: Codebase, subject: Symbol | str) -> str:
    target = subject if isinstance(subject, str) else target_for(codebase, subject)
    if re.search(r"[\t\r\n]| $", target):
        raise BadTarget(
            "The notes file cannot hold a target with a tab, line break or final space. Rename it."
        )
    return target


def _in_file(codebase: Codebase, path: str, text: str) -> list[Symbol]:
    symbols = list(symbols_in(codebase, [path]))
    return (
        [symbol for symbol in symbols if full_target(symbol) == text]
        or [symbol for symbol in symbols if text in targets_of(symbol)]
        or [symbol for symbol in symbols if _ends_with(symbol, text[len(path) + 2 :])]
    )


def _anywhere(codebase: Codebase, text: str) -> list[Symbol]:
    if "/" in text:
        return []
    name = _last_word(text)
    for search in (files_defining, files_naming):
        symbols = symbols_in(codebase, search(codebase, [name])[name])
        if matches := list(islice((each for each in symbols if _ends_with(each, text)), MAX_CANDIDATES + 1)):
            break
    return matches


def _ends_with(symbol: Symbol, name: str) -> bool:
    dotted = f".{symbol.full_name}".replace("::", ".")
    unsigned = dotted.removesuffix(symbol.signature.replace("::", "."))
    wanted = f".{name}".replace("::", ".")
    return dotted.endswith(wanted) or unsigned.endswith(wanted.removesuffix("()"))


def _nearest(codebase: Codebase, path: str | None, text: str) -> list[str]:
    name = _last_word(text)
    if path:
        return _closest_symbols(name, symbols_in(codebase, [path]), cutoff=0)
    typed = text.partition("::")[0]
    paths = sorted(codebase.tree.paths())
    files = [path for path in paths if path.endswith(f"/{typed}")] or _closest(typed, paths, cutoff=75)
    if files or "/" in typed:
        return files[:MAX_NEAREST]
    return _closest_symbols(name, symbols_in(codebase, _files_nearly_naming(codebase, name)), cutoff=70)


def _files_nearly_naming(codebase: Codebase, name: str) -> list[str]:
    """One slip leaves an end of the name whole, so only files that hold an end are read for words."""
    size = max(2, (len(name) - 1) // 2)
    ends = {os.fsencode(end) for end in (name[:size], name[-size:])}
    words: set[bytes] = set()
    for _, data in codebase.tree.read_many(set().union(*holding(codebase, ends).values())):
        words.update(spaced(data).split())
    near = files_defining(codebase, _closest(name, sorted(map(os.fsdecode, words)), cutoff=70))
    return list(dict.fromkeys(path for paths in near.values() for path in paths))[:HINT_FILES]


def _last_word(text: str) -> str:
    return re.split(r"::|\.", re.split("[(<]", text)[0])[-1]


def _closest_symbols(name: str, symbols: Iterable[Symbol], cutoff: int) -> list[str]:
    by_name: dict[str, list[str]] = {}
    for symbol in symbols:
        by_name.setdefault(symbol.name, []).append(full_target(symbol))
    return [target for near in _closest(name, list(by_name), cutoff) for target in by_name[near]][
        :MAX_NEAREST
    ]


def _closest(text: str, choices: Sequence[str], cutoff: int) -> list[str]:
    from rapidfuzz import fuzz, process

    found = process.extract(
        text, choices, scorer=fuzz.ratio, processor=str.lower, limit=MAX_NEAREST, score_cutoff=cutoff
    )
    return [choice for choice, _, _ in found]
