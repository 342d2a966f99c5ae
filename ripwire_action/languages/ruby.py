"""Ruby."""

from __future__ import annotations

from collections.abc import Sequence
from functools import lru_cache
from typing import TYPE_CHECKING

from ripwire_action.languages.language import Definition, Handler, Language, Place
from ripwire_action.languages.nodes import (
    bound,
    child,
    children,
    named,
    text,
)
from ripwire_action.model.symbols import Visibility

if TYPE_CHECKING:
    from tree_sitter import Node

# Tells a method of the class from its namesake on the instances.
_ON_THE_CLASS = "[self]"
_KEYWORDS = ("if", "unless", "while", "until")


def _type(node: Node) -> Sequence[Definition]:
    name = child(node, "name")
    *qualifier, last = text(name).lstrip(":").split("::")
    return [Definition("type", last, name, node, node, tuple(qualifier))]


def _singleton_method(node: Node) -> Sequence[Definition]:
    return [each._replace(variant=_ON_THE_CLASS) for each in named("function")(node)]


def _singleton_class(node: Node) -> Sequence[Definition]:
    return [Definition("namespace", "", None, node, node, variant=_ON_THE_CLASS)]


def _constant(node: Node) -> Sequence[Definition]:
    name = child(node, "left")
    return [bound(name, child(node, "right"), node, ())] if name and name.type == "constant" else []


@lru_cache(maxsize=16)
def _made_private(owner: Node) -> set[tuple[str, bool]]:
    """The names in its `private :a, :b` and the like, each with whether it means a method of the class."""
    calls = [(text(child(each, "method")), each) for each in children(owner, "body") if each.type == "call"]
    return {
        (text(argument).lstrip(":"), word == "private_class_method")
        for word, call in calls
        if word in ("private", "private_constant", "private_class_method")
        for argument in children(call, "arguments")
        if argument.type == "simple_symbol"
    }


def _visibility(definition: Definition, place: Place) -> Visibility:
    arguments = definition.span.parent
    call = arguments.parent if arguments and arguments.type == "argument_list" else None
    if call and text(child(call, "method")).startswith("private"):
        return "private"
    is_on_the_class = definition.span.type == "singleton_method"
    if place.owner and (definition.name, is_on_the_class) in _made_private(place.owner.span):
        return "private"
    return (place.section if definition.span.type == "method" else None) or "public"


RUBY = Language(
    name="ruby",
    title="Ruby",
    family="ruby",
    extensions=(".rb", ".rake"),
    grammar=("tree_sitter_ruby", "language"),
    definitions={
        "method": named("function"),
        "singleton_method": _singleton_method,
        "class": _type,
        "module": _type,
        "singleton_class": _singleton_class,
        "assignment": _constant,
    },
    openings=(rb"def", rb"do", rb"\{"),
    literals=("do_block", "block"),
    labels={"pair": "key", "assignment": "left"},
    calls={"call": "method"},
    scope="owner",
    tables=("array", "hash"),
    visibility=_visibility,
    section="identifier",
    # An empty method has no body node.
    body=lambda function: child(function, "body") or function.children[-1],
    branches={
        **{word: word for word in (*_KEYWORDS, "for", "case", "rescue")},
        "case_match": "case",
        "conditional": "conditional expression",
    },
    missed_branches={f"{word}_modifier": word for word in (*_KEYWORDS, "rescue")},
    handlers={
        "rescue": Handler("rescue", broad=rb"^rescue\s*(=>|;|#|$)|(?<![\w])(StandardError|Exception)\b"),
        "rescue_modifier": Handler("rescue", "handler"),
    },
    line_comment=b"#",
)
