"""The changed lines that cost the most, laid out as a small diff."""

from dataclasses import replace

from ripwire_action.model.findings import Cause, Finding
from ripwire_action.model.record import record
from ripwire_action.review import wording
from ripwire_action.review.escape import clip, terminal

_MOST_LINES = 6
# What a review comment shows without scrolling, and the least of it that is left for the source.
_WIDTH = 92
_SOURCE_WIDTH = 46


@record
class Line:
    """Each column is padded to the width of its widest."""

    deleted: bool
    place: str
    text: str
    cost: str

    @property
    def sign(self) -> str:
        return "-" if self.deleted else "+"


def lines(finding: Finding) -> list[Line]:
    causes = sorted(_ranked(finding)[:_MOST_LINES], key=lambda cause: (cause.path, cause.line))
    sources = [cause.text.expandtabs(2).rstrip() for cause in causes]
    margin = min((len(text) - len(text.lstrip()) for text in sources if text), default=0)
    room = _WIDTH - max((len(_cost(cause)) for cause in causes), default=0)
    texts = [clip(terminal(text[margin:]), room) for text in sources]
    places = [_place(finding, cause) for cause in causes]
    return [
        Line(
            cause.deleted, place.rjust(max(map(len, places))), text.ljust(max(map(len, texts))), _cost(cause)
        )
        for cause, place, text in zip(causes, places, texts, strict=True)
    ]


def diff(finding: Finding) -> str:
    """With no line numbers, so that a push which only shifts the lines changes nothing."""
    texts = [f"{line.sign} {line.text}  ← {line.cost}" for line in lines(finding)]
    block = [text.ljust(max(map(len, texts))) for text in texts]
    return "\n".join([*block, f"  {left}"] if (left := rest(finding)) else block)


def rest(finding: Finding) -> str:
    """What the excerpt leaves out."""
    left = _ranked(finding)[_MOST_LINES:]
    if not left:
        return ""
    amount = sum(cause.amount for cause in left)
    return f"and {wording.count(len(left), 'more line')}" + (f" ({amount:+})" if amount else "")


def _ranked(finding: Finding) -> list[Cause]:
    """One cause for each line, the costliest first."""
    by_line: dict[tuple[str, int, bool], list[Cause]] = {}
    for cause in finding.causes:
        by_line.setdefault((cause.path, cause.line, cause.deleted), []).append(cause)
    return sorted(map(_joined, by_line.values()), key=lambda cause: -cause.amount)


def _joined(causes: list[Cause]) -> Cause:
    why = ", ".join(dict.fromkeys(cause.why for cause in causes))
    return replace(causes[0], amount=sum(cause.amount for cause in causes), why=why)


def _place(finding: Finding, cause: Cause) -> str:
    return str(cause.line) if cause.path == finding.symbol.path else terminal(f"{cause.path}:{cause.line}")


def _cost(cause: Cause) -> str:
    cost = f"{cause.amount:+} {cause.why}" if cause.amount else cause.why
    return clip(terminal(cost), _WIDTH - _SOURCE_WIDTH)
