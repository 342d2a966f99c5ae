"""Edits that make one real function worse, in any language. `planted.py` runs them."""

import re
from collections.abc import Callable
from typing import NamedTuple

from tree_sitter import Node

from ripwire_action.model.symbols import Symbol
from ripwire_action.symbols.parse import SourceFile


class Syntax(NamedTuple):
    branch: str = "if (ready%d) {"
    end: str = "}"
    statement: str = "record(%d);"
    parameter: str = "int extra%d"
    # A statement whose every error is swallowed.
    handler: str = ""


_BARE = "if ready%d {"
_TRY = "try {\n flush();\n} catch (%s) {\n}"
_SCRIPT = Syntax(parameter="extra%d", handler=_TRY % "error")
SYNTAX = {
    "python": Syntax("if ready%d:", "", "record(%d)", "extra%d", "try:\n flush()\nexcept Exception:\n pass"),
    **dict.fromkeys(("javascript", "typescript", "tsx"), _SCRIPT),
    "go": Syntax(_BARE, "}", "record(%d)", "extra%d int", "if err := flush(); err != nil {\n}"),
    "rust": Syntax(_BARE, parameter="extra%d: u8", handler="match flush() {\n Err(_) => {}\n _ => f(),\n}"),
    "java": Syntax(handler=_TRY % "Exception error"),
    "kotlin": Syntax(statement="record(%d)", parameter="extra%d: Int", handler=_TRY % "error: Exception"),
    "c": Syntax(),
    "cpp": Syntax(handler=_TRY % "..."),
    "csharp": Syntax(handler=_TRY % "Exception"),
    "ruby": Syntax("if ready%d", "end", "record(%d)", "extra%d", "begin\n flush\nrescue StandardError\nend"),
    "php": Syntax("if ($ready%d) {", parameter="$extra%d", handler=_TRY % "\\Throwable $error"),
    "swift": Syntax(_BARE, "}", "record(%d)", "extra%d: Int", "do {\n try flush()\n} catch {\n}"),
    "bash": Syntax("if ready %d; then", "fi", "record %d", ""),
}

# Gives the edited file, or None if the function does not lend itself.
Plant = Callable[[SourceFile, Symbol], bytes | None]


def complexity(file: SourceFile, symbol: Symbol) -> bytes | None:
    was = file.metrics(symbol).complexity.value
    count = max(10, 16 - was)
    return _with_lines(file, symbol, [line for n in range(count) for line in _branches(symbol, n, 1)])


def nesting(file: SourceFile, symbol: Symbol) -> bytes | None:
    return _with_lines(file, symbol, _branches(symbol, 0, max(file.metrics(symbol).nesting.value + 2, 5)))


def verbosity(file: SourceFile, symbol: Symbol) -> bytes | None:
    was = file.metrics(symbol).verbosity.value
    count = max(30, 61 - was, -(-was // 4))
    return _with_lines(file, symbol, [SYNTAX[symbol.language].statement % n for n in range(count)])


def error_masking(file: SourceFile, symbol: Symbol) -> bytes | None:
    return _with_lines(file, symbol, SYNTAX[symbol.language].handler.splitlines())


def params(file: SourceFile, symbol: Symbol) -> bytes | None:
    body, parameter = file.body(symbol), SYNTAX[symbol.language].parameter
    listed = file.language.parameters(body.parent) if body and body.parent and parameter else ()
    first = next((each for each in listed if each.is_named and b"self" not in (each.text or b"")), None)
    if first is None:
        return None
    added = "".join(f"{parameter % n}, " for n in range(max(6 - file.metrics(symbol).params.value, 2)))
    return splice(file, first.start_byte, first.start_byte, added.encode())


def dead_code(file: SourceFile, symbol: Symbol) -> bytes | None:
    """Every mention outside the function names another."""
    node = file.node(symbol)
    before, after = (
        replace_word(part, symbol.name, "somethingElse")
        for part in (file.data[: node.start_byte], file.data[node.end_byte :])
    )
    data = before + symbol.source + after
    is_called = re.search(rb"(?m)^[ \t]++(?![/*#]).*\bsomethingElse\b", before + b"\n" + after)
    return data if symbol.visibility == "private" and is_called else None


def copy(file: SourceFile, symbol: Symbol, name: str) -> bytes | None:
    """A second function after it, with other names for its parameters. Only real logic is copied."""
    metrics = file.metrics(symbol)
    if metrics.complexity.value < 2 or len(file.body_tokens(symbol)) < 60:
        return None
    node = statement_of(file, symbol)
    source = replace_word(file.data[node.start_byte : node.end_byte], symbol.name, name)
    for word in {each.name.lstrip("$") for each in file.parameters(symbol)} - {"self", "this", "_", ""}:
        source = re.sub(rb"(?<![\w.>\\])%b\b" % re.escape(word.encode()), rb"\g<0>Two", source)
    indent = b"\n" + file.data[node.start_byte - node.start_point[1] : node.start_byte]
    return splice(file, node.end_byte, node.end_byte, b"\n" + indent + source)


def taken_out(file: SourceFile, symbol: Symbol) -> tuple[bytes, bytes]:
    """The file without the function, and a file of the function alone, inside its owners."""
    node = statement_of(file, symbol)
    rest, alone = (
        splice(file, node.start_byte, node.end_byte, b""),
        file.data[node.start_byte : node.end_byte],
    )
    while (parent := node.parent) and parent.parent:
        first = last = node
        if re.search("body|list|block", parent.type):
            first, last = parent.named_children[0], parent.named_children[-1]
        if not parent.type.startswith(("preproc", "file_scoped_namespace")):
            alone = file.data[parent.start_byte : first.start_byte] + alone
            alone += file.data[last.end_byte : parent.end_byte]
        node = parent
    opening = {"php": b"<?php\n", "go": b"package moved\n"}.get(symbol.language, b"")
    return rest, opening + alone + b"\n"


def statement_of(file: SourceFile, symbol: Symbol) -> Node:
    node = file.node(symbol)
    while node.parent and node.parent.type in (
        "decorated_definition",
        "export_statement",
        "template_declaration",
    ):
        node = node.parent
    return node


def splice(file: SourceFile, start: int, end: int, text: bytes) -> bytes:
    return file.data[:start] + text + file.data[end:]


def replace_word(data: bytes, old: str, new: str) -> bytes:
    return re.sub(rb"\b%b\b" % re.escape(old.encode()), new.encode(), data)


def _branches(symbol: Symbol, first: int, depth: int) -> list[str]:
    syntax = SYNTAX[symbol.language]
    lines = [syntax.statement % first]
    for n in range(first, first + depth):
        lines = [syntax.branch % n, *(f"  {line}" for line in lines), syntax.end]
    return lines


def _with_lines(file: SourceFile, symbol: Symbol, lines: list[str]) -> bytes | None:
    """They go before the body's first statement."""
    node = file.body(symbol)
    while node and re.search(r"block|body|statement_list|statements|compound", node.type):
        holder = node
        node = next((each for each in holder.named_children if "comment" not in each.type), None)
    if node is None or node == file.body(symbol) or not lines:
        return None
    indent = file.data[node.start_byte - node.start_point[1] : node.start_byte]
    if indent.strip():
        return None
    return splice(
        file, node.start_byte, node.start_byte, b"".join(line.encode() + b"\n" + indent for line in lines)
    )
