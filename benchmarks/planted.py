"""Plant a regression of each gating kind in real functions, and count how many `check` gates.

Each is the smallest that should gate. Most come with a rename or a move, which alone must pass.

example:
    python benchmarks/planted.py --each 3 path/to/flask path/to/hono
"""

import argparse
import contextlib
import io
import json
import posixpath
import random
import subprocess
import sys
import tempfile
from collections import Counter
from collections.abc import Iterator
from itertools import islice, product
from pathlib import Path
from typing import Any, NamedTuple

import plants

from ripwire_action.cli.main import main as run_verb
from ripwire_action.gate.policy import Policy
from ripwire_action.gate.policy_file import read_policy
from ripwire_action.git.repository import Repository
from ripwire_action.kinds import KINDS
from ripwire_action.model.report import POLICY
from ripwire_action.model.symbols import Symbol
from ripwire_action.symbols.codebase import Codebase, is_measured
from ripwire_action.symbols.parse import SourceFile, parse
from ripwire_action.symbols.roles import is_aside, read_roles

REQUIRED_SHARE = 0.98
FILES, LINES, HOLDERS = 120, 5, 5
HARMLESS, COPY, COPY_NAME = "nothing", "copy", "plantedCopy"
PLANTS: dict[str, plants.Plant] = {
    "complexity": plants.complexity,
    "nesting": plants.nesting,
    "params": plants.params,
    "verbosity": plants.verbosity,
    "error-masking": plants.error_masking,
    COPY: lambda file, symbol: plants.copy(file, symbol, COPY_NAME),
    "dead-code": plants.dead_code,
    HARMLESS: lambda file, symbol: file.data,
}
COPY_KINDS = ("duplication", "new-clone-of-reused-helper")
DISGUISES = ("plain", "renamed", "moved", "file renamed")


class Planted(NamedTuple):
    """The files to commit, and where the finding must be. None deletes a file."""

    files: dict[str, bytes | None]
    path: str
    name: str


class Clone:
    """A private clone, and some of its functions."""

    def __init__(self, directory: Path, codebase: Codebase, seed: int) -> None:
        self.directory, self.codebase, self.random = directory, codebase, random.Random(seed)
        paths = [
            path for path in codebase.source_paths() if not codebase.roles.of(path) and not is_aside(path)
        ]
        paths = self.random.sample(paths, min(len(paths), FILES))
        codebase.load(paths)
        files = filter(None, map(codebase.file, paths))
        self.functions = [
            symbol for file in files for symbol in file.symbols if self._is_ordinary(file, symbol)
        ]

    def _is_ordinary(self, file: SourceFile, symbol: Symbol) -> bool:
        """Product code of a few lines, which its name alone tells from the rest of its file."""
        if not is_measured(symbol) or symbol.anonymous or self.codebase.role(symbol):
            return False
        is_long = symbol.end_line - symbol.line + 1 >= LINES
        return (
            is_long
            and symbol.name.isidentifier()
            and sum(each.name == symbol.name for each in file.symbols) == 1
        )

    def git(self, *arguments: str, given: bytes = b"") -> str:
        command = ["git", "-C", str(self.directory), *arguments]
        return subprocess.run(command, input=given, check=True, capture_output=True).stdout.decode()

    def holders(self, symbol: Symbol) -> list[str]:
        found = self.git("grep", "-lzwF", symbol.name, "HEAD").split("\0")
        return [path.removeprefix("HEAD:") for path in found if path]

    def plantings(self, kind: str, disguise: str) -> Iterator[Planted]:
        for symbol in self.random.sample(self.functions, len(self.functions)):
            file = self.codebase.file_of(symbol)
            data = PLANTS[kind](file, symbol)
            if data is None or (kind == "dead-code" and self.holders(symbol) != [symbol.path]):
                continue
            planted = self._disguised(symbol, data, COPY_NAME if kind == COPY else symbol.name, disguise)
            if planted and self._parses_as_well(planted, file):
                yield planted

    def _disguised(self, symbol: Symbol, data: bytes, name: str, disguise: str) -> Planted | None:
        path = symbol.path
        elsewhere = posixpath.join(posixpath.dirname(path), "planted" + posixpath.splitext(path)[1])
        if disguise == "file renamed":
            return Planted({path: None, elsewhere: data}, elsewhere, name)
        if disguise == "renamed":
            return self._renamed(symbol, data, name)
        if disguise == "plain":
            return Planted({path: data}, path, name)
        file = parse(path, data)
        found = [each for each in file.symbols if each.name == name] if isinstance(file, SourceFile) else []
        if not isinstance(file, SourceFile) or not found or not _can_move(file, found[0]):
            return None
        rest, alone = plants.taken_out(file, found[0])
        return Planted({path: rest, elsewhere: alone}, elsewhere, name)

    def _renamed(self, symbol: Symbol, data: bytes, name: str) -> Planted | None:
        """In every file that names it. For a copy, it is the original that is renamed."""
        paths, new = self.holders(symbol), symbol.name[0] + "Planted"
        if len(paths) > HOLDERS:
            return None
        files = dict(self.codebase.tree.read_many(paths)) | {symbol.path: data}
        renamed = {path: plants.replace_word(text, symbol.name, new) for path, text in files.items()}
        return Planted({**renamed}, symbol.path, new if name == symbol.name else name)

    def _parses_as_well(self, planted: Planted, before: SourceFile) -> bool:
        paths = (path for path in (before.path, planted.path) if planted.files[path] is not None)
        files = (parse(path, planted.files[path] or b"") for path in paths)
        return all(isinstance(f, SourceFile) and len(f.error_lines) <= len(before.error_lines) for f in files)

    def check(self, planted: Planted) -> Any:
        stream = (
            b"commit refs/heads/planted\ncommitter author <author@example.com> now\ndata 0\nfrom HEAD^0\n"
        )
        for path, data in planted.files.items():
            stream += b"D %b\n" % path.encode()
            stream += (
                b"" if data is None else b"M 644 inline %b\ndata %d\n%b\n" % (path.encode(), len(data), data)
            )
        self.git("fast-import", "--quiet", "--force", "--date-format=now", given=stream)
        refs = ["--base", "HEAD", "--head", "planted"]
        with contextlib.redirect_stdout(io.StringIO()) as out:
            run_verb(["check", "--repo", str(self.directory), *refs, "--format", "json"])
        return json.loads(out.getvalue())


def _can_move(file: SourceFile, symbol: Symbol) -> bool:
    """Not if it is local or private, or calls what is private: the move would break the code."""
    words = set(file.body_tokens(symbol))
    for each in filter(is_measured, file.symbols):
        is_tied = each is symbol or each.name.encode() in words
        if (is_tied and each.visibility == "private") or each.line < symbol.line <= each.end_line:
            return False
    return True


def outcome(kind: str, planted: Planted, report: Any) -> str | None:
    """The kind that gated in the right place, or HARMLESS for a rightful pass."""
    if kind == HARMLESS:
        return HARMLESS if report["verdict"] == "pass" else None
    for finding in report["findings"]:
        name = finding["symbol"].partition("(")[0].rpartition(".")[2]
        is_there = (finding["path"], name, finding["state"]) == (planted.path, planted.name, "gating")
        if is_there and finding["kind"] in (COPY_KINDS if kind == COPY else [kind]):
            return str(finding["kind"])
    return None


def gating_plants(policy: Policy) -> list[str]:
    """A kind that only advises by default is planted if the repository's policy has it gate."""
    kinds = {name: COPY_KINDS[0] if name == COPY else name for name in PLANTS if name != HARMLESS}
    return [
        name for name, kind in kinds.items() if "gate" in (KINDS[kind].mode, policy.general_rule(kind).mode)
    ]


def trials(source: Path, each: int, seed: int) -> Iterator[tuple[str, str, str | None]]:
    with tempfile.TemporaryDirectory() as directory:
        subprocess.run(
            ["git", "clone", "--quiet", "--shared", "--no-checkout", source, directory], check=True
        )
        with Repository(Path(directory)) as repository:
            tree = repository.tree(repository.resolve("HEAD"))
            clone = Clone(Path(directory), Codebase(tree, read_roles(tree)), seed)
            kinds = [*gating_plants(read_policy(tree.read(POLICY))), HARMLESS]
            for kind, disguise in product(kinds, DISGUISES):
                count = 0 if (kind, disguise) == (HARMLESS, "plain") else each * (1 + (kind == HARMLESS))
                for planted in islice(clone.plantings(kind, disguise), count):
                    result = outcome(kind, planted, clone.check(planted))
                    if result is None:
                        print("wrong:", source.name, kind, disguise, planted.name, *planted.files)
                    yield kind, disguise, result


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("repositories", nargs="+", type=Path)
    parser.add_argument("--each", type=int, default=3, help="plants of each kind, disguise and repository")
    parser.add_argument("--seed", type=int, default=1)
    args = parser.parse_args()
    results = [trial for source in args.repositories for trial in trials(source, args.each, args.seed)]
    tried = Counter((kind, disguise) for kind, disguise, _ in results)
    right = Counter((kind, disguise) for kind, disguise, result in results if result)
    print(f"{'planted':<14}", *(f"{disguise:>13}" for disguise in DISGUISES))
    for kind in dict.fromkeys(kind for kind, _ in tried):
        print(f"{kind:<14}", *(f"{f'{right[kind, each]}/{tried[kind, each]}':>13}" for each in DISGUISES))
    if copies := Counter(result for _, _, result in results if result in COPY_KINDS):
        print("Copies gated as:", dict(copies))
    gated, passed = (
        [bool(r) for kind, _, r in results if (kind == HARMLESS) == side] for side in (False, True)
    )
    print(f"{sum(gated)} of {len(gated)} regressions gated.")
    print(f"{sum(passed)} of {len(passed)} harmless changes passed.")
    return 0 if gated and sum(gated) >= REQUIRED_SHARE * len(gated) and all(passed) else 1


if __name__ == "__main__":
    sys.exit(main())
