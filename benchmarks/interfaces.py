"""What each verb, each MCP tool and the action cost from a cold start, and what the action asks of GitHub.

    python benchmarks/interfaces.py REPOSITORY...

The change is the repository's typical one. The ledger and the notes are made from its last 20 merges.
The action runs against the tests' fake GitHub, with no workspace. The MCP rows need the extra `mcp`.
"""

import json
import sys
import tempfile
from pathlib import Path

from clones import Clone
from timing import OURS, cold, compile_bytecode, machine, median, repeated, table

sys.path.insert(0, str(Path(__file__).parent.parent))
from tests.fake_github import FakeGitHub
from tests.fake_github.runner import Step

MERGES = 20
_HELLO = {
    "protocolVersion": "2025-06-18",
    "capabilities": {},
    "clientInfo": {"name": "bench", "version": "1"},
}


def verbs(clone):
    def run(*args, command=OURS, stdin=b""):
        return cold([*command, *args], clone.path, stdin=stdin)

    def reading(*args, **options):
        return repeated(lambda: run(*args, **options)[0])

    def tool(*request):
        """The process that the server starts for a call."""
        command = (sys.executable, "-I", "-m", "ripwire_action.cli.agent.call")
        return reading(command=command, stdin=json.dumps([str(clone.path), request[0], request[1:]]).encode())

    clone.check_out(clone.typical[0])
    yield "`check`, working tree", reading("check", "--base", "HEAD^")
    yield "`check --format markdown`", reading("check", "--base", "HEAD^", "--format", "markdown")
    yield "MCP `report`", tool("report", "HEAD^", 0)
    clone.check_out(clone.tip)
    yield "`replay --last 10`", reading("replay", "--last", "10")
    base = ("--base", f"HEAD~{MERGES}")
    findings = json.loads(run("check", *base, "--format", "json")[1])["findings"]
    yield (
        f"`ack`, {MERGES} merges",
        run("ack", *(each["id"] for each in findings), "--reason", "measured", *base)[0],
    )
    places = [f"{each['path']}:{each['line']}" for each in findings if each["kind"] != "api-surface"][:5]
    yield "`note`", median(run("note", place, "Measure before you change this.")[0] for place in places)
    yield "`init`", run("init")[0]
    clone.git("update-ref", "refs/remotes/origin/HEAD", clone.commit())
    for verb in ("acks", "notes", "log", "doctor"):
        yield f"`{verb}`", reading(verb)
    yield "`prune`", run("prune")[0]
    hello = {"jsonrpc": "2.0", "id": 1, "method": "initialize", "params": _HELLO}
    yield "`mcp`, to start", reading("mcp", stdin=json.dumps(hello).encode() + b"\n")
    yield "MCP `recall`", tool("recall", places[0], 0)
    yield "MCP `guide`", tool("guide", "complexity")


def action(clone, folder):
    """The cost and the traffic of each kind of run, on each of the typical changes."""
    runs = {"Action, first review": [], "Action, rerun": [], "Action, other comment": []}
    for sha in clone.typical:
        with FakeGitHub(Path(folder, sha), source=clone.path) as hub:
            hub.set_branch("main", clone.git("rev-parse", f"{sha}^"))
            pull = hub.open(sha)
            events = [pull.event, pull.event]
            pull.comment("Thank you.")
            for results, event in zip(runs.values(), [*events, pull.event], strict=True):
                step = Step(hub, event)
                cost, _ = cold([*OURS, "action"], step.workspace, codes=(0,), env=step.env)
                results.append((cost, step.result(0, "", "")))
    return runs


def traffic(first, rerun):
    """The least and the most, over the typical changes."""
    fetches = [[each for each in run.traffic if each.name == "git"] for run in first]
    counts = (
        [len(run.requests) for run in first],
        [len(run.requests) for run in rerun],
        [len(run.writes) for run in rerun],
        [sum(each.method == "GET" for each in requests) for requests in fetches],
        [sum(each.size for each in requests) // 1000 for requests in fetches],
    )
    return [" to ".join(f"{n:,}" for n in sorted({min(each), max(each)})) for each in counts]


def main(sources):
    compile_bytecode()
    print(machine())
    costs, requests = {}, []
    for source in sources:
        with tempfile.TemporaryDirectory() as folder:
            clone = Clone(source, folder)
            name = f"{clone.name} ({clone.lines.total() // 1000:,}k, {clone.language})"
            runs = action(clone, folder)
            costs[name] = dict(verbs(clone)) | {kind: median(cost for cost, _ in runs[kind]) for kind in runs}
            first, rerun, _ = ([run for _, run in results] for results in runs.values())
            requests.append([name, *traffic(first, rerun)])
    rows = ([work, *(f"{each[work].cpu:.2f}" for each in costs.values())] for work in costs[name])
    print(table(["CPU s", *costs], rows))
    print(
        table(["Action", "API requests", "On a rerun", "Of those, writes", "Fetches", "kB fetched"], requests)
    )


if __name__ == "__main__":
    main(sys.argv[1:] or sys.exit(__doc__))
