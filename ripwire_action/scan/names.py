"""Which of many functions a file has the names for."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Iterator, Set
from itertools import combinations

from ripwire_action.scan.bodies import Body

# Past this many spare names there are too many pairs, and enough rare names to do without.
_MOST_SPARE = 16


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
