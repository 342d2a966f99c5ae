"""Plans the slot commit, or else the suggestions: one live thread for each, and no other."""

from collections.abc import Iterator, Mapping, Sequence

from ripwire_action.memory import ledger, notes
from ripwire_action.model.memory import LEDGER, NOTES
from ripwire_action.model.pull import Snapshot, Thread
from ripwire_action.model.record import record
from ripwire_action.model.report import Report
from ripwire_action.model.repository import Tree
from ripwire_action.model.writes import CommitSlots, EditComment, NewThread, PostReview, SetResolved, Write
from ripwire_action.review import markers
from ripwire_action.review.slots import Layout, Suggestion, Wanted
from ripwire_action.review.templates import render_template

# Field: `requests`, the keys of those that it serves. A suggestion that is closed has no such field.
SUGGESTION = "suggestion"

_HEADERS = {LEDGER: ledger.HEADER, NOTES: notes.HEADER}
_MESSAGE = (
    "Make room for a ripwire suggestion\n\n"
    "GitHub takes a suggestion only on a line of the diff. This adds comment lines, and accepts nothing."
)


@record
class Plan:
    # If there is one, nothing else is written until the pull request is read again.
    commit: CommitSlots | None
    writes: list[Write]
    # The keys of the requests that are left to be made by hand.
    unplaced: set[str]


def content(tree: Tree, name: str) -> bytes:
    """The file that edits apply to. One that does not exist yet starts as its header."""
    return tree.read(name) or f"{_HEADERS[name]}\n".encode()


def plan_suggestions(wanted: Sequence[Wanted], report: Report, snapshot: Snapshot, head: Tree) -> Plan:
    layouts = {}
    for name in _HEADERS:
        path = report.in_repository(name)
        slots = [slot.line for slot in report.slots if slot.path == name]
        here = [one for one in wanted if one.edit.path == name]
        if slots or here:
            layouts[path] = Layout(content(head, name), snapshot.files.get(path), slots, here)
    files = {path: data for path, layout in layouts.items() if (data := layout.with_new_slots())}
    suggested = {
        (path, suggestion.start, suggestion.end): suggestion
        for path, layout in layouts.items()
        for suggestion in layout.suggestions()
    }
    return Plan(
        CommitSlots(files, _MESSAGE) if files else None,
        _reconcile(suggested, snapshot),
        {request for layout in layouts.values() for request in layout.unplaced},
    )


def declined(snapshot: Snapshot) -> set[str]:
    """The requests whose every current suggestion a person has resolved."""
    current = [(thread, requests) for thread, requests in _live(snapshot) if not thread.outdated]
    resolved = {
        request for thread, requests in current if _resolved_by_person(thread) for request in requests
    }
    return resolved - {request for thread, requests in current if not thread.resolved for request in requests}


def _live(snapshot: Snapshot) -> Iterator[tuple[Thread, list[str]]]:
    for thread in snapshot.threads:
        fields = markers.read_marker(thread.comments[0], SUGGESTION)
        if fields and "requests" in fields:
            yield thread, fields["requests"]


def _resolved_by_person(thread: Thread) -> bool:
    return thread.resolved and not thread.resolved_by_us


def _reconcile(suggested: Mapping[tuple[str, int, int], Suggestion], snapshot: Snapshot) -> list[Write]:
    missing = dict(suggested)
    writes: list[Write] = []
    for thread, requests in _live(snapshot):
        line = 0 if thread.outdated else thread.line or 0
        place = (thread.path, thread.start_line or line, line)
        suggestion, first = missing.get(place), thread.comments[0]
        if _resolved_by_person(thread):
            if suggestion and list(suggestion.requests) == requests:
                del missing[place]
        elif suggestion and not thread.resolved:
            del missing[place]
            if (body := _body(suggestion)) != first.body:
                writes.append(EditComment(first.id, body, in_thread=True))
        else:
            writes += _close(thread)
    threads = tuple(
        NewThread(path, end, _body(suggestion), start_line=start if start < end else None)
        for (path, start, end), suggestion in missing.items()
    )
    return [PostReview(threads), *writes] if threads and not snapshot.draft else writes


def _close(thread: Thread) -> list[Write]:
    """Takes the button away. The edit is last and is the record, as not every token may resolve."""
    body = markers.marked(render_template("answers/closed.md.j2"), markers.marker(SUGGESTION))
    edit = EditComment(thread.comments[0].id, body, in_thread=True)
    return [edit] if thread.resolved else [SetResolved(thread.id, True), edit]


def _body(suggestion: Suggestion) -> str:
    text = render_template(
        "answers/suggestion.md.j2", suggestion=suggestion, text="\n".join(suggestion.lines)
    )
    return markers.marked(text, markers.marker(SUGGESTION, requests=suggestion.requests))
