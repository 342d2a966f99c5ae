"""A rough outline of a file's function bodies, for a fraction of the cost of parsing it.

A regex is not a lexer, so an outline only chooses the files to parse. It never decides a finding.
"""

import re
from collections.abc import Iterator
from functools import reduce

from ripwire_action.symbols.stripping import can_strip, stripped
from ripwire_action.symbols.words import WORD_BYTES

_BRACKETS = rb"[(\[](?:[^][()]++|%s)*+[])]"
_PARAMETERS = reduce(lambda inner, _: _BRACKETS % inner, range(6), b"(?!)")
# The body is in a lookahead, so that the functions nested in it are found too.
_PYTHON_BODY = (
    rb"\n([ \t]*+)(?:async )?def (?:[^(\[:\n]++|%s)*+:(?=(.*+(?:\n++(?:\1[ \t].*+|[ \t]++(?=\n)))*+))"
    % _PARAMETERS
)
_LETTERS = bytes.maketrans(WORD_BYTES, b"a" * len(WORD_BYTES))
_OPENING = bytes.maketrans(b"[{", b"((")
_NO_BRACKETS = bytes(range(256)).translate(None, b"()[]{}")
# No block this short holds enough tokens to be a copy.
_SHORTEST = 40
# Text is copied once for each block around it. Past this depth on average, parsing is cheaper.
_DEEPEST = 24


def bodies(language: str, data: bytes) -> list[bytes] | None:
    """What may be a function's body, without comments and strings. None if it takes a parser to tell."""
    if not can_strip(language):
        return None
    code = stripped(language, data.replace(b"\r", b""))
    found, budget = [], _DEEPEST * len(code)
    for body in _indented(code) if language == "python" else _blocks(code):
        found.append(body)
        if (budget := budget - len(body)) < 0:
            return None
    if language != "python":
        return found if _is_balanced(code) else None
    sound = len(found) == len(re.findall(rb"def (?<!\wdef )", code)) and all(map(_is_balanced, found))
    return found if sound else None


def outline(language: str, body: bytes) -> bytes | None:
    """The skeleton of one function's body. None if `bodies` would not find a body of this form."""
    if not can_strip(language) or not (language == "python" or body.startswith(b"{")):
        return None
    return skeleton(stripped(language, body))


def skeleton(code: bytes) -> bytes:
    """Its punctuation, and an `A` for each word. `title` marks where words start at the speed of a copy."""
    return code.translate(_LETTERS).title().translate(None, b"a \t\n")


def _is_balanced(code: bytes) -> bool:
    brackets = code.translate(_OPENING, _NO_BRACKETS)
    return 2 * brackets.count(b"(") == len(brackets)


def _indented(code: bytes) -> Iterator[bytes]:
    return (match[2] for match in re.finditer(_PYTHON_BODY, b"\n" + code))


def _blocks(code: bytes) -> Iterator[bytes]:
    opened = []
    for brace in re.finditer(rb"[{}]", code):
        if brace[0] == b"{":
            opened.append(brace.start())
        elif opened and brace.end() - (start := opened.pop()) >= _SHORTEST:
            yield code[start : brace.end()]
