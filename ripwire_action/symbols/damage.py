"""What syntax errors have done to one side of a changed file."""

import re
import sys
from bisect import bisect_right
from functools import cached_property
from typing import TYPE_CHECKING

from ripwire_action.model.symbols import Symbol
from ripwire_action.symbols.codebase import Codebase, is_measured

if TYPE_CHECKING:
    from tree_sitter import Node

# A gap in a grammar costs a few tokens. An error that takes in more lines has swallowed code.
_HARMLESS_LINES = 3


class Version:
    """One side of a changed file, and what the parser could not make of it."""

    def __init__(self, codebase: Codebase, path: str | None) -> None:
        self.path = path
        self._codebase = codebase
        self.file = codebase.file(path) if path else None
        self.skipped = codebase.skipped(path) if path else None
        self.errors = self.file.outlined_errors if self.file else ()
        self.lines = self.file.lines if self.file and self.errors else []

    @cached_property
    def _error_words(self) -> set[str]:
        spans = (self.lines[error.start - 1 : error.stop - 1] for error in self.errors)
        return {word for lines in spans for word in re.findall(r"\w+", " ".join(lines))}

    @cached_property
    def _stray_lines(self) -> set[str]:
        """Those that open no symbol."""
        openings = {symbol.line for symbol in self.file.symbols} if self.file else set()
        return {line.strip() for number, line in enumerate(self.lines, 1) if number not in openings}

    @cached_property
    def _openings(self) -> list[int]:
        """The first line of each function, and then the end of the file."""
        symbols = self.file.symbols if self.file else ()
        return [*sorted(symbol.line for symbol in symbols if is_measured(symbol)), sys.maxsize]

    @cached_property
    def garbled(self) -> set[int]:
        return {number for error in self.errors if len(error) > _HARMLESS_LINES for number in error}

    def hides(self, symbol: Symbol, home: "Version") -> bool:
        """Whether this side may well hold a symbol of the other, though the parser found none."""
        if not self.errors or not home.file:
            return self.skipped is not None
        opening = home.file.lines[symbol.line - 1].strip()
        if symbol.name in self._error_words and symbol.name not in home._error_words:
            return True
        return symbol.name in opening and opening in self._stray_lines

    def unread_lines(self) -> set[str]:
        """Those that may open a function that the parser did not find."""
        if self.skipped and self.path:
            data = self._codebase.tree.read(self.path) or b""
            return set(map(str.strip, data.decode(errors="replace").splitlines()))
        return {line.strip() for number in self.garbled for line in self.lines[number - 1 : number]}

    def keeps(self, symbol: Symbol, home: "Version") -> bool:
        """Whether this side holds the text of a function of the other, as often as that does."""
        had = home.file.data.count(symbol.source) if home.file else 0
        return self.file is not None and self.file.data.count(symbol.source) >= max(had, 1)

    def _breaks(self, symbol: Symbol) -> bool:
        """A function that moved here was at home in another file."""
        return self.file is not None and symbol.path == self.path and self.file.is_broken(symbol)

    def garbles(self, symbol: Symbol) -> bool:
        return self._breaks(symbol) and not self.garbled.isdisjoint(range(symbol.line, symbol.end_line + 1))

    def overruns(self, symbol: Symbol) -> bool:
        """Whether an error made the function run past its closing brace, into the code after it."""
        # A missing token that the grammar hides breaks a function, and is on no line.
        if not self.errors or not self._breaks(symbol):
            return False
        first, *inside = self.lines[symbol.line - 1 : symbol.end_line]
        closing = first[: len(first) - len(first.lstrip())] + "}"
        rows = (row for row, line in enumerate(inside[:-1], symbol.line) if line in (closing, closing + ";"))
        return any(self._token_at(row, len(closing) - 1) == "}" for row in rows)

    def _token_at(self, row: int, column: int) -> str | None:
        node = self.file and self.file.root.descendant_for_point_range((row, column), (row, column + 1))
        return node.type if node else None

    def misreads(self, symbol: Symbol) -> bool:
        return self.garbles(symbol) or self.overruns(symbol)

    def has_lost_a_bracket(self, before: "Version") -> bool:
        """A gap in a grammar loses none. Text is cheap to count, but only tokens leave comments out."""
        if not self.file or not before.file or len(self.errors) <= len(before.errors):
            return False
        if self._unmatched(self.file.data) == self._unmatched(before.file.data):
            return False
        return self._unmatched(_punctuation(self.file.root)) != self._unmatched(
            _punctuation(before.file.root)
        )

    def _unmatched(self, text: bytes) -> tuple[int, ...]:
        count = text.count
        # A pattern of Bash's `case` ends in a lone bracket.
        pairs = (b"{}", b"[]") if self.file and self.file.language.name == "bash" else (b"{}", b"[]", b"()")
        return *(count(opener) - count(closer) for opener, closer in pairs), count(b'"') % 2

    def has_error_after(self, line: int) -> bool:
        return self._has_error_in(line, sys.maxsize)

    def touches(self, symbol: Symbol | None) -> bool:
        return symbol is not None and self._has_error_in(symbol.line, symbol.end_line + 1)

    def _has_error_in(self, start: int, stop: int) -> bool:
        earlier = self._errors_before(stop)
        return earlier > 0 and self.errors[earlier - 1].stop > start

    def _errors_before(self, line: int) -> int:
        return bisect_right(self.errors, line - 1, key=lambda error: error.start)

    def cuts_short(self, symbol: Symbol, earlier: Symbol) -> bool:
        """Whether an error ended the function early, and left its last lines in no function."""
        if not self.errors:
            return False
        gap = range(symbol.end_line + 1, self._openings[bisect_right(self._openings, symbol.end_line)])
        if not self._has_error_in(symbol.line, gap.stop):
            return False
        inside = self.errors[self._errors_before(gap.start) : self._errors_before(gap.stop)]
        strays = ("".join(self.lines[error.start - 1 : error.start]) for error in inside)
        dropped = _statements(earlier.source.decode()) - _statements(symbol.source.decode())
        after = _statements("\n".join(self.lines[gap.start - 1 : gap.stop - 1]))
        return bool(dropped & after) or any(re.fullmatch(r"\s*(}|end\b)\W*", line) for line in strays)


def _punctuation(root: "Node") -> bytes:
    tokens, stack = [], [root]
    while stack:
        node = stack.pop()
        stack.extend(node.children)
        tokens += [] if node.is_named or node.is_missing else [node.type]
    return "".join(tokens).encode()


def _statements(text: str) -> set[str]:
    return set(re.findall(r"(?m)^\s*(\w.*)", text))
