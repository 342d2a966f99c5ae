"""Rust. The inside of a macro is not parsed, so nothing there is counted."""

from __future__ import annotations

import re
from collections.abc import Sequence
from typing import TYPE_CHECKING

from ripwire_action.languages.language import Definition, Handler, Language, Place
from ripwire_action.languages.nodes import COMMENTS, child, modifiers, named, text
from ripwire_action.model.symbols import Visibility

if TYPE_CHECKING:
    from tree_sitter import Node

# Comment lines among them included. Each step back costs the length of the run.
_MAX_ATTRIBUTES = 40
_TEST = r"#\[\s*((\w+::)*(\w*test|bench|test_case)\b|cfg\(\s*(all\(\s*)?test\b)"


def _impl(node: Node) -> Sequence[Definition]:
    target = node.child_by_field_name("type")
    while target and (inner := child(target, "type", "name")):
        target = inner
    trait = text(node.child_by_field_name("trait"))
    return [Definition("namespace", text(target), target, node, node, variant=f"<{trait}>" if trait else "")]


def _attributes(item: Node) -> list[str]:
    found: list[str] = []
    before = item
    while len(found) < _MAX_ATTRIBUTES and (sibling := before.prev_named_sibling):
        if sibling.type != "attribute_item" and sibling.type not in COMMENTS:
            break
        found.append(text(sibling))
        before = sibling
    return found


def _visibility(definition: Definition, place: Place) -> Visibility:
    owner, words = place.owner, modifiers(definition.span)
    if definition.form == "namespace" or "pub" in words or (owner and owner.span.type == "trait_item"):
        return "public"
    # What implements a trait is called through the trait.
    return "internal" if words or (owner and owner.variant) else "private"


def _is_test(definition: Definition) -> bool:
    return any(re.match(_TEST, attribute) for attribute in _attributes(definition.span))


def _matches_an_error(arm: Node) -> bool:
    return text(child(arm, "pattern")).startswith("Err(")


RUST = Language(
    name="rust",
    title="Rust",
    family="rust",
    extensions=(".rs",),
    grammar=("tree_sitter_rust", "language"),
    definitions={
        "function_item": named("function"),
        "function_signature_item": named("function"),
        "impl_item": _impl,
        **dict.fromkeys(
            ("struct_item", "enum_item", "union_item", "type_item", "trait_item", "mod_item"), named("type")
        ),
        **dict.fromkeys(("const_item", "static_item", "macro_definition"), named("value")),
    },
    openings=(rb"fn\s", rb"\|"),
    literals=("closure_expression",),
    labels={"field_initializer": "field"},
    calls={"call_expression": "function"},
    scope="owner",
    tables=("array_expression", "field_initializer_list", "token_tree"),
    visibility=_visibility,
    is_test=_is_test,
    handlers={"match_arm": Handler("Err arm", "value", rb"^Err\((_\w*|\.\.)\)\s*=>", _matches_an_error)},
)
