"""What a cold `check` costs, beside jscpd, fallow and ripwire. It prints the tables of docs/speed.md.

    python benchmarks/speed.py [--ripwire BINARY] [--alone] REPOSITORY...

It installs jscpd and fallow with npm into a temporary folder, and changes none of the repositories.
"""

import argparse
import subprocess
import sys
import tempfile
from pathlib import Path

from clones import WIDE_FILES, Clone
from safeguards import check_no_source, check_planted
from timing import OURS, cold, compile_bytecode, machine, median, repeated, table

PEERS = ("jscpd@5.4.3", "fallow@3.3.0")
LARGE_LINES = 500_000
WIDE_RUNS = 6
# In CPU seconds. A peer that has used this much on a repository is spared its other changes.
PATIENCE = 15
_FALLOW_LANGUAGES = ("javascript", "typescript", "tsx")


def ours(clone, base, head):
    return cold([*OURS, "check", "--base", base, "--head", head, "--format", "json"], clone.path)[0]


def ripwire(binary):
    def run(clone, base, _head):
        # It compares the working tree with HEAD.
        clone.git("reset", "--quiet", base)
        return cold([binary.resolve(), ".", "--quality-delta"], clone.path, codes=(0, 2))[0]

    return run


def install_peers(folder):
    """Each is run by its own binary, so that it is not charged for starting Node."""
    npm = ("npm", "install", "--silent", "--ignore-scripts", "--no-audit", "--no-update-notifier")
    subprocess.run([*npm, "--prefix", folder, *PEERS], check=True, stdout=sys.stderr)
    modules = Path(folder, "node_modules")
    # Its launcher checks the binary's signature.
    cold([modules / ".bin/fallow", "--version"], folder, codes=(0,))
    jscpd, fallow = (min(modules.glob(each)) for each in ("jscpd-*/bin/jscpd", "@fallow-cli/*/fallow"))

    def run_jscpd(clone, base, _head):
        command = [jscpd, ".", "--baseline-from-ref", base, "--format", clone.language, "--fail-on-empty"]
        return cold([*command, "--silent"], clone.path, codes=(0,))[0]

    def run_fallow(clone, base, _head):
        return cold([fallow, "audit", "--base", base], clone.path)[0]

    return {"jscpd": run_jscpd, "fallow": run_fallow}


def measure(tool, clone, changes):
    """One cost for each change that it had time for."""

    def once(base, head):
        clone.check_out(head)
        return tool(clone, base, head)

    costs = []
    for base, head in changes:
        if tool is ours or sum(cost.cpu for cost in costs) < PATIENCE:
            costs.append(repeated(once, clone.git("rev-parse", base), head))
    return costs


def beside(peer, own, by):
    return f"{peer} (**{getattr(peer, by) / getattr(own, by):.1f}×**)"  # noqa: RUF001


def typical_row(clone, peers):
    changes = [(f"{sha}^", sha) for sha in clone.typical]
    costs = measure(ours, clone, changes)
    row = [f"{clone.name} `{clone.tip[:7]}`", f"{clone.lines.total():,} {clone.language}", median(costs)]
    row.append(f"{max(cost.cpu for cost in costs):.2f} / {max(cost.memory for cost in costs):.0f}")
    row.append(f"{repeated(lambda command: cold(command, clone.path)[0], check_no_source(clone)).cpu:.2f}")
    for name, tool in peers.items():
        applies = name != "fallow" or clone.language in _FALLOW_LANGUAGES
        row.append(beside(median(measure(tool, clone, changes)), median(costs), "cpu") if applies else "")
    return row


def wide_row(clone, peers):
    """Our runs stand on both sides of the peer's, since the machine's speed drifts."""
    change = [(clone.wide, clone.tip)]
    runs = [measure(ours, clone, change)[0] for _ in range(WIDE_RUNS // 2)]
    theirs = [measure(tool, clone, change)[0] for tool in peers.values()]
    runs += [measure(ours, clone, change)[0] for _ in range(WIDE_RUNS // 2)]
    spread = f"{min(cost.wall for cost in runs):.2f} to {max(cost.wall for cost in runs):.2f}"
    others = (beside(cost, median(runs), "wall") for cost in theirs)
    return [clone.name, clone.git("diff", "--shortstat", *change[0]), median(runs), spread, *others]


def main():
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("--ripwire", metavar="BINARY", type=Path)
    parser.add_argument("--alone", action="store_true", help="leave out jscpd and fallow")
    parser.add_argument("repositories", metavar="REPOSITORY", nargs="+")
    args = parser.parse_args()
    compile_bytecode()
    print(machine())
    typical, wide = [], []
    with tempfile.TemporaryDirectory() as folder:
        on_wide = {"ripwire": ripwire(args.ripwire)} if args.ripwire else {}
        peers = on_wide | ({} if args.alone else install_peers(folder))
        for source in args.repositories:
            clone = Clone(source, folder)
            check_planted(clone)
            typical.append(typical_row(clone, peers))
            print(*typical[-1], sep=" | ", file=sys.stderr)
            if clone.lines.total() >= LARGE_LINES and clone.wide:
                wide.append(wide_row(clone, on_wide))
                print(*wide[-1], sep=" | ", file=sys.stderr)
    head = ["Repository", "Source lines", "Typical change", "Worst of five, CPU / MB", "No source, CPU"]
    print(table([*head, *peers], typical))
    print(table(["Repository", f"{WIDE_FILES} source files", "ripwire-action", "Wall s", *on_wide], wide))


if __name__ == "__main__":
    main()
