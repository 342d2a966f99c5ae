"""`ack`, `acks` and `prune`."""

import subprocess
import sys

import pytest

from ripwire_action.memory.keys import hash_text, key_of
from ripwire_action.memory.ledger import HEADER, read_ledger
from ripwire_action.model.memory import LEDGER
from ripwire_action.model.report import POLICY
from ripwire_action.symbols.parse import SourceFile
from tests.repo import branchy
from tests.rows import cid, ledger, row, states


def written(repo, folder="."):
    return (repo.path / folder / LEDGER).read_bytes()


def grown(repo, check, base=None):
    repo.change({"a.py": branchy("f", 10), **(base or {})}, {"a.py": branchy("f", 20)})
    return check()["findings"][0]["id"]


def test_ack_writes_the_row_that_makes_the_finding_proposed(repo, cli, check):
    id = grown(repo, check)
    assert cli("ack", f"[{id.upper()}]", "--reason", "mirrors the spec").code == 0
    tokens = f"{cid(branchy('f', 20))} now=20 was=10 prov=action p=a.py:1"
    assert written(repo).decode() == f"{HEADER}\n" + row(20, tokens=tokens, reason="mirrors the spec")
    assert states(check()) == {"f": "proposed"}
    before = written(repo)
    assert ("already" in cli("ack", id, "--reason", "again").out, written(repo)) == (True, before)


@pytest.mark.parametrize(
    "reason",
    ["a\nack complexity ff 99 b", "a\r\u2028b", "```\n@all\n```", "now=99 x", "facet=x y", "cid=ab y"],
)
def test_any_reason_yields_exactly_one_correct_row(repo, cli, check, reason):
    cli("ack", grown(repo, check), "--reason", reason)
    [written_row] = read_ledger(written(repo)).rows.values()
    assert (written_row.magnitude, written_row.now, written_row.facet) == (20, 20, None)
    assert (written_row.reason.strip('"'), written(repo).count(b"\n")) == (" ".join(reason.split()), 2)


@pytest.mark.parametrize(
    ("id", "reason", "cause"),
    [
        ("1234567", "why", "No finding"),
        (None, " ", "empty"),
        (None, "...", "placeholder"),
        (None, "REASON", "placeholder"),
        (None, "x" * 1001, "1,000"),
        (None, "a\u202eb", "quarantined"),
    ],
    ids=lambda value: str(value)[:12],
)
def test_a_bad_ack_is_refused_in_one_line_and_writes_nothing(repo, cli, check, id, reason, cause):
    result = cli("ack", grown(repo, check), *filter(None, [id]), "--reason", reason)
    assert (result.code, cause in result.err, result.err.count("\n")) == (2, True, 1)
    assert not (repo.path / LEDGER).exists()


def test_a_reason_of_the_greatest_length_is_taken(repo, cli, check):
    assert cli("ack", grown(repo, check), "--reason", "x" * 1000).code == 0


def test_ack_keeps_every_other_byte_and_the_files_mode(repo, cli, check):
    old = b"\xef\xbb\xbf# caf\xe9\r\nbad line\r\nack tangle ff 9 x=1 kept"
    id = grown(repo, check, {LEDGER: old})
    (repo.path / LEDGER).chmod(0o640)
    cli("ack", id, "--reason", "why")
    lines = written(repo).split(b"\r\n")
    assert b"\r\n".join(line for line in lines if b"complexity" not in line) == old
    assert (len(lines), (repo.path / LEDGER).stat().st_mode & 0o777) == (4, 0o640)


def test_ack_does_not_write_through_a_link(repo, cli, check, tmp_path):
    id = grown(repo, check)
    (repo.path / LEDGER).symlink_to(tmp_path / "outside")
    assert (cli("ack", id, "--reason", "why").code, (tmp_path / "outside").exists()) == (2, False)


def test_ack_writes_under_the_root_from_any_folder(repo, cli, check):
    repo.change(
        {"svc/a.py": branchy("f", 10), "docs/x": "", POLICY: "root: svc"}, {"svc/a.py": branchy("f", 20)}
    )
    cli("ack", check()["findings"][0]["id"], "--reason", "why", "--repo", str(repo.path / "docs"))
    assert key_of("a.py", "", "f").encode() in written(repo, "svc")


def test_twenty_concurrent_acks_lose_no_row(repo, check):
    def code(size):
        return {"a.py": "".join(branchy(f"f{n}", size) for n in range(20))}

    repo.change(code(15), code(16))
    ids = [finding["id"] for finding in check()["findings"] if finding["kind"] == "complexity"]
    ack = [sys.executable, "-m", "ripwire_action", "ack", "--repo", repo.path, "--reason", "why"]
    processes = [subprocess.Popen([*ack, id], stdout=subprocess.DEVNULL) for id in ids]
    assert [process.wait() for process in processes] == [0] * 20
    lines = written(repo).decode().splitlines()
    assert (len(lines), lines == sorted(lines)) == (21, True)
    assert repo.git("status", "--short") == f"?? {LEDGER}"


CLASS = "class Big:\n    x = 1\n"
CODE = {"a.py": branchy("f", 20) + branchy("small", 3) + CLASS, "conf.json": "{}", "x.lua": ""}


def standing(cli):
    [fields] = cli("acks", "--format", "json").json["rows"]
    return fields


@pytest.mark.parametrize(
    ("line", "state", "why"),
    [
        (row(20), "current", None),
        (row(19), "current", None),
        (row(21), "loose", None),
        (row(20, "old", tokens=cid(branchy("f", 20))), "healed", None),
        (row(20, "small"), "stale", "finding-gone"),
        (row(1, kind="error-masking"), "stale", "finding-gone"),
        (row(3, kind="short-horizon-churn"), "current", None),
        (row(20, "gone", tokens="prov=action"), "stale", "target-gone"),
        (row(20, "gone", tokens="p=a.py:1"), "stale", "target-gone"),
        (row(99, "gone", kind="verbosity", tokens="prov=action"), "stale", "target-gone"),
        (row(20, tokens="by=lib,b.py"), "stale", "foreign-scope"),
        *(
            (row(20, tokens=f"by={scope}"), "current", None)
            for scope in ("lib,a.py", "*.py", "lib,diff", "./")
        ),
        (row(99, "Big", scope="Big", kind="verbosity"), "unjudged", None),
        (row(99, "checks", "conf.json", kind="verbosity"), "unjudged", None),
        (row(99, "local", kind="verbosity", tokens="p=a.py:3"), "unjudged", None),
        (row(20, "g", "x.lua", tokens="p=x.lua:1"), "unjudged", None),
        (row(20, "g", "x.lua"), "unjudged", None),
        (row(9, kind="tangle"), "unjudged", None),
        (row(9, "gone", kind="tangle", tokens="prov=action"), "unjudged", None),
        (row(18, kind="duplication"), "unjudged", None),
    ],
)
def test_acks_judges_a_row_and_prune_acts_on_that(repo, cli, check, line, state, why):
    repo.commit({**CODE, **ledger("# kept\n", line, "malformed\n")})
    listed = cli("acks", "--format", "json").json
    assert (standing(cli)["state"], [each["why"] for each in listed["stale"]]) == (
        state,
        [why] if why else [],
    )
    assert cli("prune").code == 0
    first, *rows, last = written(repo).decode().splitlines(keepends=True)
    assert (first, last) == ("# kept\n", "malformed\n")
    if state in ("loose", "healed"):
        assert rows == [row(20, tokens=f"{cid(branchy('f', 20))} p=a.py:1")]
    else:
        assert rows == ([] if why else [line])
    assert (check()["proposals"], cli("prune").out) == ([], "Nothing to prune.\n")


def test_acks_shows_symbol_file_sizes_reason_and_state(repo, cli):
    repo.commit({**CODE, **ledger(row(25, reason="mirrors the spec"))})
    assert cli("acks").out.splitlines() == [
        "loose    a.py:1 f: complexity, accepted up to 25, now 20",
        "         mirrors the spec",
        "1 row. `ripwire-action prune` would edit 1.",
    ]


def test_another_tools_row_is_stale_once_the_function_it_was_written_for_is_gone(repo, cli):
    repo.commit({**CODE, **ledger(row(99, kind="verbosity"))})
    repo.commit({"a.py": CLASS})
    assert standing(cli)["why"] == "target-gone"


@pytest.mark.parametrize("tokens", ["prov=action p=a.py:1", "prov=action"])
@pytest.mark.parametrize(
    ("sound", "broken"),
    [("def", "df"), ("+= 2\n", "+= (2\n"), ("    if x == 3:", "<<<<<<< HEAD\n    if x == 3:")],
)
def test_a_row_on_code_that_does_not_parse_is_not_pruned(repo, cli, tokens, sound, broken):
    repo.commit({"a.py": branchy("f", 20), **ledger(row(20, tokens=tokens))})
    repo.write({"a.py": branchy("f", 20).replace(sound, broken)})
    assert cli("prune").out == "Nothing to prune.\n"


@pytest.mark.parametrize(("name", "state"), [("f", "unjudged"), ("gone", "stale")])
def test_a_legacy_key_that_several_files_share_is_not_stale(repo, cli, name, state):
    repo.commit(
        {
            "a.py": branchy("f", 20),
            "b.py": branchy("f", 1),
            **ledger(f"ack complexity {hash_text(name)} 20 x"),
        }
    )
    assert standing(cli)["state"] == state


def test_pruning_needs_no_approval_where_the_path_cannot_be_spelled(repo, cli, check):
    repo.commit({"a b.py": branchy("f", 20), **ledger(row(25, path="a b.py", tokens="cid=1"))})
    assert (cli("prune").out.startswith("lowered"), check()["verdict"]) == (True, "pass")


def test_ack_says_when_the_base_has_revoked_the_row_that_the_branch_holds(repo, cli, check):
    id = grown(repo, check, ledger(row(20, tokens="prov=action")))
    repo.git("checkout", "-q", "main")
    repo.commit(ledger())
    repo.git("checkout", "-q", "topic")
    assert "Merge the base" in cli("ack", id, "--reason", "why").err


def test_prune_keeps_the_row_for_a_symbol_removed_from_another_base(repo, cli):
    repo.change({"a.py": ""}, ledger(row(0, "gone", kind="api-surface:preexisting", tokens="prov=action")))
    assert cli("prune").out == "Nothing to prune.\n"


@pytest.mark.parametrize(("tokens", "state"), [("prov=action", "stale"), ("", "current")])
def test_a_laxer_policy_does_not_prune_a_row_that_ripwire_needs(repo, cli, tokens, state):
    repo.commit({**CODE, POLICY: "kinds: {complexity: {bar: 30}}", **ledger(row(20, tokens=tokens))})
    assert standing(cli)["state"] == state


def test_prune_saves_a_rename_from_history(repo, cli, check):
    repo.commit({"a.py": branchy("f", 19), **ledger(row(20, tokens="p=a.py:1"))})
    repo.commit({"a.py": None, "b.py": branchy("f", 20)})
    cli("prune")
    assert written(repo).decode() == row(20, path="b.py", tokens=f"{cid(branchy('f', 20))} p=b.py:1")
    assert check()["verdict"] == "pass"


def test_prune_drops_a_rows_duplicates_with_it(repo, cli):
    repo.commit({**CODE, **ledger(row(25), row(30), row(20, "small"), row(21, "small"))})
    cli("prune")
    assert [line.split()[3] for line in written(repo).decode().splitlines()] == ["20"]


def test_prune_keeps_the_row_for_a_symbol_that_this_branch_removes(repo, cli, check):
    repo.change({"a.py": "def gone(a):\n    return a\n\nX = 1\n"}, {"a.py": "X = 1\n"})
    cli("ack", check()["findings"][0]["id"], "--reason", "unused")
    assert cli("prune").out == "Nothing to prune.\n"
    repo.commit()
    repo.git("branch", "-f", "main")
    assert cli("prune").out.startswith("dropped")


@pytest.mark.parametrize(
    ("head", "stale", "replacements"),
    [
        (branchy("f", 10), ["finding-gone"], []),
        ("", ["target-gone"], []),
        (branchy("f", 18), [], [(key_of("a.py", "", "f"), 18)]),
        (branchy("g", 20), [], [(key_of("a.py", "", "g"), 20)]),
        (branchy("f", 21), [], []),
        (branchy("f", 20) + "X = 1\n", [], []),
    ],
    ids=["fixed", "removed", "improved", "renamed", "grown", "untouched"],
)
def test_check_lists_only_the_rows_that_the_change_makes_stale_or_loose(
    repo, check, head, stale, replacements
):
    rows = ledger(row(25, tokens=cid(branchy("f", 20))), row(20, "long_gone"))
    repo.change({"a.py": branchy("f", 20), **rows}, {"a.py": head})
    report = check()
    assert [each["why"] for each in report["stale"]] == stale
    assert [(each["new_key"], each["new_magnitude"]) for each in report["replacements"]] == replacements
    assert report["verdict"] == "pass"


def test_rows_are_judged_alike_when_no_syntax_tree_is_kept(repo, cli, monkeypatch):
    paths = [f"m{n}.py" for n in range(8)]
    dead = "def _lost():\n    pass\n\n\ndef _used():\n    pass\n\n\n_used()\n"
    kinds = [(30, "f", "complexity"), (9, "gone", "nesting")]
    kinds += [(0, name, "dead-code:preexisting") for name in ("_lost", "_used")]
    rows = (
        row(size, name, path, kind, tokens=f"prov=action p={path}:1")
        for path in paths
        for size, name, kind in kinds
    )
    repo.commit({path: branchy("f", 20) + dead for path in paths} | ledger(*rows))
    kept = cli("acks", "--format", "json").json
    assert sorted(each["why"] for each in kept["stale"]) == ["finding-gone"] * 8 + ["target-gone"] * 8
    released, release = [], SourceFile.release
    monkeypatch.setattr("ripwire_action.symbols.codebase._KEPT_BYTES", 0)
    monkeypatch.setattr(SourceFile, "release", lambda file: released.append(file.path) or release(file))
    assert (cli("acks", "--format", "json").json, sorted(released)) == (kept, paths)
