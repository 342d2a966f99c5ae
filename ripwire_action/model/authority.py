"""Who stands behind a change: all that the gate needs to know of GitHub."""

from typing import Literal

from ripwire_action.model.record import record

ReviewState = Literal["APPROVED", "CHANGES_REQUESTED", "COMMENTED", "DISMISSED", "PENDING"]


@record
class Person:
    login: str
    is_bot: bool
    # False also when the look-up failed, or was not needed.
    can_write: bool


@record
class Review:
    reviewer: Person
    state: ReviewState
    commit: str | None


@record
class Authority:
    """The default knows of nobody, as on the command line."""

    author: Person | None = None
    # Oldest first.
    reviews: tuple[Review, ...] = ()
    # The head's branch, only if it is in the same repository.
    head_branch: str | None = None
    merge_group: bool = False
