"""Which base line each head line of a function came from."""

import re
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence

Lines = Mapping[int, str]

_TOKEN = re.compile(r"""\w+|[^\w\s'"`]""")
# What a formatter adds and removes as it wraps a line.
_FILLER = frozenset("(),;\\")
# Aligning takes quadratic time, so a longer run of lines or tokens is aligned piece by piece.
_WINDOW = 10_000


def kept_lines(base: Lines, head: Lines) -> dict[int, int]:
    """For each head line that a diff would leave alone, its number at base."""
    before, after = list(base), list(head)
    return {after[j]: before[i] for i, j in _common(list(base.values()), list(head.values()))}


def origins(base: Lines, head: Lines) -> dict[int, int]:
    """As `kept_lines`, but it also follows lines that were indented, wrapped or lightly edited."""
    anchors = kept_lines(_worded(base), _worded(head))
    found = dict(anchors)
    last_head, last_base = min(head, default=0) - 1, min(base, default=0) - 1
    end = max(head, default=0) + 1, max(base, default=0) + 1
    for next_head, next_base in (*anchors.items(), end):
        before = {n: base[n] for n in range(last_base + 1, next_base) if n in base}
        after = {n: head[n] for n in range(last_head + 1, next_head) if n in head}
        if before and after:
            found |= _by_tokens(before, after)
        last_head, last_base = next_head, next_base
    return found


def _worded(lines: Lines) -> Lines:
    """A lone bracket matches any other, and so anchors nothing."""
    return {number: text.strip() for number, text in lines.items() if re.search(r"\w", text)}


def _by_tokens(base: Lines, head: Lines) -> dict[int, int]:
    """A line comes from the base line of its first old token, if most of its tokens are old."""
    before, after = _tokens(base), _tokens(head)
    old = _old_tokens([token for _, token in before], [token for _, token in after])
    first: dict[int, int] = {}
    balance: Counter[int] = Counter()
    for j, (number, token) in enumerate(after):
        if j in old:
            first.setdefault(number, before[old[j]][0])
        if token not in _FILLER:
            balance[number] += 1 if j in old else -1
    found: dict[int, int] = {}
    previous = None
    for number in head:
        if number not in balance:
            previous = first.get(number, previous)
        else:
            previous = first[number] if balance[number] > 0 else None
        if previous is not None:
            found[number] = previous
    return found


def _old_tokens(before: Sequence[str], after: Sequence[str]) -> dict[int, int]:
    """One token put in the place of another, as by a rename, counts as old too."""
    old = {j: i for i, j in _common(before, after)}
    bounded = {-1: -1, **old, len(after): len(before)}
    return old | {j + 1: i + 1 for j, i in bounded.items() if bounded.get(j + 2) == i + 2}


def _tokens(lines: Lines) -> list[tuple[int, str]]:
    return [(number, token) for number, text in lines.items() for token in _TOKEN.findall(text)]


def _common(before: Sequence[str], after: Sequence[str]) -> Iterator[tuple[int, int]]:
    # Of rapidfuzz's alignments, only this one keeps to linear memory.
    from rapidfuzz.distance import Levenshtein

    i = j = 0
    while i < len(before) and j < len(after):
        blocks = Levenshtein.opcodes(before[i : i + _WINDOW], after[j : j + _WINDOW]).as_matching_blocks()
        found = [(i + block.a + step, j + block.b + step) for block in blocks for step in range(block.size)]
        if i + _WINDOW >= len(before) and j + _WINDOW >= len(after):
            yield from found
            return
        # Near its end, a window is aligned with too little in sight. The next one takes that part again.
        half = _WINDOW // 2
        sure = [(one, other) for one, other in found if one < i + half and other < j + half]
        yield from sure
        last = sure[-1] if len(sure) > half // 10 else (i + half - 1, j + half - 1)
        i, j = last[0] + 1, last[1] + 1
