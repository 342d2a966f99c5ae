"""Parses two versions of a file only around their differences. What lies in the gaps is not outlined.

Gaps are cut at blank lines, by indentation. One is kept only if it closes every string, comment and bracket
that it opens, and if the definition after it, its guard, comes out the same in both versions.
"""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from ripwire_action.languages import Language
from ripwire_action.model.symbols import Symbol
from ripwire_action.symbols.gaps import Gap, Parse, marks, parse_between
from ripwire_action.symbols.outline import Entry
from ripwire_action.symbols.reuse import Kept, kept_runs
from ripwire_action.symbols.stripping import can_strip, is_closed, stripped
from ripwire_action.symbols.words import among, spaced, word_of

# A shorter run is quicker to parse than to check.
_LEAST_BYTES = 1000
# The top level, a type, and a type in a namespace.
_LEVELS = 3
# After a blank line and comments, the indentation of an annotation, or of a line that opens a definition.
_PARAGRAPH = (
    rb"\n\n(?=(?:[ \t]*+%b.*+\n)*+([ \t]*+)(?:[@\[]|#\[|/\*\*|(?=\w).{0,200}?(?:%b|class |impl|mod )))"
)


class _Paragraph(NamedTuple):
    start: int
    indent: int


class _Cut(NamedTuple):
    """A gap, as the head has it."""

    gap: Gap
    guard_end: int
    kept: Kept

    def at_base(self) -> "_Cut":
        offsets, lines = self.gap
        moved = Gap(_shifted(offsets, self.kept.shift), _shifted(lines, self.kept.line_shift))
        return _Cut(moved, self.guard_end + self.kept.shift, self.kept)


def parse_around(path: str, language: Language, base: bytes, head: bytes) -> tuple[Parse, Parse] | None:
    """Each version's parse. None if the file is better parsed whole."""
    # An export may stand far from its definition.
    if language.exports or not can_strip(language.name):
        return None
    kept = kept_runs(head, base)
    cuts = sorted((cut for run in kept for cut in _cuts_in(language, head, run)), key=_start)
    # Only a parse shows which cuts fell inside a function, and which hide a namesake.
    for _ in range(3):
        after = parse_between(path, language, head, [cut.gap for cut in cuts])
        if after is None:
            return None
        sound = [cut for cut in cuts if _guard(after, cut)]
        if sound == cuts:
            before = parse_between(path, language, base, [cut.at_base().gap for cut in cuts])
            if before is None:
                return None
            touched = [*_touched(after, kept), *_touched(before, list(map(_at_base, kept)))]
            sound = [cut for cut in cuts if _is_sound(cut, before, after, touched)]
            if sound == cuts:
                return before, after
        cuts = sound
    return None


def _cuts_in(language: Language, data: bytes, run: Kept) -> Iterator[_Cut]:
    pattern = re.compile(_PARAGRAPH % (language.line_comment, b"|".join(language.openings)))
    matches = pattern.finditer(data, run.offsets.start - 2, run.offsets.stop)
    paragraphs = [_Paragraph(match.end(), len(match[1])) for match in matches]
    for start, stop, guard_end in _closed_runs(language, data, paragraphs, _LEVELS):
        line = run.lines.start + data.count(b"\n", run.offsets.start, start)
        yield _Cut(
            Gap(range(start, stop), range(line, line + data.count(b"\n", start, stop))), guard_end, run
        )


def _closed_runs(
    language: Language, data: bytes, paragraphs: Sequence[_Paragraph], levels: int
) -> Iterator[tuple[int, int, int]]:
    """The start and end of the least indented paragraphs but the last two, and the end of the guard."""
    if not levels or not paragraphs or paragraphs[-1].start - paragraphs[0].start < _LEAST_BYTES:
        return
    indent = min(each.indent for each in paragraphs)
    outer = [place for place, each in enumerate(paragraphs) if each.indent == indent]
    sections = list(pairwise([-1, *outer, len(paragraphs)]))
    if len(outer) > 2:
        start, stop, guard_end = (paragraphs[outer[place]].start for place in (0, -2, -1))
        if stop - start >= _LEAST_BYTES and _stands_alone(language, data[start:stop], indent):
            yield start, stop, guard_end
            del sections[1:-2]
    for opening, following in sections:
        yield from _closed_runs(language, data, paragraphs[opening + 1 : following], levels - 1)


def _stands_alone(language: Language, text: bytes, indent: int) -> bool:
    # What is never closed takes the mark at the end with it.
    code = stripped(language.name, text + b"\0")
    leaves_its_block = indent and re.search(rb"\n[ \t]{0,%d}+[^\s\0]" % (indent - 1), code)
    return code.endswith(b"\0") and is_closed(code) and not leaves_its_block


def _guard(parse: Parse, cut: _Cut) -> Entry | None:
    """None unless the gap lies between the definitions of a file or a type."""
    start, stop = cut.gap.offsets.start, cut.gap.offsets.stop
    place = bisect_left(parse.entries, stop, key=lambda entry: entry.definition.span.start_byte)
    holder = parse.root.descendant_for_byte_range(start, stop)
    for guard in parse.entries[place : place + 1]:
        is_in_code = guard.owner.in_code or guard.owner.in_function
        if (
            holder
            and not is_in_code
            and guard.definition.span.end_byte <= min(cut.guard_end, holder.end_byte)
        ):
            return guard
    return None


def _is_sound(cut: _Cut, before: Parse, after: Parse, touched: Sequence[Symbol]) -> bool:
    old, new = _guard(before, cut.at_base()), _guard(after, cut)
    if not old or not new or marks(old) != marks(new):
        return False
    text = after.syntax.text[cut.gap.offsets.start : cut.gap.offsets.stop]
    return not any(_may_define(text, new.owner.names, symbol) for symbol in touched)


def _may_define(text: bytes, owners: tuple[str, ...], namesake: Symbol) -> bool:
    """An overload's signature, and so its full name, depends on all the others."""
    if namesake.owners[: len(owners)] != owners:
        return False
    names = " ".join((*namesake.owners[len(owners) :], namesake.name.removesuffix("(anonymous)")))
    words = word_of(names.encode()).split()
    return all(map(text.__contains__, words)) and among(spaced(text), words).issuperset(words)


def _touched(parse: Parse, kept: Sequence[Kept]) -> Iterator[Symbol]:
    """The functions that differ, but for those in other functions."""
    for symbol, _, owner in parse.entries:
        if symbol.form == "function" and not owner.in_function:
            place = bisect_right(kept, symbol.line, key=lambda run: run.lines.start)
            if not place or symbol.end_line >= kept[place - 1].lines.stop:
                yield symbol


def _at_base(run: Kept) -> Kept:
    return Kept(
        _shifted(run.lines, run.line_shift), _shifted(run.offsets, run.shift), -run.line_shift, -run.shift
    )


def _start(cut: _Cut) -> int:
    return cut.gap.offsets.start


def _shifted(numbers: range, by: int) -> range:
    return range(numbers.start + by, numbers.stop + by)
