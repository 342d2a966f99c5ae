"""`/ripwire note`: what it is on, and the line that records it."""

import contextlib
import posixpath
import re
from dataclasses import replace
from typing import Any

from ripwire_action.memory.notes import new_note, read_notes
from ripwire_action.memory.recall import placing
from ripwire_action.memory.screening import screen
from ripwire_action.memory.targets import BadTarget, resolve_target, target_at
from ripwire_action.model.errors import CannotRun
from ripwire_action.model.memory import NOTES
from ripwire_action.model.pull import Thread
from ripwire_action.review.answers.ack import thread_finding
from ripwire_action.review.answers.exchanges import Exchange
from ripwire_action.review.answers.request import Facts, Refusal, Request, in_place
from ripwire_action.review.suggestions import content
from ripwire_action.symbols.codebase import Codebase

# On a line, these open a remark, even in a repository that has a class called Warning.
_LABELS = frozenset({"careful", "caution", "context", "fixme", "important", "note", "todo", "warning"})
_QUALIFIED = re.compile(r"\S*(?:::|\w\.\w\w)\S*")


def requests(exchange: Exchange, facts: Facts) -> list[Request]:
    terms = exchange.answer.requests["note"] if exchange.answer else _agree(exchange, facts)
    stamp = replace(facts.head, sha=terms["sha"], time=terms["time"])
    text = exchange.command.text[terms["text_at"] :]
    try:
        note = new_note(terms["target"], text, stamp, facts.snapshot.head_branch)
    except CannotRun as error:
        raise Refusal("told", str(error)) from error
    data = content(facts.change.head.tree, NOTES)
    if any((other.target, other.text) == (note.target, note.text) for other in read_notes(data).notes):
        return [Request("note", "committed", terms)]
    try:
        resolve_target(facts.change.head, note.target)
    except BadTarget:
        return [Request("note", "gone", terms)]
    edits = in_place(placing(facts.change.head, data, note))
    return [Request("note", "standing", terms, edits, subject=f"{note.target}\t{note.text}")]


def _agree(exchange: Exchange, facts: Facts) -> dict[str, Any]:
    whole = exchange.command.text
    if why := screen(whole, is_note=True):
        raise Refusal("quarantined", why)
    target, text = _split(whole, exchange.thread is not None, facts.change.head)
    if not text or not (target or exchange.thread):
        raise Refusal("note-usage")
    # The stamp is kept, or every push would change the suggested line.
    return {
        "target": target or _target_of_thread(exchange, facts),
        "text_at": len(whole) - len(text),
        "sha": facts.head.sha,
        "time": facts.head.time,
    }


def _split(whole: str, on_a_line: bool, head: Codebase) -> tuple[str | None, str]:
    """The target, if the command names one, and the text."""
    named, colon, text = f"{whole} ".partition(": ")
    named = named.strip("` ")
    if not colon or not named or (on_a_line and named.lower() in _LABELS):
        return None, whole
    try:
        return resolve_target(head, named), text.strip()
    except BadTarget:
        if on_a_line and not _QUALIFIED.fullmatch(named):
            return None, whole
        raise


def _target_of_thread(exchange: Exchange, facts: Facts) -> str:
    thread, head = exchange.thread, facts.change.head
    assert thread is not None
    name = thread_finding(thread)
    for finding in facts.report.findings:
        if finding.id == name and not finding.removed:
            return target_at(head, finding.symbol.path, finding.symbol.line)
    path = posixpath.relpath(f"/{thread.path}", f"/{facts.report.root}")
    if path not in head.tree.paths():
        raise Refusal("no-file")
    if thread.original_line is None or not (thread.outdated or thread.on_deleted_line):
        return target_at(head, path, thread.line)
    # After a force-push the earlier commit may be gone too.
    with contextlib.suppress(CannotRun):
        return resolve_target(head, _earlier_target(thread, path, facts))
    raise Refusal("line-gone")


def _earlier_target(thread: Thread, path: str, facts: Facts) -> str:
    """The target of a line that the head no longer has, read from a commit that has it."""
    change = facts.change
    if thread.on_deleted_line:
        before = next((file.base for file in change.files if file.head == path and file.base), path)
        return target_at(change.base, before, thread.line or thread.original_line)
    commit = thread.comments[0].commit
    if commit is None:
        raise Refusal("line-gone")
    return target_at(Codebase(change.history.tree(commit), change.head.roles), path, thread.original_line)
