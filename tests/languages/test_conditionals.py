import pytest

from tests.changes import brief, report_of
from tests.languages.sources import functions, read

NEXT = "int next(int n) {\n  while (n) { if (n > 1) n--; }\n  return n;\n}\n"
TWO_OPENINGS = "#ifdef A\n  if (n == 1) {\n#else\n  if (n == 2) {\n#endif\n    n++;\n  }\n"


def source(body):
    return f"int first(int n) {{\n{body}  return n;\n}}\n{NEXT}"


@pytest.mark.parametrize("path", ["a.c", "a.cc"])
@pytest.mark.parametrize(
    ("body", "complexity"),
    [
        (TWO_OPENINGS, 1),
        ("#if 0\n  while (n) if (n) {\n#else\n  if (n) {\n#endif\n  }\n", 1),
        ("  if (n > 1\n#ifdef A\n  && n < 9\n#endif\n  ) n++;\n", 2),
        ("#ifdef A\n  if (n) n++;\n  else\n#endif\n  n--;\n", 2),
        ("  if (n) { n++; }\n#ifdef A\n  else { n--; }\n#endif\n", 2),
        ("  g(n,\n#ifdef A\n  1,\n#else\n  2,\n#endif\n  3);\n", 0),
        (f"#ifdef B\n{TWO_OPENINGS}#else\n  if (n) n--;\n#endif\n", 2),
        ("#ifdef A\n  if (n) g(\"{\"); /* ( */\n#else\n  if (n) g('{');\n#endif\n", 2),
    ],
    ids=[
        "two openings",
        "#if 0",
        "condition",
        "else before",
        "else inside",
        "arguments",
        "nested",
        "whole arms",
    ],
)
def test_an_if_may_split_a_statement(path, body, complexity):
    file = read(path, source(body))
    assert not file.error_lines
    assert [(each.full_name, file.metrics(each).complexity.value) for each in functions(file)] == [
        ("first", complexity),
        ("next", 3),
    ]


@pytest.mark.parametrize(("branches", "expected"), [(14, []), (15, [("a.c", "first", 14, 16, "advisory")])])
def test_a_second_opening_adds_nothing_and_hides_nothing(repo, branches, expected):
    guard = "  if (n > 5) n--;\n"
    report = report_of(repo, {"a.c": source(guard * 14)}, {"a.c": source(TWO_OPENINGS + guard * branches)})
    assert (brief(report.findings), list(report.skipped)) == (expected, [])


@pytest.mark.parametrize(
    ("macro", "is_test"), [("CART_TEST", True), ("UNITTESTS", True), ("USE_LATEST", False)]
)
def test_what_is_built_only_for_tests_is_test_code(macro, is_test):
    [function] = functions(read("a.c", f"#ifdef {macro}\n{NEXT}#endif\n"))
    assert function.is_test == is_test


@pytest.mark.parametrize("macro", ["CART_CONSTEXPR20", "CART_WHATEVER"])
def test_a_macro_before_the_return_type_makes_no_owner(macro):
    file = read("a.h", f"{macro} result<T> parse(int n) {{ return n; }}\nint Cart::total() {{ return 1; }}\n")
    assert [each.full_name for each in functions(file)] == ["parse", "Cart.total"]
