"""Decides which base symbol each head symbol is. The surest evidence is used first."""

from collections import Counter, defaultdict
from collections.abc import Hashable, Sequence

from ripwire_action.model.symbols import Pair, Symbol
from ripwire_action.symbols.likeness import Likeness
from ripwire_action.symbols.matching import Matching
from ripwire_action.symbols.parse import SourceFile

Versions = tuple[SourceFile | None, SourceFile | None]
_Place = tuple[str, tuple[str, ...]]

# With fewer runs of tokens than this, unrelated functions are often alike.
_DISTINCTIVE = 12


def pair_symbols(files: Sequence[Versions]) -> list[Pair]:
    """Every symbol of these files: those at head in source order, then the removed ones."""
    matching = Matching(file for versions in files for file in versions if file)
    both = [(base.symbols, head.symbols) for base, head in files if base and head]
    bases = [symbol for base, _ in files if base for symbol in base.symbols]
    heads = [symbol for _, head in files if head for symbol in head.symbols]
    for before, after in both:
        _join_in_place(matching, before, after)
    _join_moved(matching, matching.free(bases), matching.free(heads))
    for before, after in both:
        matching.join_closest(before, after, lambda symbol: (symbol.form, symbol.owners, symbol.name))
    _follow_owners(matching, bases, heads)
    matching.join_equal(bases, heads, lambda symbol: _moved_name(matching, symbol))
    return _pairs(matching, bases, heads)


def _join_in_place(matching: Matching, bases: Sequence[Symbol], heads: Sequence[Symbol]) -> None:
    matching.join_equal(bases, heads, lambda symbol: (symbol.owners, symbol.name, symbol.source))
    bases, heads = matching.free(bases), matching.free(heads)
    matching.join_closest(bases, heads, lambda symbol: (symbol.form, symbol.full_name, symbol.has_body))
    _part_taken_names(matching, _functions(bases), _functions(heads))


def _part_taken_names(matching: Matching, bases: Sequence[Symbol], heads: Sequence[Symbol]) -> None:
    """Undo a pair whose name has passed to another function of the file, as when two swap names."""
    named = [head for head in heads if head in matching.partner]
    if len(bases) < 2 or not named:
        return
    index = matching.index(bases)
    sources = {}
    for head in named:
        own = matching.likeness(matching.partner[head], head).overall
        for base, likeness in index.nearest(matching.runs(head))[:3]:
            exact = likeness.overall == 1 > own
            closer = exact or likeness.overall >= max(0.7, own + 0.25)
            if closer and base.name != head.name and likeness.shared >= _DISTINCTIVE:
                sources[head] = base
    # A source that is still there under its own name was copied, not renamed.
    taken = [
        head
        for head, base in sources.items()
        if base not in matching.partner or matching.partner[base] in sources
    ]
    for head in taken:
        matching.part(head)
    for head in taken:
        matching.join(sources[head], head)


def _join_moved(matching: Matching, bases: Sequence[Symbol], heads: Sequence[Symbol]) -> None:
    """Pair functions that changed their name, their owner or their file."""
    bases, heads = _functions(bases), _functions(heads)

    def same_name(symbol: Symbol) -> Hashable:
        return matching.family(symbol), symbol.name, matching.shape(symbol)

    def same_place(symbol: Symbol) -> Hashable:
        return _place(symbol), matching.shape(symbol)

    def same_code(symbol: Symbol) -> Hashable:
        distinctive = len(matching.runs(symbol)) >= _DISTINCTIVE
        return (matching.family(symbol), matching.shape(symbol)) if distinctive else None

    def same_but_for_names(symbol: Symbol) -> Hashable:
        distinctive = len(matching.runs(symbol)) >= 2 * _DISTINCTIVE
        return (matching.family(symbol), _numbered(matching.shape(symbol))) if distinctive else None

    def score(base: Symbol, head: Symbol, likeness: Likeness) -> float:
        return _score(base, head, likeness) if matching.family(base) == matching.family(head) else 0

    matching.join_equal(bases, heads, lambda symbol: (symbol.owners, same_name(symbol)))
    for key in (same_name, same_place, same_code):
        matching.join_equal(bases, heads, key)
    for group in matching.groups(bases, heads, lambda symbol: symbol.name):
        matching.join_alike(*group, score)
    matching.join_alike(bases, heads, score)
    matching.join_equal(bases, heads, same_but_for_names)


def _score(base: Symbol, head: Symbol, likeness: Likeness) -> float:
    """Above 0 if `head` is `base` after an edit. The less else they share, the more code they must."""
    same_name, same_place = base.name == head.name, _place(base) == _place(head)
    if likeness.shared < (_DISTINCTIVE // 2 if same_name or same_place else _DISTINCTIVE):
        return 0
    needed = 0.5 if same_name or same_place else 0.6
    grown = likeness.kept >= needed + 0.2
    if likeness.overall < needed and not grown:
        return 0
    return likeness.overall + 0.1 * same_place + 0.1 * (base.owners == head.owners)


def _numbered(shape: Sequence[bytes]) -> tuple[bytes | int, ...]:
    """The tokens with each word numbered by first use, which renaming variables leaves as it is."""
    numbers: dict[bytes, int] = {}
    return tuple(
        numbers.setdefault(token, len(numbers)) if token.replace(b"_", b"").isalnum() else token
        for token in shape
    )


def _follow_owners(matching: Matching, bases: Sequence[Symbol], heads: Sequence[Symbol]) -> None:
    """Where a whole class or file went elsewhere, pair it and its members by name, however they changed."""
    if not matching.free(bases) or not matching.free(heads):
        return
    remaining = set(map(_place, heads))
    votes: dict[_Place, Counter[_Place]] = defaultdict(Counter)
    for base in bases:
        if base in matching.partner and _place(base) not in remaining:
            votes[_place(base)][_place(matching.partner[base])] += 1
    went = {place: counts.most_common(1)[0][0] for place, counts in votes.items()}
    at_base = set(bases)

    def member(symbol: Symbol) -> Hashable:
        return symbol.form, symbol.name, went.get(_place(symbol)) if symbol in at_base else _place(symbol)

    def owner(symbol: Symbol) -> Hashable:
        inside = symbol.path, (*symbol.owners, symbol.name)
        return None if symbol.form != "type" else went.get(inside) if symbol in at_base else inside

    matching.join_closest(bases, heads, member)
    matching.join_equal(bases, heads, owner)


def _moved_name(matching: Matching, symbol: Symbol) -> Hashable:
    """What has no code to compare is known by its name alone."""
    return None if _is_function(symbol) else (matching.family(symbol), symbol.form, symbol.full_name)


def _pairs(matching: Matching, bases: Sequence[Symbol], heads: Sequence[Symbol]) -> list[Pair]:
    edited: dict[Symbol, bool] = {}
    holders: set[_Place] = set()
    # Members come before their owners, so that a large class is seldom read whole.
    for head in reversed(heads):
        base = matching.partner.get(head)
        holds_edit = head.form == "type" and (head.path, (*head.owners, head.name)) in holders
        edited[head] = base is None or (
            base.source != head.source and (holds_edit or matching.differ(base, head))
        )
        if edited[head]:
            holders.add(_place(head))
    pairs = [Pair(matching.partner.get(head), head, edited[head]) for head in heads]
    return pairs + [Pair(base, None, True) for base in matching.free(bases)]


def _place(symbol: Symbol) -> _Place:
    return symbol.path, symbol.owners


def _is_function(symbol: Symbol) -> bool:
    return symbol.form == "function" and symbol.has_body


def _functions(symbols: Sequence[Symbol]) -> list[Symbol]:
    return list(filter(_is_function, symbols))
