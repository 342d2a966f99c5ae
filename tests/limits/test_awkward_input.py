"""Each awkward change gets the right result, or names what it could not analyse."""

import pytest

from ripwire_action.model.memory import LEDGER
from tests.changes import ALL_GATE, POLICY
from tests.repo import Repo, branchy
from tests.rows import row

F12, F22, F50 = (branchy("f", complexity) for complexity in (12, 22, 50))
WORSE = {("a.py", "f", "complexity")}
MINIFIED = "".join(f"function f{n}(a){{return a?{n}:'{'x' * 50}'}}" for n in range(12_000))
MARKERS = f"<<<<<<< ours\n{row(13)}=======\n{row(14)}>>>>>>> theirs\n"
LOOP = "class K {\n  void F(bool a) {\n    while (%s) { Go(); }\n  }\n}\n"
COPIED = """
def {}(orders, limit):
    totals = {{}}
    for order in orders:
        if order.paid and order.amount > limit:
            totals[order.customer] = totals.get(order.customer, 0) + order.amount * order.rate
        elif order.refunded:
            totals.pop(order.customer, None)
    return sorted(totals.items(), key=lambda item: -item[1])
"""


def method(complexity):
    return "class Cart:\n" + branchy("f", complexity, "    ")


def go(complexity):
    return "package p\nfunc Run(x int) {\n" + "\tif x > 0 { x-- }\n" * complexity + "}\n"


def saved(encode):
    return {"a.py": encode("# déjà vu\n" + F22)}


def case(name, base, head, verdict, gating=(), named=()):
    return pytest.param(base, head, (verdict, set(gating), set(named)), id=name)


def crlf(text):
    return text.replace("\n", "\r\n").encode()


CASES = [
    case("file renamed", {"a.py": F22}, {"a.py": None, "b.py": F22}, "pass"),
    case("file renamed, worse", {"b.py": F12}, {"b.py": None, "a.py": F22}, "fail", WORSE),
    case("function moved", {"a.py": F22, "b.py": "X = 1\n"}, {"a.py": "", "b.py": "X = 1\n" + F22}, "pass"),
    case("function moved, worse", {"b.py": F12, "a.py": ""}, {"b.py": "", "a.py": F22}, "fail", WORSE),
    case("file of a method renamed", {"a.py": method(50)}, {"a.py": None, "b.py": method(50)}, "pass"),
    case(
        "file of a method renamed, worse",
        {"b.py": method(20)},
        {"b.py": None, "a.py": method(50)},
        "fail",
        {("a.py", "Cart.f", "complexity"), ("a.py", "Cart.f", "verbosity")},
    ),
    case("function renamed", {"a.py": branchy("g", 50)}, {"a.py": F50}, "pass"),
    case("function renamed, worse", {"a.py": branchy("g", 18)}, {"a.py": branchy("f", 28)}, "fail", WORSE),
    case(
        "one of an old pair of copies renamed",
        {"a.py": COPIED.format("first"), "b.py": COPIED.format("second")},
        {"b.py": COPIED.format("third")},
        "pass",
    ),
    case("larger namesake", {"a.py": F12, "b.py": branchy("f", 60)}, {"a.py": F22}, "fail", WORSE),
    case(
        "larger namesake in Go",
        {"a/a.go": go(12), "b/b.go": go(60)},
        {"a/a.go": go(28)},
        "fail",
        {("a/a.go", "Run", "complexity")},
    ),
    case("new namesake", {"b.py": "def f(): pass\n"}, {"a.py": branchy("f", 35)}, "fail", WORSE),
    case(
        "new function of 200", {}, {"a.py": branchy("f", 200)}, "fail", {*WORSE, ("a.py", "f", "verbosity")}
    ),
    case(
        "docstring only",
        {"a.py": F22},
        {"a.py": F22.replace(":\n", ':\n    """' + "Words.\n    " * 47 + '"""\n', 1)},
        "pass",
    ),
    case("CRLF", saved(str.encode), saved(crlf), "pass"),
    case("CRLF, worse", {"a.py": F12}, saved(crlf), "fail", WORSE),
    case("BOM", saved(str.encode), saved(lambda text: text.encode("utf-8-sig")), "pass"),
    case("BOM, worse", {"a.py": F12}, saved(lambda text: text.encode("utf-8-sig")), "fail", WORSE),
    case("Latin-1, worse", {"a.py": F12}, saved(lambda text: text.encode("latin-1")), "fail", WORSE),
    case("CR alone, worse", {"a.py": F12}, saved(lambda text: text.replace("\n", "\r")), "fail", WORSE),
    case(
        "code after a CR in a comment",
        {"a.py": F12},
        {"a.py": F12 + "# x\r" + F12[10:].replace("\n", "\r")},
        "fail",
        WORSE,
    ),
    case("UTF-16", {"a.py": F12}, saved(lambda text: text.encode("utf-16")), "pending", named=["a.py"]),
    case("syntax error beside", {"a.py": F12}, {"a.py": F22 + "def broken(:\n"}, "fail", WORSE, ["a.py"]),
    case("syntax error inside", {"a.py": F12}, {"a.py": F22.replace("x += 3", "x += = 3")}, "fail", WORSE),
    case("missing token on no line", {"a.cs": LOOP % "a"}, {"a.cs": LOOP % ""}, "pass"),
    case("5.5 MB minified", {}, {"big.js": MINIFIED * 6}, "pass", named=["big.js"]),
    case("1 MB minified", {}, {"bundle.js": MINIFIED}, "pass", named=["bundle.js"]),
    case("100 KB minified", {}, {"bundle.js": MINIFIED[:100_000].rpartition("function")[0]}, "pass"),
    case(
        "3,000 deep",
        {"a.js": "function f(a) {}\n"},
        {"a.js": "function f(a) {\n" + "if (a) {\n" * 3000 + "}" * 3001},
        "fail",
        {("a.js", "f", kind) for kind in ("complexity", "nesting", "verbosity")},
    ),
    case(
        "2,500 indents",
        {"a.py": F12},
        {
            "a.py": "def f(x):\n"
            + "".join(" " * n + "if x:\n" for n in range(1, 2500))
            + " " * 2500
            + "pass\n"
        },
        "pending",
        named=["a.py"],
    ),
    case(
        "3,000 parentheses",
        {"a.py": F12},
        {"a.py": F22.replace("return x", "return " + "(" * 3000 + "x" + ")" * 3000)},
        "fail",
        WORSE,
    ),
    case(
        "odd path",
        {"a b/é&\"日'.py": F12},
        {"a b/é&\"日'.py": F22},
        "fail",
        {("a b/é&\"日'.py", "f", "complexity")},
    ),
    case("conflict markers added", {"a.py": F12}, {LEDGER: MARKERS}, "fail", named=[LEDGER]),
    case("conflict markers on the base", {"a.py": F12, LEDGER: MARKERS}, {}, "pass", named=[LEDGER]),
    case("malformed row", {"a.py": F12, LEDGER: row("20x")}, {"a.py": F22}, "fail", WORSE, [LEDGER]),
    case(
        "500 files",
        {f"m{n}.py": f"def f{n}(a): return {n}\n" for n in range(500)},
        {f"m{n}.py": f"def f{n}(a, b, c, d, e, g): return {n}\n" for n in range(500)},
        "fail",
        {(f"m{n}.py", f"f{n}", "params") for n in range(500)},
    ),
]


def outcome(report):
    gating = (each for each in report["findings"] if each["state"] == "gating")
    named = {each["path"] for each in report["skipped"] + report["problems"]}
    return report["verdict"], {(each["path"], each["symbol"], each["kind"]) for each in gating}, named


@pytest.mark.parametrize(("base", "head", "expected"), CASES)
def test_an_awkward_change_gets_the_right_result(repo, check, base, head, expected):
    repo.change({POLICY: ALL_GATE} | base, head)
    assert outcome(check()) == expected


def test_small_growth_adds_up_over_a_branchs_commits(repo, check):
    repo.change({"a.py": branchy("f", 18)}, {"a.py": F22})
    assert check()["verdict"] == "pass"
    for complexity in (25, 28):
        repo.commit({"a.py": branchy("f", complexity)})
    assert outcome(check()) == ("fail", WORSE, set())


def test_links_and_folders_that_git_leaves_out_are_not_new_code(repo, check):
    files = {".gitattributes": "docs export-ignore\n", ".gitignore": "build\n"}
    copies = {f"{folder}a.py": COPIED.format("first") for folder in ("", "docs/", "build/")}
    repo.commit(files | copies | {POLICY: ALL_GATE})
    for name, target in {"same.py": "a.py", "loop.py": "loop.py", "dangling.py": "gone.py"}.items():
        (repo.path / name).symlink_to(target)
    Repo(repo.path / "module").commit({"a.py": COPIED.format("first")})
    assert check()["findings"] == []
    repo.write({"b.py": COPIED.format("second")})
    assert check()["verdict"] == "fail"
