import pytest

from tests.changes import ALL_GATE, POLICY, brief, found, logic

START = logic("total", "cart", 6).removesuffix("    return cart\n")


def handler(call, caught="Exception", body="pass"):
    return f"    try:\n        {call}()\n    except {caught}:\n        {body}\n"


EXPLAINED = handler("close", body="pass  # It may be closed already.")


def masking(repo, before, after):
    findings = found(repo, {"a.py": before, POLICY: ALL_GATE}, {"a.py": after}, "error-masking")
    return [(each.symbol.name, each.was, each.now, each.state) for each in findings]


@pytest.mark.parametrize(
    ("before", "after", "expected"),
    [
        ("", handler("close"), (0, 1, "gating")),
        ("", handler("close", "KeyError"), (0, 1, "advisory")),
        ("", EXPLAINED, (0, 1, "advisory")),
        ("", handler("close", body="raise"), None),
        (handler("close"), handler("flush", "KeyError") + handler("close"), (1, 2, "advisory")),
        (EXPLAINED, handler("flush") + EXPLAINED, (1, 2, "gating")),
        (EXPLAINED, handler("close"), None),
        (handler("close"), handler("close") + "    done()\n", None),
        (handler("close", "KeyError"), handler("close"), (1, 1, "gating")),
        (handler("close", "KeyError"), EXPLAINED, None),
        (handler("close"), handler("close", "KeyError"), None),
    ],
    ids=[
        *("broad", "narrow", "explained", "raised", "old one is broad", "new one is", "comment gone", "kept"),
        *("made broad", "made broad and explained", "made narrow"),
    ],
)
def test_only_an_added_broad_handler_with_no_reason_gates(repo, before, after, expected):
    assert masking(repo, START + before, START + after) == ([("total", *expected)] if expected else [])


@pytest.mark.parametrize(
    ("above", "inside", "state"),
    [
        ("# Errors are harmless here.", "", "advisory"),
        (
            "# If it throws, it is taken\n    # for closed,\n    # as before.\n    closed = True",
            "",
            "advisory",
        ),
        ("", "# Best effort.", "advisory"),
        ("# Close the cart.", "", "gating"),
        ("", "# Close the cart.", "gating"),
        ("# This can fail.\n    pay()\n    ship()", "", "gating"),
    ],
)
def test_a_comment_at_the_try_explains_if_it_speaks_of_failure(repo, above, inside, state):
    added = f"    {above}\n" + handler("close").replace("try:", f"try:\n        {inside}")
    assert masking(repo, START, START + added) == [("total", 0, 1, state)]


def test_by_default_a_broad_handler_is_advisory(repo):
    findings = found(repo, {"a.py": START}, {"a.py": START + handler("close")}, "error-masking")
    assert brief(findings) == [("a.py", "total", 0, 1, "advisory")]


def test_a_broad_handler_in_a_new_function_gates(repo):
    assert masking(repo, "x = 1\n", START + handler("close")) == [("total", 0, 1, "gating")]


def test_the_gating_handler_is_the_first_cause(repo):
    after = START + handler("flush", "KeyError") + handler("close")
    [finding] = found(repo, {"a.py": START}, {"a.py": after}, "error-masking")
    assert [cause.text.strip() for cause in finding.causes] == ["except Exception:", "except KeyError:"]


@pytest.mark.parametrize(("left", "expected"), [("", []), (handler("close"), [("_part", 0, 1, "gating")])])
def test_a_handler_that_moves_into_a_helper_is_not_added(repo, left, expected):
    after = "def total(cart):\n    _part(cart)\n" + left + START.replace("total", "_part") + handler("close")
    assert masking(repo, START + handler("close"), after) == expected


@pytest.mark.parametrize(
    ("left", "call", "state"),
    [("", "close", "advisory"), ("", "flush", "gating"), (handler("close"), "close", "gating")],
    ids=["moved", "another one", "copied"],
)
def test_a_handler_that_moves_to_an_existing_function_does_not_gate(repo, left, call, state):
    rate = logic("rate", "tax", 4)
    before, after = START + handler("close") + rate, START + left + rate + handler(call)
    assert masking(repo, before, after) == [("rate", 0, 1, state)]


@pytest.mark.parametrize(
    ("added", "count"),
    [
        ("    # TODO: round it\n", 1),
        ("    # TODO: round it, see #12\n", 0),
        ("    # FIXME\n    raise RuntimeError('not implemented')\n", 2),
    ],
)
def test_a_placeholder_is_advisory(repo, added, count):
    end = "    return cart\n"
    findings = found(repo, {"a.py": START + end}, {"a.py": START + added + end}, "placeholder")
    assert brief(findings) == ([("a.py", "total", 0, count, "advisory")] if count else [])


@pytest.mark.parametrize(("todos", "expected"), [(1, []), (2, [("b.py", "total", 1, 2, "gating")])])
def test_a_policy_gates_added_placeholders_but_not_moved_ones(repo, todos, expected):
    def source(count):
        return START + "    # TODO: round it\n" * count + "    return cart\n"

    base = {"a.py": source(1), POLICY: "kinds: {placeholder: {mode: gate}}\n"}
    assert brief(found(repo, base, {"a.py": None, "b.py": source(todos)}, "placeholder")) == expected
