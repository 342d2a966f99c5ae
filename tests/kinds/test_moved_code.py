"""Code that passes from one function to another is not blamed as new."""

import pytest

from tests.changes import body_of, brief, found, logic


@pytest.mark.parametrize(("branches", "gating"), [(32, []), (45, ["load.each"])])
def test_a_callback_that_is_given_a_name_is_not_new(repo, branches, gating):
    def body(count):
        return "".join(f"if (row.is{n}) use{n}(row)\n" for n in range(count))

    base = f"export function load(rows) {{\nreturn rows.map((row) => {{\n{body(32)}}})\n}}\n"
    each = f"const each = (row) => {{\n{body(branches)}}}\n"
    head = f"export function load(rows) {{\n{each}return rows.map(each)\n}}\n"
    findings = found(repo, {"a.js": base}, {"a.js": head}, "complexity")
    assert [each.symbol.full_name for each in findings if each.state == "gating"] == gating


@pytest.mark.parametrize(("own", "state"), [(1, "advisory"), (35, "gating")])
def test_a_new_function_does_not_answer_for_the_old_ones_that_it_wraps(repo, own, state):
    def old(indent):
        return "".join(logic(topic, topic, 12, indent) for topic in ("cart", "tax", "rate"))

    head = logic("factory", "order", own).replace("    return order\n", old("    "))
    findings = found(repo, {"a.py": old("")}, {"a.py": head}, "complexity")
    assert brief(findings) == [("a.py", "factory", 0, 36 + own, state)]


@pytest.mark.parametrize(("topic", "detail"), [("tax", "It takes in code that left `rate`."), ("fee", "")])
def test_merging_two_functions_gates_and_names_the_one_that_went(repo, topic, detail):
    total = logic("total", "cart", 14)
    head = total.replace("    return cart\n", body_of(topic, 12))
    [finding] = found(repo, {"a.py": total + logic("rate", "tax", 12)}, {"a.py": head}, "complexity")
    assert (finding.was, finding.now, finding.state, finding.detail) == (14, 26, "gating", detail)


@pytest.mark.parametrize(("stays", "detail"), [(False, "It takes in code that left `rate`."), (True, "")])
def test_code_that_moves_into_an_existing_function_names_its_source(repo, stays, detail):
    block, total, rate = body_of("tax", 14), logic("total", "cart", 6), logic("rate", "rate", 10)
    longer = rate.replace("    return rate\n", block)
    head = total.replace("    return cart\n", block) + (longer if stays else rate)
    [finding] = found(repo, {"a.py": total + longer}, {"a.py": head}, "complexity")
    assert (finding.state, finding.detail) == ("gating", detail)


@pytest.mark.parametrize(("call", "was"), [("_total(cart)", 16), ("0", 0)])
def test_a_function_that_leaves_a_wrapper_and_grows_is_not_new(repo, call, was):
    grown = logic("_total", "cart", 16).replace("    return cart\n", body_of("tax", 24))
    head = f"def total(cart):\n    return {call}\n" + grown
    findings = found(repo, {"a.py": logic("total", "cart", 16)}, {"a.py": head}, "complexity")
    assert brief(findings) == [("a.py", "_total", was, 40, "gating")]


@pytest.mark.parametrize(("topic", "detail"), [("cart", "It is a copy of `total` in `a.py`."), ("tax", "")])
def test_a_pasted_function_gates_as_new_and_names_its_original(repo, topic, detail):
    [finding] = found(
        repo, {"a.py": logic("total", "cart", 40)}, {"b.py": logic("sum", topic, 40)}, "complexity"
    )
    assert (finding.state, finding.detail) == ("gating", detail)
