"""Takes comments and strings out of code by a regex, which is far quicker than a grammar and less sure."""

import re
from functools import cache

_SLASHES = (rb"//.*+", rb"/\*[^*]*+(?:\*(?!/)[^*]*+)*+(?:\*/)?")
_DOUBLE = rb'"[^"\\\n]*+(?:\\[\s\S][^"\\\n]*+)*+"'
_SINGLE = _DOUBLE.replace(b'"', b"'")
_TRIPLE = rb'"""[^"\\]*+(?:(?:\\[\s\S]|"(?!""))[^"\\]*+)*+(?:""")?'
_RAW_TRIPLE = rb'"""[\s\S]*?(?:"""+|\Z)'
_CHARACTER = rb"'(?:[^'\\\n]|[\x80-\xff]++|\\.[^'\n]{0,8})'"
_TEMPLATE = rb"`(?:[^`\\$]++|\\[\s\S]|\$\{(?:[^`{}]++|\{[^`{}]*+\}|%s)*+\}|\$)*+`"
_REGEX = (
    rb"/(?:(?<=[(=,:!\[]/)|(?<=[=,:&|?>\s] /)|(?<=return /))"
    rb"(?:[^/\\\[\n]|\\.|\[(?:[^]\\\n]|\\.){0,99}+\]){1,499}+/"
)
_C = (*_SLASHES, rb'"(?<=R")(\w*+)\([\s\S]*?(?:\)\1"|\Z)', _DOUBLE, _CHARACTER)
_JAVASCRIPT = (*_SLASHES, _DOUBLE, _SINGLE, _TEMPLATE % (_TEMPLATE % rb"`[^`]*+`"), _REGEX)

# Comments and strings. Each pattern opens with a literal, which lets the regex engine skip ahead.
# One that is never closed runs to the end, so that no text is scanned twice.
# Ruby and Bash are absent: only a parser can tell their strings from their code.
_TEXT = {
    "python": (rb"#.*+", _TRIPLE, _TRIPLE.replace(b'"', b"'"), _DOUBLE, _SINGLE),
    "javascript": _JAVASCRIPT,
    "typescript": _JAVASCRIPT,
    "tsx": _JAVASCRIPT,
    "go": (*_SLASHES, _DOUBLE, _CHARACTER, rb"`[^`]*+`"),
    "rust": (
        *_SLASHES,
        rb'r(?<![^\Wb]r)(#*+)"[\s\S]*?(?:"\1|\Z)',
        _DOUBLE.replace(rb"\n", b""),
        _CHARACTER,
    ),
    "java": (*_SLASHES, _TRIPLE, _DOUBLE, _CHARACTER),
    "kotlin": (*_SLASHES, _RAW_TRIPLE, _DOUBLE, _CHARACTER),
    "c": _C,
    "cpp": _C,
    "csharp": (*_SLASHES, _RAW_TRIPLE, rb'@\$?"(?:[^"]++|"")*+"', _DOUBLE, _CHARACTER),
    "swift": (*_SLASHES, rb'#"[\s\S]*?(?:"#|\Z)', _TRIPLE, _DOUBLE),
    "php": (
        *_SLASHES,
        rb"#(?!\[).*+",
        rb"""<<< *["']?(\w++)["']?(?:\n.*+)*?(?:\n[ \t]*+\1\b|\Z)""",
        _DOUBLE.replace(rb"\n", b""),
        _SINGLE.replace(rb"\n", b""),
    ),
}
_NOT_PAIRED = bytes(range(256)).translate(None, b'()[]{}"`')
_MOST_NESTED = 64


def can_strip(language: str) -> bool:
    return language in _TEXT


def stripped(language: str, code: bytes) -> bytes:
    return _text(language).sub(b" ", code)


def is_closed(code: bytes) -> bool:
    """Whether stripped code closes each bracket in turn, and has no quote left open."""
    left = code.translate(None, _NOT_PAIRED)
    for _ in range(_MOST_NESTED):
        for pair in (b"()", b"[]", b"{}", b"``"):
            left = left.replace(pair, b"")
        if not left:
            return True
    return False


@cache
def _text(language: str) -> re.Pattern[bytes]:
    # An escaped quote opens nothing, and an escaped line break ends no statement.
    return re.compile(b"|".join((*_TEXT[language], rb"\\\W")))
