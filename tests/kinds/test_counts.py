import pytest

from tests.changes import ALL_GATE, POLICY, brief, found, logic


def nested(depth):
    levels = "".join(f"{'    ' * (n + 1)}if cart.ready_{n}:\n" for n in range(depth))
    return f"def total(cart):\n{levels}{'    ' * (depth + 1)}return cart\n"


def taking(count):
    return "def total(\n" + "".join(f"    p{n},\n" for n in range(count)) + "):\n    return 0\n"


def long(lines, step="    step_{0}(cart, {0})\n"):
    return "def total(cart):\n" + "".join(step.format(n) for n in range(lines - 1))


SOURCES = {
    "complexity": lambda size: logic("total", "cart", size),
    "nesting": nested,
    "params": taking,
    "verbosity": long,
}
NEW = None
DEFAULTS = {
    "complexity": {
        None: [(5, 15), (30, 20), (NEW, 15)],
        "advisory": [(15, 16), (15, 24), (7, 16), (60, 69), (NEW, 16), (NEW, 34)],
        "gating": [(15, 25), (6, 16), (0, 16), (16, 26), (60, 70), (NEW, 35)],
    },
    "nesting": {None: [(1, 4), (7, 6)], "advisory": [(4, 5), (6, 7), (NEW, 9)], "gating": [(3, 5), (6, 8)]},
    "params": {None: [(0, 5), (8, 7)], "advisory": [(5, 6), (4, 6), (7, 9), (NEW, 9)]},
    "verbosity": {
        None: [(10, 60), (90, 80)],
        "advisory": [(60, 61), (32, 61), (160, 199), (NEW, 61), (NEW, 239)],
        "gating": [(31, 61), (120, 150), (160, 200), (NEW, 240)],
    },
}


@pytest.mark.parametrize(
    ("kind", "was", "now", "state"),
    [
        (kind, *sizes, state)
        for kind, states in DEFAULTS.items()
        for state in states
        for sizes in states[state]
    ],
)
def test_the_defaults(repo, kind, was, now, state):
    base = "x = 1\n" if was is NEW else SOURCES[kind](was)
    findings = found(repo, {"a.py": base}, {"a.py": SOURCES[kind](now)}, kind)
    assert brief(findings) == ([("a.py", "total", was or 0, now, state)] if state else [])
    for finding in findings:
        assert finding.origin == ("new-symbol" if was is NEW else "preexisting")
        assert sum(cause.amount for cause in finding.causes) == now - (was or 0)


@pytest.mark.parametrize(
    ("was", "now", "state"),
    [(5, 6, "advisory"), (8, 9, "advisory"), (NEW, 9, "advisory"), (4, 6, "gating"), (7, 9, "gating")],
)
def test_a_policy_gates_two_more_parameters(repo, was, now, state):
    base = {"a.py": "x = 1\n" if was is NEW else taking(was), POLICY: ALL_GATE}
    assert [each.state for each in found(repo, base, {"a.py": taking(now)}, "params")] == [state]


@pytest.mark.parametrize(
    ("was", "now", "state"),
    [(15, 16, "gating"), (16, 19, "advisory"), (16, 20, "gating"), (60, 69, "advisory"), (60, 70, "gating")],
)
def test_under_a_small_step_complexity_gates_across_the_bar_or_by_a_quarter_or_by_ten(repo, was, now, state):
    base = {"a.py": logic("total", "cart", was), POLICY: "kinds: {complexity: {step: 1}}"}
    assert [
        each.state for each in found(repo, base, {"a.py": logic("total", "cart", now)}, "complexity")
    ] == [state]


def causes(repo, before, after, kind):
    [finding] = found(repo, {"a.py": before}, {"a.py": after}, kind)
    return [(cause.text.strip(), cause.amount) for cause in finding.causes], finding.detail


def test_an_edited_condition_costs_only_what_it_gained(repo):
    before = logic("total", "cart", 15)
    after = before.replace("cart.cart_3:", "cart.cart_3 and due:").replace("cart.cart_5:", "cart.renamed:")
    assert causes(repo, before, after, "complexity") == ([("if cart.cart_3 and due:", 1)], "")


def test_a_wrapping_branch_comes_before_the_lines_that_it_deepened(repo):
    before = logic("total", "cart", 14) + "    if paid:\n        ship()\n"
    after = logic("total", "cart", 14) + "    for box in cart:\n        if paid:\n            ship()\n"
    assert causes(repo, before, after, "complexity") == ([("for box in cart:", 1), ("if paid:", 1)], "")


def test_what_was_taken_off_makes_the_causes_add_up(repo):
    before = logic("total", "cart", 15)
    after = logic("total", "cart", 14) + "    while due:\n        if late:\n            pay()\n"
    assert causes(repo, before, after, "complexity") == (
        [("if late:", 2), ("while due:", 1)],
        "Other edits took off 1.",
    )


def test_nesting_blames_the_added_level_and_not_the_deepest(repo):
    after = nested(5).replace("if cart.ready_0:", "for box in boxes:")
    before = nested(4)
    for n in (3, 2, 1, 0):
        before = before.replace(f"ready_{n}", f"ready_{n + 1}")
    assert causes(repo, before, after, "nesting") == ([("for box in boxes:", 1)], "")


def test_params_blames_the_added_parameters(repo):
    after = taking(4).replace("    p1,\n", "    due,\n    late,\n    p1,\n")
    assert causes(repo, taking(4), after, "params") == ([("due,", 1), ("late,", 1)], "")


WRAPPED = "    step_{0}(\n        cart,\n        {0},\n    )\n"


def test_a_reformat_with_a_small_edit_is_no_growth(repo):
    after = long(50, WRAPPED).replace("step_7(", "other(")
    assert found(repo, {"a.py": long(50)}, {"a.py": after}, "verbosity") == []


@pytest.mark.parametrize(("added", "state"), [(2, "advisory"), (30, "gating")])
def test_lines_added_with_a_reformat_are_judged_alone(repo, added, state):
    after = long(50, WRAPPED) + "    more()\n" * added
    [finding] = found(repo, {"a.py": long(50)}, {"a.py": after}, "verbosity")
    assert (finding.now, finding.state) == (197 + added, state)
    assert [(cause.line, cause.amount) for cause in finding.causes] == [(198, added)]


@pytest.mark.parametrize(
    ("inner", "outer", "gating"),
    [
        ((14, 25), (0, 0), ["outer.inner"]),
        ((2, 13), (10, 10), ["outer"]),
        ((14, 25), (0, 11), ["outer", "outer.inner"]),
    ],
    ids=["the inner one gates", "only the sum does", "each has grown"],
)
def test_growth_in_a_nested_function_gates_once(repo, inner, outer, gating):
    base, head = (
        {"a.py": logic("outer", "tax", o) + logic("inner", "cart", i, "    ")}
        for i, o in zip(inner, outer, strict=True)
    )
    findings = found(repo, base, head, "complexity")
    assert [each.symbol.full_name for each in findings if each.state == "gating"] == gating


def test_an_extracted_helper_with_many_parameters_is_new(repo):
    helper = logic("_part", "cart", 9).replace("(cart):", "(cart, a, b, c, d, e, f):")
    head = {"a.py": "def total(cart):\n    return _part(cart, *cart.rest)\n" + helper}
    findings = found(repo, {"a.py": logic("total", "cart", 9)}, head, "params")
    assert brief(findings) == [("a.py", "_part", 0, 7, "advisory")]


def test_added_lines_are_shown_by_their_first_with_words(repo):
    start = "function total(n) {\n  let sum = n\n"
    added = "  {\n" + "".join(f"    step{n}(sum)\n" for n in range(60)) + "  }\n"
    [finding] = found(repo, {"a.js": start + "}\n"}, {"a.js": start + added + "}\n"}, "verbosity")
    assert [(cause.text.strip(), cause.amount) for cause in finding.causes] == [("step0(sum)", 62)]


@pytest.mark.parametrize(
    ("frame", "state"),
    [("return {{ load(n) {{\n{}}} }}", "advisory"), ("function load(n) {{\n{}}}", "gating")],
    ids=["a method of an object", "a local function"],
)
def test_a_function_that_stands_for_a_class_does_not_answer_for_its_methods(repo, frame, state):
    def plugin(branches):
        own, nested = ("".join(f"if (n == {n}) g({n})\n" for n in range(count)) for count in (10, branches))
        return {"a.js": f"export function plugin(n) {{\n{own}{frame.format(nested)}\n}}\n"}

    assert brief(found(repo, plugin(4), plugin(15), "complexity")) == [("a.js", "plugin", 14, 25, state)]


@pytest.mark.parametrize(
    ("added", "state"),
    [
        ("if (n) continue", "advisory"),
        ("if (n) {\n  log(n)\n  break;\n}", "advisory"),
        ("if (n) {\n  log(n)\n}\nbreak", "gating"),
        ("while (n) {\n  break\n}", "gating"),
        ("if (n) {\n  if (m) continue\n}", "gating"),
    ],
)
def test_an_early_exit_from_a_loop_is_no_nesting_to_gate(repo, added, state):
    def loops(inner):
        return {"a.js": "function f(n) {\n" + "for (n of n) {\n" * 4 + f"g(n)\n{inner}\n" + "}\n" * 5}

    base = loops("") | {POLICY: "kinds: {nesting: {step: 1}}"}
    assert [each.state for each in found(repo, base, loops(added), "nesting")] == [state]


@pytest.mark.parametrize(
    ("depth", "guards", "step", "state"),
    [
        (2, 5, 10, "advisory"),
        (1, 6, 10, "gating"),
        (3, 4, 10, "advisory"),
        (3, 5, 10, "gating"),
        (2, 1, 1, "gating"),
    ],
    ids=["five lines", "six lines", "by 16", "by 20", "a hard bar"],
)
def test_a_few_guards_do_not_gate_for_their_depth(repo, depth, guards, step, state):
    def source(count):
        loops = (
            "for (n of n) {\n" * depth
            + "".join(f"if (n.is{n}) return\n" for n in range(count))
            + "}\n" * depth
        )
        flat = "".join(f"if (n.has{n}) g()\n" for n in range(15 - depth * (depth + 1) // 2))
        return {"a.js": f"function f(n) {{\n{flat}{loops}}}\n"}

    base = source(0) | {POLICY: f"kinds: {{complexity: {{step: {step}}}}}"}
    now = 15 + guards * (depth + 1)
    assert brief(found(repo, base, source(guards), "complexity")) == [("a.js", "f", 15, now, state)]


@pytest.mark.parametrize(
    "frame", ["function f%d(n) { %s } %s", "function f%d(n) {\n%s\n%s}"], ids=["on one line", "nested"]
)
def test_each_function_of_a_long_chain_is_graded_once(repo, frame):
    source = ""
    for n in range(30):
        source = frame % (n, "".join(f"if (n.is{n}_{k}) g();" for k in range(35)), source)
    findings = found(repo, {"a.js": ""}, {"a.js": source + "\n" * 100}, "complexity")
    assert [each.state for each in findings] == ["gating"] * 30


@pytest.mark.parametrize("window", [300, 10_000])
def test_a_function_too_long_to_align_at_once_is_aligned_as_well(repo, monkeypatch, window):
    monkeypatch.setattr("ripwire_action.symbols.alignment._WINDOW", window)
    after = long(200, WRAPPED).replace("    step_90(", "    more()\n" * 2 + "    step_90(")
    [finding] = found(repo, {"a.py": long(200)}, {"a.py": after}, "verbosity")
    assert (finding.state, [(cause.line, cause.amount) for cause in finding.causes]) == (
        "advisory",
        [(362, 2)],
    )


def test_on_a_minified_line_a_function_is_shown_alone(repo):
    def source(count):
        return "function f(n){" + "".join(f"if(n.is{n})g();" for n in range(count)) + "}"

    rest = "".join(f"var v{n}={n};" for n in range(200))
    [finding] = found(repo, {"a.js": rest + source(5)}, {"a.js": rest + source(30)}, "complexity")
    assert [(cause.line, cause.text) for cause in finding.causes] == [(1, source(30))]


def test_a_hard_bar_gates_fewer_but_deeper_branches(repo):
    nest = "    if a:\n        if b:\n            if c:\n                pay()\n"
    base = {"a.py": logic("total", "cart", 15), POLICY: "kinds: {complexity: {step: 1}}"}
    findings = found(repo, base, {"a.py": logic("total", "cart", 10) + nest}, "complexity")
    assert brief(findings) == [("a.py", "total", 15, 16, "gating")]
