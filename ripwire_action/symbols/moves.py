"""Pairs the symbols whose full name changed: those that were renamed, or moved to another owner or file."""

from collections import Counter, defaultdict
from collections.abc import Hashable, Sequence

from ripwire_action.model.symbols import Symbol
from ripwire_action.symbols.codebase import is_measured
from ripwire_action.symbols.likeness import Likeness
from ripwire_action.symbols.matching import Matching, Place, functions, place

# With fewer tokens in common than this, unrelated functions are often alike.
_DISTINCTIVE = 12
_SURE = 0.7
# A class is followed on this many runs of tokens. One small method may be in any class.
_FOLLOWED = 2 * _DISTINCTIVE
_NEIGHBOURS = 10
# With so much of a function kept, it makes no difference whose twin it was.
_WHOLE = 0.85
_WRAPPER_LINES = 10
# The call that it replaces is evidence enough, unless next to none of its code is there.
_UNWRAPPED = 0.25


def join_moved(matching: Matching, bases: Sequence[Symbol], heads: Sequence[Symbol]) -> None:
    """Pair functions that changed their name, their owner or their file."""
    bases, heads = functions(bases), functions(heads)

    def same_name(symbol: Symbol) -> Hashable:
        return matching.family(symbol), symbol.name, matching.shape(symbol)

    def same_place(symbol: Symbol) -> Hashable:
        return place(symbol), matching.shape(symbol)

    def same_code(symbol: Symbol) -> Hashable:
        distinctive = len(matching.shape(symbol)) >= _DISTINCTIVE
        return (matching.family(symbol), matching.shape(symbol)) if distinctive else None

    def same_but_for_names(symbol: Symbol) -> Hashable:
        distinctive = len(matching.runs(symbol)) >= 2 * _DISTINCTIVE
        return (matching.family(symbol), _numbered(matching.shape(symbol))) if distinctive else None

    def score(base: Symbol, head: Symbol, likeness: Likeness) -> float:
        return _score(base, head, likeness) if matching.family(base) == matching.family(head) else 0

    matching.join_equal(bases, heads, lambda symbol: (symbol.owners, same_name(symbol)))
    for key in (same_name, same_place, same_code):
        matching.join_equal(bases, heads, key)
    namesakes = matching.groups(bases, heads, lambda symbol: symbol.name)
    for group in namesakes:
        matching.join_alike(
            *group, lambda base, head, alike: score(base, head, alike) * (alike.overall >= _SURE)
        )
    # A name may have passed to another function, so a doubtful namesake must compete with the rest.
    matching.join_alike(bases, heads, score)
    for group in namesakes:
        matching.join_alike(*group, score)
    matching.join_equal(bases, heads, same_but_for_names)


def _score(base: Symbol, head: Symbol, likeness: Likeness) -> float:
    """Above 0 if `head` is `base` after an edit. The less else they share, the more code they must."""
    same_name, same_place = base.name == head.name, place(base) == place(head)
    if likeness.shared < (_DISTINCTIVE // 2 if same_name or same_place else _DISTINCTIVE):
        return 0
    needed = 0.5 if same_name or same_place else 0.6
    # A large function holds most runs of a small one by chance.
    comparable = same_name or (likeness.overall >= 0.25 and likeness.shared >= _DISTINCTIVE)
    grown = comparable and likeness.kept >= needed + 0.2
    if likeness.overall < needed and not grown:
        return 0
    return likeness.overall + 0.2 * same_name + 0.1 * same_place + 0.1 * (base.owners == head.owners)


def _numbered(shape: Sequence[bytes]) -> tuple[bytes | int, ...]:
    """The tokens with each word numbered by first use, which renaming variables leaves as it is."""
    numbers: dict[bytes, int] = {}
    return tuple(
        numbers.setdefault(token, len(numbers)) if token.replace(b"_", b"").isalnum() else token
        for token in shape
    )


def join_between_neighbours(matching: Matching, bases: Sequence[Symbol], heads: Sequence[Symbol]) -> None:
    """A function too small to be known by its code is known by its code and its position together."""
    follows: dict[Symbol, Symbol | None] = {}
    for symbols in (bases, heads):
        last = None
        for symbol in symbols:
            follows[symbol] = last
            if symbol in matching.partner:
                last = symbol if symbols is heads else matching.partner[symbol]
    for group in matching.groups(bases, heads, lambda symbol: (symbol.owners, follows[symbol])):
        matching.join_alike(*group, lambda _base, _head, likeness: likeness.kept * (likeness.kept >= 0.6))


def part_chance_renames(matching: Matching, bases: Sequence[Symbol]) -> None:
    """A function is not renamed into one that shares with it only what its neighbours have too."""
    for base in bases:
        head = matching.partner.get(base)
        if not head or head.name == base.name or not is_measured(base):
            continue
        likeness = matching.likeness(base, head)
        if likeness.overall >= _SURE or likeness.kept >= _WHOLE:
            continue
        if _numbered(matching.shape(base)) == _numbered(matching.shape(head)):
            continue
        around = matching.neighbours(base, _NEIGHBOURS)
        apart = (each for each in around if each.end_line < base.line or each.line > base.end_line)
        uses = Counter(run for each in apart for run in matching.runs(each) & matching.runs(base))
        own = frozenset(run for run in matching.runs(base) if uses[run] < 2)
        if 2 * len(own & matching.runs(head)) < len(own):
            matching.part(base)


def join_unwrapped(matching: Matching, bases: Sequence[Symbol]) -> None:
    """A function that went, and whose code now stands in its wrapper, has taken the wrapper's name."""
    gone = {base.name.encode(): base for base in functions(matching.free(bases))}
    for wrapper in bases if gone else ():
        head = matching.partner.get(wrapper)
        if not head or len(head.source) < 2 * len(wrapper.source) or not _only_passes_on(matching, wrapper):
            continue
        called = matching.free(gone[name] for name in dict.fromkeys(matching.shape(wrapper)) if name in gone)
        if len(called) == 1 and matching.likeness(called[0], head).kept >= _UNWRAPPED:
            matching.part(wrapper)
            matching.join(called[0], head)


def _only_passes_on(matching: Matching, symbol: Symbol) -> bool:
    if not is_measured(symbol):
        return False
    metrics = matching.metrics(symbol)
    return not metrics.complexity.value and metrics.verbosity.value <= _WRAPPER_LINES


def follow_owners(matching: Matching, bases: Sequence[Symbol], heads: Sequence[Symbol]) -> None:
    """Where a whole class or file went elsewhere, pair it and its members by name, however they changed."""
    gone, new = matching.free(bases), matching.free(heads)
    if not gone or not new:
        return
    remaining = set(map(place, heads))
    votes: dict[Place, Counter[Place]] = defaultdict(Counter)
    for base, old in zip(bases, map(place, bases), strict=True):
        if old not in remaining and base in matching.partner:
            votes[old][place(matching.partner[base])] += _evidence(matching, base)
    best = {old: counts.most_common(1)[0] for old, counts in votes.items()}
    went = {old: there for old, (there, evidence) in best.items() if evidence >= _FOLLOWED}
    at_base = set(gone)

    def member(symbol: Symbol) -> Hashable:
        return symbol.form, symbol.name, went.get(place(symbol)) if symbol in at_base else place(symbol)

    def owner(symbol: Symbol) -> Hashable:
        inside = symbol.path, (*symbol.owners, symbol.name)
        return None if symbol.form != "type" else went.get(inside) if symbol in at_base else inside

    matching.join_closest(gone, new, member)
    matching.join_equal(gone, new, owner)


def _evidence(matching: Matching, base: Symbol) -> int:
    """How far one paired member shows where its class went. A class that kept its name needs no more."""
    head = matching.partner[base]
    return _FOLLOWED if base.owners == head.owners else matching.likeness(base, head).shared


def join_moved_names(matching: Matching, bases: Sequence[Symbol], heads: Sequence[Symbol]) -> None:
    """A type, a value or a declaration has no code to compare, and is known by its name alone."""

    def name(symbol: Symbol) -> Hashable:
        return None if is_measured(symbol) else (matching.family(symbol), symbol.form, symbol.full_name)

    matching.join_equal(bases, heads, name)
