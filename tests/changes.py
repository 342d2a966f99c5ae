"""Assess a change between two sets of files, and source text to make them from."""

import textwrap

from ripwire_action.cli.pipeline import assess
from ripwire_action.git.repository import Repository

POLICY = ".github/ripwire.yml"
# For the kinds that only advise by default.
ALL_GATE = "kinds:\n" + "".join(
    f"  {kind}: {{mode: gate}}\n"
    for kind in ("params", "error-masking", "duplication", "new-clone-of-reused-helper")
)


def report_of(repo, base, head):
    first, second = repo.change(base, head)
    with Repository(repo.path) as repository:
        return assess(repository, first, first, second).report


def found(repo, base, head, kind):
    return [finding for finding in report_of(repo, base, head).findings if finding.kind == kind]


def brief(findings):
    return [(each.symbol.path, each.symbol.full_name, each.was, each.now, each.state) for each in findings]


def logic(name, topic, complexity, indent=""):
    """A Python function of this complexity. Functions on different topics share almost no code."""
    lines = [f"def {name}({topic}):"]
    for n in range(complexity):
        lines += [f"    if {topic}.{topic}_{n}:", f"        {topic} = {topic}_step({topic}, {n})"]
    return textwrap.indent("\n".join([*lines, f"    return {topic}", ""]), indent)


def body_of(topic, complexity):
    return logic("f", topic, complexity).partition("\n")[2]
