"""Handlers that swallow an error."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING

from ripwire_action.languages.language import Handler
from ripwire_action.languages.nodes import COMMENTS, child, text
from ripwire_action.model.symbols import Mask
from ripwire_action.symbols.syntax import first_line, last_line
from ripwire_action.symbols.walker import Function, Landmark

if TYPE_CHECKING:
    from tree_sitter import Node

_BLOCKS = ("block", "statement_block", "compound_statement", "then", "statements", "unit_expression")
_NOTHING = ("pass", "...", ";", "nil", "undefined")
# Words for a linter or for later, which say nothing of why.
_NO_REASON = (
    r"(?i)noqa(:\s*\w+(,\s*\w+)*)?|nosec( B\d+)?|nolint\S*|pragma:? no ?cover|(type|pylint|pyright):\s*\S+"
    r"|eslint-\S+( [\w@/-]+)?|\b(todo|fixme)\b"
)
# Further from the handler, a comment explains it only if it speaks of failure.
_OF_FAILURE = r"(?i)\b(ignor|error|fail|throw|rais|exception|best.effort|swallow|suppress|harmless)"
_TRIES = ("try_statement", "try_expression", "try_with_resources_statement", "begin", "do_statement")
# By convention these names for the error stand for a comment.
_KNOWING_NAME = rb"\b(ignored?|expected|unused)\b"


def masks(function: Function, marks: Sequence[Landmark]) -> Iterator[Mask]:
    handlers = function.language.handlers
    own = [mark for mark in marks if mark.kind in handlers and not mark.nested]
    reasons = _reason_lines(function, marks) if own else set()
    for mark in own:
        mask = _mask(function, mark.node, handlers[mark.kind], reasons)
        if mask and handlers[mark.kind].applies(mark.node):
            yield replace(mask, explained=mask.explained or _is_announced(mark, marks))


def _is_announced(handler: Landmark, marks: Sequence[Landmark]) -> bool:
    """By a comment that opens its `try`, or stands above it. One line, such as a default, may part them."""
    start = first_line(handler.parent if handler.parent.type in _TRIES else handler.node)
    comments = [mark.node for mark in marks if mark.kind in COMMENTS]
    near = range(start - 2, start + 2)
    for comment in reversed(comments):
        if last_line(comment) in near or first_line(comment) in near:
            if re.search(_OF_FAILURE, re.sub(_NO_REASON, "", text(comment))):
                return True
            # A comment of several lines is as many nodes.
            near = range(min(near.start, first_line(comment) - 1), near.stop)
    return False


def _mask(function: Function, node: Node, handler: Handler, reasons: set[int]) -> Mask | None:
    body = child(node, handler.body)
    head = function.data[node.start_byte : body.start_byte if body else node.end_byte]
    broad = bool(re.search(handler.broad, head))
    statements = _statements(body)
    if not statements:
        why = f"{handler.name} that does nothing"
    elif broad and _only_logs(function.language.bare_log, head, statements):
        why = f"{handler.name} that logs without the error"
    else:
        return None
    # The comment under a bare `rescue` lies outside its node.
    end = last_line(node) + (body is None and first_line(node) == last_line(node))
    commented = not reasons.isdisjoint(range(first_line(node), end + 1))
    return Mask(first_line(node), why, broad, commented or bool(re.search(_KNOWING_NAME, head)))


def _statements(body: Node | None) -> list[Node]:
    """Those that do something."""
    if body is None:
        return []
    listed = body.named_children if body.type in _BLOCKS else [body]
    return [
        each
        for each in listed
        if each.type not in COMMENTS and (each.descendant_count > 2 or text(each) not in _NOTHING)
    ]


def _only_logs(bare_log: bytes, head: bytes, statements: Sequence[Node]) -> bool:
    if not bare_log:
        return False
    sources = [each.text or b"" for each in statements]
    name = re.search(rb"\bas\s+(\w+)", head)
    uses_error = name is not None and any(name[1] in re.findall(rb"\w+", source) for source in sources)
    return not uses_error and all(re.match(bare_log, source) for source in sources)


def _reason_lines(function: Function, marks: Sequence[Landmark]) -> set[int]:
    """The lines that a comment speaks of: its own, and the next if it stands alone."""
    lines: set[int] = set()
    for comment in (mark.node for mark in marks if mark.kind in COMMENTS):
        if re.search(r"\w", re.sub(_NO_REASON, "", text(comment))):
            start = comment.start_byte
            is_alone = re.compile(rb"\s*").fullmatch(function.data, start - comment.start_point[1], start)
            lines.update((first_line(comment), last_line(comment) + bool(is_alone)))
    return lines
