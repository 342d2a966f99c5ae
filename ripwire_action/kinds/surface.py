"""Which names a repository offers its callers, and which of them a change leaves in reach."""

import posixpath
import re
from collections import defaultdict
from collections.abc import Sequence
from functools import cached_property

from ripwire_action.model.symbols import Symbol
from ripwire_action.symbols.change import Change
from ripwire_action.symbols.roles import is_aside

# Callers name the module or package, so a move to another directory takes the name from them.
_BY_PATH = ("python", "javascript", "typescript", "tsx", "go", "rust", "java", "kotlin")
_INDEX_FILE = r"(^|/)(__init__|index|lib|mod)\.\w+$"
_RE_EXPORT = (
    r"(?m)^\s*(?:from\s+\S+\s+import\s+(?:\([^)]*|.*)|export\s+(?:type\s+)?(?:\{[^}]*|\*)|pub\s+use\s[^;]*)"
    # A module that answers for names which it does not define.
    r"|^def __getattr__.*(?:\n(?:\s.*)?$)*"
)
# Each public function is tried against this many namesakes at most, which keeps the work linear.
_MAX_OVERLOADS = 64
_HEADING_BYTES = 300


class Surface:
    """What callers can still reach at head."""

    def __init__(self, change: Change) -> None:
        self._change = change
        self._head_paths = {file.base: file.head for file in change.files}
        self._re_exports: dict[str, set[str]] = {}

    @cached_property
    def _namesakes(self) -> dict[tuple[str, ...], list[Symbol]]:
        """By file and name. A symbol that the change brought in is also listed under its name alone."""
        found = defaultdict(list)
        for pair in self._change.pairs:
            if symbol := pair.head:
                found[symbol.path, *symbol.owners, symbol.name].append(symbol)
                if not pair.base or pair.base.path != symbol.path:
                    found["", *symbol.owners, symbol.name].append(symbol)
        return found

    @cached_property
    def _has_include_folder(self) -> bool:
        return any(path.startswith("include/") for path in self._change.base.tree.paths())

    def is_offered(self, symbol: Symbol) -> bool:
        """Nothing outside uses a test, an example, an `internal` package, or a header outside `include`."""
        if self._change.base.role(symbol) in ("test", "fixture") or is_aside(symbol.path):
            return False
        if symbol.language in ("java", "kotlin"):
            return "/internal/" not in symbol.path
        if symbol.language not in ("c", "cpp"):
            return True
        is_guard = re.fullmatch(rb"#\s*define\s+\w+_H(PP)?_*\s*", symbol.source)
        return not is_guard and ("include/" in symbol.path or not self._has_include_folder)

    def successors(self, before: Symbol, after: Symbol | None) -> Sequence[Symbol]:
        """What the name means at head, overloads included. Its own pair comes first."""
        name = (*before.owners, before.name)
        namesakes = self._namesakes.get((before.path, *name)) or self._namesakes.get(("", *name), [])
        own = [after] if after and (*after.owners, after.name) == name else []
        return [each for each in (*own, *namesakes[:_MAX_OVERLOADS]) if self._is_in_reach(before, each)]

    def is_re_exported(self, symbol: Symbol) -> bool:
        return (*symbol.owners, symbol.name)[0] in self._names_passed_on(symbol.path)

    def is_inherited(self, symbol: Symbol) -> bool:
        """Whether its type's heading names another type of the file, which still has such a member."""
        owner = self._namesakes.get((symbol.path, *symbol.owners), [])[:1] if symbol.owners else []
        headings = (each.source[:_HEADING_BYTES].partition(b"\n")[0] for each in owner)
        bases = {word.decode() for heading in headings for word in re.findall(rb"\w+", heading)}
        return any(
            (symbol.path, *symbol.owners[:-1], base, symbol.name) in self._namesakes
            for base in bases.difference(symbol.owners)
        )

    def _is_in_reach(self, old: Symbol, moved: Symbol) -> bool:
        if old.language not in _BY_PATH or _is_same_home(old.path, moved.path):
            return True
        names = {"*", (*old.owners, old.name)[0]}
        return not (names.isdisjoint(self._names_passed_on(old.path)) and names.isdisjoint(self._indexed))

    @cached_property
    def _indexed(self) -> set[str]:
        paths = (path for path in self._head_paths.values() if path and re.search(_INDEX_FILE, path))
        return {name for path in paths for name in self._names_passed_on(path)}

    def _names_passed_on(self, path: str) -> set[str]:
        if path not in self._re_exports:
            file = self._change.head.file(path) if self._head_paths.get(path, path) == path else None
            statements = re.findall(_RE_EXPORT, file.data.decode()) if file else []
            self._re_exports[path] = set(re.findall(r"[\w$]+|\*", " ".join(statements)))
        return self._re_exports[path]


def _is_same_home(old: str, new: str) -> bool:
    """One directory, or a module that became a directory of its name."""
    modules = {posixpath.splitext(re.sub(_INDEX_FILE, "", path))[0] for path in (old, new)}
    return posixpath.dirname(old) == posixpath.dirname(new) or len(modules) == 1
