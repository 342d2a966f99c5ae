"""A test file that is parsed only around a change says what the whole file would."""

import random
from collections import Counter

import pytest

from ripwire_action.model.memory import NOTES
from ripwire_action.symbols.excerpts import Excerpt, parse_excerpts
from ripwire_action.symbols.parse import parse
from tests.changes import brief, logic, report_of
from tests.repo import branchy
from tests.rows import cid, ledger, row

# An owner around its members, and a member.
OWNERS = {
    "a.py": (
        "class %s:\n%s\n",
        "    @mark\n    def f%d(self, a):\n        b = '(' + a\n\n        return b  # why\n\n",
    ),
    "a.go": ("type %s int\n\n%s", "// Why.\nfunc (s Shop) F%d(a int) string {\n\ta++\n\n\treturn `(`\n}\n\n"),
    "a.rs": (
        "impl %s {\n%s}\n\n",
        "    #[test]\n    pub fn f%d<'a>(a: u8) -> char {\n        '('\n    }\n\n",
    ),
    "A.java": (
        "public class %s {\n%s}\n\n",
        '  /** Why. */\n  public int f%d(int a) {\n    return g("(");\n  }\n\n',
    ),
    "a.kt": ("class %s {\n%s}\n\n", '  @Test\n  fun f%d(a: Int) {\n    g("(")\n  }\n\n'),
    "a.cs": ("class %s {\n%s}\n\n", '  [Fact]\n  public void F%d(int a) {\n    G("(");\n  }\n\n'),
    "a.swift": ("class %s {\n%s}\n\n", '  func f%d(a: Int) {\n    g("(")\n  }\n\n'),
    "a.php": ("class %s {\n%s}\n\n", "  public function f%d($a) {\n    g('(');\n  }\n\n"),
}
OPENINGS = {"a.go": "package shop\n\n", "a.php": "<?php\n\n"}
LINES = [
    "class _Other:",
    "mod tests {",
    "#[cfg(test)]",
    "class Other {",
    '"""',
    "/*",
    "*/",
    "}",
    "if a:",
    "`",
]


@pytest.fixture(autouse=True)
def small_gaps(monkeypatch):
    monkeypatch.setattr("ripwire_action.symbols.cuts._LEAST_BYTES", 1)


def suite(path):
    frame, member = OWNERS[path]
    owners = (frame % (f"Shop{n}", "".join(member % (10 * n + m) for m in range(8))) for n in range(4))
    return OPENINGS.get(path, "") + "".join(owners)


def edited(path, chance):
    lines = suite(path).split("\n")
    for _ in range(chance.randrange(1, 4)):
        at = chance.randrange(len(lines))
        renamed = lines[at].replace("Shop", "Till").replace("public ", "").replace("(a", "(z, a")
        member = OWNERS[path][1] % chance.randrange(40)
        new = chance.choice(
            ["", renamed, renamed, member.replace("(", "(z ", 1), member, chance.choice(LINES)]
        )
        lines[at : at + chance.randrange(2)] = [new]
    return "\n".join(lines).encode()


def unplaced(symbols):
    return Counter(tuple((vars(each) | {"line": 0, "end_line": 0}).values()) for each in symbols)


@pytest.mark.parametrize("path", OWNERS)
def test_all_that_differs_is_outlined_as_the_whole_file_has_it(path):
    chance, cut = random.Random(path), 0
    for _ in range(80):
        versions = chance.sample([suite(path).encode(), edited(path, chance)], 2)
        wholes = [parse(path, data) for data in versions]
        if not (excerpts := parse_excerpts(path, *versions)):
            continue
        cut += 1
        for excerpt, whole, other in zip(excerpts, wholes, wholes[::-1], strict=True):
            assert not whole.root.has_error, whole.data
            assert unplaced(whole.symbols) - unplaced(other.symbols) <= unplaced(excerpt.outlined), whole.data
            assert len(excerpt.outlined) < len(whole.symbols)
            assert list(map(vars, excerpt.symbols)) == list(map(vars, whole.symbols))
            for one, twin in chance.sample(list(zip(excerpt.symbols, whole.symbols, strict=True)), 3):
                assert (excerpt.metrics(one), excerpt.shape(one)) == (whole.metrics(twin), whole.shape(twin))
    assert 10 < cut < 80


@pytest.mark.parametrize(
    "member",
    [
        '    def f%d(self):\n        return """\n\n    def a():\n        pass\n\n    def b(): """\n\n',
        "    def f%d(self):\n        pass\nclass Next:\n    size = 1\n\n",
        "    def f%d(self):\n\n        def a(): pass\n\n        def b(): pass\n\n        def c(): pass\n\n",
    ],
    ids=["string", "next class", "nested"],
)
@pytest.mark.parametrize("number", range(6))
def test_no_gap_is_cut_through_a_definition(member, number):
    base = "class Shop:\n\n" + "".join(member % n for n in range(6)) + suite("a.py")
    head = base.replace(f"f{number}(self)", f"f{number}(self, a)", 1).encode()
    _, excerpt = parse_excerpts("a.py", base.encode(), head)
    assert unplaced(excerpt.outlined) <= unplaced(parse("a.py", head).symbols)


def many_tests(last, first=""):
    return first + "\n\n".join([*(logic(f"test_{n}", f"topic{n}", 2) for n in range(9)), last])


@pytest.fixture
def completed(monkeypatch):
    """The excerpts of which more was asked for."""
    paths, complete = [], Excerpt._complete.func
    monkeypatch.setattr(Excerpt._complete, "func", lambda file: paths.append(file.path) or complete(file))
    return paths


def test_growth_in_a_test_is_found_without_the_rest_of_its_file(repo, completed, monkeypatch):
    made, build = [], Excerpt.__init__
    monkeypatch.setattr(Excerpt, "__init__", lambda file, *args: made.append(args[0]) or build(file, *args))
    base, head = (
        dict.fromkeys(["tests/a.py", "a.py"], many_tests(logic("test_it", "cart", size))) for size in (10, 22)
    )
    assert brief(each for each in report_of(repo, base, head).findings if each.kind == "complexity") == [
        ("a.py", "test_it", 10, 22, "gating"),
        ("tests/a.py", "test_it", 10, 22, "advisory"),
    ]
    assert (made, completed) == (["tests/a.py"] * 2, [])


@pytest.mark.parametrize(("use", "dead"), [("    _rate()\n", []), ("    '''_rate()'''\n", ["_rate"])])
def test_a_mention_in_a_gap_is_judged_by_its_place(repo, completed, use, dead):
    product = "def _rate():\n    return 1\n\n\ndef price():\n    return {}\n".format
    first = f"from a import *\n\n\ndef test_rate():\n{use}\n\n"
    base = {"a.py": product("_rate()"), "tests/a.py": many_tests("size = 1\n", first)}
    head = {"a.py": product("1"), "tests/a.py": many_tests("size = 2\n", first)}
    assert [each.symbol.name for each in report_of(repo, base, head).findings] == dead
    assert completed == ["tests/a.py"]


def suites(first, last):
    """In Java, namesakes share a key whatever their class."""
    member = "  void f%s(int a) {\n%s  }\n\n"
    others = "".join(member % (n, "") for n in range(9))
    sizes = {"A": first, "B": 1, "C": 1, "D": last}
    bodies = {name: member % ("", "    if (a > 0) g();\n" * size) + others for name, size in sizes.items()}
    return "package p;\n\n" + "".join(f"class {name} {{\n{body}}}\n\n" for name, body in bodies.items())


@pytest.mark.parametrize(("namesake", "stale"), [(20, []), (2, ["finding-gone"])])
def test_a_row_is_not_stale_while_a_namesake_in_a_gap_needs_it(repo, namesake, stale):
    path = "tests/A.java"
    base = {path: suites(namesake, 20), **ledger(row(20, path=path))}
    report = report_of(repo, base, {path: suites(namesake, 2)})
    assert [each.stale for each in report.prunings] == stale


def test_a_note_on_namesakes_has_not_changed_because_one_lies_in_a_gap(repo):
    path = "tests/A.java"
    repo.commit({path: suites(1, 2), NOTES: "f\t2026-01-02\tMind this.\n"})
    report = report_of(repo, {path: suites(1, 2) + "// Later.\n"}, {path: suites(1, 3) + "// Later.\n"})
    assert [each.state for each in report.notes] == ["current"]


TEST = "tests/test_a.py"


def rows_after_an_addition(repo, cli, base, added, *rows):
    repo.change(
        {TEST: many_tests("", base + "\n\n"), **ledger(*rows)}, {TEST: many_tests(added, base + "\n\n")}
    )
    assert parse_excerpts(TEST, *(repo.git("show", f"{ref}:{TEST}").encode() for ref in ("main", "HEAD")))
    return cli("acks", "--format", "json").json


@pytest.mark.parametrize(("damage", "stale"), [("if x == = 2 2:", []), ("if x == 2:", ["finding-gone"])])
def test_a_row_on_a_function_with_a_syntax_error_in_a_gap_is_not_stale(repo, cli, damage, stale):
    base = "import a\n\n\n" + branchy("f", 5).replace("if x == 2:", damage)
    rows = rows_after_an_addition(repo, cli, base, branchy("g", 1), row(21, path=TEST, tokens="prov=action"))
    assert [each["why"] for each in rows["stale"]] == stale


@pytest.mark.parametrize(("size", "stale"), [(20, []), (21, ["target-gone"])])
def test_a_row_that_healed_at_base_stays_with_a_function_in_a_gap(repo, cli, size, stale):
    healed = row(20, "was", TEST, tokens=f"{cid(branchy('f', size))} prov=action")
    rows = rows_after_an_addition(repo, cli, "import a\n\n\n" + branchy("f", 20), branchy("twin", 20), healed)
    assert [each["why"] for each in rows["stale"]] == stale


def test_an_overload_beside_the_change_is_named_with_its_signature(repo, cli):
    def source(last):
        members = [("run", "long", 1), *((f"f{n}", "int", 1) for n in range(9)), ("run", "int", 20), *last]
        member = "  void {}({} a) {{\n{}  }}\n\n".format
        members = "".join(member(name, kind, "    if (a > 0) g();\n" * size) for name, kind, size in members)
        return f"class A {{\n\n{members}}}\n"

    path, last = "tests/A.java", [("last", "int", 1)]
    repo.change(
        {path: source(last), **ledger(row(25, "run", path))}, {path: source([*last, ("more", "int", 1)])}
    )
    assert "A.run(int)" in cli("acks").out


def test_a_row_follows_its_function_to_a_twin_in_a_gap(repo):
    twin, other = "import a\n\n\n" + branchy("twin", 20) + "\n\n", "tests/test_b.py"
    rows = ledger(row(20, path=other, tokens=cid(branchy("f", 20))))
    base = {TEST: many_tests("", twin), other: branchy("f", 20), **rows}
    [pruning] = report_of(repo, base, {TEST: many_tests("size = 1\n", twin), other: None}).prunings
    assert (pruning.stale, pruning.symbol.name) == (None, "twin")
