import json
from pathlib import Path

import jsonschema
import pytest
import yaml

from ripwire_action.gate.policy import ROLES, Policy
from ripwire_action.gate.policy_file import PolicyError, read_policy
from ripwire_action.kinds import KINDS
from ripwire_action.model.report import POLICY
from tests.changes import logic
from tests.repo import branchy
from tests.rows import ledger, row, states

FULL = """\
root: .
approvals: 2
trusted-heads: [develop]
exclude: ["examples/**"]
exempt: [generated, vendored]
kinds:
  complexity: {bar: 20, step: 3}
  short-horizon-churn: {mode: gate}
overrides:
  - paths: ["legacy/**"]
    exempt: []
    kinds: {verbosity: {mode: advise}}
"""
INVALID = [
    ("approvals: 1\naprovals: 1", 2, "unknown key `aprovals`"),
    ("kinds:\n  complexty: {bar: 3}", 2, "unknown key `complexty`"),
    ("kinds:\n  complexity:\n    bar: -1", 3, "whole number"),
    ("kinds:\n  complexity: {bar: 1.5}", 2, "whole number"),
    ("kinds:\n  complexity: {mode: block}", 2, "gate, advise, off"),
    ("kinds:\n  complexity: 20", 2, "`complexity: {bar: 20}`"),
    ("kinds:\n  verbosity: off", 2, "`verbosity: {mode: off}`"),
    ("kinds:\n  error-masking: {bar: 2}", 2, "unknown key `bar`"),
    ("kinds:\n  dead-code: {step: 2}", 2, "unknown key `step`"),
    ("kinds:\n  params: {step: few}", 2, "whole number"),
    ("approvals: true", 1, "whole number"),
    ("exclude: docs", 1, "a list"),
    ("exempt: [docs]", 1, "unknown role"),
    ("\noverrides:\n  - kinds: {}", 3, "needs `paths`"),
    ("- a", 1, "key: value"),
    ("root: /etc", 1, "folder of the repository"),
    ("root: a/../..", 1, "folder of the repository"),
]
NOT_EVEN_YAML = [
    ("approvals: 1\napprovals: 0", 2, "twice"),
    ("approvals: 1\nkinds: {a: [}", 2, "not YAML"),
    ("exclude:\n  - *.py", 2, "not YAML"),
    ('exclude: ["\\Uffffffff"]', 1, "backslash"),
    ("exclude: ['a\\']", 1, "not a pattern"),
    ("approvals: 1\n---\napprovals: 0", 2, "not YAML"),
    ("approvals: 1\n# \x00", 2, "UTF-8"),
    ("root: !!python/object/apply:os.getcwd []", 1, "one value"),
    ("overrides: &a [*a]", 1, "key: value"),
    ("exclude: " + "[" * 5000, 1, "nested"),
    ("#" * 70_000, 1, "64 KB"),
    ("exclude: [" + "a," * 251 + "]", 1, "250"),
]
SCHEMA = json.loads((Path(__file__).parents[2] / "docs/policy.schema.json").read_text())


@pytest.mark.parametrize(
    ("text", "line", "cause"), INVALID + NOT_EVEN_YAML, ids=lambda value: str(value)[:30]
)
def test_a_mistake_names_its_line_and_cause(text, line, cause):
    with pytest.raises(PolicyError) as raised:
        read_policy(text.encode())
    assert (raised.value.line, cause in raised.value.why) == (line, True)


@pytest.mark.parametrize(
    "saved",
    [
        FULL.encode("utf-8-sig"),
        FULL.encode("utf-16"),
        FULL.replace("\n", "\r\n").encode(),
        f"---\n\n{FULL}".strip().encode(),
        FULL.replace("mode: gate", "Mode: GATE").encode(),
    ],
)
def test_a_file_as_people_save_it_reads_as_a_clean_one(saved):
    assert read_policy(saved) == read_policy(FULL.encode()) != Policy()


@pytest.mark.parametrize("text", ["", "\n", "# nothing\n", "---\n", "kinds:\nexclude:\n"])
def test_an_empty_policy_is_the_default(text):
    assert read_policy(text.encode()) == Policy()


def test_the_schema_agrees_with_the_reader():
    validator = jsonschema.Draft7Validator(SCHEMA)
    assert validator.is_valid(yaml.safe_load(FULL))
    assert [text for text, _, _ in INVALID if validator.is_valid(yaml.safe_load(text))] == []
    kinds = {name: each["$ref"] for name, each in SCHEMA["definitions"]["kinds"]["properties"].items()}
    assert kinds == {
        name: f"#/definitions/{'barred' if kind.bar else 'unbarred'}" for name, kind in KINDS.items()
    }
    assert SCHEMA["definitions"]["exempt"]["items"]["enum"] == list(ROLES)
    assert SCHEMA["properties"].keys() == yaml.safe_load(FULL).keys()


OVERRIDE = "overrides:\n- {paths: [%s], kinds: {complexity: {%s}}}\n"


@pytest.mark.parametrize(
    ("policy", "path", "state"),
    [
        ("", "src/a.py", "gating"),
        ("kinds: {complexity: {bar: 19}}", "src/a.py", "gating"),
        ("kinds: {complexity: {bar: 20}}", "src/a.py", None),
        ("kinds: {complexity: {mode: advise}}", "src/a.py", "advisory"),
        ("kinds: {complexity: {mode: off}}", "src/a.py", None),
        ("kinds: {complexity: {step: 10}}", "src/a.py", "gating"),
        ("kinds: {complexity: {step: 11}}", "src/a.py", "advisory"),
        (OVERRIDE % ("src", "step: 11"), "src/a.py", "advisory"),
        (OVERRIDE % ("lib", "step: 11"), "src/a.py", "gating"),
        ("kinds: {nesting: {mode: off}}", "src/a.py", "gating"),
        *((f"exclude: ['{glob}']", "src/a.py", None) for glob in ("src/**", "src", "./src/", "*.py")),
        ("exclude: ['src/**', '!src/a.py']", "src/a.py", "gating"),
        ("exclude: ['src/**']", "lib/src/a.py", "gating"),
        (OVERRIDE % ("src", "bar: 20"), "src/a.py", None),
        (OVERRIDE % ("lib", "bar: 20"), "src/a.py", "gating"),
        ("kinds: {complexity: {mode: off}}\n" + OVERRIDE % ("src", "mode: gate"), "src/a.py", "gating"),
        (
            OVERRIDE % ("src", "mode: off") + "- {paths: [a.py], kinds: {complexity: {mode: advise}}}",
            "src/a.py",
            "advisory",
        ),
        ("", "tests/a.py", "advisory"),
        ("exempt: [vendored]", "tests/a.py", "gating"),
        ("overrides: [{paths: [tests], exempt: []}]", "tests/a.py", "gating"),
    ],
)
def test_the_policy_sets_what_gates(repo, check, policy, path, state):
    repo.change({path: branchy("f", 10), POLICY: policy}, {path: branchy("f", 20)})
    assert states(check()).get("f") == state


@pytest.mark.parametrize(
    ("policy", "state"), [("", "advisory"), ("kinds: {complexity: {step: 1}}", "gating")]
)
def test_a_step_of_one_makes_the_bar_a_hard_line(repo, check, policy, state):
    repo.change({"a.py": branchy("f", 15), POLICY: policy}, {"a.py": branchy("f", 16)})
    assert states(check()) == {"f": state}


@pytest.mark.parametrize("policy", ["exclude: [legacy]", OVERRIDE % ("legacy", "mode: advise")])
def test_moving_code_to_a_laxer_place_hides_no_growth(repo, check, policy):
    repo.change({"a.py": branchy("f", 15), POLICY: policy}, {"a.py": None, "legacy/a.py": branchy("f", 26)})
    assert states(check()) == {"f": "gating"}


@pytest.mark.parametrize(("keyed_as", "state"), [("a.py", "accepted"), ("svc/a.py", "gating")])
def test_only_the_root_is_analysed_and_keys_are_relative_to_it(repo, check, keyed_as, state):
    def code(size):
        return {"svc/a.py": branchy("f", size), "svc2/b.py": branchy("g", size)}

    rows = {f"svc/{name}": text for name, text in ledger(row(20, path=keyed_as)).items()}
    repo.change({**code(10), POLICY: "root: ./svc/", **rows}, code(20))
    assert states(check()) == {"f": state}


def test_attributes_above_the_root_exempt_code_and_are_policy(repo, check):
    attributes = {".gitattributes": "svc/a.py linguist-generated\n"}
    repo.change(
        {"svc/a.py": branchy("f", 10), POLICY: "root: svc"}, {"svc/a.py": branchy("f", 20), **attributes}
    )
    report = check()
    assert (states(report), [each["path"] for each in report["proposals"]]) == (
        {"f": "gating"},
        ["../.gitattributes"],
    )
    repo.git("branch", "-f", "main")
    repo.commit({"svc/a.py": branchy("f", 30)})
    assert states(check()) == {"f": "advisory"}


@pytest.mark.parametrize("head", [{POLICY: "\nroot: Svc"}, {"svc/a.py": None, "api/a.py": ""}])
def test_a_root_with_no_file_fails_the_change_that_brings_it_about_and_is_then_an_error(
    repo, cli, check, head
):
    repo.change({"svc/a.py": "", POLICY: "\nroot: svc"}, head)
    report = check()
    assert (report["verdict"], report["problems"][0]["line"]) == ("fail", 2)
    repo.git("branch", "-f", "main")
    assert cli("check").code == 2


def test_a_change_that_makes_the_policy_invalid_fails(repo, check):
    repo.change({"a.py": ""}, {POLICY: "\napprovals: many"})
    report = check()
    assert (report["verdict"], report["problems"][0]["path"], report["problems"][0]["line"]) == (
        "fail",
        POLICY,
        2,
    )


def test_an_invalid_policy_on_the_base_is_an_error_except_for_the_change_that_mends_it(repo, cli, check):
    repo.change({POLICY: "\napprovals: many"}, {"a.py": ""})
    result = cli("check")
    assert (result.code, result.err.count("\n"), "line 2" in result.err) == (2, 1, True)
    repo.commit({POLICY: "approvals: 0"})
    assert check()["verdict"] == "pending"


def test_a_change_of_policy_is_put_in_words_and_tried_on_recent_merges(repo, check):
    repo.commit({"a.py": branchy("f", 10)})
    flipped = repo.commit({"a.py": branchy("f", 20)})
    repo.change(
        {"a.py": branchy("f", 30)}, {POLICY: "kinds: {complexity: {bar: 25, step: 2}}\nexclude: [docs]"}
    )
    report = check()
    assert "the bar for complexity goes from 15 to 25" in report["proposals"][0]["allows"]
    assert "growth in complexity that gates goes from 10 to 2" in report["proposals"][0]["allows"]
    assert "`docs` is now left out" in report["proposals"][0]["allows"]
    trial = report["trial"]
    assert (trial["replayed"], trial["blocked_before"], trial["blocked_after"]) == (2, 2, 1)
    assert ([flip["sha"] for flip in trial["flips"]], "short" in trial["cut_short"]) == ([flipped], True)
    assert report["verdict"] == "pending"


@pytest.mark.parametrize(
    ("limit", "why"), [("assessment.TRIAL_SECONDS", "Time ran out"), ("replay.TRIAL_FILES", "too large")]
)
def test_a_trial_stops_at_its_limit_and_says_so(repo, check, monkeypatch, limit, why):
    repo.commit({"a.py": branchy("f", 10)})
    repo.change({"a.py": branchy("f", 20)}, {POLICY: "approvals: 2"})
    assert check()["trial"]["replayed"] == 1
    monkeypatch.setattr(f"ripwire_action.gate.{limit}", -1)
    trial = check()["trial"]
    assert (trial["replayed"], why in trial["cut_short"]) == (0, True)


def test_the_changelogs_policy_gates_what_is_only_advice_by_default(repo, check):
    changelog = (Path(__file__).parents[2] / "CHANGELOG.md").read_text()
    policy = changelog.partition("```yaml\n")[2].partition("```")[0]
    swallows = "def h():\n    try:\n        f()\n    except Exception:\n        pass\n"
    head = {"a.py": branchy("f", 16), "b.py": logic("g", "cart", 30) + swallows}
    repo.change({"a.py": branchy("f", 15)}, head)
    assert check()["verdict"] == "pass"
    repo.git("checkout", "-q", "main")
    repo.commit({POLICY: policy})
    repo.git("checkout", "-q", "topic")
    gating = {(each["symbol"], each["kind"]) for each in check()["findings"] if each["state"] == "gating"}
    assert gating == {("f", "complexity"), ("g", "complexity"), ("h", "error-masking")}
