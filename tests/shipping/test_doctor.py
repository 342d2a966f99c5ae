import pytest

MAIN = ".github/workflows/ripwire.yml"
FORKS = ".github/workflows/ripwire-forks.yml"
OWNERS = ".github/CODEOWNERS"
ROW = "ack complexity 0123456789abcdef 20 a parser\n"


@pytest.fixture(autouse=True)
def set_up(cli):
    assert cli("init", "--owner", "@reviewer").code == 0


def found(cli, state="problem"):
    result = cli("doctor", "--format", "json")
    checks = result.json["checks"]
    assert result.code == any(check["state"] == "problem" for check in checks)
    assert all(check["mend"] for check in checks if check["state"] in ("problem", "advisory"))
    return [f"{check['check']}: {check['detail']}" for check in checks if check["state"] == state]


def edit(repo, path, old, new):
    text = (repo.path / path).read_text()
    assert old in text
    (repo.path / path).write_text(text.replace(old, new))


def test_what_init_writes_is_healthy_and_the_branch_rule_is_not_checked(cli):
    assert found(cli) == found(cli, "advisory") == []
    assert [line.partition(":")[0] for line in found(cli, "not-checked")] == ["branch-rule"]
    assert cli("doctor").out.endswith("0 problems, 0 advisory, 1 not checked, 8 ok.\n")


def test_a_repository_with_no_set_up_is_told_to_run_init(repo, cli):
    repo.write({MAIN: None, FORKS: None, OWNERS: None})
    assert [line.partition(":")[0] for line in found(cli)] == ["workflows", *["code-owners"] * 3]
    assert "ripwire-action init" in cli("doctor").out


@pytest.mark.parametrize(
    ("path", "old", "new", "expected"),
    [
        (MAIN, "  merge_group:\n", "", "No run starts on `merge_group`"),
        (MAIN, "submitted, dismissed", "submitted", "leaves out dismissed"),
        (
            MAIN,
            " {types: [opened, reopened, synchronize, edited, ready_for_review]}",
            "",
            "edited, ready_for",
        ),
        (MAIN, "ready_for_review]", "ready_for_review], paths: [src]", "filtered by path"),
        (MAIN, "statuses: write", "statuses: read", "lacks `statuses: write`"),
        (MAIN, "contents: write", "contents: none", "lacks `contents: write`"),
        (FORKS, "pull-requests: write", "issues: write", "lacks `pull-requests: write`"),
        (MAIN, "    concurrency:", "    name:", "can race"),
        (MAIN, "  review:", "  ripwire:", "named like the status"),
        (MAIN, "name: ripwire\n", "name: quality\n", "waits for no workflow"),
        (FORKS, "permissions: {}", "permissions: a: b", f"{FORKS}:6 is not valid YAML"),
    ],
)
def test_each_fault_in_a_workflow_is_named(repo, cli, path, old, new, expected):
    edit(repo, path, old, new)
    [problem] = found(cli)
    assert expected in problem


@pytest.mark.parametrize(
    ("old", "new", "state", "expected"),
    [
        ("contents: write", "contents: read", "advisory", "one-click"),
        ("      contains(", "      false && contains(", "not-checked", "`if:` of its own"),
        ("        # For a fork", "        with: {github-token: x}\n#", "not-checked", "token of its own"),
    ],
)
def test_what_is_weaker_or_unknown_is_said_and_does_not_fail(repo, cli, old, new, state, expected):
    edit(repo, MAIN, old, new)
    assert found(cli) == []
    assert expected in found(cli, state)[0]


def test_a_workflow_in_another_style_is_understood(repo, cli):
    workflow = """
        "on":
          pull_request:
            types: [opened, reopened, synchronize, edited, ready_for_review, labeled]
          pull_request_review:
          pull_request_review_comment:
          issue_comment: {types: created}
          merge_group:
        concurrency: {group: one}
        permissions: write-all
        jobs:
          shared: {uses: ./.github/workflows/other.yml}
          gate:
            steps:
              - run: make
              - uses: Ripwire-Action/ripwire-action@v1
    """
    repo.write({MAIN: None, FORKS: None, ".github/workflows/gate.yaml": workflow})
    file = repo.path / ".github/workflows/gate.yaml"
    file.write_bytes(b"\xef\xbb\xbf" + file.read_bytes().replace(b"\n", b"\r\n"))
    assert found(cli) == []
    assert found(cli, "advisory") == ["forks: Pull requests from forks do not get the full review."]


@pytest.mark.parametrize("text", ["ripwire", "- ripwire", "jobs: [ripwire]", "jobs: {ripwire: {steps: x}}"])
def test_a_file_that_is_no_workflow_runs_nothing(repo, cli, text):
    repo.write({MAIN: text, FORKS: None})
    assert found(cli) == ["workflows: No workflow in .github/workflows runs the action."]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("* @reviewer\n", None),
        ("\ufeff.ripwire_* @shop/leads # why\r\n.github\treviewer@example.com", None),
        (".ripwire_notes\n* @reviewer\n", None),
        ("* @reviewer\n!.ripwire_notes\n.ripwire_note[s]\n", None),
        ("* @reviewer\n.ripwire_notes\n", f"{OWNERS}:2 is the last match for .ripwire_notes"),
        ("* @reviewer\n*.yml # @author\n", f"{OWNERS}:2 is the last match"),
        ("/* @reviewer\n", f"Nobody owns {MAIN}"),
        (".ripwire_* @reviewer\n/.github/* @reviewer\n", f"Nobody owns {MAIN}"),
        (".ripwire_* @reviewer\n/.GitHub/ @reviewer\n", f"Nobody owns {MAIN}"),
        (".ripwire_* @reviewer\n/.github/ reviewer\n", f"Nobody owns {MAIN}"),
        (".ripwire_* @reviewer\n*.yml @reviewer\n", f"Nobody owns {OWNERS}"),
    ],
)
def test_code_owners_are_read_as_github_reads_them(repo, cli, text, expected):
    repo.write({OWNERS: text.encode()})
    assert [expected in problem for problem in found(cli)] == ([True] if expected else [])


def test_only_the_first_code_owners_file_counts(repo, cli):
    repo.write({OWNERS: "", "CODEOWNERS": "* @reviewer\n"})
    assert len(found(cli)) == 3
    repo.write({OWNERS: None})
    assert found(cli) == []


def test_an_invalid_policy_names_its_line_and_leaves_the_rest_not_checked(repo, cli):
    repo.write({".github/ripwire.yml": "approvals: 1\naprovals: 2\n"})
    [problem] = found(cli)
    assert problem.startswith("policy: .github/ripwire.yml:2:")
    assert len(found(cli, "not-checked")) == 4


def test_a_root_that_does_not_exist_is_a_problem(repo, cli):
    repo.write({".github/ripwire.yml": "root: app\n", OWNERS: "* @reviewer\n"})
    assert found(cli) == ["policy: Its root, `app`, is no directory."]


def test_bad_lines_under_the_root_are_named_and_never_repeated(repo, cli):
    repo.write(
        {
            ".github/ripwire.yml": "root: app\n",
            OWNERS: "* @reviewer\n",
            "app/.ripwire_quality_acks": ROW + "ack nesting zebra 5 why\n# ripwire-action slot\n",
            "app/.ripwire_notes": "a.py\t2026-01-01\tzebra \u202e crossing\n",
        }
    )
    assert [line.split(": ")[1:3] for line in found(cli)] == [
        ["app/.ripwire_quality_acks:2", "malformed"],
        ["app/.ripwire_notes:1", "quarantined"],
    ]
    assert "app/.ripwire_quality_acks:3 is a slot" in found(cli, "advisory")[0]
    assert "zebra" not in cli("doctor").out


def test_names_from_the_repository_stay_text_on_the_terminal(repo, cli):
    edit(repo, MAIN, "  review:", '  "a\\e[2J\\n::error::b":')
    assert "a\\x1b[2J\\n::error::b" in cli("doctor").out


def test_pull_request_target_serves_for_pull_request(repo, cli):
    edit(repo, MAIN, "  pull_request: {", "  pull_request_target: {")
    assert found(cli) == []
    edit(repo, MAIN, "synchronize, ", "")
    assert found(cli) == ["triggers: `pull_request` leaves out synchronize."]


def test_a_policy_under_another_name_is_a_problem_until_the_real_one_exists(repo, cli):
    repo.write({".github/ripwire.yaml": "approvals: 0"})
    assert found(cli) == ["policy: .github/ripwire.yaml is not read."]
    repo.write({".github/ripwire.yml": "approvals: 0"})
    assert found(cli) == []
