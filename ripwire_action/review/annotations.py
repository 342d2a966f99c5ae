"""Workflow commands that mark the diff, for a token that cannot comment."""

from collections.abc import Iterator

from ripwire_action.kinds import KINDS
from ripwire_action.model.findings import Finding
from ripwire_action.model.report import Report, ShownNote
from ripwire_action.review import wording
from ripwire_action.review.escape import clip, terminal

# The runner shows no more than this of each level from one step, and no more of a message.
_MOST = 10
_LONGEST = 4096
_IN_PROPERTY = str.maketrans({"%": "%25", ":": "%3A", ",": "%2C"})

# Path, line, title and message.
Mark = tuple[str, int, str, str]


def annotations(report: Report) -> list[str]:
    levels = {"error": _errors(report), "warning": _warnings(report), "notice": _notices(report)}
    return [
        _command(level, report, mark)
        for level, marks in levels.items()
        for _, mark in zip(range(_MOST), marks, strict=False)
    ]


def _errors(report: Report) -> Iterator[Mark]:
    for finding in report.having("gating"):
        accept = f'Or accept it: ripwire-action ack {finding.id} --reason "..."'
        yield _finding(finding, f"{KINDS[finding.kind].fix} {accept}")
    yield from ((bad.path, bad.line, "invalid line", bad.why) for bad in report.problems if bad.added)


def _warnings(report: Report) -> Iterator[Mark]:
    for proposal in report.proposals:
        if not proposal.approved:
            said = " ".join(map(wording.sentence, (proposal.allows, *proposal.cautions)))
            yield proposal.path, proposal.line, "awaits approval", said
    yield from ((slot.path, slot.line, "slot", wording.SLOT) for slot in report.slots)
    yield from ((file.path, 1, "not analysed", file.why) for file in report.skipped)
    yield from ((bad.path, bad.line, "ignored line", bad.why) for bad in report.problems if not bad.added)


def _notices(report: Report) -> Iterator[Mark]:
    yield from (_note(shown, shown.path) for shown in report.notes if shown.path and shown.note.text)
    for finding in (*report.having("accepted"), *report.having("advisory")):
        yield _finding(finding, f"Reason: {finding.row.reason}" if finding.row else "")


def _finding(finding: Finding, more: str) -> Mark:
    # An annotation can stand only on a line of the head.
    places = [(cause.path, cause.line) for cause in finding.causes if not cause.deleted]
    path, line = places[0] if places else (finding.symbol.path, 1 if finding.removed else finding.symbol.line)
    return path, line, wording.headline(finding), f"{wording.described(finding)} {more}"


def _note(shown: ShownNote, path: str) -> Mark:
    said = f'"{shown.note.text}" {wording.note_flag(shown)}'
    return path, min(shown.lines, default=1), f"note of {shown.note.date}", said


def _command(level: str, report: Report, mark: Mark) -> str:
    path, line, title, message = mark
    path, title = (terminal(text).translate(_IN_PROPERTY) for text in (report.in_repository(path), title))
    message = clip(terminal(message).strip(), _LONGEST).replace("%", "%25")
    return f"::{level} file={path},line={max(line, 1)},title=ripwire%3A {title}::{message}"
