"""Bring a pull request up to date, as a step of a GitHub workflow.

example:
  ripwire-action action
"""

import argparse
import os

from ripwire_action.cli.job import log
from ripwire_action.cli.job.events import Nothing, read_task
from ripwire_action.cli.job.runner import read_runner
from ripwire_action.model.errors import CannotRun


def add_arguments(parser: argparse.ArgumentParser) -> None:
    """It takes none: the runner's environment says everything."""


def run(args: argparse.Namespace) -> int:
    runner = read_runner(os.environ)
    task = read_task(runner.event_name, runner.event_path)
    if isinstance(task, Nothing):
        print(f"Nothing to do: {task.why}.")
        return 0
    # Most comments are not commands, and their runs have ended by now.
    from ripwire_action.cli.job.work import Job

    try:
        return Job(runner).run(task)
    except CannotRun as error:
        log.error(str(error))
        return 2


def abandon(error: CannotRun) -> int:
    """Reports for a run whose process was killed, so that no earlier status outlives it."""
    from ripwire_action.cli.job.work import Job

    log.error(str(error))
    runner = read_runner(os.environ)
    task = read_task(runner.event_name, runner.event_path)
    if not isinstance(task, Nothing):
        Job(runner).give_up(task, error)
    return 2
