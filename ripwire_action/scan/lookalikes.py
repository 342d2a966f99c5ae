"""Finds the files that may hold the original of a function, so that only those are parsed.

A file must hold most of the function's names, which every original does. Then one of its blocks must
have a like skeleton and use those names, which nearly every original does.
"""

from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence
from itertools import islice

from ripwire_action.languages import language_of
from ripwire_action.scan import skeletons
from ripwire_action.scan.blocks import Block, BlockIndex
from ripwire_action.scan.bodies import Body
from ripwire_action.scan.names import NameIndex
from ripwire_action.symbols.words import among, spaced

# For each function, how like it the likest block of each file is.
Found = dict[Body, dict[str, float]]

# Looser than a copy, since a skeleton has no strings and splits operators and numbers.
_SKELETONS_ALIKE = 0.84
# So many functions are quicker to compare with every block of a file than to look its blocks up for.
_FEW = 24
# Of so many, nearly every file has the names for more than a few, so none is searched for them.
_MANY = 1000
# Each function is looked up once for so many blocks, which are held until then.
_BATCH = 30_000


class Lookalikes:
    def __init__(self, bodies: Sequence[Body], paths: Collection[str]) -> None:
        self.paths = frozenset(paths)
        self._found: Found = {body: {} for body in bodies}
        outlines = ((body, skeletons.outline(body.symbol.language, body.text)) for body in bodies)
        self._outlines = {body: outline for body, outline in outlines if outline is not None}
        others = [body for body in bodies if body not in self._outlines]
        self._outlined, self._others = NameIndex(self._outlines), NameIndex(others)
        self._names = {name for body in bodies for name in body.names}
        self._are_many = len(self._outlines) >= _MANY
        self.words = {name for body in others for name in body.names} if self._are_many else self._names
        self._phrases = {name for name in self.words if b" " in name}
        # By family of languages.
        self._waiting: dict[str, BlockIndex] = defaultdict(BlockIndex)

    def see(self, path: str, data: bytes, held: set[bytes]) -> bool:
        language = language_of(path)
        assert language
        family = language.family
        for body in self._others.served_by(family, held):
            self._keep(body, path, 0)
        few = [] if self._are_many else list(islice(self._outlined.served_by(family, held), _FEW + 1))
        if not few and not self._are_many:
            return True
        codes = skeletons.bodies(language.name, data)
        if codes is None:
            held = among(spaced(data), self._names) if self._are_many else held
            for body in self._outlined.served_by(family, held):
                self._keep(body, path, 0)
        elif self._are_many or len(few) > _FEW:
            self._put_aside(family, (Block(path, code) for code in codes))
        else:
            shortest = min(len(self._outlines[body]) for body in few) * 2 // 3
            blocks = [Block(path, code) for code in codes if len(code) >= shortest]
            for body in few:
                self._compare(body, blocks)
        return True

    def see_known(self, path: str, data: bytes, vocabulary: bytes) -> None:
        """As `see`, for a file whose words are known."""
        phrases = among(spaced(data), self._phrases) if self._phrases else ()
        self.see(path, data, self.words.intersection(vocabulary.split()).union(phrases))

    def finish(self) -> Found:
        """Looks up the blocks that are still waiting."""
        self._look_up()
        return self._found

    def add(self, found: Found) -> None:
        """What a copy of this search found in other files."""
        for body, files in found.items():
            self._found[body] |= files

    def files_for(self, body: Body) -> list[str]:
        """The likeliest first."""
        found = self.finish()[body]
        return sorted(found, key=lambda path: (-found[path], path))

    def _put_aside(self, family: str, blocks: Iterable[Block]) -> None:
        waiting = self._waiting[family]
        for block in blocks:
            waiting.add(block, self._names)
        if len(waiting.blocks) >= _BATCH:
            self._look_up()

    def _look_up(self) -> None:
        while self._waiting:
            family, waiting = self._waiting.popitem()
            for body in self._outlines:
                if body.file.language.family == family and (blocks := waiting.serving(body)):
                    self._compare(body, list(blocks))

    def _compare(self, body: Body, blocks: Sequence[Block]) -> None:
        from rapidfuzz import process
        from rapidfuzz.distance import Indel

        outline, others = self._outlines[body], [block.skeleton for block in blocks]
        scorer = Indel.normalized_similarity
        for _, alike, index in process.extract(
            outline, others, scorer=scorer, score_cutoff=_SKELETONS_ALIKE, limit=None
        ):
            if (block := blocks[index]).may_share_names(body):
                self._keep(body, block.path, alike - body.lacking(block.code) / 100)

    def _keep(self, body: Body, path: str, alike: float) -> None:
        self._found[body][path] = max(alike, self._found[body].get(path, alike))
