"""Serve read-only tools to a coding agent, over the Model Context Protocol on standard input and output.

example:
  ripwire-action mcp --repo .
"""

import argparse
from importlib.util import find_spec

from ripwire_action.git.repository import Repository
from ripwire_action.model.errors import CannotRun


def add_arguments(parser: argparse.ArgumentParser) -> None:
    pass


def run(args: argparse.Namespace) -> int:
    if find_spec("mcp") is None:
        raise CannotRun(
            "The MCP SDK is not installed. Install ripwire-action with its extra: ripwire-action[mcp]."
        )
    with Repository(args.repo) as repository:
        top = repository.top
    from ripwire_action.cli.agent.server import server_for

    server_for(top).run("stdio")
    return 0
