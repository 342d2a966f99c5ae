"""Reads the policy. It walks YAML's nodes, which know their lines and leave `off` a word."""

from __future__ import annotations

import posixpath
import re
from collections.abc import Callable, Collection, Mapping
from typing import TYPE_CHECKING, Any, get_args

from ripwire_action.gate.policy import ROLES, Override, Policy, Setting, matcher
from ripwire_action.kinds import KINDS
from ripwire_action.model.errors import CannotRun
from ripwire_action.model.findings import Mode
from ripwire_action.model.report import POLICY
from ripwire_action.symbols.roles import MAX_STARS

if TYPE_CHECKING:
    from yaml import Node

MAX_POLICY_BYTES = 64 * 1024
# Aliases could otherwise multiply a small file into millions of patterns.
MAX_ITEMS = 250


class PolicyError(CannotRun):
    def __init__(self, line: int, why: str, path: str = POLICY) -> None:
        super().__init__(f"{path}, line {line}: {why}.")
        self.line = line
        self.why = why


def read_policy(data: bytes | None) -> Policy:
    if not data:
        return Policy()
    if len(data) > MAX_POLICY_BYTES:
        raise PolicyError(1, f"the file is over {MAX_POLICY_BYTES >> 10} KB. Shorten it")
    import yaml

    try:
        document = yaml.compose(data, yaml.SafeLoader)
    except yaml.MarkedYAMLError as error:
        line = error.problem_mark.line + 1 if error.problem_mark else 1
        raise PolicyError(line, f"this is not YAML ({error.problem}). Check its indents and quotes") from None
    except yaml.reader.ReaderError as error:
        line = data[: error.position].count(b"\n") + 1
        raise PolicyError(line, "this is not plain UTF-8 text. Save the file as UTF-8") from None
    except (ValueError, OverflowError):
        raise PolicyError(1, "a backslash in double quotes names no character. Use single quotes") from None
    except RecursionError:
        raise PolicyError(1, "it is nested too deeply. Flatten it") from None
    return Policy(**_mapping(document, _POLICY)) if document else Policy()


def _error(node: Node, why: str) -> PolicyError:
    return PolicyError(node.start_mark.line + 1, why)


def _is_empty(node: Node) -> bool:
    return node.tag.endswith(":null")


def _mapping(node: Node, readers: Mapping[str, Callable[[Node], Any]]) -> dict[str, Any]:
    if _is_empty(node):
        return {}
    if not node.tag.endswith(":map") or not isinstance(node.value, list):
        raise _error(node, f"expected `key: value` pairs, with keys from {', '.join(readers)}")
    values = {}
    for key, value in node.value:
        name = _choice(key, readers, "key")
        if name.replace("-", "_") in values:
            raise _error(key, f"`{name}` is set twice. Remove one")
        values[name.replace("-", "_")] = readers[name](value)
    return values


def _text(node: Node) -> str:
    if not isinstance(node.value, str) or _is_empty(node) or not node.value.strip():
        raise _error(node, "expected one value. Put it in quotes if it starts with a sign such as ! or *")
    return node.value.strip()


def _choice(node: Node, choices: Collection[str], what: str) -> str:
    word = _text(node).lower()
    if word not in choices:
        # Echoed only if it looks like a slip: the file is the pull request's, and may hold anything.
        named = f" `{word}`" if re.fullmatch(r"[a-z_-]{1,30}", word) else ""
        raise _error(node, f"unknown {what}{named}. Use one of {', '.join(choices)}")
    return word


def _number(node: Node) -> int:
    if not re.fullmatch("[0-9]{1,9}", _text(node)):
        raise _error(node, "expected a whole number, 0 or more")
    return int(node.value)


def _list(read: Callable[[Node], Any]) -> Callable[[Node], tuple[Any, ...]]:
    def read_all(node: Node) -> tuple[Any, ...]:
        if _is_empty(node):
            return ()
        if not node.tag.endswith(":seq") or not isinstance(node.value, list):
            raise _error(node, "expected a list. Put it in brackets, or start each item with `- `")
        if len(node.value) > MAX_ITEMS:
            raise _error(node, f"the list has over {MAX_ITEMS} items. Use wider patterns")
        return tuple(map(read, node.value))

    return read_all


def _root(node: Node) -> str:
    root = posixpath.normpath(_text(node))
    if root.startswith("/") or ".." in root.split("/") or "\\" in root or not root.isprintable():
        raise _error(node, "`root` must be a folder of the repository, such as services/api")
    return root


def _glob(node: Node) -> str:
    # `./src` would match nothing, and is meant as `/src`.
    pattern = re.sub(r"^(!?)\./", r"\1/", _text(node))
    if pattern.count("*") > MAX_STARS:
        raise _error(node, f"the pattern has over {MAX_STARS} stars. Make it simpler")
    try:
        matcher((pattern,))
    except (ValueError, re.error):
        raise _error(node, "this is not a pattern. Write it as in .gitignore, with forward slashes") from None
    return pattern


def _setting(kind: str) -> Callable[[Node], Setting]:
    thresholds = {} if KINDS[kind].bar is None else {"bar": _number, "step": _number}
    readers = {**thresholds, "mode": _mode}

    def read(node: Node) -> Setting:
        if isinstance(node.value, str) and not _is_empty(node):
            example = "bar: 20" if node.value.isdigit() and "bar" in readers else "mode: off"
            raise _error(node, f"a kind takes keys ({', '.join(readers)}), as in `{kind}: {{{example}}}`")
        return Setting(**_mapping(node, readers))

    return read


def _mode(node: Node) -> Any:
    return _choice(node, get_args(Mode), "mode")


def _kinds(node: Node) -> dict[str, Setting]:
    settings = _mapping(node, {kind: _setting(kind) for kind in KINDS})
    return {name.replace("_", "-"): setting for name, setting in settings.items() if setting != Setting()}


def _roles(node: Node) -> tuple[str, ...]:
    named = _list(lambda item: _choice(item, ROLES, "role"))(node)
    return tuple(role for role in ROLES if role in named)


def _override(node: Node) -> Override:
    values = _mapping(node, {"paths": _list(_glob), "kinds": _kinds, "exempt": _roles})
    if not values.get("paths"):
        raise _error(node, "an override needs `paths`")
    return Override(**values)


_POLICY: dict[str, Callable[[Node], Any]] = {
    "root": _root,
    "approvals": _number,
    "trusted-heads": _list(_text),
    "exclude": _list(_glob),
    "exempt": _roles,
    "kinds": _kinds,
    "overrides": _list(_override),
}
