"""C++. Headers are read with its grammar, as ripwire reads them."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from typing import TYPE_CHECKING

from ripwire_action.languages.language import Definition, Handler
from ripwire_action.languages.nodes import (
    child,
    named,
    text,
)

if TYPE_CHECKING:
    from tree_sitter import Node

from ripwire_action.languages.c import C, specifier


def _namespace(node: Node) -> Sequence[Definition]:
    name = child(node, "name")
    *qualifier, last = text(name).split("::")
    return [Definition("namespace", last, name, node, node, tuple(qualifier))]


CPP = replace(
    C,
    name="cpp",
    title="C++",
    extensions=(".cc", ".cpp", ".cxx", ".h", ".hh", ".hpp", ".hxx"),
    grammar=("tree_sitter_cpp", "language"),
    definitions={
        **C.definitions,
        "class_specifier": specifier,
        "alias_declaration": named("type"),
        "namespace_definition": _namespace,
    },
    literals=("lambda_expression",),
    calls={"call_expression": "function"},
    scope="self",
    section="access_specifier",
    handlers={"catch_clause": Handler("catch", broad=rb"\.\.\.|\bexception\b")},
)
