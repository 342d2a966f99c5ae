"""Finds the files that may hold the original of a function, so that only those are parsed.

A file must hold most of the function's names, which every original does. Then one of its blocks must
have a like skeleton, which nearly every original does.
"""

from collections import Counter, defaultdict
from collections.abc import Collection, Sequence
from itertools import chain

from ripwire_action.languages import language_of
from ripwire_action.scan import skeletons
from ripwire_action.scan.bodies import Body

# Looser than a copy, since a skeleton has no strings and splits operators and numbers.
_SKELETONS_ALIKE = 0.84
# So many of its rarest names must be in a file before all of them are looked for.
_SIGNS = 3


class Lookalikes:
    def __init__(self, bodies: Sequence[Body], paths: Collection[str]) -> None:
        self.paths = frozenset(paths)
        self.words = uses = Counter(name for body in bodies for name in body.names)
        self._outlines = {body: skeletons.outline(body.symbol.language, body.text) for body in bodies}
        self._found: dict[Body, list[tuple[float, str]]] = {body: [] for body in bodies}
        # An original lacks only the spare names, so of any longer list of them it holds the rest.
        self._by_name: dict[bytes | None, list[Body]] = defaultdict(list)
        self._needed: dict[Body, int] = {}
        for body in bodies:
            rarest = sorted(body.names, key=lambda name: (uses[name], -len(name)))[
                : body.spare_names + _SIGNS
            ]
            self._needed[body] = len(rarest) - body.spare_names
            for name in rarest if self._needed[body] > 0 else [None]:
                self._by_name[name].append(body)

    def see(self, path: str, data: bytes, held: set[bytes]) -> bool:
        language = language_of(path)
        assert language
        signs = Counter(chain.from_iterable(filter(None, map(self._by_name.get, (*held, None)))))
        bodies = [
            body
            for body, count in signs.items()
            if count >= self._needed[body]
            if len(body.names - held) <= body.spare_names and body.file.language.family == language.family
        ]
        if not bodies:
            return True
        blocks = skeletons.bodies(language.name, data)
        if blocks:
            shortest = min(len(self._outlines[body] or b"") for body in bodies) * 2 // 3
            blocks = [block for block in blocks if len(block) >= shortest]
        outlines = list(map(skeletons.skeleton, blocks or ()))
        for body in bodies:
            alike = 0 if blocks is None else self._best(body, blocks, outlines)
            if alike is not None:
                self._found[body].append((-alike, path))
        return True

    def files_for(self, body: Body) -> list[str]:
        """The likeliest first."""
        return [path for _, path in sorted(self._found[body])]

    def _best(self, body: Body, blocks: Sequence[bytes], outlines: Sequence[bytes]) -> float | None:
        from rapidfuzz import process
        from rapidfuzz.distance import Indel

        outline = self._outlines[body]
        if outline is None:
            return 0
        matches = process.extract(
            outline, outlines, scorer=Indel.normalized_similarity, score_cutoff=_SKELETONS_ALIKE, limit=None
        )
        lacking = ((alike, body.lacking(blocks[index])) for _, alike, index in matches)
        scores = (alike - lacks / 100 for alike, lacks in lacking if lacks <= body.spare_names)
        return max(scores, default=None)
