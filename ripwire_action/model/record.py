"""Frozen dataclasses that are quick to define.

`dataclass(frozen=True)` compiles six methods for each class, which was a sixth of a small run.
A record compiles only `__init__`, and leaves it to mypy to keep its fields from being assigned.
"""

from collections.abc import Callable
from dataclasses import dataclass, field, fields
from functools import partial
from operator import attrgetter
from typing import Any, TypeVar, dataclass_transform, overload

T = TypeVar("T")


@overload
def record(cls: type[T], /) -> type[T]: ...
@overload
def record(*, kw_only: bool = False, eq: bool = True) -> Callable[[type[T]], type[T]]: ...
@dataclass_transform(frozen_default=True, field_specifiers=(field,))
def record(cls: Any = None, /, *, kw_only: bool = False, eq: bool = True) -> Any:
    if cls is None:
        return partial(record, kw_only=kw_only, eq=eq)
    # Given none, `dataclass` would work one out from the signature.
    cls.__doc__ = cls.__doc__ or cls.__name__
    dataclass(cls, kw_only=kw_only, eq=False, repr=False)
    cls.__repr__ = _repr
    if eq:
        values = attrgetter(*(each.name for each in fields(cls) if each.compare))
        cls.__eq__ = lambda self, other: type(other) is type(self) and values(self) == values(other)
        cls.__hash__ = lambda self: hash(values(self))
    return cls


def _repr(self: Any) -> str:
    shown = (f"{each.name}={getattr(self, each.name)!r}" for each in fields(self) if each.repr)
    return f"{type(self).__name__}({', '.join(shown)})"
