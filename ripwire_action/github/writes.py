"""Carries out one planned write, in one request."""

import base64

from ripwire_action.github import queries
from ripwire_action.github.client import Client
from ripwire_action.model.pull import Snapshot
from ripwire_action.model.writes import (
    CommitSlots,
    DeleteComment,
    EditComment,
    NewThread,
    PostComment,
    PostReview,
    SetResolved,
    Write,
)


def carry_out(client: Client, snapshot: Snapshot, write: Write) -> None:
    pull = f"pulls/{snapshot.number}"
    match write:
        case PostReview(threads):
            # With no event the review would stay pending, seen by nobody.
            review = {"event": "COMMENT", "commit_id": snapshot.head, "body": ""}
            comments = [_thread(thread) for thread in threads]
            client.send("post the review", "POST", f"{pull}/reviews", {**review, "comments": comments})
        case PostComment(body, None):
            client.send("post a comment", "POST", f"issues/{snapshot.number}/comments", {"body": body})
        case PostComment(body, reply_to):
            client.send("post a reply", "POST", f"{pull}/comments/{reply_to}/replies", {"body": body})
        case EditComment(id, body, in_thread):
            client.send("edit a comment", "PATCH", _comment(id, in_thread), {"body": body})
        case DeleteComment(id, in_thread):
            client.send("delete a doubled comment", "DELETE", _comment(id, in_thread))
        case SetResolved(thread, True):
            client.mutate("resolve a thread", queries.RESOLVE, {"threadId": thread})
        case SetResolved(thread, _):
            client.mutate("reopen a thread", queries.UNRESOLVE, {"threadId": thread})
        case CommitSlots():
            client.mutate("commit a slot", queries.COMMIT, _commit(client.repository, snapshot, write))


def _comment(id: int, in_thread: bool) -> str:
    return f"{'pulls' if in_thread else 'issues'}/comments/{id}"


def _thread(thread: NewThread) -> dict[str, object]:
    side = "LEFT" if thread.on_deleted_line else "RIGHT"
    comment: dict[str, object] = {"path": thread.path, "line": thread.line, "side": side, "body": thread.body}
    # GitHub refuses a range of one line.
    if thread.start_line not in (None, thread.line):
        comment |= {"start_line": thread.start_line, "start_side": side}
    return comment


def _commit(repository: str, snapshot: Snapshot, slots: CommitSlots) -> dict[str, object]:
    headline, _, body = slots.message.partition("\n")
    files = [
        {"path": path, "contents": base64.b64encode(data).decode()} for path, data in slots.files.items()
    ]
    return {
        "branch": {"repositoryNameWithOwner": repository, "branchName": snapshot.head_branch},
        # So a push that got there first is never overwritten.
        "expectedHeadOid": snapshot.head,
        "message": {"headline": headline, "body": body.strip()},
        "fileChanges": {"additions": files},
    }
