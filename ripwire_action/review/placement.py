"""Chooses the changed line that a thread stands on."""

from collections.abc import Iterator

from ripwire_action.model.findings import Finding
from ripwire_action.model.pull import ChangedFile, Snapshot
from ripwire_action.model.record import record
from ripwire_action.model.report import Report, ShownNote
from ripwire_action.model.symbols import Symbol
from ripwire_action.review.anchors import hunks


@record
class Anchor:
    path: str
    line: int
    # Then `line` is numbered as at base.
    deleted: bool
    # Where that is in the head's file.
    head_line: int


class Placement:
    def __init__(self, report: Report, snapshot: Snapshot) -> None:
        self._report = report
        self._at_head = snapshot.files
        # GitHub knows a renamed file by its new name alone, on its deleted lines too.
        self._at_base = {file.previous_path or file.path: file for file in snapshot.files.values()}

    def anchor(self, about: Finding | ShownNote) -> Anchor | None:
        found = self._for_finding(about) if isinstance(about, Finding) else self._for_note(about)
        return next(found, None)

    def _for_finding(self, finding: Finding) -> Iterator[Anchor]:
        for cause in finding.causes:
            lines = self._deleted(cause.path) if cause.deleted else self._added(cause.path)
            yield from (anchor for anchor in lines if anchor.line == cause.line)
        yield from self._in_symbol(finding.symbol, finding.removed)

    def _for_note(self, shown: ShownNote) -> Iterator[Anchor]:
        if shown.symbol:
            removed = shown.state == "dangling" and not shown.new_target
            added = self._added(shown.symbol.path)
            yield from (anchor for anchor in added if anchor.line in shown.lines)
            yield from self._in_symbol(shown.symbol, removed)
        elif shown.path:
            yield from self._added(shown.path)
            yield from self._deleted(shown.path)

    def _in_symbol(self, symbol: Symbol, removed: bool) -> Iterator[Anchor]:
        span = range(symbol.line, symbol.end_line + 1)
        if removed:
            yield from (anchor for anchor in self._deleted(symbol.path) if anchor.line in span)
            return
        yield from (anchor for anchor in self._added(symbol.path) if anchor.line in span)
        # Lines cut from its end stood above the line that now follows it.
        deleted = _deleted_in(self._at_head.get(self._report.in_repository(symbol.path)))
        yield from (anchor for anchor in deleted if anchor.head_line - 1 in span)

    def _added(self, path: str) -> Iterator[Anchor]:
        path = self._report.in_repository(path)
        for hunk in hunks(self._at_head.get(path)):
            yield from (Anchor(path, line, False, line) for line in hunk.added)

    def _deleted(self, path: str) -> Iterator[Anchor]:
        path = self._report.in_repository(path)
        return _deleted_in(self._at_base.get(path) or self._at_head.get(path))


def _deleted_in(file: ChangedFile | None) -> Iterator[Anchor]:
    if file:
        for hunk in hunks(file):
            yield from (Anchor(file.path, line, True, above) for line, above in hunk.deleted.items())
