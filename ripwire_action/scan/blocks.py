"""The names that a block of code uses, judged without parsing it, and an index of many blocks by them."""

import re
from collections import defaultdict
from collections.abc import Collection, Set

from ripwire_action.scan.bodies import KEYWORDS, Body
from ripwire_action.scan.skeletons import skeleton

_WORD = rb"([\w\x80-\xff]++)"
# The words that `Body.names` could count. Each pattern opens with a literal, which makes it quick to find.
_AFTER_AN_OWNER = rb"\.\s*+[@#$]*+" + _WORD
_TYPE = rb"[A-Z](?<![\w\x80-\xff].)[\w\x80-\xff]*+"
_CALLED_BACKWARDS = rb"\(\s*+[$?!]*+" + _WORD
_DOTS = bytes.maketrans(b">:", b"..")
# What it surely counts. After a digit, a short word may be the rest of a number.
_MEMBER = rb"\.(?<=[\w)\]]\.)(?!(?<=\d\.)[A-Za-z]\d*\b)([A-Za-z_]\w*+)(?![$\x80-\xff])"


class Block:
    """What may be a function's body, without comments and strings."""

    def __init__(self, path: str, code: bytes) -> None:
        self.path = path
        self.code = code
        self.skeleton = skeleton(code)

    def names(self) -> set[bytes]:
        backwards = re.findall(_CALLED_BACKWARDS, self.code.replace(b"::", b"(")[::-1])
        return {
            *b" ".join(backwards)[::-1].split(),
            *re.findall(_AFTER_AN_OWNER, self.code.translate(_DOTS)),
            *(() if self.code.islower() else re.findall(_TYPE, self.code)),
        }

    def may_share_names(self, copy: Body) -> bool:
        """In doubt, a word counts for the copy."""
        if not copy.may_be_in(self.code):
            return False
        foreign = set(re.findall(_MEMBER, self.code)) - KEYWORDS - copy.names
        return copy.tolerates(len(copy.plain_names - self.names()), len(foreign))


class BlockIndex:
    """Add all blocks before the first is looked up."""

    def __init__(self) -> None:
        self.blocks: list[Block] = []
        self._users: dict[bytes, list[Block]] = defaultdict(list)
        self._sets: dict[bytes, set[Block]] = {}

    def add(self, block: Block, wanted: Set[bytes]) -> None:
        self.blocks.append(block)
        for name in block.names() & wanted:
            self._users[name].append(block)

    def serving(self, body: Body) -> Collection[Block]:
        """At least those that may share its names: of its spare names and two more, an original uses two."""
        spare = body.spare_names
        rarest = sorted(body.plain_names, key=lambda name: len(self._users[name]))[: spare + 2]
        if len(rarest) <= spare:
            return self.blocks
        once: set[Block] = set()
        twice: set[Block] = set()
        for name in rarest[: spare + 1]:
            twice |= once.intersection(self._users[name])
            once.update(self._users[name])
        return twice | once & self._set_of(rarest[-1]) if len(rarest) > spare + 1 else once

    def _set_of(self, name: bytes) -> set[Block]:
        if name not in self._sets:
            self._sets[name] = set(self._users[name])
        return self._sets[name]
