"""Spares the grammar the definitions that another version of the file has too. They are copied from that.

A gap is a run of unchanged definitions of one owner, less the first and the last. Those two are parsed.
If both come out as they did in the other version, and under a like owner, so would all between them.
"""

from __future__ import annotations

from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING, NamedTuple

from ripwire_action.languages import Language
from ripwire_action.model.symbols import Symbol
from ripwire_action.symbols.gaps import Gap, Parse, marks, parse_between
from ripwire_action.symbols.outline import Entry
from ripwire_action.symbols.reuse import Kept, kept_runs

if TYPE_CHECKING:
    from tree_sitter import Node


class _Loan(NamedTuple):
    # Where it is in this version.
    gap: Gap
    kept: Kept
    # The other version's.
    entries: Sequence[Entry]
    guards: tuple[Entry, Entry]


def borrow(path: str, language: Language, data: bytes, lender: Parse) -> Parse | None:
    """The entries in its gaps keep the lender's nodes. None if the file is better parsed whole."""
    if language.section or lender.root.has_error:
        return None
    loans = _loans(language, lender, kept_runs(lender.syntax.text, data))
    parse = parse_between(path, language, data, [loan.gap for loan in loans])
    entries = parse and _filled(parse.entries, loans)
    return parse._replace(entries=entries) if parse and entries else None


def _loans(language: Language, lender: Parse, kept: Sequence[Kept]) -> list[_Loan]:
    data, root, entries = lender.syntax.text, lender.root, lender.entries
    starts = [entry.definition.span.start_byte for entry in entries]
    loans, taken = [], bytearray(len(entries))
    for run, members in _runs(language, entries, kept):
        first, inner, last = (entries[members[index]] for index in (0, -2, -1))
        holder = root.descendant_for_byte_range(starts[members[0]], last.definition.span.end_byte)
        if holder is None or taken[members[0]]:
            continue
        start, stop = (_line_after(data, holder, entry.definition.span) for entry in (first, inner))
        if start and stop and start < stop <= starts[members[-1]]:
            low, high = bisect_left(starts, start), bisect_left(starts, stop)
            taken[low:high] = b"\1" * (high - low)
            line = first.symbol.line + data.count(b"\n", starts[members[0]], start) + run.line_shift
            lines = range(line, line + data.count(b"\n", start, stop))
            gap = Gap(range(start + run.shift, stop + run.shift), lines)
            loans.append(_Loan(gap, run, entries[low:high], (first, last)))
    return sorted(loans, key=lambda loan: loan.gap.lines.start)


def _runs(
    language: Language, entries: Sequence[Entry], kept: Sequence[Kept]
) -> Iterator[tuple[Kept, list[int]]]:
    """The unchanged definitions of each owner, outer ones first. None in code, or that may be exported."""
    lines = [run.lines.start for run in kept]
    groups: dict[tuple[int, int], list[int]] = defaultdict(list)
    for index, (symbol, _, owner) in enumerate(entries):
        if not (owner.in_code or owner.in_function or (language.exports and not owner.definition)):
            number = bisect_right(lines, symbol.line) - 1
            if number >= 0 and symbol.end_line < kept[number].lines.stop:
                groups[number, id(owner)].append(index)
    return ((kept[number], members) for (number, _), members in groups.items() if len(members) > 2)


def _line_after(data: bytes, holder: Node, span: Node) -> int:
    """Where the line after the definition's statement starts. 0 if other code runs across that place."""
    statement = holder.first_child_for_byte(span.start_byte)
    offset = data.find(b"\n", statement.end_byte - 1) + 1 if statement else 0
    following = holder.first_child_for_byte(offset) if offset else None
    return offset if following and following.start_byte >= offset else 0


def _filled(entries: Sequence[Entry], loans: Sequence[_Loan]) -> list[Entry] | None:
    """All of this version's entries. None if a guard differs."""
    starts = [entry.definition.span.start_byte for entry in entries]
    merged: list[Entry] = []
    done = 0
    for loan in loans:
        for guard in loan.guards:
            start = guard.definition.span.start_byte + loan.kept.shift
            there = entries[bisect_left(starts, start) : bisect_right(starts, start)]
            if marks(guard) not in map(marks, there):
                return None
        place, lines = bisect_left(starts, loan.gap.offsets.start), loan.kept.line_shift
        merged += entries[done:place]
        merged += [
            Entry(_moved(symbol, lines), definition, owner) for symbol, definition, owner in loan.entries
        ]
        done = place
    return [*merged, *entries[done:]]


def _moved(symbol: Symbol, lines: int) -> Symbol:
    # Several times as quick as `replace`, and most symbols of a large file pass through here.
    copy = object.__new__(Symbol)
    vars(copy).update(vars(symbol), line=symbol.line + lines, end_line=symbol.end_line + lines)
    return copy
