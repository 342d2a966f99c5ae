"""The symbols of one file: their names, owners and visibility. Bodies that hold none are not entered."""

from __future__ import annotations

import re
from bisect import bisect_left, bisect_right
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, NamedTuple

from ripwire_action.languages.language import Definition, Language, Place
from ripwire_action.languages.nodes import text
from ripwire_action.model.symbols import Form, Symbol, Visibility
from ripwire_action.symbols.anonymous import context_name, is_titled
from ripwire_action.symbols.syntax import Unreadable, first_line, last_line

if TYPE_CHECKING:
    from tree_sitter import Node

# In levels of the syntax tree, where each `else if` takes two. Finding a node's parent costs its depth.
MAX_DEFINITION_DEPTH = 2000
# Each owner is measured whole.
MAX_OWNERS = 200
_SECTIONS: dict[str, Visibility] = {"private": "private", "protected": "public", "public": "public"}


@dataclass(slots=True)
class Owner:
    """A definition, as its members see it."""

    definition: Definition | None = None
    names: tuple[str, ...] = ()
    scope: str = ""
    is_public: bool = True
    is_test: bool = False
    # Directly in a function or a value, and not in a type.
    in_code: bool = False
    in_function: bool = False
    in_named_function: bool = False
    section: Visibility | None = None


class Entry(NamedTuple):
    symbol: Symbol
    definition: Definition
    owner: Owner


# The nodes that are still to be seen, their owner and their depth.
_Level = tuple[Iterator["Node"], Owner, int]


class _Outline:
    def __init__(
        self, path: str, language: Language, data: bytes, root: Node, leaves: Collection[bytes]
    ) -> None:
        self.leaves = leaves
        self.path, self.language, self.data = path, language, data
        matches = (match for opening in language.openings for match in re.finditer(opening, data))
        self.openings = [*sorted(match.start() for match in matches), len(data)]
        self.exports = language.exports(root, data) if language.exports else None
        self.found: list[Entry] = []
        is_internal = bool(language.internal_paths and re.search(language.internal_paths, path))
        self._walk(root, Owner(is_public=not is_internal))

    def _walk(self, root: Node, top: Owner) -> None:
        notable = {*self.language.definitions, *self.language.literals}
        section, inert = self.language.section, self.language.inert
        stack: list[_Level] = [(iter([root]), top, 0)]
        while stack:
            nodes, owner, depth = stack[-1]
            for node in nodes:
                kind = node.type
                if kind in notable and (definitions := self._read(node, owner, depth)):
                    if inside := self._enter(definitions, owner, depth + 1):
                        stack += reversed(inside)
                        break
                elif kind in inert and not self._may_hold_one(node):
                    continue
                elif node.named_child_count:
                    stack.append((self._children(node, owner), owner, depth + 1))
                    break
                elif kind == section and not owner.in_function:
                    owner.section = _section(node) or owner.section
            else:
                stack.pop()

    def _children(self, node: Node, owner: Owner) -> Iterator[Node]:
        """Inside code, only those that may hold a definition."""
        return filter(self._may_hold_one, node.named_children) if owner.in_code else iter(node.named_children)

    def _may_hold_one(self, node: Node) -> bool:
        return self.openings[bisect_left(self.openings, node.start_byte)] < node.end_byte

    def _read(self, node: Node, owner: Owner, depth: int) -> Sequence[Definition]:
        if depth > MAX_DEFINITION_DEPTH:
            raise Unreadable(f"it has a definition nested more than {MAX_DEFINITION_DEPTH} levels deep")
        if len(owner.names) > MAX_OWNERS:
            raise Unreadable(f"it has a definition nested in more than {MAX_OWNERS} others")
        reader = self.language.definitions.get(node.type)
        definitions = reader(node) if reader else ()
        if owner.in_function or owner.in_code:
            definitions = [each for each in definitions if each.form == "type" or self._is_measured(each)]
        if definitions or owner.in_named_function or node.type not in self.language.literals:
            return definitions
        # A callback is part of the handler that holds it, but a route in a set-up function is not.
        if owner.in_function and not is_titled(self.language, node):
            return ()
        name = context_name(self.language, node, owner.definition)
        return [Definition("function", name, None, node, node, anonymous=True)]

    def _is_measured(self, definition: Definition) -> bool:
        return definition.form == "function" and self.language.body(definition.inner) is not None

    def _enter(self, definitions: Sequence[Definition], owner: Owner, depth: int) -> list[_Level]:
        """Records the definitions, and gives the nodes in them that may hold more."""
        inside = []
        for definition in definitions:
            visibility = self._visibility(definition, owner)
            is_test = owner.is_test or self.language.is_test(definition)
            if definition.form != "namespace":
                self.found.append(self._entry(definition, definition.form, owner, visibility, is_test))
            if not self._is_leaf(definition):
                members = _as_owner(definition, owner, visibility == "public", is_test)
                inside.append((self._children(definition.inner, members), members, depth))
        return inside

    def _is_leaf(self, definition: Definition) -> bool:
        if definition.form != "function":
            return definition.form == "value" and not self._may_hold_one(definition.inner)
        if definition.name_node is None:
            return False
        # The opening that it starts with is its own.
        start, end = definition.inner.byte_range
        if self.openings[bisect_right(self.openings, start)] >= end:
            return True
        # A named function that holds no definition in one place holds none in another.
        return (
            bool(self.leaves)
            and self.found[-1].symbol.source in self.leaves
            and not definition.span.has_error
        )

    def _entry(
        self, definition: Definition, form: Form, owner: Owner, visibility: Visibility, is_test: bool
    ) -> Entry:
        span = definition.span
        symbol = Symbol(
            path=self.path,
            language=self.language.name,
            form=form,
            name=definition.name,
            owners=owner.names + definition.qualifier,
            signature="",
            scope=self._scope(definition, owner),
            line=first_line(span),
            end_line=last_line(span),
            source=self.data[span.start_byte : span.end_byte],
            has_body=form != "function" or self._is_measured(definition),
            visibility=visibility,
            is_test=is_test,
            anonymous=definition.anonymous,
        )
        variant = owner.definition.variant if owner.definition else ""
        return Entry(symbol, definition._replace(variant=variant) if variant else definition, owner)

    def _scope(self, definition: Definition, owner: Owner) -> str:
        if definition.name_node is None:
            # ripwire has no such symbol. With its owners in the key, a row covers no namesake.
            return ".".join(owner.names)
        if self.language.scope == "none":
            return ""
        if self.language.scope == "self" and definition.form == "type":
            return definition.name
        return definition.qualifier[-1] if definition.qualifier else owner.scope

    def _visibility(self, definition: Definition, owner: Owner) -> Visibility:
        if definition.anonymous:
            return "internal"
        visibility = self.language.visibility(definition, Place(self.path, owner.definition, owner.section))
        if visibility == "private" and self.exports and owner.definition is None:
            visibility = self.exports(definition.name)
        return (
            "internal"
            if visibility == "public" and (owner.in_function or not owner.is_public)
            else visibility
        )


def _as_owner(definition: Definition, owner: Owner, is_public: bool, is_test: bool) -> Owner:
    name, owners = definition.name, owner.names + definition.qualifier
    is_function, is_scope = definition.form == "function", definition.form in ("type", "namespace")
    return Owner(
        definition=definition,
        names=(*owners, name) if name else owners,
        # Ruby's `class << self` has no name, and its members keep the class as their scope.
        scope=name if is_scope and (name or not definition.variant) else owner.scope,
        is_public=is_public,
        is_test=is_test,
        in_code=not is_scope,
        in_function=owner.in_function or is_function,
        in_named_function=owner.in_named_function or (is_function and definition.name_node is not None),
    )


def _section(word: Node) -> Visibility | None:
    """In `private def f` and `class A : private B`, the word opens no section."""
    meaning = _SECTIONS.get(text(word))
    return (
        meaning if meaning and word.parent and word.parent.type not in ("call", "base_class_clause") else None
    )


def _leaves(known: Sequence[Entry]) -> set[bytes]:
    """The source of each named function that holds no other symbol."""
    starts = sorted(definition.span.start_byte for _, definition, _ in known)
    return {
        symbol.source
        for symbol, (form, _, name_node, span, *_), _ in known
        if form == "function" and name_node and not span.has_error
        if bisect_left(starts, span.end_byte) - bisect_left(starts, span.start_byte) == 1
    }


def outline(
    path: str, language: Language, data: bytes, root: Node, like: Sequence[Entry] = ()
) -> list[Entry]:
    """Without signatures. `like` is the outline of another version of the file, and only saves time."""
    return _Outline(path, language, data, root, _leaves(like)).found
