"""Plain-text phrases that several outputs share."""

from ripwire_action.model.findings import Finding
from ripwire_action.model.report import Proposal, Pruning, Report, ShownNote, Trial
from ripwire_action.review.escape import clip, terminal

SLOT = "A slot is waiting here. Commit the suggestion on it, or delete the line."
_UNITS = {"duplication": "tokens", "new-clone-of-reused-helper": "callers"}
_STALE = {
    "target-gone": "its symbol is gone",
    "finding-gone": "its finding is gone",
    "foreign-scope": "it was written for another part of the repository",
}
_STATES = {
    "gating": "This gates the merge",
    "advisory": "This does not gate",
    "proposed": "Proposed",
    "accepted": "Accepted",
}
_NOTE_FLAGS = {
    "current": "",
    "changed": "The code has changed since this was written.",
    "dangling": "This change removes or renames what the note is on.",
    "quarantined": "This note is quarantined, so its text is withheld.",
}


def count(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def size(finding: Finding) -> str:
    """Such as "12 → 23". Empty where the numbers would tell a reader nothing."""
    if finding.now in (0, finding.was):
        return ""
    grew = finding.was or (finding.before and not finding.original)
    said = f"{finding.was} → {finding.now}" if grew else str(finding.now)
    return f"{said} {_UNITS[finding.kind]}" if finding.kind in _UNITS else said


def sentence(clause: str) -> str:
    return clause[:1].upper() + clause[1:].rstrip(".") + "."


def outcome(report: Report) -> str:
    """Why the verdict is what it is, in ASCII and in none of the pull request's own words."""
    return " ".join(_failures(report) or _waits(report) or [_passes(report)])


def _failures(report: Report) -> list[str]:
    said = []
    if gating := len(report.having("gating")):
        said.append(f"{count(gating, 'finding')} to fix or accept.")
    for path in dict.fromkeys(problem.path for problem in report.problems if problem.added):
        said.append(f"Mend {path}.")
    return said


def _waits(report: Report) -> list[str]:
    said = []
    if report.slots:
        said.append(f"{count(len(report.slots), 'suggestion')} to commit.")
    if proposals := sum(not proposal.approved for proposal in report.proposals):
        reviewers = "a reviewer" if report.approvals < 2 else f"{report.approvals} reviewers"
        said.append(f"{count(proposals, 'proposal')} for {reviewers} to approve.")
    if unmeasured := {file.path for file in report.skipped if file.needs_review and not file.approved}:
        said.append(f"{count(len(unmeasured), 'file')} can no longer be measured: a reviewer must approve.")
    return said


def _passes(report: Report) -> str:
    tally = [
        f"{len(found):,} {state}" for state in ("accepted", "advisory") if (found := report.having(state))
    ]
    said = f"Nothing gates ({', '.join(tally)})." if report.findings else "Nothing got worse."
    unread = {file.path for file in report.skipped}
    return f"{said} {count(len(unread), 'file')} not analysed." if unread else said


def headline(finding: Finding) -> str:
    """Such as "complexity 12 → 23"."""
    return f"{finding.kind} {size(finding)}".strip()


def approval(approved: Finding | Proposal) -> str:
    """Who stands behind a row, if that was settled in this pull request."""
    said = ["self-accepted"] if approved.self_accepted else []
    if approved.approvers:
        said.append("approved by " + ", ".join(f"`{login}`" for login in approved.approvers))
    return ", ".join(said)


def pruning(pruned: Pruning) -> str:
    """What has become of a row."""
    row, new = pruned.row, pruned.replacement
    name = pruned.symbol.full_name if pruned.symbol else row.locator or row.key
    if pruned.stale:
        return f"The {row.kind} row for `{name}` is stale: {_STALE[pruned.stale]}."
    if new and new.magnitude < row.magnitude:
        return f"The {row.kind} row for `{name}` can tighten from {row.magnitude} to {new.magnitude}."
    return f"The {row.kind} row for `{name}` followed a rename or a move, and can be saved with its new key."


def note_flag(shown: ShownNote) -> str:
    """What a reader should know before trusting a note."""
    return _NOTE_FLAGS[shown.state]


def trial(tried: Trial) -> str:
    said = (
        f"Of {count(tried.replayed, 'recent merge')}, the policy in force blocks {tried.blocked_before} "
        f"and this one would block {tried.blocked_after}."
    )
    if not tried.replayed:
        said = "No past merge was replayed."
    return f"{said} {sentence(tried.cut_short)}" if tried.cut_short else said


def described(finding: Finding) -> str:
    """A finding in full, for where there is no layout."""
    said = [f"`{finding.symbol.full_name}`: {headline(finding)}."]
    said += [sentence(finding.detail)] if finding.detail else []
    return " ".join([*said, grounds(finding)])


def grounds(finding: Finding) -> str:
    return f"{_STATES[finding.state]} because {finding.why}."


def allowance(finding: Finding) -> str:
    """How far a finding's row goes, and on whose word."""
    limit = f"up to {finding.row.magnitude}" if finding.row and finding.row.magnitude else ""
    word = "awaits approval" if finding.state == "proposed" else approval(finding)
    return ", ".join(filter(None, (limit, word)))


def approvers_needed(report: Report) -> str:
    return "a reviewer approves" if report.approvals < 2 else f"{report.approvals} reviewers approve"


def retarget(shown: ShownNote) -> str:
    """The command that moves a dangling note."""
    return clip(terminal(f"/ripwire note {shown.new_target}: {shown.note.text}"), 5000)
