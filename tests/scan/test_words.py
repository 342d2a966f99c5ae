import random

from ripwire_action.symbols.words import Words, offsets, spaced


def test_only_whole_words_are_held():
    chance = random.Random(1)
    for _ in range(300):
        words = {bytes(chance.choices(b"aab ", k=chance.randrange(4))).strip() for _ in range(5)}
        text = spaced(bytes(chance.choices(b"aab.", k=12)))
        assert Words(words).held_by(text) == {word for word in words if b" %b " % word in text}


def test_offsets_are_those_of_whole_words():
    assert list(offsets(spaced(b"ab abc,ab cab ab"), b"ab")) == [0, 7, 14]
