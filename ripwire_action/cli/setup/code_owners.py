"""CODEOWNERS as GitHub reads it, and the lines that put the gate's own files under review."""

import posixpath
import re
from collections.abc import Sequence
from itertools import filterfalse

from pathspec import GitIgnoreSpec

from ripwire_action.cli.setup.checkout import Checkout
from ripwire_action.cli.setup.workflows import MAIN, WORKFLOWS
from ripwire_action.memory.lines import split_lines
from ripwire_action.model.memory import LEDGER, NOTES, Edit
from ripwire_action.model.record import record
from ripwire_action.model.report import POLICY, under_root

OWNER = re.compile(r"@[A-Za-z0-9][\w-]*(?:/[\w.-]+)?|[\w.+-]+@[\w-]+(?:\.[\w-]+)+", re.ASCII)
# GitHub reads only the first of these that exists.
_PLACES = (".github/CODEOWNERS", "CODEOWNERS", "docs/CODEOWNERS")
_FIELD = re.compile(r"(?:\\.|\S)+")
_COMMENT = "# Changes to the gate, its accepted debt and its notes need these owners' review."


@record
class Rule:
    line: int
    pattern: str
    spec: GitIgnoreSpec
    # A rule with none takes ownership away.
    owners: tuple[str, ...]

    def matches(self, path: str) -> bool:
        # Unlike in .gitignore, `docs/*` does not reach into subdirectories.
        nested = self.pattern.endswith("/*") and self.spec.match_file(posixpath.dirname(path))
        return self.spec.match_file(path) and not nested


class CodeOwners:
    def __init__(self, checkout: Checkout, root: str) -> None:
        self.path = next((place for place in _PLACES if checkout.file(place).is_file()), _PLACES[0])
        self.data = checkout.read(self.path)
        self._lines = split_lines(self.data)
        self._rules = [rule for n, line in enumerate(self._lines, 1) if (rule := _read_rule(n, line))]
        # For each pattern that we ask for, the files that it must guard, those yet to be added included.
        self._guarded = {
            _pattern(path): [path] for path in (under_root(root, LEDGER), under_root(root, NOTES))
        }
        expected = [f"{WORKFLOWS}/{MAIN}", f"{WORKFLOWS}/any-new-workflow.yml", POLICY]
        self._guarded["/.github/"] = [*expected, _PLACES[0], *checkout.files_under(".github")]
        if self.path != _PLACES[0]:
            self._guarded[_pattern(self.path)] = [self.path]

    def _rule_for(self, path: str) -> Rule | None:
        return next((rule for rule in reversed(self._rules) if rule.matches(path)), None)

    def missing(self) -> dict[str, str]:
        """The patterns that we ask for and the file lacks, each with a path that no rule matches."""
        bare = {pattern: list(filterfalse(self._rule_for, paths)) for pattern, paths in self._guarded.items()}
        return {pattern: paths[0] for pattern, paths in bare.items() if paths}

    def disowned(self) -> list[str]:
        """A sentence for each rule that leaves a guarded file with no owner."""
        rules = ((path, self._rule_for(path)) for paths in self._guarded.values() for path in paths)
        lines = {rule.line: path for path, rule in rules if rule and not rule.owners}
        return [
            f"{self.path}:{n} is the last match for {path}, and names no owner." for n, path in lines.items()
        ]

    def additions(self, owners: Sequence[str]) -> Edit:
        """The last match wins, so the new lines go above any rule that they would overrule."""
        patterns = self.missing()
        rules = (self._rule_for(path) for pattern in patterns for path in self._guarded[pattern])
        line = min((self._above_comments(rule.line) for rule in rules if rule), default=len(self._lines) + 1)
        return Edit(self.path, line, 0, (_COMMENT, *(" ".join((pattern, *owners)) for pattern in patterns)))

    def _above_comments(self, line: int) -> int:
        while line > 1 and self._lines[line - 2].startswith("#"):
            line -= 1
        return line


def _read_rule(number: int, line: str) -> Rule | None:
    """None for a comment, and for a line that GitHub skips as invalid."""
    fields = _FIELD.findall(re.split(r"(?:^|\s)#", line)[0])
    if (
        not fields
        or re.search(r"^!|^\\#|(?<!\\)\[|\\$", fields[0])
        or not all(map(OWNER.fullmatch, fields[1:]))
    ):
        return None
    return Rule(number, fields[0], GitIgnoreSpec.from_lines(fields[:1]), tuple(fields[1:]))


def _pattern(path: str) -> str:
    return "/" + re.sub(r"[\s\[\]*?\\]", r"\\\g<0>", path)
