import pytest

from ripwire_action.cli.main import main
from ripwire_action.git.repository import Repository
from ripwire_action.memory.audit import revocations
from ripwire_action.memory.keys import key_of
from ripwire_action.model.memory import LEDGER, NOTES, Row

KEY = key_of("cart.py", "", "total")
OTHER = f"ack params {'b' * 16} 9 another\n"


def row(magnitude, reason="a table"):
    return f"ack complexity {KEY} {magnitude} now=20 was=9 p=cart.py:1 {reason}\n"


def trail(cli, *fields):
    return [
        tuple(event.get(field) for field in fields) for event in cli("log", "--format", "json").json["events"]
    ]


def test_a_rows_whole_life_is_told_newest_first(repo, cli):
    shas = [repo.commit({LEDGER: text}) for text in (row(20), row(25), row(18), row(18, "reworded"), None)]
    assert trail(cli, "action", "was", "magnitude", "commit") == [
        ("removed", None, 18, shas[4]),
        ("edited", None, 18, shas[3]),
        ("lowered", 25, 18, shas[2]),
        ("raised", 20, 25, shas[1]),
        ("added", None, 20, shas[0]),
    ]


def test_reordering_line_ends_and_a_smaller_duplicate_are_no_events(repo, cli):
    note = b"f\t2026-01-02\tMind this.\n"
    first = repo.commit({LEDGER: row(20) + OTHER, NOTES: note})
    repo.commit({LEDGER: (OTHER + row(20)).replace("\n", "\r\n").encode(), NOTES: b"# header\n./" + note})
    repo.commit({LEDGER: OTHER + row(20) + row(5) + "torn\n"})
    last = repo.commit({LEDGER: OTHER + row(20) + row(30), NOTES: None})
    assert trail(cli, "action", "text", "commit")[:3] == [
        ("raised", None, last),
        ("removed", "Mind this.", last),
        ("added", None, first),
    ]


def test_a_merge_names_the_writer_the_merger_and_the_pull_request(repo, cli):
    _, written = repo.change({"cart.py": "def total():\n    return 1\n"}, {LEDGER: row(20)})
    repo.commit({"later.md": "more\n"})
    repo.git("checkout", "-q", "main")
    subject = "Merge pull request #12 from author/topic"
    repo.git("merge", "--no-ff", "-m", subject, "topic", GIT_AUTHOR_NAME="reviewer")
    merge = repo.git("rev-parse", "HEAD")
    assert trail(cli, "author", "merged_by", "pull_request", "commit", "written_in", "symbol") == [
        ("author", "reviewer", 12, merge, written, "total")
    ]
    assert f"{merge[:7]}  author, merged by reviewer  #12\n" in cli("log").out


@pytest.mark.parametrize(
    ("subject", "suffix"), [("Fix #3 in the cart (#14)", "  #14"), ("Fix #3 in the cart", "")]
)
def test_a_squash_names_its_pull_request(repo, cli, subject, suffix):
    sha = repo.commit(
        {"cart.py": "def total():\n    return 1\n", LEDGER: row(20)}, subject, "2026-03-04T12:00:00Z"
    )
    assert cli("log").out.splitlines() == [
        f"2026-03-04  {sha[:7]}  author{suffix}",
        "  added    complexity of total, up to 20  cart.py:1",
        "           > a table",
    ]


def test_a_shallow_clone_says_so_and_credits_nobody_with_older_rows(repo, cli, tmp_path, capsys):
    for text in (OTHER, OTHER + row(20), OTHER + row(25)):
        repo.commit({LEDGER: text})
    assert "shallow" not in cli("log").out
    repo.git("clone", "-q", "--depth=2", repo.path.as_uri(), str(tmp_path / "clone"))
    assert main(["log", "--repo", str(tmp_path / "clone")]) == 0
    out = capsys.readouterr().out
    assert "from 20 to 25" in out
    assert "added" not in out
    assert "This clone is shallow" in out


def test_no_history_is_said_plainly(repo, cli):
    repo.commit({"a.md": "a\n"})
    assert cli("log").out == "No row or note has been committed.\n"


@pytest.mark.parametrize(
    ("ledgers", "asked", "revoked_in"),
    [
        ([row(20), OTHER, ""], 20, 1),
        ([row(20), None], 16, 1),
        ([row(25), row(20), row(20, "reworded")], 21, 1),
        ([row(25), row(20)], 20, None),
        ([row(25), OTHER, row(20)], 25, None),
        ([row(20), row(25)], 30, None),
        ([OTHER, ""], 20, None),
        ([row(20).replace("complexity", "nesting"), ""], 20, None),
    ],
)
def test_a_row_is_revoked_if_the_base_last_took_away_what_it_asks_for(repo, ledgers, asked, revoked_in):
    shas = [repo.commit({LEDGER: text}) for text in ledgers]
    with Repository(repo.path) as repository:
        revoked = revocations(repository.history(shas[-1]), [Row("complexity", KEY, asked, "again")])
    expected = {} if revoked_in is None else {("complexity", KEY): shas[revoked_in]}
    assert {key: commit.sha for key, commit in revoked.items()} == expected
