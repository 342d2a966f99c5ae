"""Public names and signatures. It cannot see return types, behaviour, or what a type inherits."""

import posixpath
import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cached_property

from ripwire_action.kinds.kind import Grade, Kind
from ripwire_action.kinds.signatures import why_broken
from ripwire_action.model.findings import Cause, Measure
from ripwire_action.model.symbols import Pair, Parameter, Symbol
from ripwire_action.symbols.change import Change
from ripwire_action.symbols.codebase import Codebase
from ripwire_action.symbols.roles import is_aside

NAME = "api-surface"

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
_CONSTRUCTORS = ("constructor", "__construct", "__init__", "initialize")
_CALLS_OVERRIDDEN = rb"\b(super|parent)\s*[.(:]|\bbase\.|@Override\b|\boverride\s"


class _Surface:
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
        bases = {
            word for each in owner for word in re.findall(r"\w+", each.source.decode().partition("\n")[0])
        }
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


def _measure(change: Change) -> Iterator[Measure]:
    surface = _Surface(change)
    reported: set[tuple[str, ...]] = set()
    pairs = [(pair.base, pair) for pair in change.pairs if pair.base and _may_have_changed(pair.base, pair)]
    # An owner comes before its members, and speaks for them.
    for before, pair in sorted(pairs, key=lambda each: len(each[0].owners)):
        name = (before.path, *before.owners, before.name)
        if any(name[:length] in reported for length in range(2, len(name) + 1)):
            continue
        if surface.is_offered(before) and (measure := _compare(change, surface, before, pair.head)):
            reported.add(name)
            yield measure


def _compare(change: Change, surface: _Surface, before: Symbol, after: Symbol | None) -> Measure | None:
    successors = surface.successors(before, after)
    if public := [each for each in successors if each.visibility == "public"]:
        return _changed(change, before, public)
    if surface.is_re_exported(before) or surface.is_inherited(before) or _has_stand_in(change.base, before):
        return None
    return _gone(change, before, successors[0] if successors else after)


def _may_have_changed(before: Symbol, pair: Pair) -> bool:
    if before.visibility != "public":
        return False
    after = pair.head
    if after is None or pair.edited or after.visibility != "public":
        return True
    return (before.path, before.owners, before.name) != (after.path, after.owners, after.name)


def _has_stand_in(base: Codebase, symbol: Symbol) -> bool:
    """Without it, callers reach the method that it overrode, or the default constructor."""
    if not symbol.owners:
        # A Python module's `__getattr__` or `__all__` is no name that callers use.
        return symbol.name in ("__getattr__", "__dir__", "__all__")
    if symbol.form != "function":
        return False
    if _is_constructor(symbol):
        return all(each.name == "self" for each in _parameters(base, symbol))
    return re.search(_CALLS_OVERRIDDEN, symbol.source) is not None


def _is_constructor(symbol: Symbol) -> bool:
    return bool(symbol.owners) and symbol.name in (*_CONSTRUCTORS, symbol.owners[-1])


def _gone(change: Change, before: Symbol, after: Symbol | None) -> Measure:
    if after is None:
        detail = "Calls that pass this constructor's arguments may break." if _is_constructor(before) else ""
    elif (after.owners, after.name) != (before.owners, before.name):
        detail = f"It was public, and is now `{after.full_name}`."
    elif after.path != before.path:
        detail = f"It was public, and has moved to `{after.path}`."
    else:
        detail = "It is no longer public."
    text = change.base.file_of(before).lines[before.line - 1]
    cause = Cause(before.path, before.line, text, 0, "was public", deleted=True)
    return Measure(
        kind=NAME,
        symbol=before,
        before=before,
        origin="preexisting",
        was=0,
        now=0,
        removed=True,
        causes=(cause,),
        detail=detail,
    )


def _changed(change: Change, before: Symbol, overloads: Sequence[Symbol]) -> Measure | None:
    if before.form != "function" or any(each.form != "function" for each in overloads):
        return None
    old = _parameters(change.base, before)
    if not all(why_broken(before.language, old, _parameters(change.head, each)) for each in overloads):
        return None
    after = overloads[0]
    new = _parameters(change.head, after)
    known = {(each.name, each.type, each.optional) for each in old}
    line = next((each.line for each in new if (each.name, each.type, each.optional) not in known), after.line)
    text = change.head.file_of(after).lines[line - 1]
    return Measure(
        kind=NAME,
        symbol=after,
        before=before,
        origin="preexisting",
        # A row of magnitude 0 needs its origin suffix, which it gets only if both numbers are 0.
        was=len(old) if new else 0,
        now=len(new),
        causes=(Cause(after.path, line, text, 0, "signature changed"),),
        detail=f"Existing calls may break: {why_broken(before.language, old, new)}.",
    )


def _parameters(codebase: Codebase, symbol: Symbol) -> Sequence[Parameter]:
    return codebase.metrics(symbol).parameters


def _grade(measure: Measure, _bar: int | None) -> Grade:
    return Grade(
        True, "a public name is gone" if measure.removed else "a public signature breaks its callers"
    )


def _size(codebase: Codebase, symbols: tuple[Symbol, ...]) -> int | None:
    symbol = symbols[0]
    if symbol.visibility != "public":
        return None
    return len(_parameters(codebase, symbol)) if symbol.form == "function" else 0


KIND = Kind(
    name=NAME,
    means="A public symbol is gone, or its parameters no longer fit the calls that they used to.",
    fix="Keep the old name as an alias, or add the parameter last and give it a default.",
    blind_spots="Return types, behaviour and inherited members are not seen, nor whether anyone calls it.",
    mode="advise",
    measure=_measure,
    grade=_grade,
    size=_size,
)
