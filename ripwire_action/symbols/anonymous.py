"""Names for function literals, taken from what they are passed or assigned to and never from their place."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING

from ripwire_action.languages.language import Definition, Language
from ripwire_action.languages.nodes import STRINGS, child, children, text

if TYPE_CHECKING:
    from tree_sitter import Node

_MAX_NAME = 80
# How far above a literal its context is looked for.
_REACH = 6
_ARGUMENTS = ("arguments", "argument_list", "value_arguments")
_TOWARDS_A_CALL = (*_ARGUMENTS, "argument", "value_argument", "annotated_lambda", "call_suffix")


def context_name(language: Language, literal: Node, owner: Definition | None) -> str:
    """Such as `app.get("/users")`, `onload` or `default`."""
    name, node = "", literal
    for _ in range(_REACH):
        parent = node.parent
        if parent is None or (owner and parent == owner.span):
            break
        if parent.type in language.labels and not name.endswith('")'):
            label = _plain(text(child(parent, language.labels[parent.type])))
            name = f"{label}.{name}" if name else label
            break
        if parent.type in language.calls and not name:
            name = _call_name(language, parent, literal)
        node = parent
    return name or "(anonymous)"


def is_titled(language: Language, literal: Node) -> bool:
    """Whether it is passed to a call that opens with a string, as a route or a test is."""
    node = literal.parent
    while node and node.type in _TOWARDS_A_CALL:
        node = node.parent
    return node is not None and node.type in language.calls and bool(_title(node))


def _call_name(language: Language, call: Node, literal: Node) -> str:
    callee = child(call, language.calls[call.type]) or call.children[0]
    if callee.start_byte <= literal.start_byte < callee.end_byte:
        return ""
    # Of a chain of calls only the last link counts, so that the links can be reordered.
    link = re.sub(r"\s+", "", text(callee.children[0] if _holds_arguments(call) else callee)[-_MAX_NAME:])
    title = _title(call)
    name = re.split(r"[^\w$.:]", link)[-1].lstrip(".")
    return f'{name}("{title}")' if title else name and f"{name}()"


def _holds_arguments(call: Node) -> bool:
    """Whether its callee does: Kotlin reads `get("/a") {}` as a call of a call."""
    return call.children[0].type == call.type and call.children[-1].type == "annotated_lambda"


def _title(call: Node) -> str:
    holder = call.children[0] if _holds_arguments(call) else child(call, "call_suffix") or call
    first = next((each for each in children(holder, *_ARGUMENTS) if each.is_named), None)
    if first and first.type.endswith("argument"):
        first = first.children[-1]
    return _plain(text(first)) if first and (first.type in STRINGS or first.type == "simple_symbol") else ""


def _plain(source: str) -> str:
    return " ".join(source.strip("\"'`").split())[:_MAX_NAME]
