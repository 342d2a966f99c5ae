import re
from textwrap import indent

import pytest

from ripwire_action.languages import LANGUAGES
from tests.scan.samples import SAMPLES

PRICE = SAMPLES["python"].named("price") + "\n"
COST = PRICE.replace("def price", "def cost")
GATES = ["gating b.py::cost"]


def renamed(function):
    return re.sub(r"\b(total|item)\b", r"the_\1", function)


def test_every_language_has_a_sample():
    assert SAMPLES.keys() == LANGUAGES.keys()


def test_a_paste_with_its_variables_renamed_gates_in_every_language(findings):
    base = {f"old/shop.{each.extension}": each.source(each.named("price")) for each in SAMPLES.values()}
    head = {f"new/till.{s.extension}": s.source(renamed(s.named("cost"))) for s in SAMPLES.values()}
    found = {(each["path"], each["kind"], each["state"]) for each in findings(base, head)}
    assert found == {(path, "duplication", "gating") for path in head}


def test_a_copy_is_one_finding_on_the_copy_sized_as_ripwire_counts(findings):
    [finding] = findings({"a.py": PRICE, "c.py": PRICE}, {"b.py": COST})
    # 66 tokens, of which `+=` and `-=` are two each to ripwire.
    assert (finding["path"], finding["was"], finding["now"]) == ("b.py", 0, 68)
    assert finding["origin"] == "preexisting"


@pytest.mark.parametrize(
    "copy",
    [
        COST.replace('report(item.label, "# negative")', "raise ValueError(item)"),
        COST.replace("    return", "    audit(total)\n    return"),
        COST.replace("100", "7").replace("negative", "other").replace('fragile")', 'heavy")'),
        COST.replace("    total = 0", '    """It\'s (new."""\n    total = 0  # a, b; {c'),
    ],
)
def test_a_lightly_edited_paste_gates(found, copy):
    assert found({"a.py": PRICE}, {"b.py": copy}) == GATES


def test_the_original_is_found_however_it_is_saved(found):
    saved = b"\xef\xbb\xbf" + PRICE.replace("total = 0\n", "total = 0\n\n").replace("\n", "\r\n").encode()
    assert found({"a.py": saved}, {"b.py": COST}) == GATES


SEARCH = """
def search(xs, x):
    low, high = 0, 99
    while low < high:
        mid = (low + high) // 2
        if xs[mid] < x:
            low = mid + 1
        elif xs[mid] == x:
            return mid
        else:
            high = mid
    return -low - 1
"""


def test_a_function_that_names_nothing_is_found_by_its_shape(found):
    copy = SEARCH.replace("search", "cost").replace("low", "start").replace("xs", "rows")
    assert found({"a.py": SEARCH}, {"b.py": copy}) == GATES


def test_the_same_shape_with_other_names_is_no_copy(found):
    other = re.sub(r"(weight|price|label|is_fragile|surcharge|report|discount)", r"other_\1", COST)
    assert found({"a.py": PRICE}, {"b.py": other}) == []


def test_the_same_shape_with_values_that_flow_differently_is_no_copy(found):
    words = iter("abcdefghijklmnopqrstuvwxyz")
    other = re.sub(r"\b(low|high|mid)\b", lambda _: next(words), SEARCH)
    assert found({"a.py": SEARCH}, {"b.py": other}) == []


@pytest.mark.parametrize(("terms", "expected"), [(20, []), (21, GATES)])
def test_a_copy_starts_at_fifty_tokens(found, terms, expected):
    body = "    if x:\n        return -x\n    return x" + "".join(
        f" {'+-*/%'[n * n % 7 % 5]} x" for n in range(terms)
    )
    assert found({"a.py": f"def price(x):\n{body}\n"}, {"b.py": f"def cost(x):\n{body}\n"}) == expected


@pytest.mark.parametrize(
    ("callers", "kind", "now"), [(2, "duplication", 68), (4, "new-clone-of-reused-helper", 4)]
)
def test_a_copy_of_a_reused_helper_is_sized_by_its_callers(findings, callers, kind, now):
    uses = "".join(f"def use{n}(x):\n    return price(x, 1) + price(x, 2)\n" for n in range(callers))
    base = {
        "a.py": PRICE,
        "uses.py": "from a import price\n" + uses,
        "note.py": "def f():\n    pass  # price",
    }
    assert [(each["kind"], each["now"], each["state"]) for each in findings(base, {"b.py": COST})] == [
        (kind, now, "gating")
    ]


def test_of_new_copies_each_later_one_is_advisory(found):
    assert found({"z.py": ""}, {"a.py": PRICE, "b.py": COST, "c.py": COST}) == [
        "advisory b.py::cost",
        "advisory c.py::cost",
    ]


def test_a_function_rewritten_into_a_copy_gates(found):
    assert found({"a.py": PRICE, "b.py": "def cost(items, limit):\n    return 0\n"}, {"b.py": COST}) == GATES


@pytest.mark.parametrize(
    "head",
    [
        pytest.param({"b.py": None, "c.py": "x = 1\n" * 40 + COST}, id="moved"),
        pytest.param({"b.py": renamed(COST).replace("def cost", "def charge")}, id="renamed"),
        pytest.param(
            {
                path: text.replace("item.", "item.part.box.")
                for path, text in {"a.py": PRICE, "b.py": COST}.items()
            },
            id="edited in step",
        ),
        pytest.param(
            {
                "b.py": "def cost(items):\n    return inner(items, 1)\n"
                + COST.replace("def cost", "def inner")
            },
            id="drawn out",
        ),
        pytest.param(
            {"b.py": f"def cost(items):\n{indent(PRICE, '    ')}    return retry(price)\n"}, id="wrapped"
        ),
    ],
)
def test_an_old_pair_is_no_new_copy(found, head):
    assert found({"a.py": PRICE, "b.py": COST}, head) == []


@pytest.mark.parametrize(("depth", "expected"), [("    ", []), ("", ["advisory b.py::inner"])])
def test_a_function_is_no_copy_of_its_own_nested_function(found, depth, expected):
    logic = PRICE.partition("\n")[2] + SEARCH.partition(":\n")[2]
    inner = f"def inner():\n{logic}"
    outer = (
        f"def outer():\n{indent(inner, depth)}    return inner\n"
        if depth
        else inner.replace("inner", "outer") + inner
    )
    assert found({"z.py": ""}, {"b.py": outer}) == expected


def test_the_nested_functions_of_a_copy_are_no_further_copies(found):
    outer = f"def NAME(x):\n{indent(PRICE, '    ')}    return price if x else None\n"
    assert found({"a.py": outer.replace("NAME", "make")}, {"b.py": outer.replace("NAME", "cost")}) == GATES


FIELDS = [
    "alpha",
    "beta",
    "gamma",
    "delta",
    "epsilon",
    "zeta",
    "eta",
    "theta",
    "iota",
    "kappa",
    "lamda",
    "mu",
]


@pytest.mark.parametrize(
    "body",
    [
        pytest.param("return Order(" + ", ".join(f"{f}=x.{f}" for f in FIELDS) + ")", id="wrapper"),
        pytest.param("\n    ".join(f"x.{field} = {field}" for field in FIELDS), id="assignments"),
    ],
)
def test_code_that_decides_nothing_is_no_copy(found, body):
    assert found({"a.py": f"def price(x):\n    {body}\n"}, {"b.py": f"def cost(x):\n    {body}\n"}) == []


@pytest.mark.parametrize(("suffix", "expected"), [("", GATES), ("_other", [])])
def test_a_table_is_a_copy_only_with_the_same_entries(found, suffix, expected):
    def table(name, suffix):
        return f"def {name}(x):\n" + "".join(
            f"    if x == '{f}{suffix}':\n        return 1\n" for f in FIELDS
        )

    assert found({"a.py": table("price", "")}, {"b.py": table("cost", suffix)}) == expected


def test_one_frame_filled_with_other_text_and_names_is_advisory(found):
    other = COST.replace("negative", "other").replace('fragile")', 'heavy")').replace("report", "warn")
    assert found({"a.py": PRICE}, {"b.py": other}) == ["advisory b.py::cost"]


@pytest.mark.parametrize(
    ("original", "copy", "state"),
    [
        ("shop/tty_unix.py", "shop/tty_windows.py", None),
        ("shop/tty_unix.py", "shop/till.py", "advisory"),
        ("shop/till.py", "shop/tty_unix.py", "gating"),
        ("shop/a.py", "examples/b.py", "advisory"),
        ("com/example/a.py", "com/example/b.py", "gating"),
        ("migrations/one.py", "migrations/two.py", "advisory"),
        ("api/v1/a.py", "api/v2/a.py", "advisory"),
        ("Shop.Api.V3/a.py", "Shop.Api.V5/a.py", "advisory"),
        ("api/v1/a.py", "api/v1/b.py", "gating"),
        ("vendor/a.py", "b.py", None),
        ("tests/a.py", "b.py", None),
        ("tests/a.py", "tests/b.py", "advisory"),
    ],
)
def test_where_the_two_stand_decides_whether_it_gates(found, original, copy, state):
    assert found({original: PRICE}, {copy: PRICE}) == ([f"{state} {copy}::price"] if state else [])


def test_a_test_is_no_copy_of_its_neighbour(found):
    first = PRICE.replace("def price", "def test_one")
    assert (
        found({"tests/a.py": first}, {"tests/a.py": first + PRICE.replace("def price", "def test_two")}) == []
    )


@pytest.mark.parametrize(("name", "expected"), [("price", []), ("cost", ["gating"])])
@pytest.mark.parametrize("language", ["java", "rust"])
def test_an_overload_or_a_variant_for_another_build_is_no_copy(findings, language, name, expected):
    sample = SAMPLES[language]
    first = sample.named("price")
    second = {"java": "", "rust": "#[cfg(windows)]\n"}[language] + sample.named(name).replace(
        "Item", "Box", 1
    )
    path = f"shop.{sample.extension}"
    found = findings({path: sample.source(first)}, {path: sample.source(first, second)})
    assert [each["state"] for each in found] == expected


@pytest.mark.parametrize(("trait", "state"), [("Priced for ", "advisory"), ("", "gating")])
def test_a_short_method_that_a_trait_demands_does_not_gate(found, trait, state):
    method = SAMPLES["rust"].named("price")
    base, head = (f"impl {trait}{owner} {{\n{method}\n}}\n" for owner in ("Cart", "Till"))
    assert found({"a.rs": base}, {"b.rs": head}) == [f"{state} b.rs::Till.price"]


def test_an_accepted_copy_passes_and_its_row_goes_stale_with_it(repo, cli, check, findings):
    [finding] = findings({"a.py": PRICE}, {"b.py": COST})
    assert cli("ack", finding["id"], "--reason", "They will part ways.").code == 0
    assert [each["state"] for each in check()["findings"]] == ["proposed"]
    assert cli("acks", "--format", "json").json["stale"] == []
    repo.write({"b.py": "def cost(items, limit):\n    return price(items, limit)\n"})
    assert [row["why"] for row in cli("acks", "--format", "json").json["stale"]] == ["finding-gone"]


@pytest.mark.parametrize(("text", "state"), [("count", "gating"), ("stop at the first miss", "advisory")])
def test_a_definition_that_decides_nothing_gates_only_with_the_same_text(found, text, state):
    def flag(name, text):
        return (
            f"def {name}(parser, seen):\n    flag = Flag('{text}', seen[0], short=True)\n"
            "    flag.describe(wrap(flag.name, 80), width=WIDTH - 2)\n    seen += [flag.name]\n"
            "    parser.groups[-1].add(flag)\n"
        )

    assert found({"a.py": flag("price", "count")}, {"b.py": flag("cost", text)}) == [f"{state} b.py::cost"]


@pytest.mark.parametrize(("callee", "state"), [("matches", "gating"), ("matches_all", "advisory")])
def test_a_dispatch_to_another_method_does_not_gate(found, callee, state):
    def dispatch(name, callee):
        arms = "".join(f"{field.title()}(s) => s.{callee}(path),\n" for field in FIELDS[:7])
        return f"pub fn {name}(kind: Kind, path: &Path) -> bool {{\nmatch kind {{\n{arms}}}\n}}\n"

    base, head = dispatch("price", "matches"), dispatch("cost", callee)
    assert found({"a.rs": base}, {"b.rs": head}) == [f"{state} b.rs::cost"]


LOOKUP = """
  Item %s(String name) {
    %s
    for (int at = stack.size() - 1; at >= 0; at--) {
      Item item = %s;
      if (item.matches(name, Kind)) {
        return item;
      }
    }
    return null;
  }
"""


def stack(*methods):
    return {
        "Stack.java": "public class Stack {" + "".join("public" + LOOKUP % each for each in methods) + "}"
    }


@pytest.mark.parametrize(
    ("before", "read", "expected"),
    [
        (
            [("find", "if (stack.size() > limit(name)) { shrink(stack, 1); }", "stack.get(at)")],
            "stack.get(at)",
            [],
        ),
        ([], "stack.get(at)", ["advisory Stack.java::Stack.find"]),
        ([], "stack.pop(at)", ["gating Stack.java::Stack.find"]),
    ],
    ids=["it shrank", "another call", "the same call"],
)
def test_a_short_loop_is_no_copy_for_looking_like_another(found, before, read, expected):
    take = ("take", "", "stack.pop(at)")
    assert found(stack(take, *before), stack(take, ("find", "", read))) == expected


@pytest.mark.parametrize(("name", "state"), [("__hash__", "advisory"), ("price", "gating")])
def test_what_each_type_spells_out_for_itself_does_not_gate(found, name, state):
    method = indent(PRICE.replace("def price", f"def {name}"), "    ")
    assert found({"a.py": "class A:\n" + method}, {"b.py": "class B:\n" + method}) == [
        f"{state} b.py::B.{name}"
    ]


def test_a_local_function_pasted_beside_its_original_gates(found):
    before, after = ("def shop():\n" + indent(each, "    ") for each in (PRICE, PRICE + COST))
    uses = "    return price, cost\n"
    assert found({"a.py": before + uses}, {"a.py": after + uses}) == ["gating a.py::shop.cost"]
