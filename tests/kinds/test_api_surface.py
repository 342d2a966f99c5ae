import pytest

from tests.changes import POLICY, found, logic

TOTAL, RATE = logic("total", "cart", 3), logic("rate", "tax", 9)


def details(repo, base, head):
    return [(each.symbol.full_name, each.detail) for each in found(repo, base, head, "api-surface")]


@pytest.mark.parametrize(
    ("before", "after", "why"),
    [
        ("a", "a, b", "`b` is new, and required"),
        ("a, b", "a", "`b` is gone"),
        ("a, b=1", "a, b", "`b` is now required"),
        ("a, b", "b, a", "`a` has moved"),
        ("a, b", "a, c", "`b` is now `c`"),
        ("a, b=1", "a, *, b=1", "`b` can now be passed only by name"),
        ("a, *rest", "a", "it no longer takes any number of arguments"),
        ("a", "a, b=1", None),
        ("a, b", "a, b=1", None),
        ("a, b", "a, *rest", None),
        ("*, a, b", "*, b, a", None),
        ("a: int", "a: float", None),
    ],
)
def test_a_signature_breaks_only_if_an_old_call_may_not_fit(repo, before, after, why):
    base, head = ({"a.py": f"def total({each}):\n    return 0\n"} for each in (before, after))
    assert details(repo, base, head) == ([("total", f"Existing calls may break: {why}.")] if why else [])


# A file, a public function in it, and one that is not.
LANGUAGES = {
    "a.py": ("{}x = 1\n", "def total(): return 1\n", "def _total(): return 1\n"),
    "a.js": ("{}export const x = 1\n", "export function total() {}\n", "function total() {}\n"),
    "a.ts": ("export class A {{ {} }}\n", "total() {}", "private total() {}"),
    "a.go": ("package a\n{}", "func Total() {}\n", "func total() {}\n"),
    "a.rs": ("{}struct A;\n", "pub fn total() {}\n", "pub(crate) fn total() {}\n"),
    "A.java": ("public class A {{ {} }}\n", "public void total() {}", "void total() {}"),
    "A.kt": ("{}val x = 1\n", "fun total() {}\n", "private fun total() {}\n"),
    "A.cs": ("public class A {{ {} }}\n", "public void Total() {}", "void Total() {}"),
    "a.hpp": ("class A {{ {} }};\n", "public: int total();", "private: int total();"),
    "a.rb": ("class A\n{}end\n", "def total; end\n", "private\ndef total; end\n"),
    "a.php": ("<?php class A {{ {} }}\n", "public function total() {}", "private function total() {}"),
    "a.swift": ("{}let x = 1\n", "public func total() {}\n", "func total() {}\n"),
}


@pytest.mark.parametrize("path", LANGUAGES)
def test_a_removed_function_is_reported_only_if_it_was_public(repo, path):
    frame, public, hidden = LANGUAGES[path]
    base = {f"public/{path}": frame.format(public), f"hidden/{path}": frame.format(hidden)}
    [finding] = found(repo, base, dict.fromkeys(base, frame.format("")), "api-surface")
    assert (finding.symbol.path, finding.symbol.name.lower()) == (f"public/{path}", "total")
    assert (finding.was, finding.now, finding.state, finding.causes[0].deleted) == (0, 0, "advisory", True)


@pytest.mark.parametrize(
    ("head", "detail"),
    [
        ({"p/a.py": RATE + TOTAL.replace("total", "amount")}, "It was public, and is now `amount`."),
        ({"p/a.py": RATE + TOTAL.replace("total", "amount") + "total = amount\n"}, None),
        ({"p/a.py": RATE, "p/b.py": TOTAL}, None),
        ({"p/a.py": RATE, "q/b.py": TOTAL}, "It was public, and has moved to `q/b.py`."),
        ({"p/a.py": "from q.b import (\n    total,\n)\n" + RATE, "q/b.py": TOTAL}, None),
        ({"p/a.py": "from elsewhere import total\n" + RATE}, None),
        ({"p/a.py": RATE, "p/c.py": logic("total", "fee", 2)}, ""),
    ],
    ids=["renamed", "aliased", "in its package", "out of it", "re-exported", "imported", "a namesake stays"],
)
def test_a_name_is_gone_only_if_callers_cannot_reach_it(repo, head, detail):
    base = {"p/a.py": RATE + TOTAL, "p/c.py": logic("total", "fee", 1)}
    assert details(repo, base, head) == ([] if detail is None else [("total", detail)])


def test_in_c_the_header_says_what_is_public(repo):
    base = {"a.h": "int total(void);\n", "a.c": "int rate(void) { return 1; }\n"}
    assert details(repo, base, dict.fromkeys(base, "\n")) == [("total", "")]


@pytest.mark.parametrize(("path", "count"), [("tests/a.py", 0), ("a.py", 1)])
def test_test_code_has_no_surface(repo, path, count):
    assert len(details(repo, {path: RATE + TOTAL}, {path: RATE})) == count


def test_a_removed_type_speaks_for_its_members(repo):
    base = {"a.py": RATE + "class Cart:\n" + logic("total", "cart", 1, "    ")}
    assert details(repo, base, {"a.py": RATE}) == [("Cart", "")]


@pytest.mark.parametrize(
    ("member", "gone"),
    [
        ("constructor() { this.n = 1 }", False),
        ("constructor(n) { this.n = n }", True),
        ("add(n) { super.add(n) }", False),
        ("add(n) { this.n += n }", True),
    ],
)
def test_a_member_that_has_a_stand_in_is_not_missed(repo, member, gone):
    base, head = ({"a.ts": f"export class A extends B {{ {each} }}\n"} for each in (member, ""))
    assert len(details(repo, base, head)) == gone


@pytest.mark.parametrize(("kept", "count"), [("public void add(int a) {}", 0), ("", 1)])
def test_an_overload_that_still_fits_keeps_the_surface(repo, kept, count):
    base = {"A.java": "public class A { public void add(int a) {} }\n"}
    head = {"A.java": f"public class A {{ public void add(int a, int b) {{}} {kept} }}\n"}
    assert len(details(repo, base, head)) == count


@pytest.mark.parametrize(("after", "count"), [("b any", 0), ("a string", 1)])
def test_in_go_a_type_matters_and_a_name_does_not(repo, after, count):
    base, head = ({"a.go": f"package a\nfunc Add({each}) {{}}\n"} for each in ("a interface{}", after))
    assert len(details(repo, base, head)) == count


def test_it_gates_when_the_policy_says_so_and_its_size_is_the_parameter_count(repo):
    base = {"a.py": TOTAL, POLICY: "kinds: {api-surface: {mode: gate}}\n"}
    [finding] = found(repo, base, {"a.py": TOTAL.replace("(cart):", "(cart, tax):")}, "api-surface")
    assert (finding.was, finding.now, finding.state) == (1, 2, "gating")


@pytest.mark.parametrize(
    ("path", "before", "after", "count"),
    [
        ("a.swift", "a: Int, c: Int = 0", "a: Int, b: Int = 0, c: Int = 0", 0),
        ("a.swift", "a: Int, c: Int = 0", "a: Int, b: Int, c: Int = 0", 1),
        ("a.swift", "a: @Sendable @escaping (_ n: Int) -> Void", "a: @escaping @Sendable (Int) -> Void", 0),
        ("a.swift", "a: @escaping (Int) -> Void", "a: @escaping (String) -> Void", 1),
        ("a.rs", "a: &'x io::Error", "a: &Error", 0),
        ("a.rs", "a: &Error", "a: Error", 1),
    ],
)
def test_what_no_call_can_notice_breaks_nothing(repo, path, before, after, count):
    opening = "public func" if path == "a.swift" else "pub fn"
    base, head = ({path: f"{opening} add({each}) {{}}\n"} for each in (before, after))
    assert len(details(repo, base, head)) == count


@pytest.mark.parametrize(
    ("path", "count"),
    [("examples/A.java", 0), ("bench/src/A.java", 0), ("src/main/java/com/example/A.java", 1)],
)
def test_an_example_has_no_surface(repo, path, count):
    base, head = ({path: f"public class A {{ {each} }}\n"} for each in ("public void add() {}", ""))
    assert len(details(repo, base, head)) == count


@pytest.mark.parametrize(("parent", "count"), [("Base", 0), ("dict", 1)])
def test_a_member_that_is_still_inherited_is_not_gone(repo, parent, count):
    source = f"class Base:\n    size = 1\nclass Cart({parent}):\n    name = 2\n"
    assert len(details(repo, {"a.py": source + "    size = 3\n"}, {"a.py": source})) == count


def test_a_removed_constructor_breaks_only_the_calls_that_pass_arguments(repo):
    base, head = ({"a.ts": f"export class A {{ {each} }}\n"} for each in ("constructor(n?: number) {}", ""))
    assert details(repo, base, head) == [
        ("A.constructor", "Calls that pass this constructor's arguments may break.")
    ]


@pytest.mark.parametrize(
    ("member", "mark", "count"),
    [
        ("def total; end", "private :rate, :total", 0),
        ("def total; end", "private :rate", 1),
        ("def self.total; end", "private_class_method :total", 0),
        ("def self.total; end", "private :total", 1),
        ("LIMIT = 1", "private_constant :LIMIT", 0),
    ],
)
def test_ruby_can_hide_a_member_after_defining_it(repo, member, mark, count):
    assert (
        len(details(repo, {"a.rb": f"class A\n{member}\n{mark}\nend\n"}, {"a.rb": "class A\nend\n"})) == count
    )


@pytest.mark.parametrize(("other", "paths"), [("include/b.h", ["include/b.h"]), ("b.h", ["b.h", "lib/a.h"])])
def test_beside_an_include_folder_other_headers_are_internal(repo, other, paths):
    base = {path: f"#define CART_H\nint total{n}(void);\n" for n, path in enumerate(("lib/a.h", other))}
    findings = found(repo, base, dict.fromkeys(base, "\n"), "api-surface")
    assert sorted(each.symbol.path for each in findings) == paths


@pytest.mark.parametrize(("after", "count"), [("n int, _ string", 0), ("_ int, _ bool", 1)])
def test_unnamed_parameters_are_known_by_their_place(repo, after, count):
    base, head = ({"a.go": f"package a\nfunc Add({each}) {{}}\n"} for each in ("_ int, _ string", after))
    assert len(details(repo, base, head)) == count


@pytest.mark.parametrize(("path", "count"), [("shop/cart/__init__.py", 0), ("shop/till/__init__.py", 1)])
def test_a_module_may_become_a_package(repo, path, count):
    assert len(details(repo, {"shop/cart.py": TOTAL}, {"shop/cart.py": None, path: TOTAL})) == count


@pytest.mark.parametrize(
    ("package", "after", "count"),
    [("shop", "List<T>", 0), ("shop", "Set<T>", 1), ("shop/internal", "Set<T>", 0)],
)
def test_a_raw_type_may_gain_arguments_and_an_internal_package_may_change(repo, package, after, count):
    base, head = (
        {f"{package}/A.java": f"public class A {{ public void add({t} a) {{}} }}"} for t in ("List", after)
    )
    assert len(details(repo, base, head)) == count
