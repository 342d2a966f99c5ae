"""The two functions behind a copy's key are found wherever its row points."""

import pytest

from ripwire_action.memory import copies
from ripwire_action.memory.keys import group_key
from ripwire_action.memory.ledger import read_ledger
from ripwire_action.symbols.parse import parse

SYMBOLS = [
    symbol
    for name in "abc"
    for symbol in parse(
        f"{name}.py", "".join(f"def {name}{n}(): pass\n" for n in range(200)).encode()
    ).symbols
]


def pairs(names, locator):
    [row] = read_ledger(f"ack duplication {group_key(names)} 60 {locator} why\n".encode()).rows.values()
    return [[each.name for each in pair] for pair in copies.CopyKeys(SYMBOLS).pairs(row)]


@pytest.mark.parametrize("locator", ["p=a.py:8", "p=a.py:150", "p=c.py:91", "p=b.py:1", "p=gone.py:1", ""])
def test_a_pair_is_found_and_no_other(locator):
    assert pairs(["c90", "a7"], locator) == [["a7", "c90"]]
    assert pairs(["c90", "a700"], locator) == []


@pytest.mark.parametrize("locator", ["p=a.py:8", "p=c.py:91"])
def test_a_row_that_points_to_either_function_takes_no_look_at_other_files(monkeypatch, locator):
    undone, before = [], copies.before
    monkeypatch.setattr(copies, "before", lambda id, state: undone.append(id[:1]) or before(id, state))
    assert pairs(["c90", "a7"], locator)
    assert set(undone) == {locator[2].encode()}
