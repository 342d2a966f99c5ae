"""The summary: everything in the report, within the size of one comment."""

from collections import Counter
from collections.abc import Callable, Sequence

from ripwire_action.model.record import record
from ripwire_action.model.report import Report
from ripwire_action.review.page import Page

LONGEST_BODY = 65_536
# Every section keeps its first few rows before any section keeps more.
_FIRST_ROWS = 5
# About as many rows of a table as one comment holds.
_FIRST_TRY = 200


@record
class Section:
    rows: Sequence[object]
    total: int

    @property
    def cut(self) -> int:
        return self.total - len(self.rows)


def has_news(report: Report) -> bool:
    return bool(report.trial) or any(_sections(Page(report)).values())


def summary(page: Page, room: int) -> str:
    sections = _sections(page)
    order = [name for name, rows in sections.items() for _ in rows[:_FIRST_ROWS]]
    order += [name for name, rows in sections.items() for _ in rows[_FIRST_ROWS:]]

    def keeping(rows: int) -> str:
        kept = Counter(order[:rows])
        shown = {name: Section(rows[: kept[name]], len(rows)) for name, rows in sections.items()}
        return page.render("summary.md.j2", **shown)

    return _fullest(keeping, len(order), room)


def _fullest(keeping: Callable[[int], str], total: int, room: int) -> str:
    """Every row, or enough to nearly fill the room. Rendering is slow, so each try scales the last."""
    fit, too_many, best = 0, total + 1, None
    rows = min(total, _FIRST_TRY)
    while fit < rows < too_many:
        text = keeping(rows)
        if len(text) > room:
            too_many = rows
        elif len(text) > 0.9 * room:
            return text
        else:
            fit, best = rows, text
        scaled = min(total, int(rows * 0.95 * room / len(text)))
        rows = scaled if fit < scaled < too_many else (fit + too_many) // 2
    return best or keeping(0)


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
