"""From a file's bytes to its syntax tree, within limits. The only module that loads a grammar."""

from __future__ import annotations

import re
from collections.abc import Iterable, Sequence
from functools import cache
from importlib import import_module
from typing import TYPE_CHECKING, NamedTuple

from ripwire_action.languages import Language
from ripwire_action.symbols import watch
from ripwire_action.symbols.conditionals import unreadable_parts
from ripwire_action.symbols.reuse import edited

if TYPE_CHECKING:
    import tree_sitter

MAX_SOURCE_MIB = 4
# From 384 levels on, Python's grammar can write past a buffer, and need not crash at once.
MAX_INDENTS = 300
# For a shorter buffer, tree-sitter keeps the GIL. The padding lies outside the ranges that it reads.
_PADDED_BYTES = 16 << 10
_BLANK = bytes(byte if byte == ord("\n") else ord(" ") for byte in range(256))


class Unreadable(Exception):
    """A clause that says why a file cannot be measured."""


class Syntax(NamedTuple):
    tree: tree_sitter.Tree
    # What the grammar read.
    text: bytes


def blank(source: bytes) -> bytes:
    """Spaces in its place, on as many lines."""
    return source.translate(_BLANK)


def normalise(data: bytes) -> bytes:
    if len(data) > MAX_SOURCE_MIB << 20:
        raise Unreadable(f"it is larger than {MAX_SOURCE_MIB} MiB")
    # The test by which git calls a file binary.
    if b"\0" in data[:8000]:
        raise Unreadable("it is binary or UTF-16; save it as UTF-8")
    if data.isascii() and b"\r" not in data:
        return data
    try:
        source = data.decode("utf-8-sig")
    except UnicodeDecodeError:
        source = data.decode("latin-1")
    # A lone CR ends a comment for most compilers and for few grammars, so it could hide code.
    return source.encode().replace(b"\r\r\n", b"\n").replace(b"\r\n", b"\n").replace(b"\r", b"\n")


@cache
def grammar_of(language: Language) -> tree_sitter.Language:
    import tree_sitter

    module, function = language.grammar
    return tree_sitter.Language(getattr(import_module(module), function)())


def syntax_tree(
    language: Language,
    data: bytes,
    like: Syntax | None = None,
    only: Sequence[tree_sitter.Range] | None = None,
) -> Syntax:
    """`like` is of another version of the file, and only saves time. With `only`, the rest is passed over."""
    from tree_sitter import Parser

    if language.indented_block and _has_too_many_indents(data):
        raise Unreadable(f"it has more than {MAX_INDENTS} levels of indentation")
    if language.noise:
        data = re.sub(language.noise, lambda match: blank(match[0]), data)
    if language.has_conditionals:
        data = _without(data, unreadable_parts(data))
    parser = Parser(grammar_of(language), included_ranges=only or [rest_of(data, 0, 0)])
    try:
        with watch.parsing(hash((language.name, data))):
            # How the parser recovers from an error can depend on what it reuses.
            if like and not like.tree.root_node.has_error:
                tree = parser.parse(data, edited(like.tree, like.text, data))
                if not tree.root_node.has_error:
                    return Syntax(tree, data)
            return Syntax(parser.parse(data.ljust(_PADDED_BYTES)), data)
    except watch.Refused as why:
        raise Unreadable(str(why)) from None


def rest_of(data: bytes, start: int, row: int) -> tree_sitter.Range:
    """From the start of a line to the end of the file."""
    from tree_sitter import Range

    end = row + data.count(b"\n", start), len(data) - data.rfind(b"\n") - 1
    return Range((row, 0), end, start, len(data))


def _has_too_many_indents(data: bytes) -> bool:
    may_have = b"\t" in data or b" " * MAX_INDENTS in data
    return may_have and len(set(re.findall(rb"\n[ \t]*", data))) > MAX_INDENTS


def _without(data: bytes, parts: Iterable[slice]) -> bytes:
    text = bytearray(data)
    for part in parts:
        text[part] = blank(data[part])
    return bytes(text)


def first_line(node: tree_sitter.Node) -> int:
    return node.start_point[0] + 1


def last_line(node: tree_sitter.Node) -> int:
    row, column = node.end_point
    return row + 1 if column else max(row, first_line(node))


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
