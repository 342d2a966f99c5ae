"""C, and what C++ shares with it. Macros are not expanded."""

from __future__ import annotations

import re
from collections.abc import Sequence
from typing import TYPE_CHECKING

from ripwire_action.languages.language import Definition, Language, Place
from ripwire_action.languages.nodes import (
    bound,
    child,
    children,
    modifiers,
    named,
    text,
)
from ripwire_action.model.symbols import Visibility

if TYPE_CHECKING:
    from tree_sitter import Node

_FUNCTIONS = ("function_declarator", "abstract_function_declarator")
_MACRO = r"[A-Z][A-Z0-9_]{2,}"
_TEST_BUILD = r"(^|_)(UNIT|SELF)?TEST(S|ING|_MAIN)?$"
# Macros that stand for an attribute: for export, for a calling convention, for locks, or after `class`.
_ATTRIBUTES = (
    rb"(?=[A-Z])\b(?<!define )(?:"
    rb"(?:\w+_(?:EXPORT|API|EXTERN|(?:ALWAYS_|FORCE_?|NO_?)?INLINE|CONSTEXPR\d*|NODISCARD|NORETURN)"
    rb"|WINAPI|CALLBACK|APIENTRY)(?= +\w)"
    rb"|\w*(?:GUARDED_BY|LOCKS?_(?:REQUIRED|EXCLUDED|FUNCTION))\([^()\n]*\)"
    rb"|(?<=class )[A-Z0-9_]+(?= (?!final\b)\w+\s*(?:[:{]|final\b)))"
)


def _declarators(node: Node | None) -> list[Node]:
    """A declarator and those inside it. The last spells the name."""
    chain = []
    while node:
        chain.append(node)
        if node.type in ("reference_declarator", "parenthesized_declarator", "attributed_declarator"):
            node = next((each for each in node.named_children if each.type != "ms_call_modifier"), None)
        else:
            node = node.child_by_field_name("name" if node.type == "qualified_identifier" else "declarator")
    return chain


def _function_declarator(chain: Sequence[Node]) -> Node | None:
    """The innermost, unless it declares a pointer to a function."""
    kept = [each for each in chain if each.type in (*_FUNCTIONS, "pointer_declarator")]
    return kept[-1] if kept and kept[-1].type in _FUNCTIONS else None


def _qualifier(chain: Sequence[Node]) -> tuple[str, ...]:
    # After an unknown macro, the grammar takes the return type for a scope and makes up the `::`.
    names = (each for each in chain if each.type == "qualified_identifier")
    scopes = (text(child(each, "scope")) for each in names if text(child(each, "::")))
    return tuple(scope.partition("<")[0] for scope in scopes if scope)


def _function(node: Node, chain: Sequence[Node], declarator: Node) -> Definition:
    cast = next((each for each in chain if each.type == "operator_cast"), None)
    name = f"operator {text(child(cast, 'type'))}" if cast else text(chain[-1])
    return Definition(
        "function",
        name if name.startswith("operator") else name.partition("<")[0],
        cast or chain[-1],
        node,
        node,
        qualifier=_qualifier(chain),
        variant=" const" if child(declarator, "type_qualifier") else "",
        # A macro that opens a function, such as `TEST(Cart, Total)`.
        anonymous=bool(re.fullmatch(_MACRO, name)) and not node.child_by_field_name("type"),
    )


def _declaration(node: Node) -> Sequence[Definition]:
    found = []
    for chain in map(_declarators, node.children_by_field_name("declarator")):
        if declarator := _function_declarator(chain):
            found.append(_function(node, chain, declarator))
        elif node.type == "declaration":
            found.append(bound(chain[-1], child(chain[0], "value"), node, ("lambda_expression",)))
    return found


def _typedef(node: Node) -> Sequence[Definition]:
    return [
        Definition("type", text(name), name, node, node)
        for name in _declarators(child(node, "declarator"))[-1:]
    ]


def specifier(node: Node) -> Sequence[Definition]:
    """A struct or its like, where it is defined and not only mentioned."""
    chain = _declarators(child(node, "name")) if child(node, "body") else []
    return [
        Definition("type", text(name).partition("<")[0], name, node, node, _qualifier(chain))
        for name in chain[-1:]
    ]


def _parameters(function: Node) -> Sequence[Node]:
    declarator = _function_declarator(_declarators(child(function, "declarator")))
    listed = children(declarator, "parameters") if declarator else []
    return [each for each in listed if text(each) != "void"]


def _visibility(definition: Definition, place: Place) -> Visibility:
    owner, holder = place.owner, definition.span.parent
    if definition.form == "namespace":
        return "public" if definition.name else "private"
    if owner and owner.form == "type" and not (holder and holder.type == "friend_declaration"):
        return place.section or ("private" if owner.span.type == "class_specifier" else "public")
    if definition.qualifier:
        # Its class declares it, and says there who may call it.
        return "internal"
    is_local = "static" in modifiers(definition.span) or (owner is not None and not owner.name)
    if place.path.lower().endswith((".c", ".cc", ".cpp", ".cxx")):
        return "private" if is_local else "internal"
    return "public"


def _is_test(definition: Definition) -> bool:
    """It is a `TEST(…)`, or is built only for tests."""
    holder = definition.span.parent
    if holder and holder.type == "preproc_ifdef" and holder.children[0].type == "#ifdef":
        return bool(re.search(_TEST_BUILD, text(child(holder, "name"))))
    return definition.anonymous and "TEST" in definition.name


C = Language(
    name="c",
    title="C",
    family="c",
    extensions=(".c",),
    grammar=("tree_sitter_c", "language"),
    noise=_ATTRIBUTES,
    has_conditionals=True,
    definitions={
        **dict.fromkeys(("function_definition", "declaration", "field_declaration"), _declaration),
        **dict.fromkeys(("struct_specifier", "union_specifier", "enum_specifier"), specifier),
        **dict.fromkeys(("preproc_def", "preproc_function_def"), named("value")),
        "type_definition": _typedef,
    },
    tables=("initializer_list",),
    visibility=_visibility,
    is_test=_is_test,
    parameters=_parameters,
)
