"""The one walk over a function. It keeps the few nodes that any count needs."""

from __future__ import annotations

from collections.abc import Collection
from dataclasses import dataclass
from typing import TYPE_CHECKING

from ripwire_action.languages.language import Definition, Language
from ripwire_action.model.record import record

if TYPE_CHECKING:
    from tree_sitter import Node


@record
class Function:
    language: Language
    data: bytes
    definition: Definition
    # The span of every function in it.
    spans: Collection[Node]


@dataclass(slots=True)
class Landmark:
    kind: str
    node: Node
    parent: Node
    # It lies in a nested function that is a symbol itself.
    nested: bool


def landmarks(function: Function, kinds: Collection[str]) -> tuple[list[Landmark], list[Node]]:
    """The named nodes of these kinds in source order, and the outermost functions nested in this one."""
    found: list[Landmark] = []
    nested: list[Node] = []
    spans, nested_end = function.spans, 0
    # A cursor is twice as quick as `children`, and leaves no nodes behind.
    cursor, parents = function.definition.span.walk(), [function.definition.span]
    down, onward = cursor.goto_first_child, cursor.goto_next_sibling
    down()
    while node := cursor.node:
        if (kind := node.type) in kinds and node.is_named:
            found.append(Landmark(kind, node, parents[-1], node.start_byte < nested_end))
        if spans and node in spans and node.start_byte >= nested_end:
            nested.append(node)
            nested_end = node.end_byte
        if down():
            parents.append(node)
            continue
        while not onward():
            if not cursor.goto_parent():
                return found, nested
            parents.pop()
    return found, nested
