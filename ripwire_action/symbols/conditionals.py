"""The parts of C and C++ that a grammar must not see: it reads an `#if` only around whole statements."""

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise

_CONDITIONAL = rb"[ \t]*#[ \t]*(if|el|endif)"
# Directives, comments and quoted text. Each ends with its line or with the file, so no search starts over.
_NOT_CODE = (
    rb"(?m)^[ \t]*+#(?:[^\n\\/]++|\\[\s\S]|/\*[\s\S]*?(?:\*/|\Z)|/)*+|//.*|/\*[\s\S]*?(?:\*/|\Z)"
    rb"""|"(?:[^"\\\n]++|\\[\s\S])*+"?|'(?:[^'\\\n]|\\.)'"""
)
# What the C standard guarantees. Each level is read once for every level around it.
_MAX_DEPTH = 63
_CONTEXT_BYTES = 4096


def unreadable_parts(data: bytes) -> Iterator[slice]:
    """The directives of each `#if` that splits a statement, and all arms but one if they cannot be joined."""
    if not re.search(rb"#[ \t]*if", data):
        return
    code = bytearray(data)
    for directives in _groups(code):
        for part in _unreadable(data, code, directives):
            _erase(code, part)
            yield part


def _groups(code: bytearray) -> list[list[slice]]:
    """The directives of each `#if`, inner ones first. All that is not code is erased on the way."""
    groups: list[list[slice]] = []
    opened: list[list[slice]] = []
    for match in re.finditer(_NOT_CODE, bytes(code)):
        part = slice(*match.span())
        _erase(code, part)
        word = re.match(_CONDITIONAL, match[0])
        if word and word[1] == b"if":
            opened.append([part])
        elif word and opened:
            opened[-1].append(part)
            groups += [opened.pop()] if word[1] == b"endif" else []
        if len(opened) > _MAX_DEPTH:
            return []
    return groups


def _unreadable(data: bytes, code: bytearray, directives: Sequence[slice]) -> Sequence[slice]:
    arms = [slice(one.stop, other.start) for one, other in pairwise(directives)]
    texts = [text for arm in arms if (text := code[arm].strip())]
    if not all(map(_can_be_joined, texts)):
        kept = 1 if re.match(rb"\W*if\s+0\b", data[directives[0]]) else 0
        return [*directives, *arms[:kept], *arms[kept + 1 :]]
    start, stop = directives[0].start, directives[-1].stop
    before = code[max(start - _CONTEXT_BYTES, 0) : start].rstrip()
    after = code[stop : stop + _CONTEXT_BYTES].lstrip()
    ends = all(text.endswith((b";", b"}")) for text in texts) and before[-1:] in b";{}:"
    goes_on = any(re.match(rb"(else|case|default)\b", text) for text in texts) or re.match(rb"else\b", after)
    return directives if texts and (goes_on or not ends) else ()


def _can_be_joined(arm: bytearray) -> bool:
    """It holds statements, members or items, and not one of several ways to write part of one."""
    is_balanced = arm.count(b"{") == arm.count(b"}") and arm.count(b"(") == arm.count(b")")
    return is_balanced and (arm.endswith((b";", b",", b":")) or b"}" in arm)


def _erase(code: bytearray, part: slice) -> None:
    code[part] = b" " * (part.stop - part.start)
