"""Sets aside what cannot be compared, because one side of it could not be parsed, and names it."""

import re
from collections.abc import Sequence

from ripwire_action.model.repository import FileChange
from ripwire_action.model.symbols import Pair, Skipped, Symbol
from ripwire_action.symbols.codebase import Codebase
from ripwire_action.symbols.parse import SourceFile

# A gap in a grammar costs a few tokens. An error that takes in more lines has swallowed code.
_HARMLESS_LINES = 3


def set_aside(
    base: Codebase, head: Codebase, files: Sequence[FileChange], pairs: Sequence[Pair]
) -> tuple[list[Pair], list[Skipped]]:
    """The pairs that can be trusted, and what became of the rest."""
    head_paths = {file.base: file.head for file in files if file.base and file.head}
    base_paths = {after: before for before, after in head_paths.items()}
    kept: list[Pair] = []
    lost: dict[str, list[Symbol]] = {file.head: [] for file in files if file.head}
    skipped: list[Skipped] = []
    for pair in pairs:
        if pair.base and not pair.head and _hides(head, head_paths.get(pair.base.path), pair.base):
            lost[head_paths[pair.base.path]].append(pair.base)
        elif pair.head and not pair.base and _hides(base, base_paths.get(pair.head.path), pair.head):
            skipped += _unknown_before(pair.head)
        elif (
            pair.base
            and pair.head
            and pair.edited
            and _is_garbled(head, pair.head) > _is_garbled(base, pair.base)
        ):
            lost[pair.head.path].append(pair.base)
        else:
            kept.append(pair)
    for path, symbols in lost.items():
        skipped += _unknown_now(base, head, path, symbols)
    return kept, skipped


def _hides(codebase: Codebase, path: str | None, symbol: Symbol) -> bool:
    """Whether the file may well hold this symbol, though the parser found none."""
    if path is None:
        return False
    file = codebase.file(path)
    if file is None:
        return codebase.skipped(path) is not None
    if not file.error_lines:
        return False
    name = re.compile(rf"(?<!\w){re.escape(symbol.name)}(?!\w)")
    opening = symbol.source.partition(b"\n")[0]
    return opening in file.data or any(name.search(line) for line in _error_text(file))


def _error_text(file: SourceFile) -> list[str]:
    return [line for lines in file.error_lines for line in file.lines[lines.start - 1 : lines.stop - 1]]


def _is_garbled(codebase: Codebase, symbol: Symbol) -> bool:
    file = codebase.file_of(symbol)
    return symbol.form == "function" and any(
        len(lines) > _HARMLESS_LINES and lines.start <= symbol.end_line + 1 and lines.stop > symbol.line
        for lines in file.error_lines
    )


def _unknown_before(symbol: Symbol) -> list[Skipped]:
    why = f"`{symbol.full_name}` could not be measured at base, so there is nothing to compare it with"
    return [Skipped(symbol.path, why)] if symbol.has_body and symbol.form == "function" else []


def _unknown_now(base: Codebase, head: Codebase, path: str, lost: Sequence[Symbol]) -> list[Skipped]:
    functions = [symbol for symbol in lost if symbol.form == "function" and symbol.has_body]
    file = head.file(path)
    changed = [symbol for symbol in functions if not file or symbol.source not in file.data]
    needs_review = any(not base.role(symbol) for symbol in changed)
    if whole := head.skipped(path):
        return [Skipped(path, whole.why, needs_review)]
    if not file or not functions:
        return []
    names = ", ".join(f"`{symbol.full_name}`" for symbol in (changed or functions)[:5])
    return [Skipped(path, f"a syntax error keeps {names} from being measured", needs_review)]
