"""The commit status."""

from ripwire_action.model.pull import Status
from ripwire_action.model.report import Report
from ripwire_action.review import wording
from ripwire_action.review.escape import terminal

_STATES = {"fail": "failure", "pending": "pending", "pass": "success"}
_LONGEST = 140


def status_for(report: Report) -> Status:
    return Status(_STATES[report.verdict], description(wording.outcome(report)))


def description(text: str) -> str:
    """GitHub refuses a description that is too long, or that holds a four-byte character."""
    text = terminal(text).encode("ascii", "replace").decode()
    return text if len(text) <= _LONGEST else text[: _LONGEST - 3] + "..."
