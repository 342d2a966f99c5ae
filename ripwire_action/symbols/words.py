"""Finds whole words, in text of any language."""

import re
import string
from collections.abc import Collection, Iterable, Iterator

from ripwire_action.languages import language_of

WORD_BYTES = (string.ascii_letters + string.digits + "_").encode() + bytes(range(128, 256))
_SPACE = ord(" ")
_SPACED = bytes(byte if byte in WORD_BYTES else _SPACE for byte in range(256))
# So many words are quicker to find one by one than by splitting the text,
_FEW = 16
# but splitting is quicker than an automaton for so many, or for words that match once in so many bytes.
_MANY = 5000
_DENSE = 80
_GRACE_BYTES = 1 << 16


def spaced(data: bytes) -> bytes:
    """The text with a space for every byte outside a word, and one more at each end."""
    return b" %b " % data.translate(_SPACED)


def uncommented(path: str, data: bytes) -> bytes:
    """The spaced text of a file, less the lines that hold only a comment and no directive."""
    if language := language_of(path):
        data = re.sub(rb"\n[ \t]*+%b(?!go:)[^\r\n]*+" % language.line_comment, b"", b"\n" + data)
    return spaced(data)


def word_of(name: bytes) -> bytes:
    """A name as it is searched for: `#count`, `empty?` and `size=` lose their marks."""
    return spaced(name).strip()


def offsets(text: bytes, word: bytes) -> Iterator[int]:
    """Where the word stands in the data of which `text` is the spaced form."""
    # A needle that ends in a space would stop the search at every other byte.
    needle, offset = b" " + word, -1
    while (offset := text.find(needle, offset + 1)) >= 0:
        if text.startswith(b" ", offset + len(needle)):
            yield offset


def among(text: bytes, words: Collection[bytes]) -> set[bytes]:
    """Those that stand in this spaced text. For words that are searched for only once."""
    split = set(words).intersection(text.split()) if len(words) > _FEW else set()
    rest = (word for word in words if len(words) <= _FEW or b" " in word)
    return split.union(word for word in rest if any(True for _ in offsets(text, word)))


class Words:
    """Many words, searched for at the cost of one."""

    def __init__(self, words: Iterable[bytes]) -> None:
        from ahocorasick_rs import BytesAhoCorasick, Implementation, MatchKind

        words = set(words)
        self._plain = {word for word in words if word and b" " not in word}
        self._phrases = words - self._plain
        self._words = list(self._plain) if len(self._plain) < _MANY else []
        # With no space in front and no overlaps, it can skip ahead, and is up to ten times as fast.
        needles = [word + b" " for word in self._words]
        self._automaton = BytesAhoCorasick(needles, MatchKind.LeftmostLongest, Implementation.DFA)
        # How far the automaton is ahead of splitting.
        self._lead = _GRACE_BYTES if self._words else 0

    def held_in(self, data: bytes) -> set[bytes]:
        return self.held_by(spaced(data)) if self._plain or self._phrases else set()

    def held_by(self, text: bytes) -> set[bytes]:
        """Those that stand in this spaced text."""
        if self._lead > 0:
            matches = self._automaton.find_matches_as_indexes(text)
            self._lead += len(text) - _DENSE * len(matches)
            held = {self._words[index] for index, start, _ in matches if text[start - 1] == _SPACE}
        else:
            held = self._plain.intersection(text.split())
            # One odd file must not decide for all the rest.
            self._lead += len(text) // 8 if self._words else 0
        return held.union(phrase for phrase in self._phrases if b" %b " % phrase in text)
