"""Public names and signatures. It cannot see return types, behaviour, or what a type inherits."""

import re
from collections.abc import Iterator, Sequence

from ripwire_action.kinds.kind import Grade, Kind, Thresholds
from ripwire_action.kinds.signatures import why_broken
from ripwire_action.kinds.surface import Surface
from ripwire_action.model.findings import Cause, Measure
from ripwire_action.model.symbols import Pair, Parameter, Symbol
from ripwire_action.symbols.change import Change
from ripwire_action.symbols.codebase import Codebase

NAME = "api-surface"

_CONSTRUCTORS = ("constructor", "__construct", "__init__", "initialize")
_CALLS_OVERRIDDEN = rb"\b(super|parent)\s*[.(:]|\bbase\.|@Override\b|\boverride\s"


def _measure(change: Change) -> Iterator[Measure]:
    surface = Surface(change)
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


def _compare(change: Change, surface: Surface, before: Symbol, after: Symbol | None) -> Measure | None:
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
    return codebase.file_of(symbol).parameters(symbol)


def _grade(measure: Measure, _thresholds: Thresholds | None) -> Grade:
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
