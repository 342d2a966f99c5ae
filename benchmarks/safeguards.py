"""Shows that no time was won by skipping work: what only a pass over unchanged files can tell is told."""

import json
import sys

from timing import OURS, cold

_STATEMENTS = """\
    total = planted_start(rows, limit);
    total = total + planted_weight(rows, total) * limit;
    if (total > planted_ceiling(limit, rows)) {
        total = planted_clamp(total, limit) - planted_margin(rows);
    }
    if (planted_odd(total) && limit < planted_floor(rows, 2)) {
        total = planted_round(total / limit, rows);
    }
    return planted_finish(total, rows, limit);
"""
_PYTHON = _STATEMENTS.replace(" {", ":").replace("    }\n", "").replace(";", "").replace("&&", "and")
# The head of a file, and a function with its body left open.
_LANGUAGES = {
    "py": ("from planted.library import *\n\n", "def %s(rows, limit):\n%s\n", _PYTHON),
    "go": ("package planted\n\n", "func %s(rows, limit int) int {\n%s}\n", _STATEMENTS),
    "rs": (
        "use crate::library::*;\n\n",
        "pub(crate) fn %s(rows: i32, limit: i32) -> i32 {\n%s}\n",
        _STATEMENTS,
    ),
    "ts": (
        'import "./library";\n\n',
        "export function %s(rows: number, limit: number) {\n%s}\n",
        _STATEMENTS,
    ),
}


def _files(suffix):
    """Before, and what the change writes. It copies one function, and drops its calls of two others."""
    opening, function, logic = _LANGUAGES[suffix]

    def file(**bodies):
        return opening + "".join(function % (f"{name}_{suffix}", body) for name, body in bodies.items())

    def calling(*names):
        calls = "".join(f" + {name}_{suffix}(rows, limit)" for name in names)
        return f"    return limit{calls};\n"

    before = {
        f"planted/library.{suffix}": file(original=logic, _dead=calling(), _alive=calling()),
        f"planted/bystander.{suffix}": file(bystander=calling("_alive")),
        f"planted/changed.{suffix}": file(caller=calling("_dead", "_alive")),
    }
    return before, {f"planted/changed.{suffix}": file(caller=calling(), copied=logic)}


def check_planted(clone):
    clone.check_out(clone.tip)
    for side in zip(*map(_files, _LANGUAGES), strict=True):
        clone.commit(file for files in side for file in files.items())
    _, out = cold([*OURS, "check", "--base", "HEAD^", "--head", "HEAD", "--format", "json"], clone.path)
    found = {(each["kind"], each["symbol"]) for each in json.loads(out)["findings"]}
    for suffix in _LANGUAGES:
        missed = {("duplication", f"copied_{suffix}"), ("dead-code", f"_dead_{suffix}")} - found
        if missed or ("dead-code", f"_alive_{suffix}") in found:
            sys.exit(f"{clone.name}: the planted .{suffix} change gave {sorted(found)}")


def check_no_source(clone):
    """The command for a change with no source in it, once it is seen to load no grammar or scanner."""
    clone.check_out(clone.tip)
    clone.commit([("planted.md", "Only prose.\n")])
    command = [*OURS, "check", "--base", "HEAD^", "--head", "HEAD"]
    _, imports = cold(["sh", "-c", '"$@" 2>&1', "sh", command[0], "-Ximporttime", *command[1:]], clone.path)
    assert b"ripwire_action.kinds" in imports
    if b"tree_sitter" in imports or b"ahocorasick" in imports:
        sys.exit(f"{clone.name}: a change with no source loaded a grammar or the scanner")
    return command
