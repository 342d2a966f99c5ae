"""Says in words what each proposed row would allow, and what a reviewer should know first."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from ripwire_action.gate.policy_change import proposal
from ripwire_action.gate.rows import Rows
from ripwire_action.memory.audit import pull_request, revocations
from ripwire_action.memory.ledger import row_key
from ripwire_action.memory.moves import Moves
from ripwire_action.memory.staleness import Bars
from ripwire_action.memory.survey import Survey
from ripwire_action.model.findings import Finding
from ripwire_action.model.memory import LEDGER, Row
from ripwire_action.model.report import Proposal
from ripwire_action.model.repository import Commit, History
from ripwire_action.model.symbols import Symbol
from ripwire_action.symbols.change import compare
from ripwire_action.symbols.codebase import Codebase
from ripwire_action.symbols.roles import Roles


def row_proposals(
    rows: Rows, findings: Sequence[Finding], moves: Moves, history: History, bars: Bars
) -> Iterator[Proposal]:
    """`history` is the base tip's."""
    largest = {finding.row: finding for finding in sorted(findings, key=lambda finding: finding.now)}
    by_key = {(finding.kind, finding.key): finding for finding in findings}
    homes = moves.homes_of([row for row in rows.proposed if row not in largest])
    in_force = {row_key(row): row for row in rows.in_force}
    revoked = revocations(history, rows.proposed)
    for row, approval in rows.proposed.items():
        finding = largest.get(row) or by_key.get((row.kind, row.key))
        symbol = finding.symbol if finding else homes[row].symbols[0] if row in homes else None
        cautions = list(_fit(row, finding))
        commit = revoked.get(row_key(row))
        if commit and _still_stood(row, commit, history, moves.change.base.roles, bars):
            cautions.append(_revoked(commit))
        allows = _allows(row, symbol, in_force.get(row_key(row)))
        yield replace(proposal(LEDGER, row.line, allows, approval), row=row, cautions=tuple(cautions))


def _allows(row: Row, symbol: Symbol | None, old: Row | None) -> str:
    where = f"`{symbol.full_name}` in `{symbol.path}`" if symbol else f"the symbol with key `{row.key}`"
    size = f" up to {row.magnitude}" if row.magnitude else ""
    raised = f", where the limit is now {old.magnitude}" if old and old.magnitude != row.magnitude else ""
    return f"Allows {row.kind}{size} for {where}{raised}."


def _fit(row: Row, finding: Finding | None) -> Iterator[str]:
    if finding is None or (finding.row != row and finding.now <= row.magnitude):
        yield "It matches no finding that needs it."
    elif row.magnitude > finding.now:
        yield f"It is larger than its finding, which is {finding.now}."
    elif row.magnitude < finding.now:
        yield f"It is too small to cover its finding, which is {finding.now}."


def _still_stood(row: Row, commit: Commit, history: History, roles: Roles, bars: Bars) -> bool:
    """A row that was dropped once its finding had gone was pruned, not revoked."""
    then = Codebase(history.tree(commit.sha), roles)
    [standing] = Survey(Moves(compare(then, then, history, commit.time)), bars).standings([row])
    return bool(standing.symbols) and not standing.stale


def _revoked(commit: Commit) -> str:
    number = pull_request(commit)
    where = f"`{commit.sha[:7]}`" + (f" (pull request {number})" if number else "")
    return f"The base revoked this row in {where}, while its finding still stood."
