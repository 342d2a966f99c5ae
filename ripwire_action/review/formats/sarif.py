"""SARIF 2.1.0. Accepted findings are left out, because code scanning ignores suppressions."""

import re
from importlib.metadata import version

from ripwire_action.kinds import KINDS
from ripwire_action.model.findings import Finding
from ripwire_action.model.report import Report
from ripwire_action.review import links, wording
from ripwire_action.review.escape import as_json, plain, terminal

_SCHEMA = "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json"
_LEVELS = {"gating": "error", "proposed": "warning", "advisory": "note"}


def render(report: Report) -> str:
    driver = {
        "name": "ripwire-action",
        "version": version("ripwire-action"),
        "informationUri": links.PROJECT,
        "rules": [_rule(name) for name in KINDS],
    }
    run = {
        "tool": {"driver": driver},
        "invocations": [{"executionSuccessful": True, "toolExecutionNotifications": _notifications(report)}],
        "results": [_result(report, finding) for finding in report.findings if finding.state in _LEVELS],
    }
    return as_json({"$schema": _SCHEMA, "version": "2.1.0", "runs": [run]})


def _rule(name: str) -> dict[str, object]:
    kind = KINDS[name]
    return {
        "id": name,
        "shortDescription": {"text": name.replace("-", " ").capitalize()},
        "fullDescription": {"text": kind.means},
        "help": {"text": f"{kind.fix} {kind.blind_spots}"},
        "helpUri": links.kind(name),
        "properties": {"tags": ["maintainability"]},
    }


def _result(report: Report, finding: Finding) -> dict[str, object]:
    symbol = finding.symbol
    related = [
        _location(report, cause.path, cause.line) | _message(cause.why)
        for cause in finding.causes
        if not cause.deleted
    ]
    if original := finding.original:
        related.append(_location(report, original.path, original.line) | _message("the original"))
    return {
        "ruleId": finding.kind,
        "level": _LEVELS[finding.state],
        **_message(wording.described(finding)),
        "locations": [_location(report, symbol.path, 1 if finding.removed else symbol.line)],
        "relatedLocations": [{"id": at, **place} for at, place in enumerate(related[:100], 1)],
        # The only fingerprint that code scanning reads. Ours holds no line, so an alert survives edits.
        "partialFingerprints": {"primaryLocationLineHash": finding.id},
    }


def _notifications(report: Report) -> list[dict[str, object]]:
    skipped = [(file.path, 1, "warning", f"Not analysed: {file.why}") for file in report.skipped]
    problems = [(bad.path, bad.line, "error" if bad.added else "warning", bad.why) for bad in report.problems]
    return [
        {"level": level, **_message(text), "locations": [_location(report, path, line)]}
        for path, line, level, text in skipped + problems
    ]


def _location(report: Report, path: str, line: int) -> dict[str, object]:
    artifact = {"uri": links.url_path(report.in_repository(path))}
    return {"physicalLocation": {"artifactLocation": artifact, "region": {"startLine": max(line, 1)}}}


def _message(text: str) -> dict[str, object]:
    # In SARIF's plain text, square brackets make a link.
    return {"message": {"text": re.sub(r"[\\\[\]]", r"\\\g<0>", terminal(text)), "markdown": plain(text)}}
