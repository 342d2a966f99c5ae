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
def test_random_edits_give_the_same_tree(path, function):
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
