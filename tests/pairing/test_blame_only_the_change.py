"""Seeded mixes of moves, renames, reformatting and comments gate nothing, and hide no growth."""

import random
from dataclasses import dataclass, replace

import pytest

from tests.changes import report_of

KINDS = ("complexity", "nesting", "params", "verbosity", "error-masking")
WORDS = ["cart", "tax", "fee", "rate", "line", "user", "stock", "order", "price", "coupon"]


@dataclass(frozen=True)
class Function:
    name: str
    path: str
    owner: str
    parameters: int
    # Each is a depth, a word and a number.
    steps: tuple[tuple[int, str, int], ...]


@dataclass(frozen=True)
class Style:
    indent: str = "    "
    quote: str = "'"
    wrap: bool = False
    comments: bool = False
    end: str = ""


def call(word, number, style):
    arguments = [word, f"{style.quote}{word} {number}{style.quote}", str(number)]
    inside = (
        "".join(f"\n{style.indent * 9}{each}," for each in arguments) + "\n"
        if style.wrap
        else ", ".join(arguments)
    )
    return f"{word}_{number}({inside})"


def python(function, style):
    lines = [(0, f"def {function.name}({', '.join(WORDS[: function.parameters])}):")]
    lines += [(1, '"""Now explained.\n\n"""')] * style.comments
    for depth, word, number in function.steps:
        test = f"{word} > {number} and ready"
        lines += [(1 + level, f"if (\n{test}\n):" if style.wrap else f"if {test}:") for level in range(depth)]
        lines += [(1 + depth, f"# Step {number}.")] * style.comments + [
            (1 + depth, call(word, number, style))
        ]
    lines += [
        (1, "try:"),
        (2, "close()"),
        (1, "except Exception:"),
        (2, "pass  # Fine." if style.comments else "pass"),
    ]
    return [f"{style.indent * (depth + bool(function.owner))}{text}" for depth, text in lines]


def typescript(function, style):
    keyword = "" if function.owner else "function "
    lines = [f"{keyword}{function.name}({', '.join(WORDS[: function.parameters])}) {{"]
    gap = "\n" if style.wrap else " "
    for depth, word, number in function.steps:
        lines += [f"// Step {number}."] * style.comments
        opening = f"if ({word} > {number} && ready){gap}{{\n" * depth
        lines.append(f"{style.indent}{opening}{call(word, number, style)}{style.end}" + f"{gap}}}" * depth)
    return [*lines, f"try {{ close(){style.end} }} catch {{{'/* Fine. */' * style.comments}}}", "}"]


def files(functions, suffix, style):
    write, opening, closing = (
        (python, "class {}:", "") if suffix == ".py" else (typescript, "class {} {{", "}")
    )
    texts = {}
    for path, owner in dict.fromkeys((each.path, each.owner) for each in functions):
        members = [
            line
            for each in functions
            if (each.path, each.owner) == (path, owner)
            for line in write(each, style)
        ]
        lines = [opening.format(owner), *members, closing] if owner else members
        texts[path + suffix] = texts.get(path + suffix, b"") + "\n".join([*lines, ""]).encode()
    return texts


def some_steps(rng, count):
    return tuple((rng.choice([0, 1, 1, 2, 5]), rng.choice(WORDS), rng.randrange(999)) for _ in range(count))


def refactored(rng, functions):
    owners = {"": "", "A": rng.choice(["A", "C"]), "B": "B"}
    after = []
    for index, each in enumerate(functions):
        name = rng.choice([each.name, f"renamed{index}"])
        path = rng.choice([each.path, each.path, "one", "sub/three"])
        after.append(
            replace(each, name=name, path=path, owner=owners[rng.choice([each.owner, each.owner, "", "B"])])
        )
    rng.shuffle(after)
    return after


@pytest.mark.parametrize("grow", [False, True], ids=["alone", "with growth"])
@pytest.mark.parametrize("suffix", [".py", ".ts"])
@pytest.mark.parametrize("seed", range(6))
def test_only_growth_is_reported(repo, seed, suffix, grow):
    rng = random.Random(seed)
    functions = [
        Function(
            f"f{n}",
            rng.choice(["one", "two"]),
            rng.choice(["", "A", "B"]),
            rng.randrange(1, 9),
            some_steps(rng, rng.randrange(3, 16)),
        )
        for n in range(6)
    ]
    after = refactored(rng, functions)
    if grow:
        after[0] = replace(after[0], steps=(*after[0].steps, (5, "extra", 1)))
    style = Style(
        rng.choice(["  ", "\t"]), '"', rng.random() < 0.7, rng.random() < 0.7, rng.choice(["", ";"])
    )
    base = files(functions, suffix, Style())
    report = report_of(repo, base, dict.fromkeys(base) | files(after, suffix, style))

    findings = [each for each in report.findings if each.kind in KINDS]
    assert {each.symbol.name for each in findings} == ({after[0].name} if grow else set())
    growth = [(each.now - each.was, each.state) for each in findings if each.kind == "complexity"]
    assert growth == [(20, "gating")] * grow
    assert (report.verdict, list(report.skipped)) == ("fail" if grow else "pass", [])
