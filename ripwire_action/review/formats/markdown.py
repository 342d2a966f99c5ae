"""The summary as a document of its own, and as the job's summary."""

from ripwire_action.model.report import Report
from ripwire_action.review.page import Page
from ripwire_action.review.summary import LONGEST_BODY, summary


def render(report: Report) -> str:
    return summary(Page(report), LONGEST_BODY - 1) + "\n"
