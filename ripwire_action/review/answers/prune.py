"""`/ripwire prune`: the edits that drop stale rows, save heals and lower loose rows."""

from ripwire_action.memory.screening import screen
from ripwire_action.model.report import Pruning, Report
from ripwire_action.review.answers.exchanges import Exchange
from ripwire_action.review.answers.request import Facts, Request, fitting, in_place


def requests(exchange: Exchange, facts: Facts) -> list[Request]:
    edits = tuple(edit for pruning in proposed(facts.report) for edit in in_place(pruning.edits))
    return [Request("prune", "standing" if edits else "committed", edits=edits, subject="prune")]


def proposed(report: Report) -> list[Pruning]:
    return fitting(proposable(report), lambda pruning: in_place(pruning.edits))


def proposable(report: Report) -> list[Pruning]:
    return [
        pruning
        for pruning in report.prunings
        if pruning.edits and not any(screen(line) for edit in pruning.edits for line in edit.lines)
    ]
