"""The layout that docs/architecture.md describes."""

import ast
from pathlib import Path

import pytest

import ripwire_action

PACKAGE = Path(ripwire_action.__file__).parent
PURE = ["model", "languages", "symbols", "scan", "kinds", "memory", "gate", "review"]
MAY_IMPORT = {part: PURE[: n + 1] for n, part in enumerate(PURE)}
MAY_IMPORT |= {"git": ["model", "git"], "github": ["model", "github"]}


def imports(part):
    for file in (PACKAGE / part).rglob("*.py"):
        for node in ast.walk(ast.parse(file.read_bytes())):
            if isinstance(node, ast.Import):
                yield from (alias.name.split(".") for alias in node.names)
            elif isinstance(node, ast.ImportFrom):
                yield from ([*node.module.split("."), alias.name] for alias in node.names)


@pytest.mark.parametrize("part", MAY_IMPORT)
def test_a_part_imports_only_those_before_it(part):
    used = {module[1] for module in imports(part) if module[0] == "ripwire_action"}
    assert used and used <= set(MAY_IMPORT[part])


def users(library, parts):
    return [part for part in parts if any(module[0] == library for module in imports(part))]


def test_below_the_wiring_only_git_starts_programs():
    assert users("subprocess", MAY_IMPORT) == ["git"]


def test_only_one_part_uses_pygithub():
    assert users("github", [*MAY_IMPORT, "cli"]) == ["github"]
