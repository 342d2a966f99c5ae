"""The writes that bring a pull request up to date. Paths are relative to the repository."""

from collections.abc import Mapping
from dataclasses import dataclass


@dataclass(frozen=True)
class NewThread:
    path: str
    line: int
    body: str
    start_line: int | None = None
    on_deleted_line: bool = False


@dataclass(frozen=True)
class PostReview:
    """GitHub takes all of these threads or none."""

    threads: tuple[NewThread, ...]


@dataclass(frozen=True)
class PostComment:
    """In the conversation, or as a reply in the thread that the comment `reply_to` opens."""

    body: str
    reply_to: int | None = None


@dataclass(frozen=True)
class EditComment:
    id: int
    body: str
    in_thread: bool


@dataclass(frozen=True)
class DeleteComment:
    id: int
    in_thread: bool


@dataclass(frozen=True)
class SetResolved:
    thread: str
    resolved: bool


@dataclass(frozen=True)
class CommitSlots:
    """One commit on top of the snapshot's head. The pull request is then read and planned again."""

    files: Mapping[str, bytes]
    message: str


Write = PostReview | PostComment | EditComment | DeleteComment | SetResolved | CommitSlots
