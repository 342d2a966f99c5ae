"""`/ripwire prune`: the edits that drop stale rows, save heals and lower loose rows."""

from ripwire_action.memory.screening import screen
from ripwire_action.model.memory import LEDGER, Edit
from ripwire_action.model.report import Pruning, Report
from ripwire_action.review.answers.exchanges import Exchange
from ripwire_action.review.answers.request import Facts, Request, fitting


def requests(exchange: Exchange, facts: Facts) -> list[Request]:
    edits = tuple(edit for pruning in proposed(facts.report) for edit in _in_place(pruning))
    return [Request("prune", "standing" if edits else "committed", edits=edits, subject="prune")]


def proposed(report: Report) -> list[Pruning]:
    return fitting(proposable(report), _in_place)


def proposable(report: Report) -> list[Pruning]:
    return [
        pruning
        for pruning in report.prunings
        if pruning.edits and not any(screen(line) for edit in pruning.edits for line in edit.lines)
    ]


def _in_place(pruning: Pruning) -> tuple[Edit, ...]:
    """A re-keyed row stays on its line: as two suggestions, one click could drop it and add nothing."""
    lines = tuple(line for edit in pruning.edits for line in edit.lines)
    removed = [edit.line + offset for edit in pruning.edits for offset in range(edit.removes)]
    return tuple(Edit(LEDGER, line, 1, lines if line == removed[0] else ()) for line in removed)
