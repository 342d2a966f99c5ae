"""The writes that bring the threads and the summary up to date. On the same state there are none."""

from typing import Any

from ripwire_action.model.pull import Snapshot
from ripwire_action.model.report import Report
from ripwire_action.model.writes import EditComment, PostComment, Write
from ripwire_action.review import markers
from ripwire_action.review.page import Page, claim
from ripwire_action.review.summary import LONGEST_BODY, has_news, summary
from ripwire_action.review.threads import Threads, earlier_size

# So that the marker leaves most of the comment to what people read.
_MOST_SIZES = 1_000


def plan_threads(report: Report, snapshot: Snapshot) -> list[Write]:
    return Threads(report, snapshot).plan()


def plan_summary(report: Report, snapshot: Snapshot) -> list[Write]:
    """Plan it once the threads are posted and read back, so that it links to them."""
    existing = [comment for comment in snapshot.comments if claim(comment, markers.SUMMARY) is not None]
    if not (existing or has_news(report)):
        return []
    old = markers.read_marker(existing[0], markers.SUMMARY) if existing else None
    marker = _marker(report, old or {})
    body = markers.marked(summary(Page(report, snapshot), LONGEST_BODY - len(marker) - 1), marker)
    if not existing:
        return [PostComment(body)]
    # There are two only if two runs raced. Neither may be left showing an old verdict.
    return [EditComment(comment.id, body, in_thread=False) for comment in existing if comment.body != body]


def _marker(report: Report, old: dict[str, Any]) -> str:
    sizes = {finding.id: finding.now for finding in report.findings[:_MOST_SIZES]}
    shown, before = old.get("sizes", {}), old.get("before", {})
    earlier = {id: earlier_size(now, shown.get(id), before.get(id)) for id, now in sizes.items()}
    before = {id: size for id, size in earlier.items() if size is not None}
    return markers.marker(markers.SUMMARY, sizes=sizes, before=before)
