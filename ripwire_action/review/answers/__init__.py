"""Answers every command once, and keeps each answer and its suggestions true to the head."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace

from ripwire_action.memory.targets import BadTarget
from ripwire_action.model.pull import Snapshot
from ripwire_action.model.report import Report
from ripwire_action.model.repository import Commit
from ripwire_action.model.writes import Write
from ripwire_action.review.answers import ack, note, prune, replies
from ripwire_action.review.answers.exchanges import CLOSED, MOST_COMMANDS, Exchange, read_exchanges
from ripwire_action.review.answers.replies import Decision
from ripwire_action.review.answers.request import Facts, Refusal, Request, fitting
from ripwire_action.review.slots import Wanted
from ripwire_action.review.suggestions import declined, plan_suggestions
from ripwire_action.symbols.change import Change

_VERBS: dict[str, Callable[[Exchange, Facts], list[Request]]] = {
    "ack": ack.requests,
    "note": note.requests,
    "prune": prune.requests,
}


def wants_prune(snapshot: Snapshot) -> bool:
    """Whether the report should hold the whole tree's prunings, not only the change's."""
    return any(exchange.command.verb == "prune" for exchange in read_exchanges(snapshot).open)


def commits_needed(snapshot: Snapshot) -> set[str]:
    """The earlier heads that hold a line which a new note is on, and which a push has since changed."""
    return {
        commit
        for exchange in read_exchanges(snapshot).open
        if exchange.command.verb == "note" and not exchange.answer
        if exchange.thread and exchange.thread.outdated and (commit := exchange.thread.comments[0].commit)
    }


def plan_answers(
    report: Report, snapshot: Snapshot, change: Change, head: Commit, *, can_commit: bool
) -> list[Write]:
    """To be carried out in order, before any thread or summary is edited. A slot commit comes alone."""
    facts = Facts(report, snapshot, change, head)
    exchanges = read_exchanges(snapshot)
    decisions = _settle([_follow(exchange, facts) for exchange in exchanges.open], declined(snapshot))
    proposed = fitting(
        (decision for decision in decisions if decision.edits), lambda decision: decision.edits
    )
    may_commit = can_commit and snapshot.head_takes_commits and not snapshot.draft
    wanted = [one for decision in proposed for one in _wanted(decision, may_commit)]
    plan = plan_suggestions(wanted, report, snapshot, change.head.tree)
    if plan.commit:
        return [plan.commit]
    suggested = {one.request for one in wanted}
    # Suggestions go first, so that no answer points to one that is not there.
    writes = plan.writes
    for decision in decisions:
        keys = {decision.key(request) for request in decision.standing}
        writes += replies.plan_reply(decision, _route(keys, suggested, plan.unplaced, snapshot), facts)
    for key, answer in exchanges.withdrawn.items():
        writes += replies.plan_withdrawal(key, answer)
    return writes


def _follow(exchange: Exchange, facts: Facts) -> Decision:
    verb = exchange.command.verb
    if exchange.crowded:
        return Decision(exchange, refusal=Refusal("many-commands", MOST_COMMANDS))
    try:
        return Decision(exchange, _VERBS[verb](exchange, facts) if verb in _VERBS else [])
    except Refusal as refusal:
        return Decision(exchange, refusal=refusal)
    except BadTarget as error:
        return Decision(exchange, refusal=Refusal("told", str(error)))


def _settle(decisions: Sequence[Decision], turned_down: set[str]) -> list[Decision]:
    """Sets what the head says of each request against its past, and against later requests."""
    latest = {
        request.subject: decision.key(request) for decision in decisions for request in decision.requests
    }

    def settled(decision: Decision, request: Request) -> Request:
        answer, key = decision.exchange.answer, decision.key(request)
        if answer and (state := answer.requests[request.name]["state"]) in CLOSED:
            return replace(request, state=state)
        if request.state == "committed":
            return request if answer else replace(request, state="covered")
        if request.subject and latest[request.subject] != key:
            return replace(request, state="replaced")
        return (
            replace(request, state="declined")
            if request.state == "standing" and key in turned_down
            else request
        )

    return [replace(one, requests=[settled(one, request) for request in one.requests]) for one in decisions]


def _wanted(decision: Decision, may_commit: bool) -> Iterator[Wanted]:
    person = decision.exchange.comment.author
    # Anyone can open a pull request between two branches that they cannot push to.
    may_commit = may_commit and person is not None and person.can_write
    movable = decision.exchange.command.verb != "prune"
    for request in decision.standing:
        yield from (Wanted(edit, decision.key(request), may_commit, movable) for edit in request.edits)


def _route(keys: set[str], suggested: set[str], unplaced: set[str], snapshot: Snapshot) -> replies.Route:
    if snapshot.draft:
        return "draft"
    if keys - suggested:
        return "queued"
    return "by-hand" if keys & unplaced else "suggested"
