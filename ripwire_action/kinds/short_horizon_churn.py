"""Lines rewritten twice in quick succession. It cannot see why, nor past a rename or a shallow clone."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence

from ripwire_action.kinds.kind import Grade, Kind, Thresholds
from ripwire_action.model.findings import Cause, Measure
from ripwire_action.model.record import record
from ripwire_action.model.repository import Commit
from ripwire_action.model.symbols import Symbol
from ripwire_action.symbols.alignment import Lines, kept_lines
from ripwire_action.symbols.change import Change, lines_of
from ripwire_action.symbols.codebase import Codebase

NAME = "short-horizon-churn"
DAYS = 14
# Each earlier tree costs a call to git, and in the action a fetch.
_MAX_TREES = 4


@record
class _Edit:
    before: Symbol
    after: Symbol


def _measure(change: Change) -> Iterator[Measure]:
    edits = [_Edit(pair.base, pair.head) for pair in change.edited_functions if pair.base and pair.head]
    # Tests are rewritten with the code that they test, and by the hundred.
    edits = [edit for edit in edits if not change.base.role(edit.before)]
    if not edits:
        return
    window = change.history.commits({edit.before.path for edit in edits}, since=change.time - DAYS * 86400)
    commits = [commit for commit in reversed(window) if commit.time <= change.time]
    counts = Counter(path for commit in commits for path in commit.paths)
    for edit, codebase, first in _first_versions(
        change, [e for e in edits if counts[e.before.path]], commits
    ):
        lines = _rewritten_twice(change, edit, codebase, first)
        if lines:
            path, count = edit.before.path, counts[edit.before.path]
            yield Measure(
                kind=NAME,
                symbol=edit.after,
                before=edit.before,
                origin="preexisting",
                was=0,
                now=count,
                causes=tuple(
                    Cause(path, n, text, 0, "rewritten again", deleted=True) for n, text in lines.items()
                ),
                detail=f"The number is that of the commits to its file in the last {DAYS} days.",
            )


def _first_versions(
    change: Change, edits: Sequence[_Edit], commits: Sequence[Commit]
) -> Iterator[tuple[_Edit, Codebase, Symbol]]:
    """Each function as the window found it, or as first written in it. `commits` are oldest first."""
    if not edits:
        return
    paths = {edit.before.path for edit in edits}
    trees = [(sha, paths) for sha in commits[0].parents[:1]]
    trees += [(commit.sha, set(commit.paths)) for commit in commits]
    pending, reads = dict.fromkeys(edits), 0
    for sha, touched in trees:
        due = [edit for edit in pending if edit.before.path in touched]
        if not due or (reads := reads + 1) > _MAX_TREES:
            continue
        codebase = Codebase(change.history.tree(sha), change.base.roles)
        files = dict(codebase.tree.read_many({edit.before.path for edit in due}))
        for edit in due:
            data = files.get(edit.before.path, b"")
            # Most are found unchanged, with no need to parse.
            if edit.before.source in data:
                del pending[edit]
            elif first := _namesake(change, codebase, edit.before, data):
                del pending[edit]
                yield edit, codebase, first


def _namesake(change: Change, codebase: Codebase, symbol: Symbol, data: bytes) -> Symbol | None:
    file = codebase.parsed(symbol.path, data, change.base.file_of(symbol)) if data else None
    namesakes = [each for each in file.symbols if each.full_name == symbol.full_name] if file else []
    return namesakes[0] if len(namesakes) == 1 else None


def _rewritten_twice(change: Change, edit: _Edit, codebase: Codebase, first: Symbol) -> Lines:
    """The base lines that the window brought in and the change takes out."""
    if not codebase.file_of(first).differs(first, change.base.file_of(edit.before), edit.before):
        return {}
    lines = _code(change.base, edit.before)
    old = kept_lines(_code(codebase, first), lines)
    staying = set(_code(change.head, edit.after).values())
    written = lines_of(change.base, edit.before)
    return {n: written[n] for n, text in lines.items() if n not in old and text not in staying}


def _code(codebase: Codebase, symbol: Symbol) -> Lines:
    """The words of the function's own code lines: a nested function answers for itself."""
    file = codebase.file_of(symbol)
    inner = (each for each in file.symbols if symbol.line < each.line <= each.end_line <= symbol.end_line)
    nested = {number for each in inner for number in range(each.line, each.end_line + 1)}
    numbers = (cost.line for cost in file.metrics(symbol).verbosity.costs if cost.line not in nested)
    lines = {number: re.sub(r"""[\s'",;]""", "", file.lines[number - 1]) for number in numbers}
    return {number: text for number, text in lines.items() if re.search(r"\w", text)}


def _grade(_measure: Measure, _thresholds: Thresholds | None) -> Grade:
    return Grade(True, f"lines that were rewritten in the last {DAYS} days are rewritten again")


KIND = Kind(
    name=NAME,
    means=f"The change rewrites lines that the base branch had already rewritten in the last {DAYS} days.",
    fix="Find out why the last edit did not hold, and add the test that would have shown it.",
    blind_spots="A planned follow-up looks like a failed fix. History ends at a rename or a shallow clone.",
    mode="advise",
    measure=_measure,
    grade=_grade,
    size=None,
)
