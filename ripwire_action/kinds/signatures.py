"""Whether every call that fitted one list of parameters still fits another."""

import re
from collections.abc import Sequence

from ripwire_action.model.symbols import Parameter

# Callers may pass any parameter by its name.
_BY_NAME = ("python", "kotlin", "csharp", "php")
# Elsewhere a changed type is often a wider one, or only a hint.
_EXACT_TYPES = ("go", "rust", "java", "swift")
# How a type is spelled: layout, attributes, a Swift closure's labels, Rust's paths and lifetimes.
_SPELLING = r"[ ,]|@\w+|\b_ \w+:|\bany (?=\w)|\b\w+::|(?<=&)\"\w+ "


def why_broken(language: str, before: Sequence[Parameter], after: Sequence[Parameter]) -> str | None:
    """The first reason why an old call may no longer fit."""
    names = {each.name for each in before} - {"_"}
    if language == "swift":
        # Arguments have labels, so a call may leave out any that has a default.
        after = [each for each in after if each.name in names or not each.optional]
    old = [each for each in before if not each.variadic]
    new = [each for each in after if not each.variadic]
    takes_rest = len(new) < len(after)
    by_name = {each.name: each for each in new if each.name != "_"}
    unmatched = dict.fromkeys(new)
    reasons: list[str | None] = []
    for place, parameter in enumerate(old):
        successor = by_name.get(parameter.name)
        in_place = new[place] if place < len(new) and not new[place].keyword_only else None
        if successor is None and not parameter.keyword_only and in_place and in_place.name not in names:
            successor = in_place
        reasons.append(_why_changed(language, parameter, successor, in_place, takes_rest))
        if successor:
            unmatched.pop(successor, None)
    if len(old) < len(before) and not takes_rest:
        reasons.append("it no longer takes any number of arguments")
    required = [f"`{each.name}` is new, and required" for each in unmatched if not each.optional]
    return next(filter(None, (*required, *reasons)), None)


def _why_changed(
    language: str, old: Parameter, new: Parameter | None, in_place: Parameter | None, takes_rest: bool
) -> str | None:
    if new is None:
        return None if takes_rest and in_place is None else f"`{old.name}` is gone"
    if not old.keyword_only and new is not in_place:
        return (
            f"`{old.name}` can now be passed only by name" if new.keyword_only else f"`{old.name}` has moved"
        )
    if old.optional and not new.optional:
        return f"`{old.name}` is now required"
    if language in _BY_NAME and old.name != new.name and not old.name.startswith(("_", "self", "cls")):
        return f"`{old.name}` is now `{new.name}`"
    # A raw type of Java's may gain its arguments.
    if language in _EXACT_TYPES and _plain(old.type) not in (_plain(new.type), _raw(language, new.type)):
        return f"`{old.name}` was `{old.type}` and is now `{new.type}`"
    return None


def _raw(language: str, written: str) -> str | None:
    return written.partition("<")[0] if language == "java" else None


def _plain(written: str) -> str:
    return re.sub(_SPELLING, "", written).replace("interface{}", "any")
