import random
from dataclasses import replace

import pytest

from ripwire_action.cli.main import main
from ripwire_action.git.repository import Repository
from ripwire_action.memory.ageing import held_in
from ripwire_action.memory.audit import Trail, revocations
from ripwire_action.memory.keys import key_of
from ripwire_action.memory.ledger import read_ledger, row_key
from ripwire_action.memory.notes import read_notes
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


def edited_versions(chance, lines):
    """Each a few edits from the last, with duplicates, moves and both line ends."""
    held = chance.sample(lines, 20)
    for _ in range(25):
        for _ in range(chance.randint(1, 3)):
            held.insert(chance.randint(0, len(held)), chance.choice(lines))
            del held[chance.randrange(len(held))]
        end = chance.choice(["\n"] * 5 + ["\r\n"])
        yield (chance.choice(["", "\ufeff"]) + end.join(held) + chance.choice(["", end])).encode()


@pytest.mark.parametrize("seed", range(3))
def test_the_events_of_each_commit_lead_from_one_whole_version_to_the_next(repo, seed):
    chance = random.Random(seed)
    rows = [f"ack params {key:x} {size} {why}" for key in range(12) for size in (7, 8) for why in "ab"]
    notes = [f"f{number}\t2026-01-02\tMind this." for number in range(25)]
    versions = list(
        zip(
            edited_versions(chance, [*rows, "", "#", *(f"\ufeff{each}" for each in rows[::4])]),
            edited_versions(chance, notes),
            strict=True,
        )
    )
    shas = [repo.commit({LEDGER: ledger, NOTES: noted}) for ledger, noted in versions]
    with Repository(repo.path) as repository:
        history = repository.history(shas[-1])
        told = list(Trail().events(history, history.commits([LEDGER, NOTES])))
    held = {}
    for sha, (ledger, noted) in zip(shas, versions, strict=True):
        for event in (each for each in told if each.commit.sha == sha):
            key = row_key(event.entry) if isinstance(event.entry, Row) else event.entry
            old = held.pop(key, None)
            assert (old is None) == (event.action == "added")
            if event.action != "removed":
                assert old != event.entry
                held[key] = event.entry
        whole = [*read_ledger(ledger).rows.values(), *read_notes(noted).notes]
        assert set(held.values()) == {replace(each, line=0) for each in whole}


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


def test_a_merge_credits_only_its_own_branch_however_old(repo, cli):
    repo.commit({LEDGER: OTHER}, "old", "2020-01-01T12:00:00Z")
    repo.commit({LEDGER: "# none\n"}, "gone", "2020-01-02T12:00:00Z")
    repo.git("checkout", "-q", "-b", "topic")
    written = repo.commit({LEDGER: row(20)}, "long ago", "2020-01-03T12:00:00Z")
    repo.git("checkout", "-q", "main")
    repo.git("merge", "--no-ff", "--no-commit", "topic")
    merge = repo.commit({LEDGER: row(20) + OTHER}, "slipped in", "2026-01-01T12:00:00Z")
    assert trail(cli, "kind", "commit", "written_in")[:2] == [
        ("complexity", merge, written),
        ("params", merge, merge),
    ]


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


@pytest.mark.parametrize(("commits", "is_found"), [(2, False), (3, True)])
def test_a_revocation_is_sought_in_only_so_many_of_the_ledgers_commits(repo, monkeypatch, commits, is_found):
    monkeypatch.setattr("ripwire_action.memory.audit.HORIZON", commits)
    shas = [repo.commit({LEDGER: text}) for text in (row(20), "# none\n", OTHER, "# none\n")]
    with Repository(repo.path) as repository:
        revoked = revocations(repository.history(shas[-1]), [Row("complexity", KEY, 20, "again")])
    assert [commit.sha for commit in revoked.values()] == [shas[1]] * is_found


@pytest.mark.parametrize("count", [1, 30])
def test_a_version_holds_a_note_only_under_its_own_target_and_date(repo, count):
    lines = [f"f{number}\t2026-01-02\tMind {number}." for number in range(count)]
    others = ["other\t2026-01-02\tMind this.", "g\t2025-01-02\tMind this.", "#g\t2026-01-02\tMind this."]
    sha = repo.commit({NOTES: "\r\n".join(["\ufeff" + lines[0], *others, *lines[1:]]).encode()})
    *held, absent = read_notes("\n".join([*lines, "g\t2026-01-02\tMind this."]).encode()).notes
    with Repository(repo.path) as repository:
        assert held_in(repository.tree(sha), [*held, absent]) == held
