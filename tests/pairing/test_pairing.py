"""Each refactoring is tried twice: alone it reports nothing, and growth carried in with it gates."""

import pytest

from tests.changes import body_of, brief, found, logic, report_of
from tests.repo import branchy

PAD = "    "
OTHER = logic("other", "tax", 3) + logic("another", "fee", 3)
OVERLOAD = (
    "class Cart {{\n  int total(int a) {{ return a; }}\n  int total({}) {{\n{}    return 0;\n  }}\n}}\n"
)


def in_class(name, *methods):
    return f"class {name}:\n" + "".join(logic(*method, PAD) for method in methods)


def java(parameters, n):
    return OVERLOAD.format(parameters, "".join(f"    if (cart.has({i})) cart.add({i});\n" for i in range(n)))


def variants(unix, windows):
    def one(target, n):
        body = "".join(f"    if {target}_has({i}) {{ {target}_add({i}); }}\n" for i in range(n))
        return f"#[cfg({target})]\nfn open() {{\n{body}}}\n"

    return one("unix", unix), one("windows", windows)


# The base, the head for a given complexity, and where the function of complexity 40 ends up.
REFACTORINGS = {
    "file renamed": (
        {"a.py": in_class("Cart", ("total", "cart", 40))},
        lambda n: {"a.py": None, "b.py": in_class("Cart", ("total", "cart", n))},
        ("b.py", "Cart.total"),
    ),
    "function renamed": (
        {"a.py": logic("total", "cart", 40)},
        lambda n: {"a.py": logic("amount", "cart", n)},
        ("a.py", "amount"),
    ),
    "moved to another file": (
        {"a.py": OTHER + logic("total", "cart", 40), "b.py": "x = 1\n"},
        lambda n: {"a.py": OTHER, "b.py": "x = 1\n" + logic("total", "cart", n)},
        ("b.py", "total"),
    ),
    "moved into a class and renamed": (
        {"a.py": OTHER + logic("total", "cart", 40), "b.py": "x = 1\n"},
        lambda n: {"a.py": OTHER, "b.py": in_class("Cart", ("amount", "cart", n))},
        ("b.py", "Cart.amount"),
    ),
    "file split in two": (
        {"a.py": logic("total", "cart", 40) + logic("rate", "tax", 45)},
        lambda n: {"a.py": None, "b.py": logic("total", "cart", n), "c.py": logic("rate", "tax", 45)},
        ("b.py", "total"),
    ),
    "names swapped": (
        {"a.py": logic("total", "cart", 40) + logic("rate", "tax", 2)},
        lambda n: {"a.py": logic("rate", "cart", n) + logic("total", "tax", 2)},
        ("a.py", "rate"),
    ),
    "a successor takes the name": (
        {"a.py": logic("total", "tax", 2) + logic("total_v2", "cart", 40)},
        lambda n: {"a.py": logic("total", "cart", n)},
        ("a.py", "total"),
    ),
    "body left behind a wrapper": (
        {"a.py": logic("total", "cart", 40)},
        lambda n: {"a.py": "def total(cart):\n    return _total(cart)\n" + logic("_total", "cart", n)},
        ("a.py", "_total"),
    ),
    "namesake added above it": (
        {"a.py": in_class("Cart", ("total", "cart", 40))},
        lambda n: {"a.py": in_class("Cart", ("total", "value", 1), ("total", "cart", n))},
        ("a.py", "Cart.total(cart)"),
    ),
    "overload's signature changed": (
        {"A.java": java("Cart cart", 40)},
        lambda n: {"A.java": java("Basket cart", n)},
        ("A.java", "Cart.total(Basket)"),
    ),
    "cfg variants reordered": (
        {"a.rs": "".join(variants(40, 2))},
        lambda n: {"a.rs": "".join(reversed(variants(n, 3)))},
        ("a.rs", "open"),
    ),
}


@pytest.mark.parametrize("name", REFACTORINGS)
def test_a_refactoring_alone_reports_nothing(repo, name):
    base, head, _ = REFACTORINGS[name]
    findings = report_of(repo, base, head(40)).findings
    assert [each.kind for each in findings if each.kind != "api-surface"] == []


@pytest.mark.parametrize("name", REFACTORINGS)
def test_growth_carried_in_with_a_refactoring_gates(repo, name):
    base, head, place = REFACTORINGS[name]
    assert brief(found(repo, base, head(52), "complexity")) == [(*place, 40, 52, "gating")]


def test_a_rename_of_the_function_and_its_variables_reports_nothing(repo):
    base, head = {"a.py": logic("total", "cart", 40)}, {"a.py": logic("amount", "basket", 40)}
    assert found(repo, base, head, "complexity") == []


def test_a_small_function_is_followed_by_its_position(repo):
    tail = "    return cart.sum\n"
    base = {"a.py": OTHER + "def total(cart):\n" + tail}
    head = {"a.py": OTHER + logic("amount", "cart", 20).replace("    return cart\n", tail)}
    assert brief(found(repo, base, head, "complexity")) == [("a.py", "amount", 0, 20, "gating")]


def test_a_method_of_a_renamed_class_is_followed_even_if_rewritten(repo):
    base = {"a.py": in_class("Cart", ("rate", "tax", 3), ("total", "cart", 2))}
    head = {"a.py": in_class("Basket", ("rate", "tax", 3), ("total", "lines", 20))}
    assert brief(found(repo, base, head, "complexity")) == [("a.py", "Basket.total", 2, 20, "gating")]


def test_an_unrelated_function_in_a_removed_ones_place_is_new(repo):
    base, head = {"a.py": logic("total", "cart", 60)}, {"a.py": logic("rate", "tax", 35)}
    assert brief(found(repo, base, head, "complexity")) == [("a.py", "rate", 0, 35, "gating")]


def test_a_removed_namesake_hides_no_new_function(repo):
    base = {"a.py": OTHER + logic("run", "cart", 60), "b.py": "x = 1\n"}
    head = {"a.py": OTHER, "b.py": logic("run", "tax", 35)}
    assert brief(found(repo, base, head, "complexity")) == [("b.py", "run", 0, 35, "gating")]


@pytest.mark.parametrize("apart", ["files", "classes"])
def test_namesakes_that_trade_sizes_are_each_compared_with_itself(repo, apart):
    def files(first, second):
        if apart == "files":
            return {"a.py": logic("run", "job", first), "b.py": logic("run", "job", second)}
        return {"b.py": in_class("A", ("run", "job", first)) + in_class("B", ("run", "job", second))}

    name = "run" if apart == "files" else "B.run"
    assert brief(found(repo, files(28, 5), files(5, 28), "complexity")) == [("b.py", name, 5, 28, "gating")]


def test_a_kept_copy_of_the_old_body_hides_no_growth(repo):
    base = {"a.py": logic("total", "cart", 14)}
    head = {"a.py": logic("total_old", "cart", 14) + logic("total", "cart", 25)}
    assert brief(found(repo, base, head, "complexity")) == [("a.py", "total", 14, 25, "gating")]


def test_a_function_that_grows_into_a_copy_of_its_neighbour_has_grown(repo):
    base = {"a.py": logic("total", "cart", 5) + logic("amount", "cart", 20)}
    head = {"a.py": logic("total", "cart", 20) + logic("amount", "cart", 19)}
    assert brief(found(repo, base, head, "complexity")) == [("a.py", "total", 5, 20, "gating")]


@pytest.mark.parametrize(("left", "expected"), [(0, []), (59, [("a.py", "_part", 0, 35, "gating")])])
def test_a_part_that_is_taken_out_is_old_but_one_that_is_copied_is_new(repo, left, expected):
    base = {"a.py": logic("total", "cart", 60)}
    head = {"a.py": logic("total", "cart", left) + logic("_part", "cart", 35)}
    assert brief(found(repo, base, head, "complexity")) == expected


def test_many_moved_namesakes_each_find_their_own(repo):
    topics = [f"topic{n}" for n in range(120)]
    base = {"old.py": "".join(in_class(f"A{topic}", ("run", topic, 14)) for topic in topics)}
    head = {f"{topic}.py": logic("run", topic, 25 if topic == "topic77" else 15) for topic in topics}
    assert brief(found(repo, base, head | {"old.py": None}, "complexity")) == [
        ("topic77.py", "run", 14, 25, "gating")
    ]


@pytest.mark.parametrize(("shared", "expected"), [(0, [("new-symbol", 0)]), (4, [("preexisting", 1)])])
def test_one_small_method_does_not_show_where_a_class_went(repo, shared, expected):
    kept = logic("label", "text", shared, PAD)
    base = {"a.py": OTHER + in_class("Name", ("setup", "name", 1)) + kept}
    head = {"a.py": OTHER, "b.py": in_class("Address", ("setup", "place", 20)) + kept}
    assert [(each.origin, each.was) for each in found(repo, base, head, "complexity")] == expected


@pytest.mark.parametrize(("size", "expected"), [(21, []), (31, [(21, 31, "gating")])])
def test_a_name_may_pass_from_an_overload_to_a_function_more_like_it(repo, size, expected):
    def method(opening, own, count):
        conditions = [f"cart.has({n})" if n < 11 else f"{own}{n}.{own}({own}{n})" for n in range(count)]
        return (
            f"  void {opening} {{\n" + "".join(f"    if ({each}) send();\n" for each in conditions) + "  }\n"
        )

    before = (
        method("total(int a)", "old", 12) + "  void total(long a) {}\n" + method("sum(int b)", "item", 21)
    )
    base, head = (
        {"A.java": f"class A {{\n{each}}}\n"} for each in (before, method("total(Cart b)", "item", size))
    )
    assert [(each.was, each.now, each.state) for each in found(repo, base, head, "complexity")] == expected


@pytest.mark.parametrize(("like", "origin"), [("kept", "new-symbol"), ("gone", "preexisting")])
def test_an_overload_modelled_on_one_that_stays_is_new(repo, like, origin):
    def total(count, topic):
        parameters = ", ".join(f"int p{n}" for n in range(count))
        steps = "".join(f"{topic}.{topic}{n}({topic}); " for n in range(12))
        return f"  void total({parameters}) {{ {steps}}}\n"

    base, head = (total(5, "kept") + each for each in (total(3, "gone"), total(6, like)))
    findings = found(repo, {"A.java": f"class A {{\n{base}}}"}, {"A.java": f"class A {{\n{head}}}"}, "params")
    assert [each.origin for each in findings] == [origin]


WRAPPER = "def total(cart):\n    return _total(cart)\n"
INNER = logic("_total", "cart", 14)
EXTENDED = logic("total", "cart", 8).removesuffix("    return cart\n") + body_of("tax", 12)


@pytest.mark.parametrize(
    ("base", "head", "was"),
    [
        (WRAPPER + INNER, EXTENDED, 14),
        (WRAPPER + INNER, EXTENDED + INNER, 0),
        (WRAPPER + INNER, branchy("total", 20), 0),
        (WRAPPER.replace("_total(cart)", "0") + INNER, EXTENDED, 0),
        (WRAPPER.replace("(cart)\n", "(cart) if cart else 0\n") + INNER, EXTENDED, 1),
    ],
    ids=["unwrapped", "the other stays", "other code", "it was not called", "more than a wrapper"],
)
def test_a_function_that_takes_the_place_of_its_wrapper_is_compared_with_itself(repo, base, head, was):
    state = "advisory" if was == 14 else "gating"
    assert brief(found(repo, {"a.py": base}, {"a.py": head}, "complexity")) == [
        ("a.py", "total", was, 20, state)
    ]


def locked(name, *statements):
    inside = "".join(f"        {each}\n" for each in statements)
    opening = (
        f"def {name}(store, token=None):\n    store.lock.acquire(token, wait=True).check(strict=False)\n"
    )
    return f"{opening}    try:\n{inside}    finally:\n        store.lock.release(token)\n"


@pytest.mark.parametrize(
    ("kept", "origin"), [("pass", "new-symbol"), ("yield sorted(store.groups)", "preexisting")]
)
def test_a_frame_that_every_neighbour_has_is_no_sign_of_a_rename(repo, kept, origin):
    others = locked("count", "return 1") + locked("clear", "del store.jobs")
    branches = [f"if query.is_{n}: found_{n}(query)" for n in range(20)]
    base, head = locked("groups", "yield sorted(store.groups)"), locked("query", kept, *branches)
    findings = found(repo, {"a.py": others + base}, {"a.py": others + head}, "complexity")
    assert [each.origin for each in findings] == [origin]


def test_growth_is_caught_in_one_of_several_twins_that_is_renamed(repo):
    def twin(name, end=""):
        return logic(name, "cart", 14).replace("    return cart\n", f"    log('{name}')\n{end}")

    others, more = twin("save_b") + twin("save_c"), body_of("tax", 19)
    findings = found(
        repo, {"a.py": twin("save_a") + others}, {"a.py": twin("store_a", more) + others}, "complexity"
    )
    assert brief(findings) == [("a.py", "store_a", 14, 33, "gating")]
