import pytest

from tests.changes import POLICY


def source(rate="1", fee="1"):
    return f"def total(cart):\n    rate = {rate}\n    fee = {fee}\n    return cart * rate + fee\n"


def churn(repo, check, history, head, extra=None):
    """`history` gives the file on the base branch by day. The change is made on 30 March."""
    repo.commit({"a.py": "x = 1\n", **(extra or {})}, date="2024-01-01T12:00:00Z")
    for day, text in history.items():
        repo.commit({"a.py": text}, date=f"2024-03-{day:02}T12:00:00Z")
    repo.git("checkout", "-q", "-b", "topic")
    repo.commit({"a.py": head}, date="2024-03-30T11:00:00Z")
    findings = check("--base", "main", "--head", "topic")["findings"]
    return [(each["symbol"], each["now"], each["state"]) for each in findings if "churn" in each["kind"]]


@pytest.mark.parametrize(
    ("history", "commits"),
    [
        ({1: source(), 16: source(rate="2")}, 1),
        ({1: source(), 20: source(rate="2"), 25: source(rate="2") + "y = 2\n"}, 2),
        ({20: source(), 25: source(rate="2")}, 2),
        # The base's last commit is recent only when seen from itself.
        ({10: source(), 15: source(rate="2")}, 0),
        ({25: source(rate="2")}, 0),
        ({1: source(), 25: source(fee="2")}, 0),
        ({1: source(rate="2"), 25: source(rate=" 2  # Per cent.")}, 0),
    ],
    ids=["rewritten", "two commits", "added and rewritten", "too old", "only added", "other line", "comment"],
)
def test_a_line_must_have_been_rewritten_in_the_two_weeks_before_the_change(repo, check, history, commits):
    head = list(history.values())[-1].replace("rate = ", "rate = 3 * ")
    assert churn(repo, check, history, head) == ([("total", commits, "advisory")] if commits else [])


@pytest.mark.parametrize(("rate", "expected"), [("3", [("total", 1, "gating")]), ("2  # Per cent.", [])])
def test_a_policy_gates_a_rewrite_but_not_a_comment(repo, check, rate, expected):
    policy = {POLICY: "kinds: {short-horizon-churn: {mode: gate}}\n"}
    assert churn(repo, check, {1: source(), 25: source(rate="2")}, source(rate=rate), policy) == expected


@pytest.mark.parametrize(("config", "count"), [("vendored_paths = a.py", 0), ("vendored_paths = b.py", 1)])
def test_exempt_code_has_no_churn(repo, check, config, count):
    history = {1: source(), 20: source(rate="2")}
    assert len(churn(repo, check, history, source(rate="3"), {".ripwire_config": config})) == count
