"""Puts a change of policy in words."""

from collections.abc import Iterator

from ripwire_action.gate.policy import Policy, Setting
from ripwire_action.kinds import KINDS


def sentence(changes: list[str]) -> str:
    return f"A change of policy: {'; '.join(changes)}."


def differences(old: Policy, new: Policy) -> Iterator[str]:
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
        if was.step != now.step:
            yield f"the least growth in {kind} that gates goes from {was.step} to {now.step}"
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
    numbers = {"bar": setting.bar, "step": setting.step}
    named = (f"{name} {number}" for name, number in numbers.items() if number is not None)
    return " ".join(filter(None, (setting.mode, *named)))
