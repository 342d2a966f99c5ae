"""What the kinds that count sites in a function share, such as its handlers or its stubs."""

from collections.abc import Callable, Iterator, Sequence

from ripwire_action.kinds.costs import match_costs
from ripwire_action.model.findings import Cause, Measure
from ripwire_action.model.record import record
from ripwire_action.model.symbols import Cost, Metrics, Symbol
from ripwire_action.symbols.alignment import origins
from ripwire_action.symbols.change import Change, lines_of
from ripwire_action.symbols.codebase import Codebase


@record
class Sites:
    name: str
    find: Callable[[Metrics], Sequence[Cost]]

    def measure(self, change: Change, before: Symbol | None, symbol: Symbol) -> Iterator[Measure]:
        """The measure of one function, if its count moved. Its causes are the sites that are new."""
        now = self._sites(change.head, symbol)
        was = self._sites(change.base, before)
        if now and (donor := change.extractions.get(symbol)):
            # Only the sites that left the donor came along.
            left = len(self._sites(change.base, donor.base)) - len(self._sites(change.head, donor.head))
            if left >= len(now):
                return
            if left > 0:
                before, was = donor.base, self._sites(change.base, donor.base)[:left]
        if len(now) != len(was):
            lines = lines_of(change.head, symbol)
            added = _added(change, before, symbol, was, now) if len(now) > len(was) else []
            yield Measure(
                kind=self.name,
                symbol=symbol,
                before=before,
                origin="preexisting" if before else "new-symbol",
                was=len(was),
                now=len(now),
                causes=tuple(Cause(symbol.path, s.line, lines.get(s.line, ""), 1, s.why) for s in added),
            )

    def size(self, codebase: Codebase, symbols: tuple[Symbol, ...]) -> int | None:
        return len(self._sites(codebase, symbols[0])) or None

    def _sites(self, codebase: Codebase, symbol: Symbol | None) -> Sequence[Cost]:
        return self.find(codebase.metrics(symbol)) if symbol else ()


def _added(
    change: Change, before: Symbol | None, symbol: Symbol, was: Sequence[Cost], now: Sequence[Cost]
) -> list[Cost]:
    base_lines, head_lines = lines_of(change.base, before), lines_of(change.head, symbol)
    lines = origins(base_lines, head_lines) if was else {}
    old = match_costs(
        was,
        now,
        [
            (lambda site: (site.line, site.why), lambda site: (lines.get(site.line), site.why)),
            (lambda site: base_lines[site.line].strip(), lambda site: head_lines[site.line].strip()),
            (lambda site: site.why, lambda site: site.why),
        ],
    )
    return [site for place, site in enumerate(now) if place not in old]
