"""What the templates of threads and of the summary draw on, beside the thing that they show."""

import hashlib
import re
from dataclasses import replace
from functools import cached_property

from ripwire_action.kinds import KINDS
from ripwire_action.model.findings import Finding
from ripwire_action.model.pull import Comment, Snapshot, Thread
from ripwire_action.model.record import record
from ripwire_action.model.report import Report, ShownNote
from ripwire_action.review import excerpt, links, markers
from ripwire_action.review.templates import render_template

# A marker's name and its `id`: what a thread is about, wherever its line goes.
Topic = tuple[str, str]


def topic_of(about: Finding | ShownNote) -> Topic:
    if isinstance(about, Finding):
        return markers.FINDING, about.id
    return markers.NOTE, hashlib.sha256(ascii((about.note.target, about.note.text)).encode()).hexdigest()[:12]


def claim(comment: Comment, name: str) -> dict[str, object] | None:
    """A marker of ours that someone may have edited: good only for finding the comment to write over."""
    return markers.read_marker(replace(comment, tampered=False), name)


@record
class Page:
    report: Report
    # None off a pull request, where there is nothing to link to or to reply to.
    snapshot: Snapshot | None = None

    def render(self, template: str, **values: object) -> str:
        shared = {"page": self, "report": self.report, "kinds": KINDS, "excerpt": excerpt}
        return re.sub(r"\n{3,}", "\n\n", render_template(template, **shared, **values))

    @cached_property
    def threads(self) -> dict[Topic, list[Thread]]:
        """Ours. A topic has several only if two runs raced."""
        found: dict[Topic, list[Thread]] = {}
        for thread in self.snapshot.threads if self.snapshot else ():
            for name in (markers.FINDING, markers.NOTE):
                if thread.comments and (fields := claim(thread.comments[0], name)):
                    found.setdefault((name, str(fields.get("id"))), []).append(thread)
        return found

    def thread_url(self, about: Finding | ShownNote) -> str | None:
        threads = self.threads.get(topic_of(about))
        return threads[0].comments[0].url if threads else None

    def line_url(self, path: str, line: int | None = None, at_base: bool = False) -> str | None:
        if self.snapshot is None:
            return None
        sha = self.report.base if at_base else self.snapshot.head
        return links.line(self.snapshot.repository_url, sha, self.report.in_repository(path), line)
