import pytest

from ripwire_action.languages import language_of
from tests.languages.sources import functions, read


def test_a_language_is_known_by_its_extension_in_any_case():
    found = [language_of(path) for path in ("a/b.PY", "b.d.ts", "b.h", "b.md", "py", "a.py/b")]
    assert [each and each.name for each in found] == ["python", "typescript", "cpp", None, None, None]


@pytest.mark.parametrize(
    ("path", "source", "expected"),
    [
        (
            "a.py",
            "X = y = f(default)\nclass K:\n def f(self):\n  z = 1\n  def g(): x",
            "X@ K@K K.f@K K.f.g@K",
        ),
        ("a.js", "class K { f() {} #g = () => 1 }\nK.prototype.h = function () {}", "K@ K.f@ K.#g@ K.h@"),
        (
            "a.js",
            "function f() { const z = 1, g = () => 1; return { h() {}, i: () => 1 } }",
            "f@ f.g@ f.h@ f.i@",
        ),
        ("a.ts", "const f = (// why\n(a) => 1) as T\nconst g = <T>(a: T): T => a", "f@ g@"),
        ("a.go", "package p\ntype I interface{ M() }\nfunc (k *K[T]) f() { var z int }\n", "I@ I.M@I K.f@K"),
        ("a.rs", "mod m { impl<T> Tr for &a::K<T> { fn f() {} } fn g() {} }", "m@ m.K.f@K m.g@m"),
        ("a.java", "class K { static I i = new I() { void f() {} }; K() {} }", "K@ K.i@ K.i.f@ K.K@"),
        (
            "a.kt",
            "class K {\n companion object {\n  fun f() {}\n }\n}",
            "K@ K.Companion@K K.Companion.f@Companion",
        ),
        ("a.c", "int (*p)(int);\nchar *f(void) { T z(a); }", "p@ f@"),
        (
            "a.cc",
            "namespace n { int& K<T>::operator[](int) {} struct K::In {}; }",
            "n.K.operator[]@K n.K.In@In",
        ),
        ("a.h", "class LIB_EXPORT K { void f() LOCKS_EXCLUDED(mu) {} };", "K@K K.f@K"),
        ("a.cs", "namespace N { class K { int P => 1; void F() { void G() {} } } }", "K@ K.P@ K.F@ K.F.G@"),
        ("a.cs", "class K {\n#if A\nvoid F() {}\n#else\nvoid G() {}\n#endif\n}", "K@ K.F@ K.G@"),
        ("a.rb", "class M::K\n class << self\n  def f; end\n end\nend", "M.K@M M.K.f@K"),
        ("a.php", "<?php trait K { const X = 1; function f() {} }", "K@ K.X@ K.f@"),
        ("a.swift", "extension K {\n var p: Int { 1 }\n init() { let z = 1 }\n}", "K.p@ K.init@"),
        ("a.sh", "X=1\nfunction f { z=1; g() { x; }; }", "X@ f@ f.g@"),
    ],
)
def test_symbols_have_full_names_and_ripwires_scopes(path, source, expected):
    assert " ".join(f"{each.full_name}@{each.scope}" for each in read(path, source).symbols) == expected


@pytest.mark.parametrize(
    ("path", "source", "span"),
    [
        ("a.py", "@cache\nasync def f(): x\n", "async def f(): x"),
        ("a.ts", "\nexport async function f() {}\n", "async function f() {}"),
        ("a.ts", "\nexport const f = () => 1\n", "const f = () => 1"),
        ("a.rs", "#[inline]\npub fn f() {}\n", "pub fn f() {}"),
    ],
)
def test_a_span_leaves_out_decorators_attributes_and_export(path, source, span):
    (symbol,) = read(path, source).symbols
    assert (symbol.source, symbol.line, symbol.end_line) == (span.encode(), 2, 2)


# Each function's name holds its visibility.
@pytest.mark.parametrize(
    ("path", "source"),
    [
        ("a.py", "def public():\n def private(): x\ndef _private(): x\ndef __public__(): x"),
        ("a.py", "class _K:\n def internal(self): x"),
        ("pkg/_impl.py", "def internal(): x"),
        ("a.js", "export const x = 1, public1 = () => 1\nfunction private1() {}"),
        ("a.js", "function public1() {}\nfunction private1() {}\nmodule.exports = { public1 }"),
        ("a.js", "function internal() {}"),
        ("a.ts", "class K { public1() {} private private1() {} #private2() {} }\nexport { K }"),
        ("a.ts", "import a from 'a'\nclass K { internal() {} }"),
        ("a.go", "package p\nfunc Public() {}\nfunc private() {}\n"),
        ("internal/a.go", "package p\nfunc Internal() {}\n"),
        ("a.rs", "pub fn public() {} pub(crate) fn internal() {} fn private() {}"),
        ("a.rs", "impl Tr for K { fn internal() {} } pub trait Tr { fn public(); }"),
        (
            "a.java",
            "public class K { protected void public1() {} void internal() {} private void private1() {} }",
        ),
        ("a.kt", "fun public1() {}\ninternal fun internal1() {}\nprivate fun private1() {}"),
        ("a.c", "void internal() {} static void private() {}"),
        (
            "a.h",
            "namespace n { static void public1() {} class K { void private1(); public: void public2(); }; }",
        ),
        ("a.h", "struct K : private B { void public1(); };"),
        ("a.cc", "namespace { void private1() {} } void K::internal() {}"),
        ("a.cs", "public class K { public void Public() {} void Private() {} void I.Internal() {} }"),
        (
            "a.rb",
            "class K\n private def private1() end\n def public1() end\n private\n def private2() end\nend",
        ),
        ("a.php", "<?php class K { function public1() {} private function private1() {} }"),
        (
            "a.swift",
            "public extension K { func public1() {} }\nfunc internal1() {}\nprivate func private1() {}",
        ),
        ("a.sh", "internal() { x; }\n_private() { x; }"),
    ],
)
def test_visibility(path, source):
    found = functions(read(path, source))
    assert found
    assert [each.name for each in found if each.visibility not in each.name.lower()] == []


@pytest.mark.parametrize(
    ("path", "source", "expected"),
    [
        (
            "a.java",
            "class K { void f(int a) {} void f(T a, T b) {} void g(int a) {} }",
            ["K.f(int)", "K.f(T, T)", "K.g"],
        ),
        (
            "a.rs",
            "impl Debug for K { fn fmt() {} } impl Display for K { fn fmt() {} }",
            ["K.fmt<Debug>", "K.fmt<Display>"],
        ),
        ("a.h", "struct K { T f() {} T f() const {} };", ["K.f", "K.f const"]),
        ("a.rb", "class K\n def f() end\n def self.f() end\nend", ["K.f", "K.f[self]"]),
        ("a.swift", "func f(a: Int) {}\nfunc f(b: Int) {}", ["f(a Int)", "f(b Int)"]),
        ("a.ts", "function f(a: Map<\n A,\n B,\n>): A\nfunction f(a) {}", ["f(Map<A,B>)", "f"]),
        ("a.py", "@overload\ndef f(a: int): ...  # type: ignore\ndef f(a): ...", ["f(int)", "f"]),
    ],
)
def test_only_overloads_have_signatures(path, source, expected):
    assert [each.full_name for each in functions(read(path, source))] == expected


@pytest.mark.parametrize(
    ("path", "source", "expected"),
    [
        ("a.js", "app.get('/a', (c) => c.map((x) => x))", ['app.get("/a")']),
        ("a.js", "export default () => 1", ["default"]),
        ("a.js", "window.onload = function () {}", ["window.onload"]),
        ("a.tsx", "const Card = memo(() => <p />)", ["Card.memo()"]),
        (
            "a.js",
            "module.exports = (app) => { app.get('/a', () => 1) }",
            ["module.exports", 'module.exports.app.get("/a")'],
        ),
        ("a.js", "function f() { app.get('/a', () => 1) }", ["f"]),
        ("a.py", "TABLE = {'a': lambda: 1}", ["TABLE.a"]),
        ("a.go", "package p\nvar root = &Command{Run: func() {}}\n", ["root.Run"]),
        ("a.kt", 'val r = get("/a") { x() }', ['r.get("/a")']),
        ("a.cs", 'app.MapGet("/a", x => 1);', ['app.MapGet("/a")']),
        ("a.rb", "get '/a' do\n x\nend", ['get("/a")']),
        ("a.php", "<?php Route::get('/a', function () {});", ['get("/a")']),
        ("a.swift", 'app.get("a") { r in 1 }', ['app.get("a")']),
    ],
)
def test_an_anonymous_function_is_named_after_its_context(path, source, expected):
    assert [each.full_name for each in functions(read(path, source))] == expected


def test_a_context_name_depends_on_neither_line_nor_order():
    links = [".get('/a', () => 1)", '.post("/b", () => 2)']
    names = [
        {each.source: each.full_name for each in functions(read("a.js", source))}
        for source in ("new App()" + "".join(links), "\n\nnew App()\n  " + "\n  ".join(reversed(links)))
    ]
    assert names[0] == names[1] == {b"() => 1": 'get("/a")', b"() => 2": 'post("/b")'}


@pytest.mark.parametrize(
    ("path", "source"),
    [
        ("a.rs", "#[cfg(test)]\nmod t { fn a() {} }\n#[cfg(not(test))]\nfn b() {}"),
        ("a.rs", "#[tokio::test]\n/// Why.\nasync fn a() {}\nfn b() {}"),
        ("a.java", "class K { @Test void a() {} @Override void b() {} }"),
        ("a.cs", "class K { [Fact] void A() {} void B() {} }"),
        ("a.cc", "TEST(Cart, Total) {}\nvoid b() {}"),
    ],
)
def test_test_code_is_known_by_its_marks(path, source):
    assert [each.is_test for each in functions(read(path, source))] == [True, False]


def test_a_line_belongs_to_its_innermost_function_else_its_type():
    file = read("a.py", "X = 1\nclass K:\n y = 1\n def f(self):\n  def g():\n   x\n  x\n")
    found = [file.enclosing(line) for line in range(1, 8)]
    assert [each and each.name for each in found] == [None, "K", "K", "f", "g", "g", "f"]
