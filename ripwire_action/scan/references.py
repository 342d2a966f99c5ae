"""Where a name is used. Any mention outside a comment counts, since a string can call a function too."""

from __future__ import annotations

import posixpath
from collections.abc import Collection, Iterator, Mapping
from functools import lru_cache
from itertools import islice
from typing import TYPE_CHECKING, NamedTuple

from ripwire_action.languages.nodes import COMMENTS
from ripwire_action.model.symbols import Symbol
from ripwire_action.symbols.parse import SourceFile
from ripwire_action.symbols.syntax import first_line
from ripwire_action.symbols.tokens import is_docstring
from ripwire_action.symbols.words import among, offsets, spaced, uncommented, word_of

if TYPE_CHECKING:
    from tree_sitter import Node

_spaced = lru_cache(maxsize=4)(spaced)


class Name(NamedTuple):
    word: bytes
    # The only directory that can use it, if there is one.
    package: str | None = None

    @classmethod
    def used_in(cls, path: str, word: bytes) -> Name:
        is_unexported = path.endswith(".go") and not word.decode()[:1].isupper()
        return cls(word, posixpath.dirname(path) if is_unexported else None)

    @classmethod
    def of(cls, symbol: Symbol) -> Name:
        return cls.used_in(symbol.path, word_of(symbol.name.encode()))


class Reference(NamedTuple):
    node: Node
    offset: int

    @property
    def line(self) -> int:
        before = (self.node.text or b"")[: self.offset - self.node.start_byte]
        return first_line(self.node) + before.count(b"\n")

    @property
    def is_prose(self) -> bool:
        """It is a word in a sentence, such as an error message."""
        return b" " in (self.node.text or b"")


class Mentions:
    """Finds the files that mention each name outside a line comment, up to a number of files for each."""

    def __init__(self, limits: Mapping[Name, int], paths: Collection[str]) -> None:
        self.holders: dict[Name, list[str]] = {name: [] for name in limits}
        self.words = {name.word for name in limits}
        packages = {name.package for name in limits}
        self.paths = {path for path in paths if None in packages or posixpath.dirname(path) in packages}
        # For each word, the packages in which it is still wanted, and up to how many files.
        self._open: dict[bytes, dict[str | None, int]] = {word: {} for word in self.words}
        for name, limit in limits.items():
            self._open[name.word][name.package] = limit

    def see(self, path: str, data: bytes, held: set[bytes]) -> bool:
        if wanted := self._wanted(path, held):
            self.record(path, wanted if b"\0" in data[:4] else among(uncommented(path, data), wanted))
        return bool(self._open)

    def record(self, path: str, words: Collection[bytes]) -> None:
        """The file mentions these outside its line comments."""
        package = posixpath.dirname(path)
        for word in self._open.keys() & words:
            limits = self._open[word]
            for where in limits.keys() & (None, package):
                holders = self.holders[Name(word, where)]
                holders.append(path)
                if len(holders) >= limits[where]:
                    del limits[where]
            if not limits:
                del self._open[word]

    def _wanted(self, path: str, held: set[bytes]) -> list[bytes]:
        places = {None, posixpath.dirname(path)}
        return [word for word in self._open.keys() & held if not self._open[word].keys().isdisjoint(places)]


def references(file: SourceFile, word: bytes, besides: Collection[range] = ()) -> Iterator[Reference]:
    """The mentions of a word, but for those in comments, in docstrings and at the offsets `besides`."""
    for offset in offsets(_spaced(file.data), word):
        if not any(offset in span for span in besides):
            node = file.node_at(offset)
            if not _is_remark(file, node, offset):
                yield Reference(node, offset)


def is_repeated(file: SourceFile, word: bytes) -> bool:
    return len(list(islice(offsets(_spaced(file.data), word), 2))) > 1


def _is_remark(file: SourceFile, node: Node, offset: int) -> bool:
    parent = node.parent
    if node.type in COMMENTS or (parent and parent.type in COMMENTS):
        return True
    statement = parent.parent if parent and file.language.docstrings else None
    # An example in a docstring is run as a test.
    return bool(statement and is_docstring(statement)) and b">>>" not in _line_before(file.data, offset)


def _line_before(data: bytes, offset: int) -> bytes:
    """The start of the offset's line. In minified text, only what is near."""
    floor = max(offset - 400, 0)
    start = data.rfind(b"\n", floor, offset) + 1
    return data[start:offset] if start or not floor else b""
