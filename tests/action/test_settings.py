"""What a token can learn of the default branch's rules."""

import pytest

from ripwire_action.github.settings import branch_rules
from ripwire_action.model.errors import CannotRun

READER = {"contents": "read"}
ADMINISTRATOR = READER | {"administration": "read"}
BOTH = {"checks": ["tests", "ripwire"], "code_owners": True}


def rules(hub, permissions):
    return branch_rules(hub.api_url, hub.token(permissions).secret, hub.repository)


@pytest.mark.parametrize(
    ("rule", "permissions", "expected"),
    [
        (None, READER, (False, False)),
        (BOTH, READER, (True, True)),
        ({"checks": ["tests"]}, READER, (False, False)),
        (BOTH | {"classic": True}, ADMINISTRATOR, (True, True)),
        (BOTH | {"classic": True}, READER, (True, None)),
        ({"checks": ["tests"], "classic": True}, ADMINISTRATOR, (False, False)),
    ],
)
def test_rulesets_and_classic_protection_both_count(hub, rule, permissions, expected):
    hub.commit({})
    if rule:
        hub.protect("main", **rule)
    found = rules(hub, permissions)
    assert (found.branch, found.status_required, found.code_owner_review) == ("main", *expected)


def test_rules_that_cannot_be_read_are_unknown_and_not_absent(hub):
    hub.commit({})
    hub.fail("list_rules", 403)
    found = rules(hub, READER)
    assert (found.status_required, found.code_owner_review, found.unknown_owner_lines) == (None, None, None)


def test_owners_that_github_does_not_know_are_given_by_line(hub):
    hub.commit({".github/CODEOWNERS": "/a @maintainer\n/b @acme\n"})
    assert rules(hub, READER).unknown_owner_lines == (2,)


def test_a_repository_that_cannot_be_read_is_said_so(hub):
    with pytest.raises(CannotRun, match="Could not read the repository"):
        branch_rules(hub.api_url, hub.token().secret, "acme/other")
