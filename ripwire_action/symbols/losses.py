"""Sets aside what cannot be compared, because one side of it could not be parsed, and names it."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import chain

from ripwire_action.model.repository import FileChange
from ripwire_action.model.symbols import Pair, Skipped, Symbol
from ripwire_action.symbols.codebase import Codebase, is_measured
from ripwire_action.symbols.damage import Version
from ripwire_action.symbols.matching import functions

_NAMES_SHOWN = 5
# The share of its lines that a function may be said to have brought along.
_MOVED = 0.8


def set_aside(
    base: Codebase, head: Codebase, files: Sequence[FileChange], pairs: Sequence[Pair]
) -> tuple[list[Pair], list[Skipped]]:
    """The pairs that can be trusted, and what became of the rest."""
    sides = [(Version(base, file.base), Version(head, file.head)) for file in files]
    by_base = {file.base: place for place, file in enumerate(files)}
    by_head = {file.head: place for place, file in enumerate(files)}
    lost: list[list[Pair]] = [[] for _ in files]
    trusted: list[list[Pair]] = [[] for _ in files]
    unread = _Unread(sides)
    for pair in pairs:
        homes = [by_base[pair.base.path]] if pair.base else []
        homes += [by_head[pair.head.path]] if pair.head else []
        is_lost = pair.edited and _is_lost(pair, sides[homes[0]][0], sides[homes[-1]][1])
        is_lost = is_lost or bool(pair.head and not pair.base and unread.held(pair.head))
        (lost if is_lost else trusted)[homes[-1]].append(pair)
    accounts = (
        _account(base, *versions, lost[place], trusted[place]) for place, versions in enumerate(sides)
    )
    return list(chain.from_iterable(trusted)), list(chain.from_iterable(accounts))


class _Unread:
    """The code that could not be parsed at base. A function that seems new may have moved out of it."""

    def __init__(self, sides: Iterable[tuple[Version, Version]]) -> None:
        self._lines: set[str] = set()
        self._left: set[str] = set()
        for before, after in sides:
            if lines := before.unread_lines():
                self._lines |= lines
                self._left |= lines.difference(
                    map(str.strip, after.file.lines) if after.file else after.unread_lines()
                )

    def held(self, symbol: Symbol) -> bool:
        """Its heading has left that code, which had nearly all of its lines."""
        if not self._left:
            return False
        lines = [line.strip() for line in symbol.source.decode().split("\n")]
        heading = next((line for line in lines if symbol.name in line), None)
        return heading in self._left and sum(line in self._lines for line in lines) >= _MOVED * len(lines)


def _is_lost(pair: Pair, before: Version, after: Version) -> bool:
    if pair.base and pair.head:
        if not is_measured(pair.head):
            return False
        if before.overruns(pair.base) or after.overruns(pair.head):
            return True
        if before.garbles(pair.base) or after.garbles(pair.head):
            # The same gap on both sides hides the same code. Mended, it would look like growth.
            return before.garbles(pair.base) != after.garbles(pair.head)
        return after.cuts_short(pair.head, pair.base) and not before.cuts_short(pair.base, pair.base)
    if pair.base:
        return after.hides(pair.base, before)
    return pair.head is not None and before.hides(pair.head, after)


def _account(
    base: Codebase, before: Version, after: Version, lost: Sequence[Pair], trusted: Sequence[Pair]
) -> Iterator[Skipped]:
    if after.path is None:
        return
    earlier = dict.fromkeys(pair for pair in lost if not pair.base or before.misreads(pair.base))
    now = functions([pair.base for pair in lost if pair not in earlier])
    changed = [symbol for symbol in now if not after.keeps(symbol, before)]
    # Where an error has lost code, the numbers of an edited function that it touches may be too low.
    doubtful = functions([pair.base for pair in trusted if pair.edited and after.touches(pair.head)])
    spoilt = _spoilt(before, after, trusted)
    needs_review = any(not base.role(symbol) for symbol in (*changed, *doubtful, *spoilt))
    if after.skipped:
        yield Skipped(after.path, after.skipped.why, needs_review)
    elif now:
        yield Skipped(
            after.path, f"a syntax error keeps {_names(changed or now)} from being measured", needs_review
        )
    elif after.garbled and not before.garbled:
        yield Skipped(
            after.path, f"a syntax error at line {min(after.garbled)} hides some of its code", needs_review
        )
    elif spoilt:
        why = f"a bracket or quote with no partner may hide code of {_names(spoilt)}"
        yield Skipped(after.path, why, needs_review)
    if unknown := functions([pair.head for pair in earlier]):
        yield Skipped(
            after.path, f"{_names(unknown)} could not be measured at base, and so cannot be compared"
        )


def _spoilt(before: Version, after: Version, pairs: Sequence[Pair]) -> list[Symbol]:
    """The edited functions that a lost bracket may have spoilt. The parser often notices only further on."""
    if not after.has_lost_a_bracket(before):
        return []
    edited = (pair for pair in pairs if pair.edited)
    return functions(
        [pair.base for pair in edited if after.has_error_after(pair.head.line if pair.head else 0)]
    )


def _names(symbols: Sequence[Symbol]) -> str:
    names = ", ".join(f"`{symbol.full_name}`" for symbol in symbols[:_NAMES_SHOWN])
    return f"{names} and {len(symbols) - _NAMES_SHOWN} more" if symbols[_NAMES_SHOWN:] else names
