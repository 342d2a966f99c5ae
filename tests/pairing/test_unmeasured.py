import subprocess
import sys

import pytest

from tests.changes import brief, logic, report_of

TOTAL = logic("total", "cart", 5)
TS = "export function total(n) {\n  if (n > 1) {\n    n++\n  }\n  return n\n}\n"
GO = "package a\n\nfunc Total(n int) int {\n\tif n > 1 {\n\t\tn++\n\t}\n\tn = step(n)\n\treturn n\n}\n"


@pytest.mark.parametrize(
    ("path", "base", "head"),
    [
        ("a.py", TOTAL, logic("total", "cart", 30).encode("utf-16")),
        ("a.py", TOTAL, (TOTAL + "#" * (5 << 20)).encode()),
        ("a.py", TOTAL, logic("total", "cart", 30).replace("def total(cart):", "def total cart")),
        ("a.go", GO, GO.replace("if n > 1 {", "if n > 2")),
    ],
    ids=["UTF-16", "too large", "opening lost", "ended early"],
)
def test_a_function_that_can_no_longer_be_measured_awaits_review(repo, path, base, head):
    report = report_of(repo, {path: base}, {path: head})
    assert [(each.path, each.needs_review) for each in report.skipped] == [(path, True)]
    assert (report.verdict, list(report.findings)) == ("pending", [])


@pytest.mark.parametrize("base", [{"tests/a.py": TOTAL}, {"other.py": TOTAL}], ids=["a test", "a new file"])
def test_what_would_not_have_gated_is_only_named(repo, base):
    path = "tests/a.py" if "tests/a.py" in base else "a.py"
    report = report_of(repo, base, {path: TOTAL.encode("utf-16")})
    assert ([each.path for each in report.skipped], report.verdict) == ([path], "pass")


def test_mending_a_file_does_not_make_its_functions_new(repo):
    source = logic("total", "cart", 40)
    report = report_of(repo, {"a.py": source.encode("utf-16")}, {"a.py": source})
    assert ([each.path for each in report.skipped], report.verdict) == (["a.py"], "pass")


@pytest.mark.parametrize(
    "spoil",
    [lambda text: text + "\nx = = 1\n", lambda text: text.replace("def total(", "def total[T = int](")],
    ids=["an error beside it", "a gap in the grammar"],
)
@pytest.mark.parametrize(("size", "verdict"), [(6, "pass"), (20, "fail")])
def test_a_function_is_measured_around_a_small_error(repo, spoil, size, verdict):
    report = report_of(repo, {"a.py": TOTAL}, {"a.py": spoil(logic("total", "cart", size))})
    assert (report.verdict, list(report.skipped)) == (verdict, [])
    assert brief(report.findings) == [("a.py", "total", 5, 20, "gating")] * (verdict == "fail")


def test_a_function_removed_from_a_file_with_an_error_is_simply_gone(repo):
    rest = "class B:\n    def run(self):\n        return 2\nx = = 1\n"
    report = report_of(
        repo, {"a.py": "class A:\n    def run(self):\n        return 1\n" + rest}, {"a.py": rest}
    )
    assert list(report.skipped) == []


def test_a_function_may_move_into_a_file_with_an_error(repo):
    base = {"a.py": TOTAL, "b.py": "x = = 1\n"}
    head = {"a.py": "y = 2\n", "b.py": logic("total", "cart", 20) + "x = = 1\n"}
    assert brief(report_of(repo, base, head).findings) == [("b.py", "total", 5, 20, "gating")]


@pytest.mark.parametrize(("path", "loads"), [("README.md", False), ("a.py", True)])
def test_a_grammar_is_loaded_only_if_a_source_file_changed(repo, path, loads):
    repo.change({"a.py": TOTAL, "README.md": "one\n"}, {path: "two\n"})
    program = (
        "import sys; from ripwire_action.cli.main import main;"
        f"main(['check', '--repo', {str(repo.path)!r}, '--base', 'main']);"
        "print('tree_sitter' in sys.modules)"
    )
    done = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True, check=True)
    assert done.stdout.splitlines()[-1] == str(loads)


@pytest.mark.parametrize(
    ("path", "base", "head"),
    [
        ("a.go", GO, GO.replace("func Total(n int)", "func Totaln int)")),
        ("a.ts", TS, TS.replace("  n++", "  if n > 2) { n++ }")),
        ("a.ts", TS + TS.replace("total", "rate"), TS.replace("  }\n", "") + TS.replace("total", "rate")),
    ],
    ids=["in its opening", "in a condition", "it runs into the next"],
)
def test_a_lost_bracket_awaits_review(repo, path, base, head):
    report = report_of(repo, {path: base}, {path: head})
    assert (report.verdict, list(report.having("gating"))) == ("pending", [])


@pytest.mark.parametrize("text", ["// 1) step", "; g(`\n}\n`)"], ids=["a comment", "a string"])
def test_a_lone_bracket_in_text_beside_a_small_error_does_not(repo, text):
    report = report_of(repo, {"a.ts": TS}, {"a.ts": TS.replace("n++", f"n = = 2 {text}")})
    assert (report.verdict, list(report.skipped)) == ("pass", [])


@pytest.mark.parametrize(("ending", "was"), [("", None), ("  }\n", 1)])
def test_growth_is_not_judged_from_a_base_that_was_misread(repo, ending, was):
    rest = TS.replace("total", "rate")
    grown = TS.replace("  return", "  if (n) n--\n" * 30 + "  return")
    report = report_of(repo, {"a.ts": TS.replace("  }\n", ending) + rest}, {"a.ts": grown + rest})
    assert [each.was for each in report.having("gating")] == ([was] if was else [])
    assert not any(each.needs_review for each in report.skipped)


@pytest.mark.parametrize(("ending", "verdict"), [("", "pending"), ("  }\n", "fail")])
def test_a_function_that_runs_past_a_brace_and_semicolon_is_not_judged(repo, ending, verdict):
    base = "const total = (n) => {\n  if (n > 1) {\n    n++\n  }\n};\n"
    rest = "const rate = (n) => {\n" + "  if (n) n--\n" * 20 + "};\n"
    head = base.replace("  }\n", "  if (n) n--\n" * 15 + ending)
    assert report_of(repo, {"a.js": base + rest}, {"a.js": head + rest}).verdict == verdict


@pytest.mark.parametrize(("name", "is_new"), [("total", False), ("other", True)])
def test_a_function_that_moves_out_of_an_unreadable_file_is_not_new(repo, name, is_new):
    unreadable = b"# \0\n"
    base = {"a.py": unreadable + logic("total", "cart", 40).encode()}
    report = report_of(repo, base, {"a.py": unreadable, "b.py": logic(name, "cart", 40)})
    assert any(each.state == "gating" for each in report.findings) == is_new
    assert any("`total` could not be measured at base" in each.why for each in report.skipped) != is_new


def test_a_long_chain_of_else_if_is_read(repo):
    def source(count):
        arms = "".join(f"else if (n == {n}) {{ struct part {{ int a; }}; }}\n" for n in range(count))
        return {"a.c": f"void f(int n) {{\nif (n < 0) {{}}\n{arms}}}\n"}

    report = report_of(repo, source(300), source(310))
    assert (brief(report.findings)[0], report.skipped) == (("a.c", "f", 301, 311, "gating"), ())


def test_a_heading_alone_does_not_show_that_a_function_moved(repo):
    base = {"a.py": b"# \0\ndef total(cart):\n    pass\n"}
    report = report_of(repo, base, {"a.py": None, "b.py": logic("total", "cart", 40)})
    assert brief(report.findings)[0] == ("b.py", "total", 0, 40, "gating")
