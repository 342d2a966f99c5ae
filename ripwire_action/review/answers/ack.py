"""`/ripwire ack`: which findings it names, at what size, and the rows that accept them."""

import re
from collections.abc import Iterator, Mapping
from typing import Any

from ripwire_action.memory.acks import MAX_REASON, ack_edits, is_reason, row_for
from ripwire_action.memory.ledger import row_key
from ripwire_action.memory.screening import screen
from ripwire_action.model.findings import Finding
from ripwire_action.model.memory import LEDGER
from ripwire_action.model.pull import Comment, Snapshot, Thread
from ripwire_action.review import markers
from ripwire_action.review.answers.exchanges import Exchange
from ripwire_action.review.answers.request import MOST_EDITS, Facts, Refusal, Request, State
from ripwire_action.review.suggestions import content

_ID = re.compile(r"(\s*,\s*|\s*)`?([0-9a-f]{7,16})`?(?=[\s,:]|$)", re.IGNORECASE | re.ASCII)


def requests(exchange: Exchange, facts: Facts) -> list[Request]:
    findings = {finding.id: finding for finding in facts.report.findings}
    terms = exchange.answer.requests if exchange.answer else _agree(exchange, findings, facts.snapshot)
    ledger = content(facts.change.head.tree, LEDGER)
    rows = {
        name: row_for(findings[name], reason(exchange, terms[name])) for name in terms if name in findings
    }
    agreed = [row for name, row in rows.items() if row.magnitude <= terms[name]["size"]]

    def request(name: str) -> Request:
        if name not in findings:
            return Request(name, "gone", terms[name])
        # Namesakes can share a key, and then they share the largest one's row.
        sharing = [row for row in agreed if row_key(row) == row_key(rows[name])]
        edits = tuple(ack_edits(ledger, sharing or [rows[name]]))
        state = _state(findings[name], terms[name]["size"], bool(edits))
        return Request(name, state, terms[name], edits, subject=name, finding=findings[name])

    return [request(name) for name in sorted(terms)]


def reason(exchange: Exchange, terms: Mapping[str, Any]) -> str:
    """Read from the command each time, so that deleting the command takes its words away."""
    return exchange.command.text[terms["reason_at"] :]


def thread_finding(thread: Thread | None) -> str | None:
    fields = thread and markers.read_marker(thread.comments[0], markers.FINDING)
    return fields["id"] if fields else None


def _agree(
    exchange: Exchange, findings: Mapping[str, Finding], snapshot: Snapshot
) -> dict[str, dict[str, Any]]:
    text = exchange.command.text
    ids, rest = _split(text, findings)
    here = thread_finding(exchange.thread)
    # In a finding's thread, a reason may well open with a commit's hash.
    if here and not any(name in findings for name in ids):
        ids, rest = [here], text
    if why := screen(text) or screen(rest):
        raise Refusal("quarantined", why)
    if not ids:
        raise Refusal("no-finding")
    if len(ids) > MOST_EDITS:
        raise Refusal("many-findings", MOST_EDITS)
    if unknown := [name for name in ids if name not in findings]:
        raise Refusal("unknown-finding", unknown)
    if not is_reason(rest):
        raise Refusal("no-reason", "" if ids == [here] else ",".join(ids))
    if len(rest) > MAX_REASON:
        raise Refusal("long-reason", MAX_REASON)
    at = len(text) - len(rest)
    return {
        name: {"size": _size_seen(findings[name], exchange.comment, snapshot), "reason_at": at}
        for name in ids
    }


def _split(text: str, findings: Mapping[str, Finding]) -> tuple[list[str], str]:
    """The ids that open the text, and the rest. A space joins them only before an id that we know."""
    ids: dict[str, None] = {}
    at = 0
    while match := _ID.match(text, at):
        name = match[2].lower()
        if ids and "," not in match[1] and name not in findings:
            break
        ids[name], at = None, match.end()
    return list(ids), text[at:].lstrip(",: \t") if ids else text


def _size_seen(finding: Finding, command: Comment, snapshot: Snapshot) -> int:
    """The size that our comments showed when the command was written. An event carries no commit."""
    sizes = []
    for comment, size, before in _shown(finding.id, snapshot):
        if comment.created <= command.created:
            raced = comment.edited is not None and comment.edited > command.created
            sizes.append(min(size, before) if raced else size)
    return max(sizes, default=finding.now)


def _shown(name: str, snapshot: Snapshot) -> Iterator[tuple[Comment, int, int]]:
    """Each comment of ours that gives the finding's size, with that size and the one it gave before."""
    for comment in (thread.comments[0] for thread in snapshot.threads):
        fields = markers.read_marker(comment, markers.FINDING)
        if fields and fields["id"] == name:
            yield comment, fields["size"], fields.get("before", fields["size"])
    for comment in snapshot.comments:
        fields = markers.read_marker(comment, markers.SUMMARY)
        if fields and (size := fields["sizes"].get(name)) is not None:
            yield comment, size, fields.get("before", {}).get(name, size)


def _state(finding: Finding, size: int, needs_edits: bool) -> State:
    if finding.state in ("proposed", "accepted"):
        return "committed"
    if not needs_edits:
        # A row that is in the branch and yet covers nothing was taken off the base since.
        return "revoked" if finding.state == "gating" else "committed"
    return "grown" if finding.now > size else "standing"
