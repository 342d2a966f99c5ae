"""What a team has set in `.github/ripwire.yml`, over the defaults."""

from collections.abc import Callable, Mapping
from dataclasses import field, fields, replace
from functools import cached_property
from typing import get_args

from ripwire_action.kinds import KINDS
from ripwire_action.kinds.kind import Thresholds
from ripwire_action.model.findings import Mode
from ripwire_action.model.record import record
from ripwire_action.model.symbols import Role

ROLES: tuple[Role, ...] = get_args(Role)


@record
class Setting:
    """None leaves the value as it was."""

    bar: int | None = None
    mode: Mode | None = None
    step: int | None = None


@record
class Override:
    paths: tuple[str, ...]
    kinds: Mapping[str, Setting] = field(default_factory=dict)
    exempt: tuple[Role, ...] | None = None

    @cached_property
    def matches(self) -> Callable[[str], bool]:
        return matcher(self.paths)


@record
class Rule:
    """What holds for one kind in one file."""

    bar: int | None
    mode: Mode
    step: int
    exempt: tuple[Role, ...]

    @property
    def thresholds(self) -> Thresholds | None:
        return None if self.bar is None else Thresholds(self.bar, self.step)

    def changed(self, setting: Setting | None) -> "Rule":
        values = vars(setting or Setting())
        return replace(self, **{name: value for name, value in values.items() if value is not None})


@record
class Policy:
    root: str = "."
    approvals: int = 1
    trusted_heads: tuple[str, ...] = ()
    exclude: tuple[str, ...] = ()
    exempt: tuple[Role, ...] = ROLES
    kinds: Mapping[str, Setting] = field(default_factory=dict)
    overrides: tuple[Override, ...] = ()

    @cached_property
    def excludes(self) -> Callable[[str], bool]:
        return matcher(self.exclude)

    def general_rule(self, kind: str) -> Rule:
        default = KINDS[kind]
        return Rule(default.bar, default.mode, default.step, self.exempt).changed(self.kinds.get(kind))

    def rule(self, kind: str, path: str) -> Rule:
        rule = self.general_rule(kind)
        for override in self.overrides:
            if override.matches(path):
                rule = rule.changed(override.kinds.get(kind))
                rule = rule if override.exempt is None else replace(rule, exempt=override.exempt)
        return replace(rule, mode="off") if self.excludes(path) else rule

    def uses(self, kind: str) -> bool:
        modes = (override.kinds.get(kind, Setting()).mode for override in self.overrides)
        return any(mode not in (None, "off") for mode in (self.general_rule(kind).mode, *modes))

    def with_change(self, before: "Policy", after: "Policy") -> "Policy":
        """What merging would leave: the change from `before` to `after`, and all else as it is here."""
        names = [each.name for each in fields(self)]
        changed = {
            name: getattr(after, name) for name in names if getattr(after, name) != getattr(before, name)
        }
        sources = {kind: self if before.kinds.get(kind) == after.kinds.get(kind) else after for kind in KINDS}
        kinds = {kind: source.kinds[kind] for kind, source in sources.items() if kind in source.kinds}
        return replace(replace(self, **changed), kinds=kinds)


def matcher(patterns: tuple[str, ...]) -> Callable[[str], bool]:
    """Patterns read as in `.gitignore`. A bad one raises ValueError or re.error."""
    if not patterns:
        return lambda _path: False
    from pathspec import GitIgnoreSpec

    return GitIgnoreSpec.from_lines(patterns, backend="simple").match_file
