"""What the default branch demands before a merge, by its rulesets and its classic protection together."""

from typing import NamedTuple

from ripwire_action.github import queries
from ripwire_action.github.client import Client, segment
from ripwire_action.github.errors import Forbidden, Refused
from ripwire_action.model.errors import CannotRun
from ripwire_action.model.pull import STATUS_CONTEXT
from ripwire_action.model.record import record


@record
class BranchRules:
    """None is for what the token may not see."""

    branch: str
    status_required: bool | None
    code_owner_review: bool | None
    # The lines of that branch's CODEOWNERS that GitHub ignores, as for an owner it does not know.
    unknown_owner_lines: tuple[int, ...] | None


class _Demands(NamedTuple):
    status: bool | None
    owners: bool | None


def branch_rules(api_url: str, token: str, repository: str) -> BranchRules:
    """Raises CannotRun if the branch itself cannot be read."""
    client = Client(api_url, token, repository)
    default = client.query("read the repository", queries.DEFAULT_BRANCH)["repository"]["defaultBranchRef"]
    if default is None:
        raise CannotRun(f"{repository} has no branch yet. Push one first.")
    branch = segment(default["name"])
    classic, rulesets = _in_classic_protection(client, branch), _in_rulesets(client, branch)
    return BranchRules(
        default["name"],
        _either(classic.status, rulesets.status),
        _either(classic.owners, rulesets.owners),
        _unknown_owner_lines(client),
    )


def _in_rulesets(client: Client, branch: str) -> _Demands:
    try:
        rules = list(client.get_all("read the branch's rules", f"rules/branches/{branch}"))
    except (Forbidden, Refused):
        return _Demands(None, None)
    settings = [rule.get("parameters", {}) for rule in rules]
    checks = [check["context"] for each in settings for check in each.get("required_status_checks", ())]
    return _Demands(STATUS_CONTEXT in checks, any(each.get("require_code_owner_review") for each in settings))


def _in_classic_protection(client: Client, branch: str) -> _Demands:
    # Anyone who can read the branch sees its required checks. Only an administrator sees the rest.
    found = client.get("read the default branch", f"branches/{branch}")
    if not found["protected"] or found["protection"].get("enabled") is False:
        return _Demands(False, False)
    required = STATUS_CONTEXT in found["protection"].get("required_status_checks", {}).get("contexts", ())
    try:
        details = client.get("read the branch's protection", f"branches/{branch}/protection")
    except (Forbidden, Refused):
        return _Demands(required, None)
    reviews = details.get("required_pull_request_reviews", {})
    return _Demands(required, bool(reviews.get("require_code_owner_reviews")))


def _unknown_owner_lines(client: Client) -> tuple[int, ...] | None:
    try:
        errors = client.get("check the code owners", "codeowners/errors")["errors"]
    except (Forbidden, Refused):
        return None
    return tuple(sorted({error["line"] for error in errors}))


def _either(classic: bool | None, rulesets: bool | None) -> bool | None:
    if classic or rulesets:
        return True
    return None if None in (classic, rulesets) else False
