"""Which policy and roles are in force, and what a change proposes instead."""

import posixpath
import re
from functools import lru_cache

from ripwire_action.gate.approval import Approval, Approvals, Commits
from ripwire_action.gate.policy import Policy
from ripwire_action.gate.policy_file import PolicyError, read_policy
from ripwire_action.gate.policy_words import differences, sentence
from ripwire_action.model.authority import Authority
from ripwire_action.model.errors import CannotRun
from ripwire_action.model.memory import Problem
from ripwire_action.model.record import record
from ripwire_action.model.report import POLICY, Proposal
from ripwire_action.model.repository import Revisions
from ripwire_action.symbols.roles import ATTRIBUTES, CONFIG, Roles, read_roles


@record
class PolicyInForce:
    policy: Policy
    approvals: Approvals
    proposals: tuple[Proposal, ...] = ()
    problems: tuple[Problem, ...] = ()
    # The base's and the proposed one, if they differ.
    to_try: tuple[Policy, Policy] | None = None

    # Set if the change moves the root, and that is approved.
    old_root: str | None = None

    def root_in(self, revisions: Revisions, sha: str) -> str:
        """Where a commit has the code. One from before the root was moved has it at the old root."""
        root = self.policy.root
        return self.old_root if self.old_root and not revisions.tree(sha, root).paths() else root


def proposal(path: str, line: int, allows: str, approval: Approval) -> Proposal:
    return Proposal(path, line, allows, approval.approved, approval.approvers, approval.self_accepted)


def settle_policy(revisions: Revisions, commits: Commits, authority: Authority) -> PolicyInForce:
    shas = commits.base_tip, commits.merge_base, commits.head
    tip, before, after = (_policy_at(revisions, sha) for sha in shas)
    files = [revisions.tree(sha).read(POLICY) for sha in shas[1:]]
    # Two errors never compare equal, so the same file with an error on both sides is told by its bytes.
    edited = after != before and (files[0] != files[1] or type(after) is not type(before))
    if isinstance(tip, PolicyError) and not (edited and isinstance(after, Policy)):
        raise CannotRun(f"The base's policy is invalid: {tip} Mend it in a pull request of its own.")
    in_force = _or_default(tip)
    approvals = Approvals(authority, in_force, revisions, commits)
    if not edited or after == tip:
        return PolicyInForce(in_force, approvals)
    if isinstance(after, PolicyError):
        return PolicyInForce(
            in_force, approvals, problems=(Problem(POLICY, after.line, after.why, added=True),)
        )
    proposed = in_force.with_change(_or_default(before), after) if isinstance(tip, Policy) else after
    approval = approvals.of(lambda sha: _policy_at(revisions, sha) == after)
    policy = proposed if approval.approved else in_force
    old_root = in_force.root if policy.root != in_force.root else None
    if approvals.already_reviewed:
        return PolicyInForce(policy, approvals, old_root=old_root)
    allows = sentence(list(differences(in_force, proposed)) or ["no change to what gates"])
    return PolicyInForce(
        policy, approvals, (proposal(POLICY, 1, allows, approval),), (), (in_force, proposed), old_root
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
    allows = sentence(changes or ["the exemptions change their order"])
    proposals = () if approvals.already_reviewed else (proposal(edited[0], 1, allows, approval),)
    # If the base has changed its own since, the head's would bring back what that took away.
    return after if approval.approved and in_force.rules == before.rules else in_force, proposals


def _policy_at(revisions: Revisions, sha: str) -> Policy | PolicyError:
    data = revisions.tree(sha).read(POLICY)
    policy = _read(data)
    # Nothing to analyse would pass every change.
    if isinstance(policy, Policy) and policy.root != "." and not revisions.tree(sha, policy.root).paths():
        line = len(re.split(rb"(?im)^ *root\b", data or b"")[0].split(b"\n"))
        return PolicyError(line, "`root` names a folder that holds no file. Check its spelling")
    return policy


@lru_cache(maxsize=4)
def _read(data: bytes | None) -> Policy | PolicyError:
    try:
        return read_policy(data)
    except PolicyError as error:
        return error


def _or_default(policy: Policy | PolicyError) -> Policy:
    return policy if isinstance(policy, Policy) else Policy()
