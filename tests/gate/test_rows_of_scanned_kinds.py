"""Copies and dead code pass through the same ratchet, and their rows go stale in the same way."""

import re
import textwrap

import pytest

from ripwire_action.kinds import dead_code
from ripwire_action.kinds.suspects import unreferenced
from ripwire_action.memory import copies
from ripwire_action.memory.keys import group_key
from ripwire_action.memory.ledger import format_row, read_ledger
from ripwire_action.model.memory import LEDGER
from ripwire_action.symbols import codebase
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


def written(repo):
    return (repo.path / LEDGER).read_text()


def drop_members(repo):
    repo.commit({LEDGER: re.sub(r"members=\S+ ", "", written(repo))})


@pytest.fixture(params=["with members", "without"])
def copied(request, repo, cli, check):
    repo.change({"a.py": ORIGINAL, POLICY: ALL_GATE}, {"b.py": COPY})
    finding = accept(repo, cli, check, "duplication")
    assert written(repo).endswith(" p=b.py:1 members=turnover,spend agreed\n")
    if request.param == "without":
        drop_members(repo)
    return finding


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


def test_a_copys_row_is_stale_once_its_original_is_renamed(repo, cli, copied):
    repo.commit({"a.py": LOGIC.replace("NAME", "outlay")})
    repo.git("branch", "-f", "main")
    assert row_states(cli) == [("stale", "finding-gone")]


def test_only_a_row_without_members_has_the_whole_tree_parsed(repo, cli, copied, monkeypatch):
    repo.commit({"caller.py": "print(spend([], {}))\n", "other.py": "X = 1\n"})
    repo.git("branch", "-f", "main")
    parsed, parse = set(), codebase.parse
    monkeypatch.setattr(codebase, "parse", lambda path, data: parsed.add(path) or parse(path, data))
    assert row_states(cli) == [("current", None)]
    assert parsed - {"a.py", "b.py"} == (set() if "members=" in written(repo) else {"caller.py", "other.py"})


def test_past_the_limit_on_tries_a_row_without_members_is_kept_unjudged(repo, cli, copied, monkeypatch):
    repo.commit({"b.py": None})
    repo.git("branch", "-f", "main")
    monkeypatch.setattr(copies, "MAX_TRIES", 0)
    assert row_states(cli) == [
        ("stale", "finding-gone") if "members=" in written(repo) else ("unjudged", None)
    ]


def test_our_rows_are_sought_before_another_tools(repo, cli, copied, monkeypatch):
    drop_members(repo)
    repo.commit({LEDGER: f"ack duplication {group_key('xy')} 60 theirs\n{written(repo)}"})
    monkeypatch.setattr(copies, "MAX_TRIES", 1)
    assert row_states(cli) == [("unjudged", None), ("current", None)]


def method(path):
    return {path: "class Till:\n" + textwrap.indent(COPY, "    ")}


SCRIPT = (
    "{ const t = {}; " + "for (const o of os) { if (o.n > t.m) { t[o.id] = f(o.n) + g(o.k); } } " * 2 + "}"
)


@pytest.mark.parametrize(
    ("base", "head", "members"),
    [
        ({"a.py": ORIGINAL}, method("b.py"), ("b.py::Till::turnover", "spend")),
        ({"a.py": ORIGINAL, "spend": "a file of that name"}, {"b.py": COPY}, ("turnover", "spend")),
        ({"a.py": ORIGINAL}, {"b.py": ORIGINAL}, ("spend", "spend")),
        ({"a.py": ORIGINAL}, method("b c.py"), ()),
        ({"a.py": ORIGINAL}, method("b,c.py"), ()),
        ({"a.py": ORIGINAL}, {"b.py": LOGIC.replace("NAME", "x" * 301)}, ()),
        ({"a.js": f"function spend(os) {SCRIPT}"}, {"b.js": f"export default function (os) {SCRIPT}"}, ()),
    ],
    ids=["method", "like a path", "namesakes", "space", "comma", "long", "anonymous"],
)
def test_a_copys_row_names_its_members_if_it_can_and_is_current_either_way(
    repo, cli, check, base, head, members
):
    repo.change(base | {POLICY: ALL_GATE}, head)
    accept(repo, cli, check, "duplication")
    [row] = read_ledger(written(repo).encode()).rows.values()
    repo.git("branch", "-f", "main")
    assert (row.members, row.reason, row_states(cli)) == (members, "agreed", [("current", None)])


GO = (
    "(os []T) int { t := 0\n"
    + "for _, o := range os { if o.n > t { t += f(o.n) + g(o.k) * h(o.m) } }\n" * 2
    + "return t }\n"
)
ORIGINALS = {"a.py": ORIGINAL, "a.js": f"function spend(os) {SCRIPT}", "a.go": f"package a\nfunc spend{GO}"}


@pytest.mark.parametrize(
    ("path", "copy"),
    [
        ("b.py", LOGIC.replace("NAME", "größe").encode("latin-1")),
        ("b.py", LOGIC.replace("NAME", "\\\n    turnover")),
        ("b.js", f"exports.user$ = function (os) {SCRIPT}"),
        ("b.js", f"exports.turnover /* net */ = function (os) {SCRIPT}"),
        ("b.go", f"package a\nvar turnover = func{GO}"),
    ],
    ids=["Latin-1", "broken line", "dollar", "comment", "assignment"],
)
def test_a_copy_that_is_defined_oddly_keeps_its_row_until_it_goes(repo, cli, check, path, copy):
    repo.change(ORIGINALS | {POLICY: ALL_GATE}, {path: copy})
    accept(repo, cli, check, "duplication")
    repo.git("branch", "-f", "main")
    assert "members=" in written(repo)
    assert row_states(cli) == [("current", None)]
    repo.commit({path: None})
    repo.git("branch", "-f", "main")
    assert row_states(cli) == [("stale", "finding-gone")]


@pytest.mark.parametrize(
    ("files", "state"),
    [
        ({"a.py": ORIGINAL.replace("def", "df")}, "unjudged"),
        ({"a.py": ORIGINAL.encode("utf-16")}, "unjudged"),
        ({"b.py": None, "c.py": "spend(((\n"}, "stale"),
        ({"b.py": None, "spend": "a file of that name"}, "stale"),
    ],
    ids=["broken", "UTF-16", "broken caller", "like a path"],
)
def test_only_a_file_that_may_hide_a_member_keeps_a_row_unjudged(repo, cli, check, files, state):
    repo.change({"a.py": ORIGINAL, POLICY: ALL_GATE}, {"b.py": COPY})
    accept(repo, cli, check, "duplication")
    repo.commit(files)
    repo.git("branch", "-f", "main")
    assert row_states(cli)[0][0] == state


def test_a_row_is_not_judged_while_the_file_of_a_member_does_not_parse(repo, cli, check):
    repo.change(method("a.py") | {POLICY: ALL_GATE}, {"b.py": ORIGINAL})
    accept(repo, cli, check, "duplication")
    repo.commit({"a.py": method("a.py")["a.py"].replace("def", "df")})
    repo.git("branch", "-f", "main")
    assert row_states(cli) == [("unjudged", None)]


@pytest.mark.parametrize(
    ("rest", "members", "reason"),
    [
        ("members=f,g why", ("f", "g"), "why"),
        ("members=f,h why", (), "members=f,h why"),
        ("members=3 are kept", (), "members=3 are kept"),
        ("new | prior: members=f,g why", (), "new | prior: members=f,g why"),
    ],
)
def test_members_that_are_not_those_of_the_key_are_part_of_the_reason(rest, members, reason):
    line = f"ack duplication {group_key('fg')} 60 {rest}"
    [row] = read_ledger(line.encode()).rows.values()
    assert (row.members, row.reason, format_row(row)) == (members, reason, line)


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
