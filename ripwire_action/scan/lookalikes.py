"""Finds the files that may hold the original of a function, so that only those are parsed.

A file must hold most of the function's names, which every original does. Then one of its blocks must
have a like skeleton and use those names, which nearly every original does.
"""

from collections.abc import Collection, Iterator, Sequence
from itertools import islice

from ripwire_action.languages import language_of
from ripwire_action.scan import skeletons
from ripwire_action.scan.bodies import Body
from ripwire_action.scan.names import NameIndex, may_share_names, possible_names
from ripwire_action.symbols.words import among, spaced

# For each function, how like it the likest block of each file is.
Found = dict[Body, dict[str, float]]

# Looser than a copy, since a skeleton has no strings and splits operators and numbers.
_SKELETONS_ALIKE = 0.84
# So many functions are quicker to compare with every block of a file than to look up block by block.
_FEW = 24


class Lookalikes:
    def __init__(self, bodies: Sequence[Body], paths: Collection[str]) -> None:
        self.paths = frozenset(paths)
        self.words = {name for body in bodies for name in body.names}
        self._phrases = {name for name in self.words if b" " in name}
        self.found: Found = {body: {} for body in bodies}
        outlines = ((body, skeletons.outline(body.symbol.language, body.text)) for body in bodies)
        self._outlines = {body: outline for body, outline in outlines if outline is not None}
        self._outlined = NameIndex(self._outlines)
        self._others = NameIndex([body for body in bodies if body not in self._outlines])

    def see(self, path: str, data: bytes, held: set[bytes]) -> bool:
        language = language_of(path)
        assert language
        for body, alike in self._likely(language.name, language.family, data, held):
            self.found[body][path] = max(alike, self.found[body].get(path, alike))
        return True

    def see_known(self, path: str, data: bytes, vocabulary: bytes) -> None:
        """As `see`, for a file whose words are known."""
        phrases = among(spaced(data), self._phrases) if self._phrases else ()
        self.see(path, data, self.words.intersection(vocabulary.split()).union(phrases))

    def add(self, found: Found) -> None:
        """What a copy of this search found in other files."""
        for body, files in found.items():
            self.found[body] |= files

    def files_for(self, body: Body) -> list[str]:
        """The likeliest first."""
        found = self.found[body]
        return sorted(found, key=lambda path: (-found[path], path))

    def _likely(
        self, language: str, family: str, data: bytes, held: set[bytes]
    ) -> Iterator[tuple[Body, float]]:
        yield from ((body, 0) for body in self._others.served_by(family, held))
        first = list(islice(self._outlined.served_by(family, held), _FEW + 1))
        blocks = skeletons.bodies(language, data) if first else []
        if blocks is None:
            yield from ((body, 0) for body in self._outlined.served_by(family, held))
        elif len(first) <= _FEW:
            yield from self._alike(first, blocks)
        else:
            phrases = held & self._phrases
            for block in blocks:
                in_block = held & possible_names(block) | phrases
                yield from self._alike(list(self._outlined.served_by(family, in_block)), [block])

    def _alike(self, bodies: Sequence[Body], blocks: Sequence[bytes]) -> Iterator[tuple[Body, float]]:
        if not bodies:
            return
        from rapidfuzz import process
        from rapidfuzz.distance import Indel

        shortest = min(len(self._outlines[body]) for body in bodies) * 2 // 3
        blocks = [block for block in blocks if len(block) >= shortest]
        outlines = list(map(skeletons.skeleton, blocks))
        scorer = Indel.normalized_similarity
        for body in bodies:
            outline = self._outlines[body]
            matches = process.extract(
                outline, outlines, scorer=scorer, score_cutoff=_SKELETONS_ALIKE, limit=None
            )
            for _, alike, index in matches:
                if may_share_names(body, blocks[index]):
                    yield body, alike - body.lacking(blocks[index]) / 100
