"""Seeded damage to bytes."""

PIECES = [
    *(bytes([byte]) for byte in b"\0\t\n\r \"'`\\/#*!?:;,.=-+@&|()[]{}<>09\x80\xff"),
    *(
        b"\xef\xbb\xbf",
        b"\xe2\x80\xa8",
        b"\xed\xa0\x80",
        b"\xd9\xa3",
        b"/*",
        b"*/",
        b"**/",
        b"\\u",
        b"9" * 5000,
    ),
]


def mutated(chance, data):
    for _ in range(chance.randint(1, 4)):
        start, source = chance.randint(0, len(data)), chance.randint(0, len(data))
        copied = data[source : source + chance.choice((2, 10, 200))]
        removed = chance.choice((0, 0, 1, 5, 40))
        data = data[:start] + chance.choice((b"", copied, chance.choice(PIECES))) + data[start + removed :]
    return data
