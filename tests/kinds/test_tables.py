"""Lines of data make a function longer, and do not make it gate."""

import pytest

from tests.changes import found

# A function around a table, one entry of the table, and a statement.
TABLES = {
    "a.py": ("def f():\n    t = [\n%s    ]\n%s    return t\n", "        Row(%d),\n", "    g(%d)\n"),
    "b.py": ("def f():\n    t = '''\n%s    '''\n%s    return t\n", "    Row %d\n", "    g(%d)\n"),
    "a.ts": ("function f() {\nconst t = {\n%s}\n%s}\n", "row%d: 1,\n", "g(%d)\n"),
    "a.go": ("package a\nfunc f() {\nt := []Row{\n%s}\n%s}\n", "{n: %d},\n", "g(%d)\n"),
    "a.rs": ("fn f() {\nlet t = vec![\n%s];\n%s}\n", "Row { n: %d },\n", "g(%d);\n"),
    "A.java": ("class A { void f() {\nint[] t = {\n%s};\n%s} }\n", "%d,\n", "g(%d);\n"),
    "a.c": ("void f(void) {\nint t[] = {\n%s};\n%s}\n", "%d,\n", "g(%d);\n"),
    "A.cs": ("class A { void F() {\nvar t = new[] {\n%s};\n%s} }\n", "%d,\n", "G(%d);\n"),
    "a.rb": ("def f\nt = {\n%s}\n%send\n", "row%d: 1,\n", "g(%d)\n"),
    "a.php": ("<?php\nfunction f() {\n$t = [\n%s];\n%s}\n", "%d,\n", "g(%d);\n"),
    "a.sh": ('f() {\nt=(\n%s)\n[ -n "$t" ] && {\n%s}\n}\n', "row%d\n", "g %d\n"),
    "a.cpp": ("void f() {\nint t[] = {\n%s};\n%s}\n", "%d,\n", "g(%d);\n"),
    "a.swift": ("func f() {\nlet t = [\n%s]\n%s}\n", "%d,\n", "g(%d)\n"),
}


def tabled(path, entries, statements, entry=None):
    frame, usual, statement = TABLES[path]
    parts = ((entry or usual, entries), (statement, statements))
    return {path: frame % tuple("".join(line % n for n in range(count)) for line, count in parts)}


@pytest.mark.parametrize("path", TABLES)
@pytest.mark.parametrize(
    ("entries", "statements", "state"), [(80, 5, "advisory"), (80, 34, "advisory"), (50, 35, "gating")]
)
def test_a_longer_table_does_not_gate_and_longer_logic_does(repo, path, entries, statements, state):
    findings = found(repo, tabled(path, 50, 5), tabled(path, entries, statements), "verbosity")
    assert [each.state for each in findings] == [state]


@pytest.mark.parametrize(
    ("entry", "state"),
    [("row%d: 1,\n", "advisory"), ("row%d: g(() => 1),\n", "gating"), ("row%d() {},\n", "gating")],
)
def test_a_table_of_functions_is_no_data(repo, entry, state):
    findings = found(repo, {"a.ts": ""}, tabled("a.ts", 240, 0, entry), "verbosity")
    assert [each.state for each in findings] == [state]


def test_a_rewritten_table_hides_no_added_logic(repo):
    head = tabled("a.py", 50, 35, "        {'other': 'entry', 'of': -%d},\n")
    assert [each.state for each in found(repo, tabled("a.py", 50, 5), head, "verbosity")] == ["gating"]
