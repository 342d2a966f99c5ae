"""The report for programs. Fields may be added within a schema, but never changed or removed."""

from dataclasses import asdict

from ripwire_action.model.findings import Finding
from ripwire_action.model.report import Proposal, Pruning, Report, ShownNote
from ripwire_action.model.symbols import Symbol
from ripwire_action.review import wording
from ripwire_action.review.escape import as_json

Fields = dict[str, object]


def render(report: Report) -> str:
    return as_json(report_fields(report))


def report_fields(report: Report) -> Fields:
    return {
        "schema": 1,
        "verdict": report.verdict,
        "outcome": wording.outcome(report),
        "base": report.base,
        "head": report.head,
        "root": report.root,
        "findings": [_finding(finding) for finding in report.findings],
        "proposals": [_proposal(proposal) for proposal in report.proposals],
        "improvements": [
            {"kind": better.kind, **_place(better.symbol), "was": better.was, "now": better.now}
            for better in report.improvements
        ],
        "notes": [note_fields(shown) for shown in report.notes],
        "stale": [stale_fields(pruning) for pruning in report.prunings if pruning.stale],
        "replacements": [_replacement(pruning) for pruning in report.prunings if not pruning.stale],
        "skipped": [asdict(file) for file in report.skipped],
        "problems": [asdict(problem) for problem in report.problems],
        "slots": [asdict(slot) for slot in report.slots],
        "trial": report.trial and asdict(report.trial),
    }


def note_fields(shown: ShownNote) -> Fields:
    return {
        "target": shown.note.target,
        "text": shown.note.text,
        "state": shown.state,
        "date": shown.note.date,
        "path": shown.path,
        "line": shown.symbol and shown.symbol.line,
        "symbol": shown.symbol and shown.symbol.full_name,
        "new_target": shown.new_target,
    }


def stale_fields(pruning: Pruning) -> Fields:
    return {"kind": pruning.row.kind, "key": pruning.row.key, "why": pruning.stale}


def _place(symbol: Symbol) -> Fields:
    return {"path": symbol.path, "line": symbol.line, "symbol": symbol.full_name}


def _finding(finding: Finding) -> Fields:
    return {
        "id": finding.id,
        "kind": finding.kind,
        "key": finding.key,
        **_place(finding.symbol),
        "was": finding.was,
        "now": finding.now,
        "origin": finding.origin,
        "state": finding.state,
        "why": finding.why,
        "detail": finding.detail,
        "bar": finding.bar,
        "removed": finding.removed,
        "exempt": finding.exempt,
        "original": finding.original and _place(finding.original),
        "causes": [asdict(cause) for cause in finding.causes],
        "reason": finding.row and finding.row.reason,
        "magnitude": finding.row and finding.row.magnitude,
        "limit": finding.limit and finding.limit.magnitude,
        "approvers": finding.approvers,
        "self_accepted": finding.self_accepted,
    }


def _proposal(proposal: Proposal) -> Fields:
    return {
        "path": proposal.path,
        "line": proposal.line,
        "approved": proposal.approved,
        "allows": proposal.allows,
        "reason": proposal.row and proposal.row.reason,
        "cautions": proposal.cautions,
        "approvers": proposal.approvers,
        "self_accepted": proposal.self_accepted,
    }


def _replacement(pruning: Pruning) -> Fields:
    old, new = pruning.row, pruning.replacement
    return {
        "kind": old.kind,
        "key": old.key,
        "magnitude": old.magnitude,
        "new_key": new and new.key,
        "new_magnitude": new and new.magnitude,
    }
