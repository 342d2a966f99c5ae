"""Two runs at once can both post the same comment. Whichever sees both removes the later one."""

from collections.abc import Hashable, Iterable, Iterator

from ripwire_action.model.pull import Comment, Snapshot
from ripwire_action.model.writes import DeleteComment, Write


def plan_removals(snapshot: Snapshot) -> list[Write]:
    removals: list[Write] = [
        DeleteComment(copy.id, False) for copy in _copies((None, c) for c in snapshot.comments)
    ]
    threads = [thread for thread in snapshot.threads if not thread.outdated and not thread.resolved]
    openers = (((thread.path, thread.line), thread.comments[0]) for thread in threads)
    replies = ((thread.id, reply) for thread in threads for reply in thread.comments[1:])
    answered = {thread.comments[0].id for thread in threads if len(thread.comments) > 1}
    copies = (*_copies(openers), *_copies(replies))
    return removals + [DeleteComment(copy.id, True) for copy in copies if copy.id not in answered]


def _copies(placed: Iterable[tuple[Hashable, Comment]]) -> Iterator[Comment]:
    seen = set()
    for place, comment in placed:
        # Other workflows comment under the same name as we do.
        if comment.ours and not comment.tampered and comment.body.startswith("<!-- ripwire-action:"):
            if (place, comment.body) in seen:
                yield comment
            seen.add((place, comment.body))
