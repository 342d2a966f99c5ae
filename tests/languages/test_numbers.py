import pytest

from ripwire_action.languages import LANGUAGES
from tests.languages.sources import TOTAL, functions, metrics, path_in, read


@pytest.mark.parametrize("language", LANGUAGES)
def test_the_same_function_counts_the_same_in_every_language(language):
    found = metrics(path_in(language), TOTAL[language])
    assert [(cost.amount, cost.why.replace("and", "&&")) for cost in found.complexity.costs[1:]] == [
        (2, "if, nested 1 deep"),
        (1, "&&"),
    ]
    assert (found.complexity.value, found.nesting.value) == (4, 2)
    assert found.params.value == (0 if language == "bash" else 2)
    assert found.verbosity.value == (4 if language == "python" else 5)


@pytest.mark.parametrize(
    ("path", "source", "complexity", "nesting"),
    [
        ("a.py", "def f():\n if a: x\n elif b: y\n else: z", 3, 1),
        ("a.py", "def f():\n for a in b: x\n else: y", 2, 1),
        ("a.py", "def f(): return a and b and c", 1, 0),
        ("a.py", "def f(): return a and (b and c)", 2, 0),
        ("a.py", "def f(): return a and b or c", 2, 0),
        ("a.py", "def f(): return [a for a in b if a]", 0, 0),
        ("a.py", "def f():\n def g():\n  if a: x", 1, 1),
        ("a.js", "function f() { if (a) {} else if (b) { if (c) {} } else {} }", 5, 2),
        ("a.js", "function f() { if (a) if (b) x() }", 2, 1),
        ("a.js", "function f() { if (a ? b : c) {} }", 3, 2),
        ("a.js", "function f() { g(() => { if (a) {} }); return a ?? b }", 1, 1),
        ("a.js", "function f() { if (a) {} if (b) {} }", 2, 1),
        ("a.go", "package p\nfunc f() { if a {} else if b {} else {} }\n", 2, 1),
        ("a.rs", "fn f() { g(|| if a { 1 } else { 2 }) }", 3, 2),
        ("a.rs", "static F: fn() = g(|| if a { x() });", 1, 1),
        ("a.kt", "fun f() {\n when (a) { 1 -> try { x() } catch (e: E) { y() } }\n}", 3, 2),
        ("a.rb", "def f\n if a then x elsif b then y else z end\nend", 2, 1),
    ],
)
def test_complexity_and_nesting_follow_ripwire(path, source, complexity, nesting):
    found = metrics(path, source)
    assert (found.complexity.value, found.complexity.ripwire) == (complexity, complexity)
    assert (found.nesting.value, found.nesting.ripwire) == (nesting, nesting)


@pytest.mark.parametrize(
    ("path", "source", "count", "ours", "theirs"),
    [
        ("a.go", "package p\nfunc f() { switch a { case 1: if b {} } }\n", "complexity", 3, 1),
        ("a.go", "package p\nfunc f() { select {}; switch a.(type) {} }\n", "complexity", 2, 0),
        ("a.java", "class K { void f() { for (int a : b) {} } }", "complexity", 1, 0),
        ("a.py", "def f():\n match a:\n  case 1: x", "complexity", 1, 0),
        ("a.sh", "f() { case $a in b) x;; esac; }", "complexity", 1, 0),
        ("a.swift", "func f() { do { if a { try b() } } catch { c() } }", "complexity", 2, 3),
        ("a.swift", "func f() { do { if a { b() } } }", "nesting", 1, 2),
        ("a.swift", "func f() { repeat { b() } while a }", "complexity", 1, 0),
        ("a.swift", "func f() { guard a && b else { return } }", "complexity", 2, 0),
        ("a.rb", "def f\n x if a\n y until b\nend", "complexity", 2, 0),
        ("a.php", "<?php function f() { if ($a) {} elseif ($b) {} }", "complexity", 2, 1),
        ("a.py", "def f(): g(lambda: 1)", "nesting", 1, 2),
        ("a.go", "package p\nfunc (k *K) f(a int, b int) {}\n", "params", 2, 1),
        ("a.go", "package p\nfunc f(a, b, c int) {}\n", "params", 3, 1),
        ("a.swift", "func f(a: Int, _ b: Int = 1) {}", "params", 2, 0),
        ("a.py", "def f(a, /, b, *, c): x", "params", 3, 5),
        ("a.c", "int f(void) {}", "params", 0, 1),
        ("a.rs", "fn f(#[x] a: u8, // why\n) {}", "params", 1, 3),
        ("a.cs", "class K { void F(params int[] a) {} }", "params", 1, 2),
        ("a.rb", "def f\n each { |a, b| x }\nend", "params", 0, 2),
        ("a.js", "const f = a => a", "params", 1, 0),
        ("a.py", 'def f():\n """One.\n\n Two."""\n # why\n x', "verbosity", 2, 4),
        ("a.js", "function f() {\n x() /* one\n two */\n /* three\n */ y()\n}", "verbosity", 4, 5),
    ],
)
def test_a_miscount_is_corrected_and_ripwires_number_kept(path, source, count, ours, theirs):
    found = getattr(metrics(path, source), count)
    assert (found.value, found.ripwire) == (ours, theirs)
    assert sum(cost.amount for cost in found.costs) == ours


def test_costs_name_their_lines():
    found = metrics(
        "a.js", "function f() {\n if (a) {}\n for (;;) {\n  if (b\n   || c) {}\n  else if (d) {}\n }\n}"
    )
    assert [(cost.line, cost.amount, cost.why) for cost in found.complexity.costs] == [
        (2, 1, "if"),
        (3, 1, "for"),
        (4, 2, "if, nested 1 deep"),
        (5, 1, "||"),
        (6, 1, "else if"),
    ]
    assert [(cost.line, cost.why) for cost in found.nesting.costs] == [
        (3, "for, level 1"),
        (4, "if, level 2"),
    ]


def test_a_wrapper_without_a_name_counts_only_what_is_its_own():
    source = "(function () {\n if (a) {}\n function f() {\n  if (b) {}\n  if (c) {}\n }\n})()"
    file = read("a.js", source)
    counts = [
        (file.metrics(each).complexity.value, file.metrics(each).verbosity.value) for each in functions(file)
    ]
    assert counts == [(1, 3), (2, 4)]


@pytest.mark.parametrize(
    ("path", "source", "expected"),
    [
        (
            "a.py",
            "def f(a, b: int = 1, *c: str, d, **e): x",
            "a, b:int optional, c:str variadic, d named, e variadic",
        ),
        ("a.ts", "function f(a?: T, b = 1, ...c: T[]) {}", "a:T optional, b optional, c:T[] variadic"),
        ("a.js", "function f({a = 1, ...b}) {}", "{a=1,...b}"),
        ("a.go", "package p\nfunc f(a, b int, c ...int) {}\n", "a:int, b:int, c:int variadic"),
        ("a.kt", "fun f(a: Int = 1, vararg b: Int) {}", "a:Int optional, b:Int variadic"),
        ("a.cc", "void f(const T& a, int *b = 0) {}", "a:T&, b:int* optional"),
        ("a.rb", "def f(a = 1, *b, c:, d: 1) end", "a optional, b variadic, c named, d optional named"),
        ("a.php", "<?php function f(int $a = 1, ...$b) {}", "a:int optional, b variadic"),
        ("a.swift", "func f(a: @escaping () -> T) {}", "a:@escaping()->T"),
        ("a.swift", "func f(a: Int = 1, b: Int...) {}", "a:Int optional, b:Int variadic"),
    ],
)
def test_parameters_say_how_they_may_be_passed(path, source, expected):
    file = read(path, source)
    described = [
        f"{each.name}:{each.type}".rstrip(":")
        + " optional" * each.optional
        + " variadic" * each.variadic
        + " named" * each.keyword_only
        for each in file.parameters(functions(file)[0])
    ]
    assert ", ".join(described) == expected


def test_a_kotlin_string_may_have_a_dollar_prefix():
    file = read("a.kt", 'fun f(a: String) {\n  if (a.contains($$"A$B")) g("$$")\n}\n')
    assert (list(file.error_lines), file.metrics(file.symbols[0]).complexity.value) == ([], 1)
