"""Copies and dead code pass through the same ratchet, and their rows go stale in the same way."""

import textwrap

import pytest

from ripwire_action.kinds import dead_code
from ripwire_action.kinds.suspects import unreferenced
from ripwire_action.memory.keys import group_key
from ripwire_action.model.memory import LEDGER
from tests.changes import ALL_GATE, POLICY
from tests.rows import states

LOGIC = textwrap.dedent("""\
    def NAME(orders, rates):
        totals = {}
        for order in orders:
            if order.cancelled or not order.lines:
                continue
            amount = sum(line.price * line.count for line in order.lines)
            if order.currency in rates:
                amount = round(amount * rates[order.currency], 2)
            totals[order.customer] = totals.get(order.customer, 0) + amount
        return sorted(totals.items(), key=lambda item: -item[1])
""")
ORIGINAL, COPY = LOGIC.replace("NAME", "spend"), LOGIC.replace("NAME", "turnover")


def accept(repo, cli, check, kind):
    [finding] = [each for each in check()["findings"] if each["kind"] == kind]
    assert finding["state"] == "gating"
    cli("ack", finding["id"], "--reason", "agreed")
    assert set(states(check(), kind).values()) == {"proposed"}
    repo.commit()
    return finding


def row_states(cli):
    return [(each["state"], each["why"]) for each in cli("acks", "--format", "json").json["rows"]]


@pytest.fixture
def copied(repo, cli, check):
    repo.change({"a.py": ORIGINAL, POLICY: ALL_GATE}, {"b.py": COPY})
    return accept(repo, cli, check, "duplication")


def test_a_copy_has_ripwires_key_and_one_token_past_its_row_gates(repo, check, copied):
    assert "cid=" not in (repo.path / LEDGER).read_text()
    assert copied["key"] == group_key(["spend", "turnover"])
    repo.write({"b.py": COPY.replace("+ amount", "+ -amount")})
    assert states(check(), "duplication") == {"turnover": "gating"}


def test_a_copys_row_is_current_while_the_copy_stands_wherever_it_moves(repo, cli, copied):
    repo.git("branch", "-f", "main")
    assert "spend ~ turnover" in cli("acks").out
    repo.commit({"b.py": None, "c.py": COPY})
    assert row_states(cli) == [("current", None)]


@pytest.mark.parametrize("undone", [None, "def turnover(orders, rates):\n    return spend(orders, rates)\n"])
def test_a_copys_row_is_stale_once_the_copy_is_undone(repo, cli, check, copied, undone):
    repo.git("branch", "-f", "main")
    repo.commit({"b.py": undone})
    assert [each["why"] for each in check()["stale"]] == ["finding-gone"]
    assert row_states(cli) == [("stale", "finding-gone")]


def test_a_copys_row_is_not_judged_while_its_original_does_not_parse(repo, cli, copied):
    repo.write({"a.py": ORIGINAL.replace("def", "df")})
    assert row_states(cli) == [("unjudged", None)]


def test_a_copys_row_that_the_base_revoked_is_called_out(repo, check, copied):
    rows = (repo.path / LEDGER).read_bytes()
    repo.commit({LEDGER: ""})
    repo.git("branch", "-f", "main")
    repo.commit({LEDGER: rows})
    assert "revoked" in check()["proposals"][0]["cautions"][-1]


def test_a_row_for_dead_code_is_stale_once_it_is_called_again(repo, cli, check):
    helper = "def _helper():\n    return 1\n"
    repo.change({"a.py": helper + "X = _helper()\n"}, {"a.py": helper + "X = 1\n"})
    accept(repo, cli, check, "dead-code")
    assert "ack dead-code:preexisting " in (repo.path / LEDGER).read_text()
    repo.git("branch", "-f", "main")
    assert row_states(cli) == [("current", None)]
    repo.commit({"a.py": helper + "X = _helper()\n"})
    assert row_states(cli) == [("stale", "finding-gone")]


def test_rows_for_dead_code_share_one_pass_and_keep_their_own_states(repo, cli, check, monkeypatch):
    helpers = "def _one():\n    return 1\n\n\ndef _two():\n    return 2\n"
    repo.change({"a.py": helpers + "X = _one() + _two()\n"}, {"a.py": helpers + "X = 1\n"})
    cli("ack", *(finding["id"] for finding in check()["findings"]), "--reason", "kept")
    repo.commit({"b.py": "from a import _two\n"})
    repo.git("branch", "-f", "main")
    passes = []
    monkeypatch.setattr(dead_code, "unreferenced", lambda *args: passes.append(1) or unreferenced(*args))
    assert sorted(row_states(cli)) == [("current", None), ("stale", "finding-gone")]
    assert len(passes) == 1
