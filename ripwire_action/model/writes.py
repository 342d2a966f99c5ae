"""The writes that bring a pull request up to date. Paths are relative to the repository."""

from collections.abc import Mapping

from ripwire_action.model.record import record


@record
class NewThread:
    path: str
    line: int
    body: str
    start_line: int | None = None
    on_deleted_line: bool = False


@record
class PostReview:
    """GitHub takes all of these threads or none."""

    threads: tuple[NewThread, ...]


@record
class PostComment:
    """In the conversation, or as a reply in the thread that the comment `reply_to` opens."""

    body: str
    reply_to: int | None = None


@record
class EditComment:
    id: int
    body: str
    in_thread: bool


@record
class DeleteComment:
    id: int
    in_thread: bool


@record
class SetResolved:
    thread: str
    resolved: bool


@record
class CommitSlots:
    """One commit on top of the snapshot's head. The pull request is then read and planned again."""

    files: Mapping[str, bytes]
    message: str


Write = PostReview | PostComment | EditComment | DeleteComment | SetResolved | CommitSlots
