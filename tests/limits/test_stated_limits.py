import re
from pathlib import Path

import pytest

from ripwire_action.cli import supervisor
from ripwire_action.git import process
from ripwire_action.memory.copies import MAX_TRIES
from ripwire_action.model.memory import LEDGER, NOTES
from ripwire_action.model.report import POLICY
from ripwire_action.model.repository import MAX_FILE_BYTES
from ripwire_action.symbols import outline, parse, roles, syntax
from tests.action.scenes import cart, ledger
from tests.limits.processes import run_verb
from tests.repo import branchy

CAPPED = """
import resource
resource.setrlimit(resource.RLIMIT_DATA, (512 << 20, 512 << 20))
resource.setrlimit(resource.RLIMIT_CPU, (30, 30))
"""
STARS = "*?" * 40 + "!"


def test_the_docs_state_the_limits_in_force():
    page = (Path(__file__).parents[2] / "docs/limits.md").read_text().partition("\n## ")[0]
    assert [int(each.replace(",", "")) for each in re.findall(r"(?m)^\|[^|]+\| ([\d,]+)", page)] == [
        *(syntax.MAX_SOURCE_MIB, supervisor.MAX_PARSE_SECONDS, supervisor.MAX_PARSE_MIB, parse.MAX_FUNCTIONS),
        outline.MAX_OWNERS,
        *(outline.MAX_DEFINITION_DEPTH, syntax.MAX_INDENTS, supervisor.MAX_REFUSED, roles.MAX_STARS),
        *(process.MAX_SECONDS, process.MAX_OUTPUT_BYTES >> 20, MAX_TRIES / 1_000_000),
    ]


def test_files_past_every_limit_are_named_under_a_cap_and_the_rest_is_measured(repo):
    padding = b"#" * MAX_FILE_BYTES
    sources = {
        "large.py": padding * 4,
        "deep.js": b"function f() {" * 3000 + b"}" * 3000,
        "indented.py": "".join(" " * depth + "if a:\n" for depth in range(2500)).encode(),
        "many.sh": b"f() { :; }\n" * (parse.MAX_FUNCTIONS + 1),
    }
    memory = {LEDGER: ledger(23)[LEDGER].encode() + padding, NOTES: padding + b"\n"}
    repo.change(cart(12) | memory, cart(23) | sources)
    result = run_verb(repo, "check", "--head", "topic", "--format", "json", setup=CAPPED)
    assert result.code == 1, result.err
    report = result.json
    assert {each["path"] for each in report["skipped"]} == set(sources)
    assert {each["path"] for each in report["problems"]} == set(memory)
    assert [(each["symbol"], each["state"]) for each in report["findings"]] == [("total", "gating")]


@pytest.mark.parametrize(("pattern", "state"), [("*x*.py", "advisory"), (STARS, "gating")])
def test_an_attribute_with_too_many_stars_exempts_nothing(repo, check, pattern, state):
    path = "x" * 99 + ".py"
    attributes = {".gitattributes": f"{pattern} linguist-generated\n"}
    repo.change(attributes | {path: branchy("f", 12)}, {path: branchy("f", 23)})
    assert [each["state"] for each in check()["findings"]] == [state]


@pytest.mark.parametrize(("pattern", "verdict"), [("**/a/**/*.g.*", "pending"), (STARS, "fail")])
def test_a_proposed_pattern_with_too_many_stars_is_refused_and_not_tried(repo, check, pattern, verdict):
    repo.commit(cart(1))
    repo.change({"x" * 99 + ".py": branchy("f", 30)}, {POLICY: f"exclude: ['{pattern}']\n"})
    assert check()["verdict"] == verdict
