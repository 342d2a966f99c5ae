"""The report on a terminal. What gates comes last, where the eye lands."""

from collections.abc import Iterator

from ripwire_action.kinds import KINDS
from ripwire_action.model.findings import Finding
from ripwire_action.model.report import Report
from ripwire_action.review import excerpt, wording
from ripwire_action.review.escape import terminal

BOLD, DIM, RED, GREEN, YELLOW, CYAN = "1", "2", "1;31", "1;32", "1;33", "36"
_COLOURS = {
    "gating": RED,
    "proposed": YELLOW,
    "accepted": GREEN,
    "advisory": CYAN,
    "fail": RED,
    "pending": YELLOW,
    "pass": GREEN,
}

# A line is its pieces, each with its colour. They are joined by a space.
Line = list[tuple[str, str]]


def render(report: Report, colour: bool) -> str:
    blocks = [
        list(_improvements(report)),
        list(_upkeep(report)),
        list(_notes(report)),
        [_title(report, finding) for finding in report.having("advisory")],
        [line for finding in report.findings for line in _covered(report, finding)],
        list(_proposals(report)),
        *(list(_gating(report, finding)) for finding in report.having("gating")),
        list(_faults(report)),
        [[(_COLOURS[report.verdict], f"{report.verdict}:"), ("", wording.outcome(report))]],
    ]
    return "\n".join("".join(_paint(line, colour) for line in block) for block in blocks if block)


def _paint(line: Line, colour: bool) -> str:
    pieces = [(style, terminal(text)) for style, text in line if text]
    return (
        " ".join(f"\x1b[{style}m{text}\x1b[0m" if colour and style else text for style, text in pieces) + "\n"
    )


def _entry(label: str, style: str, place: str, text: str) -> Line:
    return [(style, f"{label:8}"), (BOLD, place), ("", text)]


def _more(text: str, style: str = "") -> Line:
    return [("", " " * 8), (style, text)]


def _title(report: Report, finding: Finding) -> Line:
    symbol = finding.symbol
    place = f"{report.in_repository(symbol.path)}:{symbol.line}"
    said = f"{symbol.full_name}: {wording.headline(finding)}"
    line = _entry(finding.state, _COLOURS[finding.state], place, said)
    return [*line, ("", finding.detail and f"({finding.detail.rstrip('.')})"), (DIM, f"[{finding.id}]")]


def _gating(report: Report, finding: Finding) -> Iterator[Line]:
    yield _title(report, finding)
    yield _more(wording.grounds(finding))
    if limit := finding.limit:
        yield _more(f"Accepted up to {limit.magnitude}: {limit.reason}", DIM)
    if original := finding.original:
        yield _more(f"Copies {original.full_name} at {report.in_repository(original.path)}:{original.line}.")
    for source in excerpt.lines(finding):
        yield [
            *_more(source.place, DIM),
            (RED if source.deleted else GREEN, source.sign),
            ("", source.text),
            (YELLOW, f" ← {source.cost}"),
        ]
    if rest := excerpt.rest(finding):
        yield _more(rest, DIM)
    yield [*_more("Fix:", BOLD), ("", KINDS[finding.kind].fix)]
    yield [*_more("Or accept:", BOLD), (CYAN, f'ripwire-action ack {finding.id} --reason "..."')]


def _covered(report: Report, finding: Finding) -> Iterator[Line]:
    if finding.row and finding.state in ("proposed", "accepted"):
        yield _title(report, finding)
        yield _more(f"up to {finding.row.magnitude}: {finding.row.reason}", DIM)


def _proposals(report: Report) -> Iterator[Line]:
    for proposal in report.proposals:
        place = f"{report.in_repository(proposal.path)}:{proposal.line}"
        label, style = ("approved", GREEN) if proposal.approved else ("proposal", YELLOW)
        yield _entry(label, style, place, proposal.allows)
        yield from (_more(wording.sentence(caution), YELLOW) for caution in proposal.cautions)
    if report.trial:
        yield _entry("trial", CYAN, "", wording.trial(report.trial))


def _improvements(report: Report) -> Iterator[Line]:
    for better in report.improvements:
        place = f"{report.in_repository(better.symbol.path)}:{better.symbol.line}"
        said = f"{better.symbol.full_name}: {better.kind} {better.was} → {better.now}"
        yield _entry("improved", GREEN, place, said)


def _upkeep(report: Report) -> Iterator[Line]:
    yield from (_entry("ledger", CYAN, "", wording.pruning(pruning)) for pruning in report.prunings)
    if report.prunings:
        yield [*_more("To update the ledger:", BOLD), (CYAN, "ripwire-action prune")]


def _notes(report: Report) -> Iterator[Line]:
    for shown in report.notes:
        yield _entry("note", CYAN, shown.note.target, shown.note.date and f"({shown.note.date})")
        if shown.note.text:
            yield _more(f"> {shown.note.text}")
        if flag := wording.note_flag(shown):
            yield _more(flag, YELLOW)
        if shown.new_target:
            yield _more(f"Its new target: {shown.new_target}")


def _faults(report: Report) -> Iterator[Line]:
    for file in report.skipped:
        yield _entry("skipped", YELLOW, report.in_repository(file.path), file.why)
    for slot in report.slots:
        place = f"{report.in_repository(slot.path)}:{slot.line}"
        yield _entry("slot", YELLOW, place, wording.SLOT)
    for problem in report.problems:
        label, style = ("invalid", RED) if problem.added else ("ignored", YELLOW)
        yield _entry(label, style, f"{report.in_repository(problem.path)}:{problem.line}", problem.why)
