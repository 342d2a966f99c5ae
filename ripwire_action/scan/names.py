"""Whether a text has the names that the original of a function must have, judged without parsing it."""

import re
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Iterator, Set
from itertools import combinations

from ripwire_action.scan.bodies import KEYWORDS, Body

# Past this many spare names there are too many pairs, and enough rare names to do without.
_MOST_SPARE = 16
_WORD = rb"([\w\x80-\xff]++)"
# The words that `Body.names` could count. Each pattern opens with a literal, which makes it quick to find.
_AFTER_AN_OWNER = rb"[.>:]\s*+[@#$]*+" + _WORD
_TYPE = rb"[A-Z](?<![\w\x80-\xff].)[\w\x80-\xff]*+"
_CALLED_BACKWARDS = rb"(?:\(|::)\s*+[$?!]*+" + _WORD
_MEMBER = rb"\.(?<=[A-Za-z_)\]]\.)([A-Za-z_]\w*+)(?![$\x80-\xff])"


class NameIndex:
    """An original lacks only the spare names, so of that many and two more, it holds a pair."""

    def __init__(self, bodies: Collection[Body]) -> None:
        uses = Counter(name for body in bodies for name in body.names)
        self._nameless = [body for body in bodies if len(body.names) <= body.spare_names]
        self._by_pair: dict[bytes, dict[bytes, list[Body]]] = defaultdict(lambda: defaultdict(list))
        for body in bodies:
            rarest = sorted(body.names, key=lambda name: (uses[name], -len(name)))
            for rarer, other in _pairs(rarest, body.spare_names):
                self._by_pair[rarer][other].append(body)

    def served_by(self, family: str, held: Set[bytes]) -> Iterator[Body]:
        """The functions of this family of languages that lack no more than their spare names."""
        seen = set()
        for body in self._candidates(held):
            if body not in seen:
                seen.add(body)
                if len(body.names - held) <= body.spare_names and body.file.language.family == family:
                    yield body

    def _candidates(self, held: Set[bytes]) -> Iterator[Body]:
        yield from self._nameless
        for rarer in self._by_pair.keys() & held:
            partners = self._by_pair[rarer]
            for other in partners.keys() & held:
                yield from partners[other]


def _pairs(rarest: list[bytes], spare: int) -> Iterable[tuple[bytes, bytes]]:
    if len(rarest) <= spare:
        return ()
    if len(rarest) == spare + 1 or spare > _MOST_SPARE:
        return ((name, name) for name in rarest[: spare + 1])
    return combinations(rarest[: spare + 2], 2)


def possible_names(block: bytes) -> set[bytes]:
    """The words that stand where a member, a type, a scope or a called function does."""
    called = b" ".join(re.findall(_CALLED_BACKWARDS, block[::-1]))[::-1].split()
    return {*called, *re.findall(_AFTER_AN_OWNER, block), *re.findall(_TYPE, block)}


def may_share_names(copy: Body, block: bytes) -> bool:
    """For a block without comments and strings. In doubt, a word counts for the copy."""
    if copy.lacking(block) > copy.spare_names:
        return False
    lacking = sum(b" " not in name for name in copy.names.difference(possible_names(block)))
    return copy.tolerates(lacking, foreign=len(set(re.findall(_MEMBER, block)) - KEYWORDS - copy.names))
