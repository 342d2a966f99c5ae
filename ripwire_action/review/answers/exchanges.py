"""Pairs each command with its answer. The answer's marker is all that the bot remembers of it."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from ripwire_action.model.pull import Comment, Snapshot, Thread
from ripwire_action.model.record import record
from ripwire_action.review import markers
from ripwire_action.review.commands import Command, read_commands

# Fields: `to` (the command's key), and `requests` (the state and terms of each, by name).
ANSWER = "answer"
MOST_COMMANDS = 10
# Once a request is in one of these states, it never stands again.
CLOSED = frozenset({"committed", "covered", "declined", "replaced"})

Remembered = Mapping[str, Mapping[str, Any]]


@record
class Answer:
    comment: Comment
    in_thread: bool
    requests: Remembered

    @property
    def is_final(self) -> bool:
        return all(request["state"] in CLOSED for request in self.requests.values())


@record
class Exchange:
    key: str
    command: Command
    comment: Comment
    thread: Thread | None
    # Its comment holds more than MOST_COMMANDS, and gets this one answer for them all.
    crowded: bool
    answer: Answer | None

    @property
    def reply_to(self) -> int | None:
        return self.thread.comments[0].id if self.thread else None

    @property
    def is_open(self) -> bool:
        return self.answer is None or not self.answer.is_final


@dataclass
class Exchanges:
    # Oldest first, less those whose answer is final.
    open: list[Exchange] = field(default_factory=list)
    # Answers that are not final, and whose command was since edited or deleted, by its key.
    withdrawn: dict[str, Answer] = field(default_factory=dict)


def read_exchanges(snapshot: Snapshot) -> Exchanges:
    found = Exchanges()
    places: list[tuple[Thread | None, Sequence[Comment]]] = [(None, snapshot.comments)]
    places += [(thread, thread.comments) for thread in snapshot.threads]
    for thread, comments in places:
        answers = dict(_answers(comments, thread is not None))
        for comment in comments:
            commands = read_commands(comment.body) if _may_command(comment, snapshot) else []
            crowded = len(commands) > MOST_COMMANDS
            for index, command in enumerate(commands[:1] if crowded else commands):
                key = f"{comment.id}.{index}"
                exchange = Exchange(key, command, comment, thread, crowded, answers.pop(key, None))
                if exchange.is_open:
                    found.open.append(exchange)
        found.withdrawn |= {key: answer for key, answer in answers.items() if not answer.is_final}
    found.open.sort(key=lambda exchange: (exchange.comment.created, exchange.comment.id))
    return found


def _answers(comments: Sequence[Comment], in_thread: bool) -> Iterator[tuple[str, Answer]]:
    # Backwards, so that the first answer counts if two runs raced.
    for comment in reversed(comments):
        if fields := markers.read_marker(comment, ANSWER):
            yield fields["to"], Answer(comment, in_thread, fields["requests"])


def _may_command(comment: Comment, snapshot: Snapshot) -> bool:
    person = comment.author
    # Any writer can edit a comment, and it keeps its author's name.
    if person is None or person.is_bot or comment.edited or comment.tampered:
        return False
    # With a personal token, "our" comments include its owner's. Ours proper open with a marker.
    if comment.ours and comment.body.startswith("<!--"):
        return False
    return person.can_write or (snapshot.author is not None and person.login == snapshot.author.login)
