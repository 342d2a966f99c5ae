"""Words each answer, and plans the write that posts it or brings it up to date."""

import hashlib
import os
import shlex
from collections.abc import Iterator, Sequence
from typing import Literal
from urllib.parse import urlencode

from ripwire_action.model.memory import Edit
from ripwire_action.model.record import record
from ripwire_action.model.writes import EditComment, PostComment, Write
from ripwire_action.review import links, markers
from ripwire_action.review.answers import ack, prune
from ripwire_action.review.answers.exchanges import ANSWER, Answer, Exchange
from ripwire_action.review.answers.request import Facts, Refusal, Request
from ripwire_action.review.suggestions import content
from ripwire_action.review.templates import render_template

Route = Literal["suggested", "by-hand", "draft", "queued"]

# Field: `to`, the key of a request whose finding grew.
_AGAIN = "again"
_LONGEST_URL = 4000


@record
class Decision:
    exchange: Exchange
    requests: Sequence[Request] = ()
    refusal: Refusal | None = None

    @property
    def standing(self) -> list[Request]:
        return [request for request in self.requests if request.state == "standing"]

    @property
    def edits(self) -> tuple[Edit, ...]:
        return tuple(edit for request in self.standing for edit in request.edits)

    def key(self, request: Request) -> str:
        return f"{self.exchange.key}:{request.name}"


def plan_reply(decision: Decision, route: Route, facts: Facts) -> list[Write]:
    exchange = decision.exchange
    remembered = {request.name: {**request.terms, "state": request.state} for request in decision.requests}
    body = markers.marked(
        _text(decision, route, facts), markers.marker(ANSWER, to=exchange.key, requests=remembered)
    )
    if exchange.answer is None:
        return [PostComment(body, exchange.reply_to)]
    return [*_ask_again(decision, exchange.answer, facts), *_update(exchange.answer, body)]


def plan_withdrawal(key: str, answer: Answer) -> list[Write]:
    # The marker stays as it was: a failed look-up of write access looks the same, and passes.
    marker = markers.marker(ANSWER, to=key, requests=answer.requests)
    return _update(answer, markers.marked(render_template("answers/withdrawn.md.j2"), marker))


def _update(answer: Answer, body: str) -> list[Write]:
    return [] if body == answer.comment.body else [EditComment(answer.comment.id, body, answer.in_thread)]


def _ask_again(decision: Decision, answer: Answer, facts: Facts) -> Iterator[Write]:
    """In a new comment, because an edit notifies nobody."""
    exchange = decision.exchange
    comments = exchange.thread.comments if exchange.thread else facts.snapshot.comments
    asked = {fields["to"] for comment in comments for fields in markers.read_markers(comment, _AGAIN)}
    grown = [
        request
        for request in decision.requests
        if request.state == "grown" != answer.requests[request.name]["state"]
        and decision.key(request) not in asked
    ]
    if grown:
        text = render_template("answers/again.md.j2", exchange=exchange, grown=grown)
        marks = (markers.marker(_AGAIN, to=decision.key(request)) for request in grown)
        yield PostComment(markers.marked(text, *marks), exchange.reply_to)


def _text(decision: Decision, route: Route, facts: Facts) -> str:
    verb = decision.exchange.command.verb
    values = {"exchange": decision.exchange, "report": facts.report, "snapshot": facts.snapshot}
    if decision.refusal:
        return render_template("answers/refusal.md.j2", refusal=decision.refusal, **values)
    if not decision.requests:
        return render_template(f"answers/{'check' if verb == 'check' else 'help'}.md.j2", **values)
    if verb == "prune":
        values |= {"prunings": prune.proposed(facts.report), "total": len(prune.proposable(facts.report))}
    offer = _offer(decision, route, facts) if decision.edits else None
    return render_template(f"answers/{verb}.md.j2", requests=decision.requests, offer=offer, **values)


def _offer(decision: Decision, route: Route, facts: Facts) -> dict[str, object]:
    """What a person needs in order to commit the edits, by any route."""
    snapshot, name = facts.snapshot, decision.edits[0].path
    path = facts.report.in_repository(name)
    lines = "\n".join(sorted({line for edit in decision.edits for line in edit.lines}))
    # GitHub's anchor for a file in the diff. The suggestion's own address is not known until it is posted.
    anchor = hashlib.sha256(os.fsencode(path)).hexdigest()
    return {
        "route": route,
        "path": path,
        "lines": lines,
        "removes": sorted({edit.line + at for edit in decision.edits for at in range(edit.removes)}),
        "after_slot": bool(facts.report.slots),
        "diff_url": f"{snapshot.repository_url}/pull/{snapshot.number}/files#diff-{anchor}",
        "edit_url": _edit_url(name, lines, facts),
        "is_new": facts.change.head.tree.read(name) is None,
        "local": shlex.join(["ripwire-action", *_local_arguments(decision)]),
    }


def _edit_url(name: str, lines: str, facts: Facts) -> str | None:
    repository, tree = facts.snapshot.head_repository_url, facts.change.head.tree
    branch, path = links.url_path(facts.snapshot.head_branch), facts.report.in_repository(name)
    if repository is None:
        return None
    if tree.read(name) is not None:
        return f"{repository}/edit/{branch}/{links.url_path(path)}"
    empty = f"{repository}/new/{branch}?{urlencode({'filename': os.fsencode(path)})}"
    filled = f"{empty}&" + urlencode({"value": content(tree, name) + os.fsencode(f"{lines}\n")})
    return filled if len(filled) <= _LONGEST_URL else empty


def _local_arguments(decision: Decision) -> list[str]:
    command, terms = decision.exchange.command, decision.standing[0].terms
    if command.verb == "ack":
        reason = ack.reason(decision.exchange, terms)
        option = [f"--reason={reason}"] if reason.startswith("-") else ["--reason", reason]
        return ["ack", *(request.name for request in decision.standing), *option]
    if command.verb == "note":
        arguments = [terms["target"], command.text[terms["text_at"] :]]
        return ["note", *(["--"] if any(word.startswith("-") for word in arguments) else []), *arguments]
    return ["prune"]
