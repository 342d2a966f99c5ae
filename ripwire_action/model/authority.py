"""Who stands behind a change: all that the gate needs to know of GitHub."""

from dataclasses import dataclass
from typing import Literal

ReviewState = Literal["APPROVED", "CHANGES_REQUESTED", "COMMENTED", "DISMISSED", "PENDING"]


@dataclass(frozen=True)
class Person:
    login: str
    is_bot: bool
    # False also when the look-up failed, or was not needed.
    can_write: bool


@dataclass(frozen=True)
class Review:
    reviewer: Person
    state: ReviewState
    commit: str | None


@dataclass(frozen=True)
class Authority:
    """The default knows of nobody, as on the command line."""

    author: Person | None = None
    # Oldest first.
    reviews: tuple[Review, ...] = ()
    # The head's branch, only if it is in the same repository.
    head_branch: str | None = None
    merge_group: bool = False
