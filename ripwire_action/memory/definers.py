"""Which files may define a name. Far fewer do than use it, and only these need parsing."""

import os
import re
from collections.abc import Callable, Collection, Iterable

from ripwire_action.languages import language_of
from ripwire_action.scan.files import holding
from ripwire_action.symbols.codebase import Codebase
from ripwire_action.symbols.syntax import Unreadable, normalise
from ripwire_action.symbols.words import Words, offsets, spaced, word_of

Files = dict[str, list[str]]
Search = Callable[[Codebase, Collection[str]], Files]

# How much of its line is read on each side of a name.
_REACH = 200
_SCRIPT = rb"(?<![.<])(?<!</)(?<!new )@(?!\.)|[.]@\s*=|function\W+@"
# What a line holds if it defines the name, which is written `@`. In other languages any mention may.
_DEFINITION = {
    "python": rb"\b(?:def|class|type)\s+@|(?:^|[=:;])\s*(?:\w+,\s*)*@(?:,\s*\w+)*\s*[:=](?!=)",
    "go": rb"\b(?:func|type)\s+@|\)\s*@\s*[(\[]|\{\s*@\("
    rb"|^\s*(?:(?:var|const)[\s(]+)?(?:\w+,\s*)*@(?![.:]|.*:=)",
    "rust": rb"(?:\b(?:fn|struct|enum|union|trait|type|const|static|mut|mod)|macro_rules!)\s+(?:r#)?@",
    "javascript": _SCRIPT,
    "typescript": _SCRIPT,
    "tsx": _SCRIPT,
}


def files_defining(codebase: Codebase, names: Collection[str]) -> Files:
    """For each name, the source files that define it as is usual, and some more. It reads every one."""
    return _files(codebase, names, _may_define)


def files_naming(codebase: Codebase, names: Collection[str]) -> Files:
    """As `files_defining`, but it misses no definition. Only this can show that a name is gone."""
    return _files(codebase, names, lambda *_: True)


def _files(
    codebase: Codebase, names: Collection[str], fits: Callable[[str, bytes, bytes, Iterable[int]], bool]
) -> Files:
    found: Files = {name: [] for name in names}
    by_word: dict[bytes, list[str]] = {}
    for name in found:
        by_word.setdefault(word_of(os.fsencode(name)), []).append(name)
    # An operator is no word.
    signs = holding(codebase, list(map(os.fsencode, filter(None, by_word.pop(b"", ())))))
    found |= {os.fsdecode(sign): paths for sign, paths in signs.items()}
    if not by_word:
        return found
    words = Words(by_word)
    for path, saved in codebase.tree.read_many(codebase.source_paths()):
        text = spaced(data := _as_parsed(saved))
        for word in words.held_by(text):
            if fits(path, data, word, offsets(text, word)):
                for name in by_word[word]:
                    found[name].append(path)
    return {name: sorted(paths) for name, paths in found.items()}


def _as_parsed(data: bytes) -> bytes:
    try:
        return normalise(data)
    except Unreadable:
        return data.replace(b"\0", b"")


def _may_define(path: str, data: bytes, word: bytes, starts: Iterable[int]) -> bool:
    language = language_of(path)
    pattern = language and _DEFINITION.get(language.name)
    if not pattern:
        return True
    return any(re.search(pattern, _line_at(data, start, start + len(word))) for start in starts)


def _line_at(data: bytes, start: int, end: int) -> bytes:
    before = data[max(start - _REACH, 0) : start].rpartition(b"\n")[2]
    after = data[end : end + _REACH].partition(b"\n")[0]
    return before.replace(b"@", b"!") + b"@" + after.replace(b"@", b"!")
