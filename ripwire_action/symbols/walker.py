"""The one walk over a function. It keeps the few nodes that any count needs."""

from __future__ import annotations

from collections.abc import Collection, Iterator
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
    # The span of every function in the file.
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
    nested_end = 0
    for kind, node, parent in _named_nodes(function.definition.span):
        if kind in kinds:
            found.append(Landmark(kind, node, parent, node.start_byte < nested_end))
        if node in function.spans and node.start_byte >= nested_end:
            nested.append(node)
            nested_end = node.end_byte
    return found, nested


def _named_nodes(root: Node) -> Iterator[tuple[str, Node, Node]]:
    stack = [(root, iter(root.named_children))]
    while stack:
        parent, children = stack[-1]
        for node in children:
            yield node.type, node, parent
            if node.named_child_count:
                stack.append((node, iter(node.named_children)))
                break
        else:
            stack.pop()
