import pytest

from tests.languages.sources import functions, read


def shape(path, source):
    file = read(path, source)
    assert not file.error_lines
    return file.shape(functions(file)[0])


@pytest.mark.parametrize(
    ("path", "before", "after"),
    [
        (
            "a.py",
            "def f(a): return g(a, 'b')",
            'def f(\n a,\n):\n "Why."\n # why\n return g(\n  a,\n  "b",\n )',
        ),
        ("a.py", "def f(): return a + \\\n b", "def f(): return (\n a\n + b\n)"),
        ("a.py", "def f():\n for a, b in c: return a, b", "def f():\n for (a, b,) in c: return (a, b,)"),
        ("a.py", "def f():\n with a, b: from c import d", "def f():\n with (a, b,): from c import (d,)"),
        ("a.py", "def f(n): return f(n - 1)", "def g(n): return g(n - 1)"),
        ("a.js", "const f = a => { x('it\\'s') }", 'const f = (\n a,\n) => {\n x("it\'s");\n};'),
        ("a.js", "const f = () => `a ${g(b)}`", "const f = () => `a ${g(\n b,\n)}`"),
        ("a.js", "const f = () => a && b || c", "const f = () => (a && b) || c"),
        ("a.ts", "function f(a: A | B) {}", "function f(\n a:\n  | A\n  | B,\n) {}"),
        ("a.tsx", "const F = () => a && <p>one two</p>", "const F = () => a && (\n<p>\n one\n two\n</p>\n)"),
        ("a.rs", "fn f() { match a { 1 => g(|| b), } }", "fn f() { match a { 1 => { g(|| { b }) } } }"),
        ("a.go", "package p\nfunc f() { g(T{a}) }\n", "package p\nfunc f() {\n g(T{\n a, // why\n })\n}\n"),
    ],
)
def test_layout_and_a_new_name_leave_the_shape(path, before, after):
    assert shape(path, before) == shape(path, after)


@pytest.mark.parametrize(
    ("path", "before", "after"),
    [
        ("a.py", "def f():\n if a:\n  x\n y", "def f():\n if a:\n  x\n  y"),
        ("a.py", "def f(): return (a + b) * c", "def f(): return a + b * c"),
        ("a.py", "def f(): return not (a or b)", "def f(): return not a or b"),
        ("a.py", "def f(): return (a,)", "def f(): return (a)"),
        ("a.py", "def f(): g(a, (b, c))", "def f(): g((a, b, c))"),
        ("a.py", "def f(): g('a b')", "def f(): g('a  b')"),
        ("a.py", "def f(a): x", "def f(a, b): x"),
        ("a.js", "function f() { g(h(a), b) }", "function f() { g(h(a, b)) }"),
        ("a.js", "const f = () => `a ${b}`", "const f = () => `a  ${b}`"),
        ("a.js", "const f = () => `a ${b}`", "const f = () => `a ${c}`"),
        ("a.rs", "fn f() { a }", "fn f() { a; }"),
    ],
)
def test_a_change_of_meaning_changes_the_shape(path, before, after):
    assert shape(path, before) != shape(path, after)


@pytest.mark.parametrize(
    ("before", "after", "differs"),
    [
        ("def f():\n    g(a,b)\n    g(a, b)\n", "def f():\n    g(a, b)\n    g(a,b)\n", False),
        ("def f():\n    g(a)\n    h(a)\n", "def f():\n    # Why.\n    g(a)\n    h(a)\n", False),
        ("def f():\n    g(a)\n    h(a)\n", "def f():\n    g(a)\n    h(a)\n    h(a)\n", True),
        ("def f():\n    return f(a)\n", "def g():\n    return g(a)\n", False),
        ("def f():\n    return f(a)\n", "def g():\n    return f(a)\n", True),
    ],
)
def test_the_text_that_two_versions_share_neither_hides_nor_makes_a_difference(before, after, differs):
    one, other = read("a.py", before), read("a.py", after)
    assert one.differs(one.symbols[0], other, other.symbols[0]) == differs


def test_body_tokens_hold_a_string_whole_and_no_comment_or_docstring():
    file = read("a.py", "def f(a):\n 'Why.'\n return g(f'{a} b',)  # why")
    assert file.body_tokens(file.symbols[0]) == [b"return", b"g", b"(", b"f'{a} b'", b",", b")"]
