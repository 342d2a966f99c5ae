"""Damaged input is read, or refused with its cause. The ledger and the notes have such tests of their own."""

import random

import pytest

from ripwire_action.gate.policy_file import PolicyError, read_policy
from ripwire_action.languages import LANGUAGES
from ripwire_action.model.pull import ChangedFile
from ripwire_action.review.anchors import hunks
from ripwire_action.review.commands import read_commands
from ripwire_action.symbols.roles import Roles
from tests.languages.sources import TOTAL, path_in
from tests.limits.mutation import mutated

POLICY = b"""%YAML 1.1
---
root: "sh\\u006fp"
approvals: 2
exclude: &some ["docs/**", '[a-c]*.py', "!x\\\\ y"]
kinds:
  complexity: {bar: 20, mode: off}
overrides:
  - paths: *some
    exempt: !!seq [test]
"""
ATTRIBUTES = (
    b'*.pb.go linguist-generated=true\n"a b/**" linguist-vendored\n[a-c]?\\*.py -linguist-generated\n'
)
COMMENT = b"/ripwire ack 3f9 why\nmore\n> /ripwire prune\n```\n/ripwire help\n```\n- a\n/RIPWIRE note a: b"
PATCH = b"@@ -1,3 +1,3 @@ def f\n a\n-b\n+c\n d\n@@ -9 +9,2 @@\n+e\n f\n\\ No newline at end of file"


def policy(data):
    try:
        policy = read_policy(data)
    except PolicyError as error:
        assert error.line >= 1 and error.why
    else:
        assert policy.rule("complexity", "a.py").bar >= 0 and not policy.root.startswith(("/", "../"))
        policy.excludes("a.py")


def attributes(data):
    assert Roles({".gitattributes": data}, data).of("a.py") in (None, "generated", "vendored")


def comment(data):
    body = data.decode(errors="replace")
    commands = read_commands(body)
    assert len(commands) <= body.lower().count("/ripwire")
    assert not any("\n" in command.text for command in commands)


def patch(data):
    for hunk in hunks(ChangedFile("a.py", None, data.decode(errors="replace"))):
        assert set(hunk.added) <= set(hunk.lines)


READERS = {policy: POLICY, attributes: ATTRIBUTES, comment: COMMENT, patch: PATCH}


@pytest.mark.filterwarnings("ignore::FutureWarning")
@pytest.mark.parametrize("reader", READERS)
def test_damaged_text_is_read_or_refused(reader):
    chance = random.Random(reader.__name__)
    for _ in range(400):
        reader(mutated(chance, READERS[reader]))


@pytest.mark.parametrize("seed", range(2))
def test_damaged_sources_in_every_language_get_a_report(repo, check, seed):
    chance = random.Random(seed)
    base = {f"m{n}/{path_in(name)}": TOTAL[name].encode() * 2 for name in LANGUAGES for n in range(5)}
    repo.change(base, {path: mutated(chance, data) for path, data in base.items()})
    report = check()
    assert set() < {each["path"] for each in report["findings"] + report["skipped"]} <= set(base)
