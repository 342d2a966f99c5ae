"""One streaming pass over a tree, shared by every search that needs it."""

from collections.abc import Collection, Iterable, Sequence
from typing import Protocol

from ripwire_action.languages import language_of
from ripwire_action.model.repository import Tree
from ripwire_action.scan.words import Words, spaced
from ripwire_action.symbols.codebase import Codebase


class Search(Protocol):
    paths: Collection[str]
    words: Collection[bytes]

    def see(self, path: str, data: bytes, held: set[bytes]) -> bool:
        """Takes one of `paths`, with the words that it holds. False once it needs no more files."""


def sweep(tree: Tree, searches: Sequence[Search]) -> None:
    active = [search for search in searches if search.paths]
    if not active:
        return
    words = Words({word for search in active for word in search.words})
    for path, data in tree.read_many(sorted({path for search in active for path in search.paths})):
        text = spaced(data.replace(b"\0", b"") if data.startswith((b"\xff\xfe", b"\xfe\xff")) else data)
        held = words.held_by(text)
        active = [search for search in active if path not in search.paths or search.see(path, data, held)]
        if not active:
            return


def family_of(path: str) -> str | None:
    language = language_of(path)
    return language.family if language else None


def relatives(codebase: Codebase, paths: Iterable[str]) -> list[str]:
    """The source files that can refer to these, or be copied into them."""
    families = set(map(family_of, paths))
    return [path for path in codebase.source_paths() if family_of(path) in families] if families else []
