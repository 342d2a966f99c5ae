"""An open pull request as GitHub shows it at one moment. Paths are relative to the repository."""

from collections.abc import Mapping
from datetime import datetime

from ripwire_action.model.authority import Person, Review
from ripwire_action.model.record import record

# The name of our commit status, by which a branch rule requires it.
STATUS_CONTEXT = "ripwire"


@record(kw_only=True)
class Comment:
    id: int
    # None for a deleted account.
    author: Person | None
    # Written with the token that this run holds.
    ours: bool
    body: str
    url: str
    created: datetime
    edited: datetime | None = None
    # Last edited by someone other than its author.
    tampered: bool = False
    # For a review comment: the head on which it was written.
    commit: str | None = None


@record(kw_only=True)
class Thread:
    id: str
    path: str
    # None once outdated, and for a comment on the whole file.
    line: int | None
    start_line: int | None = None
    # On the first comment's commit. None for a comment on the whole file.
    original_line: int | None = None
    on_deleted_line: bool = False
    outdated: bool = False
    resolved: bool = False
    resolved_by_us: bool = False
    comments: tuple[Comment, ...]


@record
class ChangedFile:
    path: str
    previous_path: str | None
    # GitHub leaves it out of a large or binary diff.
    patch: str | None


@record
class Status:
    state: str
    description: str


@record(kw_only=True)
class Snapshot:
    number: int
    # Such as https://github.com/OWNER/NAME. The head's is None if its fork was deleted.
    repository_url: str
    head_repository_url: str | None
    author: Person | None
    draft: bool
    base_branch: str
    base_tip: str
    merge_base: str
    head_branch: str
    head: str
    # A branch of this repository that is neither protected nor the default one.
    head_takes_commits: bool
    files: Mapping[str, ChangedFile]
    # All oldest first. `comments` is the conversation, review bodies included.
    reviews: tuple[Review, ...]
    comments: tuple[Comment, ...]
    threads: tuple[Thread, ...]

    @property
    def from_fork(self) -> bool:
        return self.head_repository_url != self.repository_url
