"""Compare complexity, nesting and params with `ripwire --metrics`, function by function.

example:
    python benchmarks/compare_numbers.py path/to/ripwire path/to/flask path/to/hono
"""

import argparse
import subprocess
import sys
from collections import Counter, defaultdict
from collections.abc import Iterator
from pathlib import Path
from xml.etree import ElementTree

from ripwire_action.model.symbols import Symbol
from ripwire_action.symbols.codebase import is_measured
from ripwire_action.symbols.parse import SourceFile, parse

REQUIRED_SHARE = 0.995
# Our name for each count, and ripwire's.
COUNTS = {"complexity": "ccx", "nesting": "nest", "params": "params"}
OUTCOMES = ("equal", "listed miscount", "differ", "not matched")
Row = dict[str, str]


def ripwire_rows(binary: Path, directory: Path) -> dict[str, list[Row]]:
    """Its functions, by file. It merges namesakes into one row, so those cannot be compared."""
    command = [str(binary), ".", "--metrics", "--no-cache", "--top-k=10000000"]
    output = subprocess.run(command, cwd=directory, check=True, capture_output=True).stdout
    rows = defaultdict(list)
    for file in ElementTree.fromstring(output).iter("f"):
        for row in file.iter("s"):
            if row.get("t") in ("fn", "method") and "overloads" not in row.attrib:
                rows[file.attrib["p"]].append(row.attrib)
    return rows


def judge(file: SourceFile, symbol: Symbol, row: Row) -> tuple[str, str]:
    metrics = file.metrics(symbol)
    counts = [(name, getattr(metrics, name), int(row[theirs])) for name, theirs in COUNTS.items()]
    if all(count.value == theirs for _, count, theirs in counts):
        return "equal", ""
    wrong = [
        f"{name} {count.ripwire}, not {theirs}" for name, count, theirs in counts if count.ripwire != theirs
    ]
    cause = " (syntax error)" if file.is_broken(symbol) else ""
    return ("differ", "; ".join(wrong) + cause) if wrong else ("listed miscount", "")


def compare_file(file: SourceFile, rows: list[Row]) -> Iterator[tuple[str, str]]:
    """An outcome and a remark for each of ripwire's rows, but for prototypes, macros and namesakes."""
    by_name = defaultdict(list)
    for symbol in file.symbols:
        if symbol.form != "type":
            by_name[symbol.name].append(symbol)
    for row in rows:
        namesakes = by_name[row["n"]]
        found = [each for each in namesakes if row.get("id", "").endswith(f"::{each.scope}::{each.name}")]
        found = found or namesakes
        if not found:
            yield "not matched", f"{file.path} {row['n']}: {row['loc']} lines, complexity {row['ccx']}"
        elif len(found) == 1 and is_measured(found[0]):
            outcome, remark = judge(file, found[0], row)
            yield outcome, f"{file.path}:{found[0].line} {row['n']}: {remark}"


def print_table(tally: dict[str, Counter[str]], total: Counter[str]) -> None:
    print(f"{'':12}", *(f"{outcome:>16}" for outcome in OUTCOMES))
    for title, counted in [*sorted(tally.items()), ("all", total)]:
        print(f"{title:12}", *(f"{counted[outcome]:16,}" for outcome in OUTCOMES))


def main() -> int:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("ripwire", type=Path, help="the ripwire binary")
    parser.add_argument("directories", type=Path, nargs="+", help="source trees")
    args = parser.parse_args()

    tally: dict[str, Counter[str]] = defaultdict(Counter)
    for directory in args.directories:
        for path, rows in ripwire_rows(args.ripwire.resolve(), directory).items():
            file = parse(str(directory / path), (directory / path).read_bytes())
            if not isinstance(file, SourceFile):
                print(f"skipped: {file.path}: {file.why}")
                continue
            for outcome, remark in compare_file(file, rows):
                tally[file.language.title][outcome] += 1
                if outcome in ("differ", "not matched"):
                    print(f"{outcome}: {remark}")

    total = sum(tally.values(), Counter[str]())
    print_table(tally, total)
    # A function that could not be matched counts against us.
    share = (total["equal"] + total["listed miscount"]) / max(total.total(), 1)
    print(f"{share:.2%} of {total.total():,} functions are equal or differ only by a listed miscount.")
    return 0 if share >= REQUIRED_SHARE else 1


if __name__ == "__main__":
    sys.exit(main())
