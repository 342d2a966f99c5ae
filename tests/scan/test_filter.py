"""The filter keeps every file that holds an original, and little else is read or parsed."""

import random

import pytest

from ripwire_action.git.tree import GitTree
from ripwire_action.scan import lookalikes, skeletons
from ripwire_action.scan.blocks import Block, BlockIndex
from ripwire_action.scan.bodies import Body, resemblance
from ripwire_action.scan.files import holding
from ripwire_action.scan.lookalikes import Lookalikes
from ripwire_action.scan.names import NameIndex
from ripwire_action.symbols.parse import SourceFile, parse
from ripwire_action.symbols.words import Words
from tests.scan.samples import SAMPLES

_JAVASCRIPT = ["'{ //'", "`a ${f(`}`)} '\n(`", "/[{'/]\\(/", '"\\"{"']
# Expressions that hide brackets, quotes and comment marks.
TRAPS = {
    "python": ["'''\ndef f(:\n'''", "'# ('", 'r"\\"["', '"""a"(""" \\\n"b"'],
    "javascript": _JAVASCRIPT,
    "typescript": _JAVASCRIPT,
    "tsx": _JAVASCRIPT,
    "go": ["`{\n\\`", "'{'", "'\"'", '"/* ("'],
    "rust": ['r#"{"("#', "'{'", "'\\''", '"{\n//"'],
    "java": ['"""\n{"("""', "'{'", "'\"'"],
    "kotlin": ['"""{\n\\"""', "'{'", '"${f("a")} //"'],
    "c": ["'{'", "'\\''", '"/* {"'],
    "cpp": ['R"x({)"\n)x"', "'{'", "'\"'"],
    "csharp": ['@"{\\"', '"""\n{"\n"""', "'{'"],
    "swift": ['#"{"\\"#', '"""\n{"\n"""', '"\\(f(1)) {"'],
    "php": ["<<<END\n{ it's\nEND\n", "'{\n#'", '"/* {"'],
    "ruby": ["%w[{ it's]", '"#{f("a")} ("'],
    "bash": ['"{ (it\'s"', "'# ('"],
}


def variant(language, name, chance):
    """The sample with traps for strings, stray comments, and now and then a statement less."""
    sample = SAMPLES[language]
    mark = "#" if language in ("python", "ruby", "bash") else "//"
    lines = []
    for line in sample.named(name).split("\n"):
        if "discount" in line and chance.random() < 0.1:
            continue
        lines.append(line + f" {mark} it's {{ (\" `" * (chance.random() < 0.3))
    text = "\n".join(lines)
    for literal in ('"// negative"', '"# negative"', '"negative"'):
        text = text.replace(literal, chance.choice(TRAPS[language]))
    file = parse(f"{name}.{sample.extension}", sample.source(sample.helper, text).encode())
    assert not file.error_lines, text
    return Body(file, next(symbol for symbol in file.symbols if symbol.name == name))


@pytest.fixture(params=[{}, {"_FEW": 1}, {"_MANY": 1, "_BATCH": 5}], ids=["few", "more", "many"])
def however_many(request, monkeypatch):
    for name, value in request.param.items():
        monkeypatch.setattr(lookalikes, name, value)


@pytest.mark.parametrize("language", SAMPLES)
def test_the_filter_keeps_every_file_in_which_parsing_finds_an_original(however_many, language):
    chance = random.Random(language)
    bodies = [variant(language, f"price{n}", chance) for n in range(16)]
    search = Lookalikes(bodies, [body.file.path for body in bodies])
    for file in (body.file for body in bodies):
        search.see(file.path, file.data, Words(search.words).held_in(file.data))
        # A file that the skeletons give up on is kept too, but at the cost of parsing it.
        assert (skeletons.bodies(language, file.data) is None) == (language in ("ruby", "bash"))
    pairs = [(copy, original) for copy in bodies for original in bodies if resemblance(copy, original)]
    assert len(pairs) > 100
    assert all(original.file.path in search.files_for(copy) for copy, original in pairs)


PRICE = SAMPLES["python"].named("price") + "\n"
OTHERS = {
    "other_names.py": PRICE.replace("item.", "item.its_").replace("surcharge", "fee"),
    "other_shape.py": "def f(x):\n    return weight, label, is_fragile, surcharge, report, discount\n",
    "other.go": "package p\n",
}


@pytest.fixture
def touched(monkeypatch):
    """The paths that were read, and those that were parsed."""
    read, parsed = set(), set()
    read_many, build = GitTree.read_many, SourceFile.__init__
    monkeypatch.setattr(GitTree, "read_many", lambda tree, paths: read_many(tree, note(paths)))
    monkeypatch.setattr(
        SourceFile, "__init__", lambda file, *args: build(file, *args) or parsed.add(file.path)
    )

    def note(paths):
        paths = list(paths)
        read.update(paths)
        return paths

    return read, parsed


def test_only_a_likely_original_is_parsed_and_only_its_language_is_read(found, touched):
    others = {path: text.replace("def price", "def fare") for path, text in OTHERS.items()}
    assert found({"a.py": PRICE, **others}, {"b.py": PRICE}) == ["gating b.py::price"]
    read, parsed = touched
    assert parsed == {"a.py", "b.py"}
    assert "other_names.py" in read and "other.go" not in read


def test_a_small_edit_reads_no_other_source_file(found, touched):
    assert found({"a.py": PRICE, **OTHERS}, {"a.py": PRICE.replace("100", "200")}) == []
    assert not touched[0] & OTHERS.keys()


def test_holding_lists_the_source_files_with_each_literal(repo):
    from ripwire_action.cli.workspace import Workspace

    repo.commit({"a.py": "cart_total = 1\n", "b.go": "// total\n", "c.txt": "total"})
    with Workspace(str(repo.path)) as workspace:
        held = holding(workspace.codebase, [b"total", b"cart_total", b"till"])
    assert held == {b"total": ["a.py", "b.go"], b"cart_total": ["a.py"], b"till": []}


@pytest.mark.parametrize(("depth", "is_outlined"), [(10, True), (500, False)])
def test_very_deep_blocks_are_left_to_the_parser(depth, is_outlined):
    assert (skeletons.bodies("go", b"{ f(x); " * depth + b"}" * depth) is not None) == is_outlined


def test_a_file_that_cannot_be_outlined_is_kept_by_its_names(however_many):
    body = python_body("return x.load().tax(x.rate, x.fee).total")
    search = Lookalikes([body, python_body("x.a.b.c.d")], ["odd.py", "other.py"])
    for path, data in [
        ("odd.py", b"def g(y):\n    load tax rate fee ("),
        ("other.py", b"def g(y):\n    load ("),
    ]:
        search.see(path, data, Words(search.words).held_in(data))
    assert search.files_for(body) == ["odd.py"]


def python_body(statements):
    file = parse("new.py", f"def f(x):\n    {statements}\n".encode())
    return Body(file, file.symbols[0])


def test_the_index_finds_exactly_the_functions_whose_names_are_held():
    chance = random.Random(0)
    names = [f"n{number}" for number in range(70)]
    sizes = [*range(12), 30, 60] * 3
    bodies = [python_body(".".join(["x", *chance.sample(names, size)])) for size in sizes]
    index = NameIndex(bodies)
    for size in range(len(names) + 1):
        held = {name.encode() for name in chance.sample(names, size)}
        expected = [body for body in bodies if len(body.names - held) <= body.spare_names]
        assert sorted(index.served_by("python", held), key=bodies.index) == expected
        assert not list(index.served_by("go", held))


def test_the_index_finds_every_block_that_may_share_the_names():
    chance = random.Random(0)
    names = [f"n{number}" for number in range(20)]
    codes = [".".join(["x", *chance.sample(names, size)]) for size in [*range(20)] * 5]
    index, needed, served = BlockIndex(), 0, 0
    for code in codes:
        index.add(Block("old.py", code.encode()), set(map(str.encode, names)))
    for body in map(python_body, codes):
        expected = {block for block in index.blocks if block.may_share_names(body)}
        assert expected <= set(index.serving(body))
        needed, served = needed + len(expected), served + len(index.serving(body))
    assert len(codes) < needed <= served < len(codes) ** 2 * 0.8


@pytest.mark.parametrize(
    ("block", "is_kept"),
    [
        (b"load(x).tax.rate + Money", True),
        (b"load (x). tax", True),
        (b"y = load + tax + rate + Money", False),
        (b"loader(x).taxes.rates + Money", False),
        (b"load(x).tax.fee", True),
        (b"load(x).tax.fee.toll", False),
        (b"load(x).tax + y1.fee + y2.toll", False),
        (b"load(x).tax + 1.e5 + 2.f", True),
    ],
)
def test_a_block_must_use_the_names_and_not_only_mention_them(block, is_kept):
    assert Block("old.py", block).may_share_names(python_body("load(x).tax.rate + Money")) == is_kept


def test_a_file_is_kept_only_if_one_block_has_the_names(however_many):
    bodies = [python_body("return x.load().tax(x.rate, x.fee).total") for _ in range(2)]
    search = Lookalikes(bodies, ["whole.py", "spread.py"])
    function = "def g(y):\n    return y.{}().{}(y.{}, y.{}).{}\n".format
    files = {
        "whole.py": function("load", "tax", "rate", "fee", "total"),
        "spread.py": function("load", "tax", *"abc") + function(*"abc", "fee", "total"),
    }
    for path, text in files.items():
        search.see(path, text.encode(), Words(search.words).held_in(text.encode()))
    assert [search.files_for(body) for body in bodies] == [["whole.py"]] * 2


@pytest.mark.parametrize("language", SAMPLES)
def test_the_scanner_reads_any_damaged_source_or_leaves_it_to_the_parser(language):
    chance = random.Random(language)
    sound = variant(language, "price", chance)
    pieces = [*(bytes([byte]) for byte in b"{}()[]\"'`\\/*#@$\n\r\0\xff"), b'"""', b"<<<", b"def "]
    for _ in range(200):
        data = bytearray(sound.file.data)
        for _ in range(chance.randint(1, 8)):
            at = chance.randrange(len(data) + 1)
            data[at : at + chance.randrange(9)] = chance.choice(pieces) * chance.choice([1, 1, 2, 300])
        data = bytes(data)
        search = Lookalikes([sound], [sound.file.path])
        search.see(sound.file.path, data, Words(search.words).held_in(data))
        # No half of a block is handed on.
        opening, closing = (b"([{", b")]}") if language == "python" else (b"{", b"}")
        for body in skeletons.bodies(language, data) or ():
            assert sum(map(body.count, opening)) == sum(map(body.count, closing)), data
