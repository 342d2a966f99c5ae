"""The tools as an agent sees them. Each docstring is sent as that tool's description."""

from importlib.metadata import version
from pathlib import Path
from typing import Annotated

from mcp.server import MCPServer
from mcp.server.mcpserver.exceptions import ToolError
from mcp.types import ToolAnnotations
from pydantic import Field

from ripwire_action.cli.agent import answers
from ripwire_action.cli.agent.call import call
from ripwire_action.kinds import KINDS
from ripwire_action.model.errors import CannotRun
from ripwire_action.review.escape import clip, terminal

INSTRUCTIONS = (
    "These tools show what this repository's pull request gate will say. Call `recall` before you change "
    "a file or function, and `report` before you push. Fix a gating finding; only a person can accept one. "
    + answers.NOTICE
)

Offset = Annotated[int, Field(ge=0, description="The `next_offset` of the last answer, to read on.")]
Base = Annotated[str | None, Field(pattern=r"^[^\x00]+$", description="By default, the default branch.")]
Target = Annotated[
    str,
    Field(description="PATH, PATH:LINE, PATH::NAME or NAME. PATH is absolute, or from the analysed root."),
]
KindName = Annotated[str, Field(json_schema_extra={"enum": [*KINDS]})]


def server_for(top: Path) -> MCPServer:
    server = MCPServer(
        "ripwire-action", instructions=INSTRUCTIONS, version=version("ripwire-action"), log_level="WARNING"
    )
    read_only = server.tool(annotations=ToolAnnotations(read_only_hint=True, open_world_hint=False))

    @read_only
    def report(base: Base = None, offset: Offset = 0) -> dict[str, object]:
        """The verdict on the working tree as it is now: what got worse (gating first), and notes on it."""
        return _ask(top, "report", base, offset)

    @read_only
    def recall(target: Target, offset: Offset = 0) -> dict[str, object]:
        """The notes and the accepted debt on a file or symbol. Growing past an accepted limit gates."""
        return _ask(top, "recall", target, offset)

    @read_only
    def guide(kind: KindName) -> dict[str, object]:
        """What a kind of finding means, how to fix it, what it cannot see, and its bar here."""
        return _ask(top, "guide", kind)

    return server


def _ask(top: Path, tool: str, *arguments: object) -> dict[str, object]:
    try:
        return call(top, tool, *arguments)
    except CannotRun as error:
        raise ToolError(clip(terminal(str(error)), answers.MAX_TEXT)) from None
