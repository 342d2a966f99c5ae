"""Finds whole words, in text of any language."""

import string
from collections.abc import Iterable, Iterator

WORD_BYTES = (string.ascii_letters + string.digits + "_").encode() + bytes(range(128, 256))
_SPACED = bytes(byte if byte in WORD_BYTES else 32 for byte in range(256))


def spaced(data: bytes) -> bytes:
    """The text with a space for every byte outside a word, and one more at each end."""
    return b" %b " % data.translate(_SPACED)


def word_of(name: bytes) -> bytes:
    """A name as it is searched for: `#count`, `empty?` and `size=` lose their marks."""
    return spaced(name).strip()


def offsets(text: bytes, word: bytes) -> Iterator[int]:
    """Where the word stands in the data of which `text` is the spaced form."""
    needle, offset = b" %b " % word, -1
    while (offset := text.find(needle, offset + 1)) >= 0:
        yield offset


class Words:
    """Many words, searched for at the cost of one."""

    def __init__(self, words: Iterable[bytes]) -> None:
        from ahocorasick_rs import BytesAhoCorasick, Implementation

        self._words = list(words)
        needles = [b" %b " % word for word in self._words]
        self._automaton = BytesAhoCorasick(needles, implementation=Implementation.DFA)

    def held_by(self, text: bytes) -> set[bytes]:
        """Those that stand in this spaced text."""
        matches = self._automaton.find_matches_as_indexes(text, overlapping=True)
        return {self._words[index] for index in {match[0] for match in matches}}
