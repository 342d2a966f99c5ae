"""Keeps one thread for each finding and note that deserves one."""

import re
from collections.abc import Iterator
from itertools import islice
from typing import Any

from ripwire_action.model.findings import Finding
from ripwire_action.model.pull import Snapshot, Thread
from ripwire_action.model.report import Report, ShownNote
from ripwire_action.model.writes import EditComment, NewThread, PostReview, SetResolved, Write
from ripwire_action.review import markers
from ripwire_action.review.page import Page, Topic, topic_of
from ripwire_action.review.placement import Placement

MOST_OPEN = 30
_PERMALINK = re.compile(r"/blob/[0-9a-f]{40,64}/[^\s)]*\)")


class Threads:
    def __init__(self, report: Report, snapshot: Snapshot) -> None:
        self._report = report
        self._snapshot = snapshot
        self._page = Page(report, snapshot)
        self._unread = {file.path for file in report.skipped}
        subjects: list[Finding | ShownNote] = [*report.findings]
        subjects += (shown for shown in report.notes if shown.state != "quarantined")
        self._about = {topic_of(about): about for about in subjects}
        # In the order in which they get a place under the cap.
        self._live = {topic: about for topic, about in self._about.items() if about.state != "advisory"}

    def plan(self) -> list[Write]:
        writes = [
            write
            for topic, threads in self._page.threads.items()
            for thread in threads
            for write in self._update(topic, thread)
        ]
        return writes if self._snapshot.draft else [*writes, *self._open()]

    def _update(self, topic: Topic, thread: Thread) -> Iterator[Write]:
        comment = thread.comments[0]
        old = markers.read_marker(comment, topic[0]) or {}
        if topic in self._about:
            body = self._body(self._about[topic], old)
        elif old.get("path") in self._unread:
            yield from _edit(thread, self._last_words(topic, old, "unmeasured"))
            return
        elif old:
            body = self._last_words(topic, old, "gone")
        else:
            return
        # Only as the state changes: a token may be unable to resolve, and a person may have reopened it.
        # It goes before the edit that records the change, so that a run cut short loses nothing.
        if topic not in self._live and not thread.resolved and not old.get("settled"):
            yield SetResolved(thread.id, True)
        yield from _edit(thread, body)

    def _open(self) -> Iterator[Write]:
        gating, lesser = self._open_threads(gating=True), self._open_threads(gating=False)
        urgent = list(islice(self._openings(gating=True), max(MOST_OPEN - len(gating), 0)))
        room = MOST_OPEN - len(gating) - len(lesser) - len(urgent)
        # Only as a gating thread opens, since a token may be unable to resolve. A discussion goes last.
        lesser.sort(key=lambda thread: len(thread.comments) == 1)
        for _ in range(min(-room, len(urgent))):
            yield SetResolved(lesser.pop().id, True)
        openings = [*urgent, *islice(self._openings(gating=False), max(room, 0))]
        yield from (opening for opening in openings if isinstance(opening, SetResolved))
        if new := tuple(opening for opening in openings if isinstance(opening, NewThread)):
            yield PostReview(new)

    def _topics(self, gating: bool) -> list[Topic]:
        return [topic for topic, about in self._live.items() if (about.state == "gating") == gating]

    def _open_threads(self, gating: bool) -> list[Thread]:
        threads = (thread for topic in self._topics(gating) for thread in self._page.threads.get(topic, ()))
        return [thread for thread in threads if not thread.resolved]

    def _openings(self, gating: bool) -> Iterator[NewThread | SetResolved]:
        """What would give each an open thread. One that a person resolved stays so."""
        placement = Placement(self._report, self._snapshot)
        for topic in self._topics(gating):
            about = self._live[topic]
            if threads := self._page.threads.get(topic):
                if all(thread.resolved and thread.resolved_by_us for thread in threads):
                    yield SetResolved(threads[0].id, False)
            elif at := placement.anchor(about):
                yield NewThread(at.path, at.line, self._body(about, {}), on_deleted_line=at.deleted)

    def _body(self, about: Finding | ShownNote, old: dict[str, Any]) -> str:
        name, id = topic_of(about)
        fields: dict[str, object] = {"id": id}
        if isinstance(about, Finding):
            symbol = about.symbol
            fields |= {
                "kind": about.kind,
                "symbol": symbol.full_name[:500],
                "path": symbol.path,
                "size": about.now,
            }
            if (before := earlier_size(about.now, old.get("size"), old.get("before"))) is not None:
                fields["before"] = before
        if about.state == "advisory":
            fields["settled"] = True
        return markers.marked(self._page.render(f"{name}.md.j2", about=about), markers.marker(name, **fields))

    def _last_words(self, topic: Topic, old: dict[str, Any], fate: str) -> str:
        """For what the report no longer holds. All that is known of it is in its marker."""
        fields = old | {"settled": fate == "gone"}
        body = self._page.render("gone.md.j2", name=topic[0], fields=old, fate=fate)
        return markers.marked(body, markers.marker(topic[0], **fields))


def earlier_size(now: int, shown: int | None, before: int | None) -> int | None:
    """The last other size that was shown, which may be the one that a command's writer saw."""
    return before if shown == now else shown


def _edit(thread: Thread, body: str) -> Iterator[Write]:
    comment = thread.comments[0]
    # A permalink to an earlier head is still a good link.
    if _PERMALINK.sub("", comment.body) != _PERMALINK.sub("", body):
        yield EditComment(comment.id, body, in_thread=True)
