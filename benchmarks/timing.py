"""What one cold run of a command costs."""

import os
import platform
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import NamedTuple

OURS = (sys.executable, "-I", str(Path(sys.executable).with_name("ripwire-action")))
_QUIET = {"DO_NOT_TRACK": "1", "FALLOW_TELEMETRY_DISABLED": "1", "FALLOW_UPDATE_CHECK": "off", "CI": "1"}


class Cost(NamedTuple):
    # In seconds, with that of every process that it waited for.
    cpu: float
    wall: float
    # In MB, of the largest process. It is never under that of the process that measures.
    memory: float

    def __str__(self):
        return f"{self.cpu:.2f} / {self.wall:.2f} / {self.memory:.0f}"


def median(costs):
    return Cost(*map(statistics.median, zip(*costs, strict=True)))


def cold(command, directory, codes=(0, 1), env=None, stdin=b""):
    """Its cost and output, with an empty home and temporary folder, so that no cache is there to help."""
    with (
        tempfile.TemporaryDirectory() as home,
        tempfile.TemporaryFile() as out,
        tempfile.TemporaryFile() as err,
    ):
        env = {"PATH": os.environ["PATH"], "HOME": home, "TMPDIR": home, **_QUIET, **(env or {})}
        start = time.monotonic()
        process = subprocess.Popen(
            command, cwd=directory, env=env, stdin=subprocess.PIPE, stdout=out, stderr=err
        )
        process.stdin.write(stdin)
        process.stdin.close()
        _, status, usage = os.wait4(process.pid, 0)
        cost = Cost(usage.ru_utime + usage.ru_stime, time.monotonic() - start, usage.ru_maxrss / 1024)
        process.returncode = os.waitstatus_to_exitcode(status)
        out.seek(0)
        err.seek(0)
        if process.returncode not in codes:
            sys.exit(f"{' '.join(map(str, command))}: exit {process.returncode}\n{err.read().decode()}")
        return cost, out.read()


def repeated(run, *args):
    """The median cost of three runs, or of fewer if they are long."""
    costs = []
    while len(costs) < 3 and sum(cost.cpu for cost in costs) < 2:
        costs.append(run(*args))
    return median(costs)


def machine():
    git = subprocess.check_output(["git", "--version"], text=True).strip()
    load = f"load {os.getloadavg()[0]:.1f} at the start"
    return (
        f"{os.cpu_count()} {platform.machine()} cores, {load}, Python {platform.python_version()}, {git}.\n"
    )


def compile_bytecode():
    """As the image has it."""
    import ripwire_action

    folders = [*ripwire_action.__path__, Path(sys.prefix) / "lib"]
    subprocess.run([sys.executable, "-I", "-m", "compileall", "-qq", *folders], check=False)


def table(head, rows):
    lines = (head, ["---"] * len(head), *rows)
    return "\n".join(f"| {' | '.join(map(str, line))} |" for line in lines) + "\n"
