import pytest

from tests.shipping.linters import complaints, each_linter

MAIN = ".github/workflows/ripwire.yml"
OWNERS = ".github/CODEOWNERS"
SHA = "0123456789abcdef0123456789abcdef01234567"


def rules(repo, path=OWNERS):
    return [line for line in (repo.path / path).read_text().splitlines() if not line.startswith("#")]


def files(repo):
    found = (path for path in repo.path.rglob("*") if path.is_file() and ".git" not in path.parts)
    return {path: path.read_bytes() for path in found}


@each_linter
@pytest.mark.parametrize("options", [(), ("--pin", SHA)])
def test_the_workflows_pass_the_linters(repo, cli, linter, options):
    assert cli("init", *options).code == 0
    assert len(list((repo.path / ".github/workflows").iterdir())) == 2
    assert complaints(linter, repo.path) == ""


@each_linter
def test_the_linters_can_fail(repo, cli, linter):
    cli("init")
    file = repo.path / MAIN
    file.write_text(file.read_text() + "      - run: echo ${{ github.event.comment.body }}\n")
    assert "github.event.comment.body" in complaints(linter, repo.path)


def test_a_pin_replaces_main_and_its_waiver(repo, cli):
    cli("init", "--pin", SHA)
    for file in (repo.path / ".github/workflows").iterdir():
        assert f"uses: ripwire-action/ripwire-action@{SHA}\n" in file.read_text()


def test_owners_get_both_files_and_the_workflows(repo, cli):
    result = cli("init", "--owner", "reviewer", "--owner", "@shop/leads")
    assert rules(repo) == [
        "/.ripwire_quality_acks @reviewer @shop/leads",
        "/.ripwire_notes @reviewer @shop/leads",
        "/.github/ @reviewer @shop/leads",
    ]
    assert "Require review from Code Owners" in result.out


def test_the_owned_files_follow_the_policys_root(repo, cli):
    repo.write({".github/ripwire.yml": "root: my app\n"})
    cli("init", "--owner", "@reviewer")
    assert rules(repo)[0] == "/my\\ app/.ripwire_quality_acks @reviewer"
    assert "Kept .github/CODEOWNERS" in cli("init", "--owner", "@reviewer").out


@pytest.mark.parametrize(
    "url",
    [
        "https://example.com/reviewer/shop",
        "https://author:hunter2@example.com/reviewer/shop.git",
        "git@example.com:reviewer/shop.js.git",
        "ssh://git@example.com:2222/reviewer/shop.git/",
    ],
)
def test_the_owner_is_inferred_from_the_remote(repo, cli, url):
    repo.git("remote", "add", "origin", url)
    result = cli("init")
    assert rules(repo)[-1] == "/.github/ @reviewer"
    assert "organisation" in result.out
    assert "hunter2" not in result.out


@pytest.mark.parametrize("url", [None, "/srv/shop", "srv/git/shop.git", "file:///srv/git/shop.git"])
def test_with_no_owner_in_sight_it_says_what_to_add(repo, cli, url):
    if url:
        repo.git("remote", "add", "origin", url)
    result = cli("init")
    assert "--owner" in result.out
    assert "/.ripwire_notes @OWNER" in result.out
    assert not (repo.path / OWNERS).exists()


def test_nothing_is_overwritten(repo, cli):
    before = b"\xef\xbb\xbf# caf\xe9\r\n/src/ @author"
    repo.write({MAIN: "mine\n", OWNERS: before})
    result = cli("init", "--owner", "@reviewer")
    assert f"Kept {MAIN}" in result.out
    assert (repo.path / MAIN).read_text() == "mine\n"
    after = (repo.path / OWNERS).read_bytes()
    assert after.startswith(before + b"\r\n")
    assert after.endswith(b"/.github/ @reviewer\r\n")


def test_a_second_run_changes_nothing(repo, cli):
    cli("init", "--owner", "@reviewer")
    before = files(repo)
    assert cli("init", "--owner", "@stranger", "--pin", SHA).code == 0
    assert files(repo) == before


@pytest.mark.parametrize("place", ["CODEOWNERS", "docs/CODEOWNERS"])
def test_an_existing_file_is_extended_and_not_shadowed(repo, cli, place):
    repo.write({place: "/src/ @author\n"})
    cli("init", "--owner", "@reviewer")
    assert not (repo.path / OWNERS).exists()
    assert rules(repo, place)[-1] == f"/{place} @reviewer"


def test_nobody_loses_a_file_that_they_own(repo, cli):
    repo.write({OWNERS: "/src/ @author\n/.github/workflows/ @shop/security\n/.ripwire_notes @author\n"})
    cli("init", "--owner", "@reviewer")
    assert rules(repo) == [
        "/src/ @author",
        "/.ripwire_quality_acks @reviewer",
        "/.github/ @reviewer",
        "/.github/workflows/ @shop/security",
        "/.ripwire_notes @author",
    ]


def test_a_rule_that_disowns_a_file_is_pointed_out(repo, cli):
    repo.write({OWNERS: "* @author\n.ripwire_notes\n"})
    assert f"{OWNERS}:2 is the last match for .ripwire_notes" in cli("init").out


@pytest.mark.parametrize("options", [("--owner", "@a b"), ("--owner", "@a\n* @stranger"), ("--pin", "main")])
def test_bad_options_are_refused_before_any_write(repo, cli, options):
    result = cli("init", *options)
    assert (result.code, result.err.count("\n"), files(repo)) == (2, 1, {})


def test_it_does_not_write_through_a_link_out_of_the_repository(repo, cli, tmp_path):
    (tmp_path / "outside").mkdir()
    (repo.path / ".github").symlink_to(tmp_path / "outside")
    assert cli("init", "--owner", "@reviewer").code == 2
    assert not any((tmp_path / "outside").iterdir())
