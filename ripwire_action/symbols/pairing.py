"""Decides which base symbol each head symbol is. The surest evidence is used first."""

from collections import defaultdict
from collections.abc import Hashable, Sequence
from operator import attrgetter

from ripwire_action.model.symbols import Pair, Symbol
from ripwire_action.symbols.likeness import Index, Likeness, Runs
from ripwire_action.symbols.matching import Matching, Place, functions, place
from ripwire_action.symbols.moves import (
    follow_owners,
    join_between_neighbours,
    join_moved,
    join_moved_names,
    join_unwrapped,
    part_chance_renames,
)
from ripwire_action.symbols.parse import SourceFile

Versions = tuple[SourceFile | None, SourceFile | None]


def pair_symbols(files: Sequence[Versions]) -> list[Pair]:
    """Every outlined symbol of these files: those at head in source order, then the removed ones."""
    matching = Matching(file for versions in files for file in versions if file)
    both = [(base.outlined, head.outlined) for base, head in files if base and head]
    bases = [symbol for base, _ in files if base for symbol in base.outlined]
    heads = [symbol for _, head in files if head for symbol in head.outlined]
    for before, after in both:
        _join_in_place(matching, before, after)
    join_moved(matching, matching.free(bases), matching.free(heads))
    # In most files, every base symbol has its partner by now.
    for before, after in (each for each in both if matching.free(each[0])):
        matching.join_closest(before, after, lambda symbol: (symbol.form, symbol.owners, symbol.name))
        join_between_neighbours(matching, functions(before), functions(after))
    part_chance_renames(matching, [base for before, _ in both for base in before])
    follow_owners(matching, bases, heads)
    for before, _ in both:
        _part_new_overloads(matching, before)
    join_unwrapped(matching, bases)
    join_moved_names(matching, bases, heads)
    return _pairs(matching, bases, heads)


def _join_in_place(matching: Matching, bases: Sequence[Symbol], heads: Sequence[Symbol]) -> None:
    matching.join_equal(bases, heads, attrgetter("owners", "name", "source"))
    bases, heads = matching.free(bases), matching.free(heads)
    matching.join_closest(bases, heads, lambda symbol: (symbol.form, symbol.full_name, symbol.has_body))
    _follow_taken_names(matching, functions(bases), functions(heads))


def _follow_taken_names(matching: Matching, bases: Sequence[Symbol], heads: Sequence[Symbol]) -> None:
    """Mend a pair whose name has passed to another function of the file, as when two swap names."""
    if len(bases) + len(heads) <= 2:
        return
    # Every edited function passes through here, and lines are far cheaper than tokens.
    lines = {symbol: _unnamed_lines(symbol) for symbol in (*bases, *heads)}
    index = Index({base: lines[base] for base in bases})
    sources = {}
    for head in filter(matching.partner.__contains__, heads):
        own = Likeness.of(lines[matching.partner[head]], lines[head])
        for base, likeness in reversed(index.nearest(lines[head])):
            if base.name != head.name and _is_closer(likeness, own):
                sources[head] = base
    # A source that is still there under its own name was copied, not renamed.
    taken = [head for head, base in sources.items() if matching.partner.get(base, head) in sources]
    for head in taken:
        matching.part(head)
    for head in taken:
        matching.join(sources[head], head)


def _part_new_overloads(matching: Matching, bases: Sequence[Symbol]) -> None:
    """An overload that is more like one that stayed is new, and no successor of one that went."""
    overloads: dict[Hashable, list[Symbol]] = defaultdict(list)
    for base in functions(each for each in bases if each.signature):
        if base in matching.partner and matching.partner[base].name == base.name:
            overloads[base.owners, base.name].append(base)
    for group in overloads.values():
        changed = {base for base in group if matching.partner[base].signature not in ("", base.signature)}
        stayed = matching.index(base for base in group if changed and base not in changed)
        for base in changed:
            head = matching.partner[base]
            own = matching.likeness(base, head).overall
            if any(other.overall > own + 0.1 for _, other in stayed.nearest(matching.runs(head))):
                matching.part(base)


def _is_closer(other: Likeness, own: Likeness) -> bool:
    """A function that still holds its old self has only grown, unless it is now exactly the other."""
    if other.overall == 1:
        return own.overall < 1
    return own.kept < 0.8 and other.overall >= max(0.7, own.overall + 0.25)


def _unnamed_lines(symbol: Symbol) -> Runs:
    lines = symbol.source.replace(symbol.name.encode() + b"(", b"(").split(b"\n")
    return frozenset(hash(line.strip()) for line in lines)


def _pairs(matching: Matching, bases: Sequence[Symbol], heads: Sequence[Symbol]) -> list[Pair]:
    pairs = []
    holders: set[Place] = set()
    # Members come before their owners, so that a large owner is seldom read whole.
    for head in reversed(heads):
        base = matching.partner.get(head)
        edited = base is None or base.source != head.source
        if edited and base and head.form != "type":
            edited = (head.path, (*head.owners, head.name)) in holders or matching.differ(base, head)
        if edited and (head.form != "type" or not base):
            holders.add(place(head))
        pairs.append(Pair(base, head, edited))
    pairs.reverse()
    return pairs + [Pair(base, None, True) for base in matching.free(bases)]
