"""A file parsed with the help of another version has the tree that it has alone."""

import random

import pytest

from ripwire_action.symbols.parse import parse

PYTHON = "def f{n}(a):\n    if a > {n}:\n        return 'é{n}'\n    # {n}\n    return [a,\n        {n}]\n\n"
GO = "func f{n}(a int) int {{\n\tif a > {n} {{\n\t\treturn len(`é\n{n}`)\n\t}}\n\t// {n}\n\treturn a\n}}\n"


def nodes(node):
    return [
        node.type,
        node.byte_range,
        tuple(node.start_point),
        tuple(node.end_point),
        *map(nodes, node.children),
    ]


@pytest.mark.parametrize(("path", "function"), [("a.py", PYTHON), ("a.go", GO)])
def test_random_edits_give_the_same_tree(monkeypatch, path, function):
    monkeypatch.setattr("ripwire_action.symbols.gaps._WORTH", 2)
    chance, whole = random.Random(1), 0
    before = "".join(function.format(n=n) for n in range(4))
    for _ in range(80):
        lines = before.split("\n")
        for _ in range(chance.randrange(1, 4)):
            at = chance.randrange(len(lines))
            new = chance.choice(
                ["", function.format(n=99), chance.choice(lines), lines[at].replace("a", "bc")]
            )
            lines[at : at + chance.randrange(2)] = [new] if new else []
        after = "\n".join(lines).rstrip(chance.choice(["x", "\n"])).encode()
        like = parse(path, before.rstrip(chance.choice(["x", "\n"])).encode())
        untouched, alone = nodes(like.root), parse(path, after)
        assert nodes(parse(path, after, like).root) == nodes(alone.root)
        assert nodes(like.root) == untouched
        whole += not alone.root.has_error
    assert 10 < whole < 80


def test_what_did_not_change_is_not_parsed_again():
    before = "".join(GO.format(n=n) for n in range(9))
    like = parse("a.go", before.encode())
    file = parse("a.go", before.replace("> 1", "> 11").replace("> 7", "> 77").encode(), like)
    shared = [like.body(like.symbols[n]).id == file.body(file.symbols[n]).id for n in (1, 4, 7)]
    assert shared == [False, True, False]


def outline(file):
    return [(each.full_name, each.line, each.end_line) for each in file.symbols]


def test_the_outline_is_the_same():
    before = (
        b"def leaf(): return 1\ndef holder():\n    def inner(): pass\n@wrap(lambda: 1)\ndef last(): pass\n"
    )
    after = b"import os\n" + before.replace(b"return 1", b"\n    class Local: pass")
    assert outline(parse("a.py", after, parse("a.py", before))) == outline(parse("a.py", after))
    assert [name for name, _, _ in outline(parse("a.py", after))] == [
        "leaf",
        "leaf.Local",
        "holder",
        "holder.inner",
        "wrap()",
        "last",
    ]


@pytest.mark.parametrize(
    ("old", "new", "differs"),
    [
        ("    def a(s): return 1\n", "    # why\n    def a(s): return 1\n", False),
        ("return 2", "return (2)", False),
        ("return 2", "return 3", True),
        ("    def a(s): return 1\n", "    @cached\n    def a(s): return 1\n", True),
        (
            "    def a(s): return 1\n    def b(s): return 2\n",
            "    def b(s): return 2\n    def a(s): return 1\n",
            True,
        ),
    ],
)
def test_members_that_two_types_share_hide_no_difference(old, new, differs):
    source = "class C:\n    def a(s): return 1\n    def b(s): return 2\n    x = 1\n"
    one, other = parse("a.py", source.encode()), parse("a.py", source.replace(old, new).encode())
    assert one.differs(one.symbols[0], other, other.symbols[0]) == differs


def described(file):
    return [vars(each) for each in file.symbols]


# An owner around its members, and a member.
OWNERS = {
    "a.py": (
        "class Shop:\n%s",
        "    @mark\n    def f%d(self, a):\n        return a  # why\n\n    LIMIT%d = 1\n",
    ),
    "a.go": (
        "package shop\n%s",
        "// Why.\nfunc (s Shop) F%d(a int) int {\n\treturn a\n}\n\nvar Limit%d = 1\n",
    ),
    "a.rs": (
        "impl Shop {\n%s}\n",
        "    #[inline]\n    pub fn f%d(a: u8) -> u8 {\n        a\n    }\n    const L%d: u8 = 1;\n\n",
    ),
    "A.java": (
        "public class Shop {\n%s}\n",
        "  /** Why. */\n  public int f(T%d a) {\n    return a;\n  }\n  int limit%d;\n\n",
    ),
    "a.ts": ("export class Shop {\n%s}\n", "  f%d(a: number) {\n    return a\n  }\n  limit%d = 1\n\n"),
}
HEADINGS = ["class _Other:", "mod tests {", "#[cfg(test)]", "class Other {", '"""', "/*", "*/", "}", "if a:"]


def shop(path, count=12):
    frame, member = OWNERS[path]
    return frame % "".join(member % (n, n) for n in range(count))


@pytest.mark.parametrize("path", OWNERS)
def test_borrowed_definitions_are_those_that_parsing_would_give(path):
    chance, borrowed = random.Random(2), 0
    like = parse(path, shop(path).encode())
    for _ in range(120):
        lines = shop(path).split("\n")
        for _ in range(chance.randrange(1, 3)):
            at = chance.choice([0, chance.randrange(len(lines))])
            renamed = lines[at].replace("Shop", "Till").replace("public ", "").replace("export ", "")
            new = chance.choice(["", renamed, renamed, chance.choice(HEADINGS), chance.choice(lines)])
            lines[at : at + chance.randrange(2)] = [new]
        data = "\n".join(lines).encode()
        file, alone = parse(path, data, like), parse(path, data)
        borrowed += file.root.descendant_count < alone.root.descendant_count
        assert (described(file), file.error_lines) == (described(alone), alone.error_lines), data
        place = chance.randrange(len(file.symbols) or 1)
        for one, other in zip(file.symbols[place : place + 1], alone.symbols[place:], strict=False):
            assert (file.metrics(one), file.shape(one)) == (alone.metrics(other), alone.shape(other)), data
    assert 20 < borrowed < 120


@pytest.mark.parametrize(
    ("old", "new"), [("public class", "class"), ("class", "interface"), ("Shop", "Till")]
)
def test_nothing_is_borrowed_across_a_change_of_its_owner(old, new):
    source = (
        shop("A.java")
        .replace("public int f(T0", "private int f(T0")
        .replace("public int f(T11", "private int f(T11")
    )
    like, data = parse("A.java", source.encode()), source.replace(old, new).encode()
    assert described(parse("A.java", data, like)) == described(parse("A.java", data)) != described(like)


def test_a_word_in_a_borrowed_definition_is_found_in_its_place():
    data = shop("a.py").replace("f0", "first").encode()
    file = parse("a.py", data, parse("a.py", shop("a.py").encode()))
    assert b"    LIMIT5 = 1" not in dict(file.parsed_lines()).values()
    assert file.node_at(data.index(b"LIMIT5")).text == b"LIMIT5"
    assert list(file.parsed_lines()) == list(enumerate(data.split(b"\n"), 1))


@pytest.mark.parametrize(("added", "differs"), [("# Why.", False), ("size = 1", True)])
def test_a_type_with_borrowed_members_is_compared_whole(added, differs):
    like = parse("a.py", shop("a.py").encode())
    file = parse("a.py", shop("a.py").replace("Shop:", f"Shop:\n    {added}").encode(), like)
    assert file.differs(file.symbols[0], like, like.symbols[0]) == differs
