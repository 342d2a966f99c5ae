"""One streaming pass over a tree, shared by every search that needs it."""

from collections.abc import Collection, Iterable, Sequence
from typing import Protocol

from ripwire_action.languages import language_of
from ripwire_action.model.repository import Tree
from ripwire_action.symbols.codebase import Codebase
from ripwire_action.symbols.words import Words

_UTF16 = (b"\xff\xfe", b"\xfe\xff")


class Search(Protocol):
    @property
    def paths(self) -> Collection[str]: ...

    @property
    def words(self) -> Collection[bytes]: ...

    def see(self, path: str, data: bytes, held: set[bytes]) -> bool:
        """Takes one of `paths`, with the words that it holds. False once it needs no more files."""


def sweep(tree: Tree, searches: Sequence[Search]) -> None:
    active = [search for search in searches if search.paths]
    seen: set[str] = set()
    while active:
        # Each search reads what is left of its own files, and shows them to the others that want them.
        leader, count = active[0], len(active)
        words = Words({word for search in active for word in search.words})
        for path, data in tree.read_many(sorted(set(leader.paths) - seen)):
            seen.add(path)
            held = words.held_in(data.replace(b"\0", b"") if data.startswith(_UTF16) else data)
            active = [each for each in active if path not in each.paths or each.see(path, data, held)]
            # The rest have fewer words to look for.
            if len(active) < count:
                break
        else:
            active.remove(leader)


def family_of(path: str) -> str | None:
    language = language_of(path)
    return language.family if language else None


def relatives(codebase: Codebase, paths: Iterable[str]) -> list[str]:
    """The source files that can refer to these, or be copied into them."""
    families = set(map(family_of, paths))
    return [path for path in codebase.source_paths() if family_of(path) in families] if families else []
