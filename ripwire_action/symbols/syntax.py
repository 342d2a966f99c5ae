"""From a file's bytes to its syntax tree, within limits. The only module that loads a grammar."""

from __future__ import annotations

import re
import time
from functools import cache
from importlib import import_module
from typing import TYPE_CHECKING

from ripwire_action.languages import Language

if TYPE_CHECKING:
    import tree_sitter

MAX_SOURCE_MIB = 4
MAX_PARSE_SECONDS = 3
# From 384 levels on, Python's grammar can write past a buffer and crash the process.
MAX_INDENTS = 300
# `Node.text` reads through the same callback as the parser, so each read must be cheap.
_CHUNK = 2048
_BLANK = bytes(byte if byte == ord("\n") else ord(" ") for byte in range(256))


class Unreadable(Exception):
    """A clause that says why a file cannot be measured."""


def blank(source: bytes) -> bytes:
    """Spaces in its place, on as many lines."""
    return source.translate(_BLANK)


def normalise(data: bytes) -> bytes:
    if len(data) > MAX_SOURCE_MIB << 20:
        raise Unreadable(f"it is larger than {MAX_SOURCE_MIB} MiB")
    # The test by which git calls a file binary.
    if b"\0" in data[:8000]:
        raise Unreadable("it is binary or UTF-16; save it as UTF-8")
    try:
        source = data.decode("utf-8-sig")
    except UnicodeDecodeError:
        source = data.decode("latin-1")
    return source.encode().replace(b"\r\n", b"\n")


@cache
def grammar_of(language: Language) -> tree_sitter.Language:
    import tree_sitter

    module, function = language.grammar
    return tree_sitter.Language(getattr(import_module(module), function)())


def syntax_tree(language: Language, data: bytes) -> tree_sitter.Node:
    from tree_sitter import Parser

    if language.indented_block and len(set(re.findall(rb"\n[ \t]*", data))) > MAX_INDENTS:
        raise Unreadable(f"it has more than {MAX_INDENTS} levels of indentation")
    if language.noise:
        data = re.sub(language.noise, lambda match: blank(match[0]), data)
    deadline = time.monotonic() + MAX_PARSE_SECONDS
    cpu_deadline = time.thread_time() + MAX_PARSE_SECONDS

    def is_late(offset: int, has_error: bool) -> bool:
        # The limit is on CPU time, so that a busy runner skips nothing. The wall clock is cheaper to read.
        return time.monotonic() > deadline and time.thread_time() > cpu_deadline

    try:
        # Progress is reported only when the source comes from a callback.
        tree = Parser(grammar_of(language)).parse(
            lambda offset, point: data[offset : offset + _CHUNK], progress_callback=is_late
        )
    except ValueError:
        raise Unreadable(f"it takes more than {MAX_PARSE_SECONDS} s to parse") from None
    return tree.root_node


def first_line(node: tree_sitter.Node) -> int:
    return node.start_point[0] + 1


def last_line(node: tree_sitter.Node) -> int:
    row, column = node.end_point
    return max(row + (column > 0), first_line(node))


def error_lines(root: tree_sitter.Node) -> list[range]:
    found = []
    stack = [root] if root.has_error else []
    while stack:
        node = stack.pop()
        inside = [] if node.is_error else [each for each in node.children if each.has_error]
        stack.extend(reversed(inside))
        if node.is_error or node.is_missing:
            found.append(range(first_line(node), last_line(node) + 1))
    return found
