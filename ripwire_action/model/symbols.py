"""Symbols, and what is measured of them. Lines count from 1."""

from typing import Literal

from ripwire_action.model.record import record

Form = Literal["function", "type", "value"]
Visibility = Literal["public", "internal", "private"]
Role = Literal["test", "fixture", "generated", "vendored"]


@record(eq=False)
class Symbol:
    """One definition in one version of a file. Only functions with a body are measured."""

    path: str
    language: str
    form: Form
    name: str
    owners: tuple[str, ...]
    # The parameter types, for an overload.
    signature: str
    # The one owner that ripwire hashes into the ledger key.
    scope: str
    line: int
    end_line: int
    # The definition as ripwire spans it: without decorators, attributes or `export`.
    source: bytes
    has_body: bool
    visibility: Visibility
    # Test code by its own marks, such as Rust's `#[cfg(test)]`, whatever its path.
    is_test: bool = False
    # Named after its context, so nothing refers to it by that name.
    anonymous: bool = False

    @property
    def full_name(self) -> str:
        return ".".join((*self.owners, self.name)) + self.signature


@record
class Cost:
    """What one line adds to a count."""

    line: int
    amount: int
    why: str


@record
class Count:
    value: int
    # What ripwire counts here. It differs from `value` only by a listed miscount.
    ripwire: int
    costs: tuple[Cost, ...] = ()


@record
class Parameter:
    name: str
    type: str
    line: int
    optional: bool = False
    variadic: bool = False
    keyword_only: bool = False


@record
class Mask:
    """A handler that swallows an error."""

    line: int
    why: str
    broad: bool
    explained: bool


@record
class Metrics:
    complexity: Count
    nesting: Count
    params: Count
    verbosity: Count
    masks: tuple[Mask, ...]
    placeholders: tuple[Cost, ...]


@record
class Pair:
    """One symbol on both sides of a change. A new one has no `base`, and a removed one no `head`."""

    base: Symbol | None
    head: Symbol | None
    # More changed than its place, its name, its layout and its comments. True of a new or removed one.
    # Of a type it is true after any change to its text, since only a note needs to know more.
    edited: bool


@record
class Skipped:
    """Something that could not be analysed."""

    path: str
    why: str
    # It could be measured at base, so the verdict awaits a reviewer.
    needs_review: bool = False
    approved: bool = False
