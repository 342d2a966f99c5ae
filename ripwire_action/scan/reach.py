"""Whether a file that mentions a function's name can mean that function. In doubt, it can."""

import posixpath
import re
from collections.abc import Iterator, Sequence
from functools import lru_cache

from ripwire_action.model.symbols import Symbol
from ripwire_action.scan.references import Name, Reference, is_repeated, references
from ripwire_action.scan.sweep import family_of
from ripwire_action.symbols.codebase import Codebase
from ripwire_action.symbols.parse import SourceFile
from ripwire_action.symbols.words import offsets, spaced, word_of

# Their compilers keep a private function to its file or its type.
_SEALED = ("java", "kotlin", "swift", "csharp", "c", "cpp")
_HEADER = r"\.(h|hh|hpp|hxx|inc|inl|def)$"


def is_local(file: SourceFile, symbol: Symbol) -> bool:
    """No other file can use it."""
    if symbol.visibility != "private":
        return False
    if file.language.family == "javascript" and (not symbol.owners or symbol.name.startswith("#")):
        return True
    owner = owner_of(file, symbol)
    return owner is not None and owner.form == "function"


def owner_of(file: SourceFile, symbol: Symbol) -> Symbol | None:
    """The definition that it is a member of, if that is in the same file."""
    named = namesakes(file, symbol.owners[-1]) if symbol.owners else ()
    return next((each for each in named if each.owners == symbol.owners[:-1]), None)


def namesakes(file: SourceFile, name: str) -> Sequence[Symbol]:
    return _by_name(file).get(name, ())


def reaches(codebase: Codebase, path: str, symbol: Symbol) -> bool:
    """Judged by the two files' places and names, without parsing the other."""
    if path == symbol.path:
        return True
    if Name.of(symbol).package not in (None, posixpath.dirname(path)):
        return False
    if is_local(codebase.file_of(symbol), symbol):
        return False
    # A macro in a header can call what is private to the file that uses it.
    is_shared = re.search(_HEADER, path) or re.search(_HEADER, symbol.path)
    if symbol.visibility == "private" and symbol.language in _SEALED and not is_shared:
        return _names_its_home(codebase.tree.read(path) or b"", symbol)
    return True


def surely_reaches(codebase: Codebase, path: str, symbol: Symbol) -> bool:
    """As `reaches`, but in doubt it does not. This decides whether a deleted line is blamed."""
    if path == symbol.path or not reaches(codebase, path, symbol):
        return path == symbol.path
    if symbol.language == "rust" and symbol.visibility == "private":
        return path.startswith(re.sub(r"(\b(mod|lib|main)|(?<=\w))\.rs$", "", symbol.path).rstrip("/") + "/")
    needs_import = family_of(path) in ("python", "javascript") and not symbol.owners
    return not needs_import or _names_its_home(codebase.tree.read(path) or b"", symbol)


def is_used_by(codebase: Codebase, path: str, symbol: Symbol) -> bool:
    """For a file that is known to mention the function's name."""
    if not reaches(codebase, path, symbol):
        return False
    # Only a private function can gate, so only there is it worth parsing to rule out a remark.
    is_close = path == symbol.path or (
        symbol.visibility == "private" and family_of(path) == family_of(symbol.path)
    )
    file = codebase.file(path) if is_close else None
    return file is None or any(True for _ in uses(file, symbol))


def uses(file: SourceFile, symbol: Symbol) -> Iterator[Reference]:
    """The file's references to the function, outside it, its declarations and its private overloads."""
    word = Name.of(symbol).word
    # Its own definition takes no syntax tree to rule out.
    if file.path == symbol.path and not is_repeated(file, word):
        return iter(())
    twins = [
        each
        for each in namesakes(file, symbol.name)
        if (each.owners, each.form) == (symbol.owners, "function")
    ]
    if file.path != symbol.path and any(twin.has_body for twin in twins):
        is_its_own = symbol.visibility == "private" and not symbol.owners and symbol.language != "go"
        if is_its_own and not _names_its_home(file.data, symbol):
            return iter(())
    # What is declared virtual is called through its base.
    twins = [twin for twin in twins if twin.has_body or not re.search(rb"virtual|override", twin.source)]
    return references(file, word, [_idle_part(file, twin, symbol) for twin in twins])


def _idle_part(file: SourceFile, twin: Symbol, symbol: Symbol) -> range:
    """An overload that others can call keeps alive what its body calls."""
    node, body = file.node(twin), file.body(twin)
    is_offered = twin is not symbol and twin.visibility != "private"
    return range(node.start_byte, body.start_byte if body and is_offered else node.end_byte)


@lru_cache(maxsize=4)
def _by_name(file: SourceFile) -> dict[str, list[Symbol]]:
    by_name: dict[str, list[Symbol]] = {}
    for symbol in file.symbols:
        by_name.setdefault(symbol.name, []).append(symbol)
    return by_name


def _names_its_home(data: bytes, symbol: Symbol) -> bool:
    """As an import, a partial class, a binding or reflection would."""
    directory, name = posixpath.split(symbol.path)
    stem = name.partition(".")[0]
    home = posixpath.basename(directory) if stem in ("__init__", "mod", "index") else stem
    text = spaced(data.replace(b"\0", b""))
    words = (word_of(each.encode(errors="replace")) for each in (home, *symbol.owners[-1:]))
    return any(True for word in words for _ in offsets(text, word))
