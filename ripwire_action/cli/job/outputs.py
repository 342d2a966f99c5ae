"""What the step leaves behind on the runner: its summary, its outputs and the report."""

import contextlib
import os
import tempfile
from pathlib import Path

from ripwire_action.cli.job.runner import Runner
from ripwire_action.model.report import Report
from ripwire_action.review.formats import render

# Where the runner mounts the workspace for a container action.
MOUNTED_WORKSPACE = Path("/github/workspace")


def write_summary(runner: Runner, markdown: str) -> None:
    """The file is this step's own, so a later verdict replaces an earlier one."""
    if runner.summary_path:
        runner.summary_path.write_text(markdown, encoding="utf-8")


def write_outputs(runner: Runner, report: Report) -> None:
    if runner.output_path is None:
        return
    outputs = {
        "verdict": report.verdict,
        "gating": len(report.having("gating")),
        "accepted": len(report.having("accepted")),
        "report": _save(runner, render(report, "json")),
    }
    with runner.output_path.open("a", encoding="utf-8") as file:
        file.writelines(f"{name}={value}\n" for name, value in outputs.items())


def _save(runner: Runner, document: str) -> str:
    # No absolute path means the same inside a container and out. Later steps start in the workspace.
    in_container = runner.workspace == MOUNTED_WORKSPACE
    directory = runner.workspace if in_container else runner.temp or Path.cwd()
    # A fresh name, as a checkout of the pull request could hold a link under any name that it can guess.
    descriptor, name = tempfile.mkstemp(".json", "ripwire-report-", directory)
    path = Path(name)
    with open(descriptor, "w", encoding="utf-8") as file:
        file.write(document)
    path.chmod(0o644)
    # The container runs as root, and the runner must be able to clean up.
    with contextlib.suppress(PermissionError):
        os.chown(path, path.parent.stat().st_uid, path.parent.stat().st_gid)
    return path.name if in_container else name
