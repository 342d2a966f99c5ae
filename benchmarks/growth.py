"""How time and memory grow when everything is ten times as large.

    python benchmarks/growth.py [--scale FRACTION] [--more-merges]

The repository is made up: Python functions of seeded random statements, with rows and notes on them.
Exits 1 if a verb's time or memory grows over 15% faster than its input, which is past the noise.
"""

import argparse
import json
import random
import statistics
import sys
import tempfile
from concurrent.futures import ProcessPoolExecutor
from itertools import starmap
from operator import truediv

from clones import Checkout
from timing import OURS, Cost, cold, compile_bytecode, machine, table

from ripwire_action.memory.keys import group_key, hash_content, key_of
from ripwire_action.model.memory import LEDGER, NOTES

# The usual size. A file has 400 lines.
FILES, CHANGED_FILES, ROWS, NOTE_COUNT = 2000, 300, 1000, 500
FUNCTIONS = 20
# Those that add the rows and notes. Each holds both files whole, so the history grows as they do.
MERGES = 200
FACTOR, NOISE, RUNS = 10, 1.15, 6
# The branch, and the arguments.
WORK = {
    "`check`, 3 files": ("change", "check", "--head", "HEAD^"),
    "`check`, 3 files and a new row": ("proposal", "check", "--head", "HEAD"),
    "`check`, all changed files": ("change", "check", "--head", "HEAD", "--format", "json"),
    "`ack` of all their findings": ("change", "ack", "--reason", "measured"),
    **{f"`{verb}`": ("main", verb) for verb in ("notes", "log", "acks", "prune")},
}
_STATEMENTS = (
    "    {0} = {1}({2}, {3})\n    {2}.{4}({0})\n",
    "    if {0} > {1}.{2}:\n        {3} = {4}({0})\n",
    "    for {0} in {1}.{2}():\n        {3} += {0}[{4}]\n",
    '    {0} = [{1}, "{2}"]\n    {3}[{0}] = {4} - 1\n',
    "    with {0}({1}) as {2}:\n        {3}.{4} = {2}\n",
    "    {0}, {1} = {2}.{3}({4}=True)\n    assert {0} != {1}\n",
)
_KINDS = ("complexity", "verbosity", "nesting", "dead-code:preexisting")
_BRANCHES = "    if first:\n        pass\n" * 16


def path_of(number):
    return f"package{number // 50}/module{number}.py"


def functions(number, grown=False):
    """Names are as in real code: a few are everywhere, and most are rare. The first function may grow."""
    chance = random.Random(number)

    def statement():
        return chance.choice(_STATEMENTS).format(
            *(f"name{int(10 ** chance.uniform(0, 5))}" for _ in range(5))
        )

    bodies = ["".join(statement() for _ in range(8)) for _ in range(FUNCTIONS)]
    if grown:
        bodies[0] += _BRANCHES
        bodies[1] = "".join(statement() for _ in range(8))
    return [f"def work{number}_{n}(first):\n{body}    return first\n\n\n" for n, body in enumerate(bodies)]


def memory(scale):
    """A quarter of the rows are on pairs that are copies no more. A tenth of the rest are on what is gone."""
    chance = random.Random(0)

    def places(count):
        for n, place in enumerate(chance.sample(range(int(FILES * scale) * FUNCTIONS), int(count * scale))):
            number, function = divmod(place, FUNCTIONS)
            name = f"{'work' if n % 10 else 'gone'}{number}_{function}"
            yield path_of(number), name, functions(number)[function].rstrip().encode()

    def row(path, name, source):
        key, cid = key_of(path, "", name), hash_content(name, source)
        return f"ack {chance.choice(_KINDS)} {key} 20 cid={cid} prov=action p={path}:1 {name} is kept\n"

    def copy_row(path, name, _source):
        members = [name, f"work{chance.randrange(int(FILES * scale))}_2"]
        tokens = f"prov=action p={path}:1 members={','.join(members)}"
        return f"ack duplication {group_key(members)} 80 {tokens} {name} is kept\n"

    rows = [*starmap(row, places(ROWS * 0.75)), *starmap(copy_row, places(ROWS * 0.25))]
    notes = [
        f"{path}::{name}\t2026-01-01\tKeep {name} free of side effects.\n"
        for path, name, _ in places(NOTE_COUNT)
    ]
    chance.shuffle(rows)
    return rows, notes


def history(rows, notes, merges):
    """The two files after each merge. Each adds its share of the lines."""
    files = {LEDGER: rows, NOTES: notes}
    for done in range(1, merges + 1):
        yield [(path, "".join(sorted(lines[: len(lines) * done // merges]))) for path, lines in files.items()]


def build(folder, scale, merges):
    checkout = Checkout(folder)
    checkout.git("init", "--quiet", "--initial-branch=main")
    numbers = range(int(FILES * scale))
    checkout.commit((path_of(number), "".join(functions(number))) for number in numbers)
    checkout.merge_each(history(*memory(scale), merges))
    checkout.git("switch", "--quiet", "--create", "change")
    changed = random.Random(0).sample(numbers, int(CHANGED_FILES * scale))
    grown = [(path_of(number), "".join(functions(number, grown=True))) for number in changed]
    checkout.commit(grown[:3])
    checkout.git("branch", "proposal")
    checkout.commit(grown)
    checkout.git("switch", "--quiet", "proposal")
    row = f"ack complexity {key_of(path_of(changed[0]), '', f'work{changed[0]}_0')} 30 It is kept\n"
    checkout.commit([(LEDGER, (checkout.path / LEDGER).read_text() + row)])


class Size:
    def __init__(self, folder, scale, merges):
        # What this process has once held would count towards every verb's memory.
        with ProcessPoolExecutor(1) as builder:
            builder.submit(build, folder, scale, merges).result()
        self._checkout = Checkout(folder)
        self._gating = []

    def run(self, branch, verb, *args):
        self._checkout.git("switch", "--quiet", "--force", branch)
        cost, out = cold([*OURS, verb, *args, *(self._gating if verb == "ack" else ())], self._checkout.path)
        print(verb, cost, file=sys.stderr)
        if "json" in args:
            self._gating = [each["id"] for each in json.loads(out)["findings"] if each["state"] == "gating"]
        return cost


def compared(usual, large, work):
    """The usual size is run on both sides of the large one, since the machine's speed drifts."""
    before = [usual.run(*work) for _ in range(RUNS // 2)]
    cost = large.run(*work)
    runs = before + [usual.run(*work) for _ in range(RUNS // 2)]
    return Cost(*map(statistics.mean, zip(*runs, strict=True))), cost


def main():
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("--scale", metavar="FRACTION", type=float, default=1, help="of the usual size")
    parser.add_argument(
        "--more-merges", action="store_true", help="the history grows a hundredfold, so nothing fails"
    )
    args = parser.parse_args()
    merges = MERGES * FACTOR if args.more_merges else MERGES
    compile_bytecode()
    print(machine())
    with tempfile.TemporaryDirectory() as one, tempfile.TemporaryDirectory() as other:
        sizes = Size(one, args.scale, MERGES), Size(other, args.scale * FACTOR, merges)
        costs = {name: compared(*sizes, work) for name, work in WORK.items()}
    growth = {name: Cost(*map(truediv, large, usual)) for name, (usual, large) in costs.items()}
    rows = ([name, *costs[name], "{:.1f} / {:.1f} / {:.1f}".format(*growth[name])] for name in WORK)
    print(table(["Work", "Usual size", "Ten times that", "Growth"], rows))
    return int(not args.more_merges and any(max(times) > FACTOR * NOISE for times in growth.values()))


if __name__ == "__main__":
    sys.exit(main())
