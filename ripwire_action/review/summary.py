"""The summary: everything in the report, within the size of one comment."""

import bisect
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from ripwire_action.model.report import Report
from ripwire_action.review.page import Page

LONGEST_BODY = 65_536
# Every section keeps its first few rows before any section keeps more.
_FIRST_ROWS = 5
# More than this could never fit, and are not worth rendering to find that out.
_MOST_ROWS = 1_200


@dataclass(frozen=True)
class Section:
    rows: Sequence[object]
    total: int

    @property
    def cut(self) -> int:
        return self.total - len(self.rows)


def has_news(report: Report) -> bool:
    return bool(report.trial) or any(_sections(Page(report)).values())


def summary(page: Page, room: int = LONGEST_BODY) -> str:
    sections = _sections(page)
    order = [name for name, rows in sections.items() for _ in rows[:_FIRST_ROWS]]
    order += [name for name, rows in sections.items() for _ in rows[_FIRST_ROWS:]]

    def keeping(rows: int) -> str:
        kept = Counter(order[:rows])
        shown = {name: Section(rows[: kept[name]], len(rows)) for name, rows in sections.items()}
        return page.render("summary.md.j2", **shown)

    most = min(len(order), _MOST_ROWS)
    if len(whole := keeping(most)) <= room:
        return whole
    return keeping(bisect.bisect_right(range(1, most), room, key=lambda rows: len(keeping(rows))))


def _sections(page: Page) -> dict[str, Sequence[object]]:
    """From the last to be cut to the first."""
    report = page.report
    gating = report.having("gating")
    return {
        "invalid": [problem for problem in report.problems if problem.added],
        "proposals": sorted(
            report.proposals, key=lambda proposal: (proposal.approved, not proposal.cautions)
        ),
        "gating": gating,
        "slots": report.slots,
        "unmeasured": [file for file in report.skipped if file.needs_review],
        "covered": [*report.having("proposed"), *report.having("accepted")],
        "flips": report.trial.flips if report.trial else (),
        "notes": report.notes,
        "skipped": [file for file in report.skipped if not file.needs_review],
        "ignored": [problem for problem in report.problems if not problem.added],
        "prunings": report.prunings,
        "advisory": report.having("advisory"),
        "improvements": report.improvements,
        "threadless": [finding for finding in gating if not page.thread_url(finding)],
    }
