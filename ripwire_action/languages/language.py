"""What a language tells the outline and the walker. Nothing here loads a grammar."""

from __future__ import annotations

from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import field
from typing import TYPE_CHECKING, Literal, NamedTuple

from ripwire_action.model.record import record
from ripwire_action.model.symbols import Form, Visibility

if TYPE_CHECKING:
    from tree_sitter import Node


class Definition(NamedTuple):
    """What a node defines. A namespace owns symbols and is none itself."""

    form: Form | Literal["namespace"]
    name: str
    # The node that spells the name. A function that is named after its context has none.
    name_node: Node | None
    span: Node
    # The node that holds the parameters and the body: the literal, in `const f = () => {}`.
    inner: Node
    # Owners that are written beside the name, such as a Go receiver.
    qualifier: tuple[str, ...] = ()
    # What tells it, or its members, from namesakes, such as the trait of a Rust `impl`.
    variant: str = ""
    anonymous: bool = False


class Place(NamedTuple):
    """Where a definition stands."""

    path: str
    owner: Definition | None
    # Set by the last `private:` or its like in the owner.
    section: Visibility | None


class Handler(NamedTuple):
    """One way to catch an error. The patterns are searched in the text before its body."""

    name: str
    # The field that holds the body, else the body's node type.
    body: str = "body"
    broad: bytes = b""
    # For a node type that is only sometimes a handler.
    applies: Callable[[Node], bool] = lambda node: True


Reader = Callable[["Node"], Sequence[Definition]]


def _listed_parameters(function: Node) -> Sequence[Node]:
    """A literal's only parameter may stand in no list."""
    listed = function.child_by_field_name("parameters") or function.child_by_field_name("parameter")
    return (listed.children or [listed]) if listed else ()


def _body(function: Node) -> Node | None:
    return function.child_by_field_name("body")


@record(kw_only=True, eq=False)
class Language:
    name: str
    title: str
    # Languages of one family can refer to and copy one another.
    family: str
    extensions: tuple[str, ...]
    # The grammar's module, and its function.
    grammar: tuple[str, str]
    # Text that only confuses the grammar, which reads blanks in its place.
    noise: bytes = b""
    # An `#if` may stand anywhere, even inside a statement.
    has_conditionals: bool = False

    # The outline. The keys of each mapping are node types.
    definitions: Mapping[str, Reader]
    # Inside a function or a value, a node whose text lacks these patterns holds no definition.
    # Each opens with a literal, which makes it many times quicker to find than a choice of them.
    openings: tuple[bytes, ...] = (rb"\{",)
    # Nor does a node of these types, wherever it stands.
    inert: Collection[str] = ()
    literals: Collection[str] = ()
    # The fields that name a literal's context: what it is assigned to, and what it is passed to.
    labels: Mapping[str, str] = field(default_factory=dict)
    calls: Mapping[str, str] = field(default_factory=dict)
    # Which owner ripwire hashes into a key. With "self", a type is its own.
    scope: Literal["none", "owner", "self"] = "none"
    visibility: Callable[[Definition, Place], Visibility]
    # From the root and its text: top-level names whose visibility is set away from their definitions.
    exports: Callable[[Node, bytes], Callable[[str], Visibility]] | None = None
    # The node type of a `private:` or its like.
    section: str = ""
    # Nothing on a path with this pattern is public.
    internal_paths: str = ""
    is_test: Callable[[Definition], bool] = lambda definition: False

    # The counts.
    body: Callable[[Node], Node | None] = _body
    # The nodes of its parameter list, commas included.
    parameters: Callable[[Node], Sequence[Node]] = _listed_parameters
    # Branches that ripwire counts in this language alone, and those that it misses, with their names.
    branches: Mapping[str, str] = field(default_factory=dict)
    missed_branches: Mapping[str, str] = field(default_factory=dict)
    missed_clauses: Mapping[str, str] = field(default_factory=dict)
    # Node types that ripwire takes for branches, as they are in other languages.
    false_branches: Collection[str] = ()
    # The literals of lists, maps and records. Their lines are data.
    tables: Collection[str] = ()
    handlers: Mapping[str, Handler] = field(default_factory=dict)
    # A statement that logs and loses the error. A broad handler made of these swallows it.
    bare_log: bytes = b""

    # The tokens.
    line_comment: bytes = b"//"
    docstrings: bool = False
    # The node type of a block that only indentation marks.
    indented_block: str = ""
    optional_semicolons: bool = False
    # A call may spell a function's name in any letter case.
    ignores_case: bool = False
