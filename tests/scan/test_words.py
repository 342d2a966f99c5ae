import random

import pytest

from ripwire_action.symbols.words import Words, among, offsets, spaced, uncommented


@pytest.mark.parametrize("limits", [{}, {"_MANY": 1, "_FEW": 0}, {"_GRACE_BYTES": 1}])
def test_only_whole_words_are_held(monkeypatch, limits):
    for name, value in limits.items():
        monkeypatch.setattr(f"ripwire_action.symbols.words.{name}", value)
    chance = random.Random(1)
    for _ in range(300):
        words = {bytes(chance.choices(b"aab ", k=chance.randrange(4))).strip() for _ in range(5)}
        text = spaced(bytes(chance.choices(b"aab.", k=12)))
        expected, search = {word for word in words if b" %b " % word in text}, Words(words)
        assert search.held_by(text) == search.held_by(text) == expected
        assert among(text, words - {b""}) == expected - {b""}


@pytest.mark.parametrize(
    ("path", "data", "words"),
    [
        ("a.py", b"# one\n  # two\r\nthree  # four\n", b"three four"),
        ("a.py", b"# one\rtwo\r", b"two"),
        ("a.go", b"// one\n//go:linkname two\n", b"go linkname two"),
        ("a.txt", b"# one\n", b"one"),
    ],
)
def test_only_a_line_of_comment_is_left_out(path, data, words):
    assert uncommented(path, data).split() == words.split()


def test_offsets_are_those_of_whole_words():
    assert list(offsets(spaced(b"ab abc,ab cab ab"), b"ab")) == [0, 7, 14]
