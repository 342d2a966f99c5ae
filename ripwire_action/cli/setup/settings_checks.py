"""Checks the default branch's rule on GitHub, if there is a token to ask with."""

from collections.abc import Iterator, Mapping, Sequence

from ripwire_action.cli.setup.checkout import Checkout
from ripwire_action.cli.setup.outcome import Outcome
from ripwire_action.model.errors import CannotRun

_CHECK = "branch-rule"


def check_settings(checkout: Checkout, env: Mapping[str, str]) -> Iterator[Outcome]:
    try:
        api_url, token, slug = _server(checkout, env)
        from ripwire_action.github.settings import branch_rules

        rules = branch_rules(api_url, token, slug)
    except CannotRun as error:
        yield Outcome(_CHECK, "not-checked", str(error))
        return
    branch = rules.branch
    for required, what in (
        (rules.status_required, "the status `ripwire`"),
        (rules.code_owner_review, "review from code owners"),
    ):
        if required is None:
            detail = f"This token cannot see whether {branch} requires {what}."
            yield Outcome(_CHECK, "not-checked", detail, "Use an administrator's token.")
        elif required:
            yield Outcome(_CHECK, "ok", f"{branch} requires {what}.")
        else:
            mend = "Require it under Settings > Rules > Rulesets."
            yield Outcome(_CHECK, "problem", f"{branch} does not require {what}.", mend)
    yield from _ignored_owners(branch, rules.unknown_owner_lines)


def _ignored_owners(branch: str, lines: Sequence[int] | None) -> Iterator[Outcome]:
    if lines is None:
        yield Outcome(
            "code-owners", "not-checked", f"GitHub did not say whether it knows the owners on {branch}."
        )
    for line in lines or ():
        mend = "Name a user or a team that has write access. An organisation cannot be an owner."
        yield Outcome(
            "code-owners", "problem", f"GitHub rejects line {line} of CODEOWNERS on {branch}.", mend
        )


def _server(checkout: Checkout, env: Mapping[str, str]) -> tuple[str, str, str]:
    token = env.get("GITHUB_TOKEN") or env.get("GH_TOKEN")
    if not token:
        raise CannotRun("Set GITHUB_TOKEN or GH_TOKEN to check that the status and code owners are required.")
    origin = checkout.origin
    slug = origin.slug if origin else env.get("GITHUB_REPOSITORY")
    if not slug:
        raise CannotRun("No remote names this repository. Set GITHUB_REPOSITORY to OWNER/NAME.")
    if api_url := env.get("GITHUB_API_URL"):
        return api_url, token, slug
    # A remote never chooses the server, and another server's token must not reach github.com.
    if origin is None or origin.host != "github.com":
        raise CannotRun("The remote is not on github.com. Set GITHUB_API_URL to the server of your token.")
    return "https://api.github.com", token, slug
