"""Which policy and roles are in force, and what a change proposes instead."""

import posixpath
from collections.abc import Iterator

from ripwire_action.gate.approval import Approval, Approvals
from ripwire_action.gate.policy import Policy, Setting
from ripwire_action.gate.policy_file import PolicyError, read_policy
from ripwire_action.kinds import KINDS
from ripwire_action.model.authority import Authority
from ripwire_action.model.errors import CannotRun
from ripwire_action.model.memory import Problem
from ripwire_action.model.record import record
from ripwire_action.model.report import POLICY, Proposal
from ripwire_action.model.repository import Revisions
from ripwire_action.symbols.roles import ATTRIBUTES, CONFIG, Roles, read_roles


@record
class Commits:
    base_tip: str
    merge_base: str
    head: str


@record
class PolicyInForce:
    policy: Policy
    approvals: Approvals
    proposals: tuple[Proposal, ...] = ()
    problems: tuple[Problem, ...] = ()
    # The base's and the proposed one, if they differ.
    to_try: tuple[Policy, Policy] | None = None


def proposal(path: str, line: int, allows: str, approval: Approval) -> Proposal:
    return Proposal(path, line, allows, approval.approved, approval.approvers, approval.self_accepted)


def settle_policy(revisions: Revisions, commits: Commits, authority: Authority) -> PolicyInForce:
    def data_at(sha: str) -> bytes | None:
        return revisions.tree(sha).read(POLICY)

    data = {sha: data_at(sha) for sha in {commits.base_tip, commits.merge_base, commits.head}}
    policies = {each: _read(each) for each in set(data.values())}
    tip, before, after = (policies[data[sha]] for sha in (commits.base_tip, commits.merge_base, commits.head))
    edited = data[commits.head] != data[commits.merge_base] and after != before
    if isinstance(tip, PolicyError) and not (edited and isinstance(after, Policy)):
        raise CannotRun(f"The base's policy is invalid: {tip} Mend it in a pull request of its own.")
    in_force = _or_default(tip)
    approvals = Approvals(authority, in_force, revisions)
    if not edited or after == tip:
        return PolicyInForce(in_force, approvals)
    if isinstance(after, PolicyError):
        return PolicyInForce(
            in_force, approvals, problems=(Problem(POLICY, after.line, after.why, added=True),)
        )
    proposed = in_force.with_change(_or_default(before), after) if isinstance(tip, Policy) else after
    approval = approvals.of(lambda sha: _read(data_at(sha)) == after)
    policy = proposed if approval.approved else in_force
    if approvals.already_reviewed:
        return PolicyInForce(policy, approvals)
    allows = _sentence(list(_differences(in_force, proposed)) or ["no change to what gates"])
    return PolicyInForce(
        policy, approvals, (proposal(POLICY, 1, allows, approval),), (), (in_force, proposed)
    )


def settle_roles(
    revisions: Revisions, commits: Commits, root: str, approvals: Approvals
) -> tuple[Roles, tuple[Proposal, ...]]:
    """A change to what `.gitattributes` or `.ripwire_config` exempts is a change of policy."""

    def roles_at(sha: str) -> Roles:
        return read_roles(revisions.tree(sha), root)

    base, head = revisions.tree(commits.merge_base), revisions.tree(commits.head)
    in_force = roles_at(commits.base_tip)
    touched = (path for file in head.changes(base) for path in (file.head, file.base) if path)
    edited = [
        posixpath.relpath(f"/{path}", f"/{root}")
        for path in touched
        if posixpath.basename(path) in (CONFIG, ATTRIBUTES)
    ]
    if not edited:
        return in_force, ()
    before, after = roles_at(commits.merge_base), roles_at(commits.head)
    if after.rules in (before.rules, in_force.rules):
        return in_force, ()
    approval = approvals.of(lambda sha: roles_at(sha).rules == after.rules)
    changes = [f"`{rule}` is added" for rule in after.rules if rule not in before.rules]
    changes += [f"`{rule}` is removed" for rule in before.rules if rule not in after.rules]
    allows = _sentence(changes or ["the exemptions change their order"])
    proposals = () if approvals.already_reviewed else (proposal(edited[0], 1, allows, approval),)
    return after if approval.approved else in_force, proposals


def _read(data: bytes | None) -> Policy | PolicyError:
    try:
        return read_policy(data)
    except PolicyError as error:
        return error


def _or_default(policy: Policy | PolicyError) -> Policy:
    return policy if isinstance(policy, Policy) else Policy()


def _sentence(changes: list[str]) -> str:
    return f"A change of policy: {'; '.join(changes)}."


def _differences(old: Policy, new: Policy) -> Iterator[str]:
    if old.root != new.root:
        yield f"`{new.root}` is analysed in place of `{old.root}`"
    if old.approvals != new.approvals:
        waived = ", so authors may accept their own debt" if new.approvals == 0 else ""
        yield f"approvals needed go from {old.approvals} to {new.approvals}{waived}"
    yield from _list_differences(old.trusted_heads, new.trusted_heads, "trusted to merge without gating")
    yield from _list_differences(old.exclude, new.exclude, "left out of the analysis")
    yield from _list_differences(old.exempt, new.exempt, "exempt from gating")
    for kind in KINDS:
        was, now = old.general_rule(kind), new.general_rule(kind)
        if was.bar != now.bar:
            yield f"the bar for {kind} goes from {was.bar} to {now.bar}"
        if was.mode != now.mode:
            yield f"{kind} goes from `{was.mode}` to `{now.mode}`"
    yield from _list_differences(_overrides(old), _overrides(new), "an override")


def _list_differences(old: tuple[str, ...], new: tuple[str, ...], what: str) -> Iterator[str]:
    yield from (f"`{item}` is now {what}" for item in new if item not in old)
    yield from (f"`{item}` is no longer {what}" for item in old if item not in new)
    if old != new and set(old) == set(new):
        yield f"the order of what is {what} changes"


def _overrides(policy: Policy) -> tuple[str, ...]:
    described = []
    for override in policy.overrides:
        parts = [f"{kind} {_setting(setting)}" for kind, setting in override.kinds.items()]
        parts += [] if override.exempt is None else [f"exempt [{', '.join(override.exempt)}]"]
        described.append(f"{' '.join(override.paths)}: {', '.join(parts)}")
    return tuple(described)


def _setting(setting: Setting) -> str:
    return " ".join(filter(None, (setting.mode, "" if setting.bar is None else f"bar {setting.bar}")))
