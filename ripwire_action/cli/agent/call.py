"""Each call of a tool has a supervised process of its own, so that no source file can end the server."""

import json
import subprocess
import sys
from pathlib import Path

from ripwire_action.cli.main import exit_code
from ripwire_action.cli.supervisor import leave, supervise
from ripwire_action.model.errors import CannotRun


def call(top: Path, tool: str, *arguments: object) -> dict[str, object]:
    # -P: the server often starts in the repository, whose files must not be importable.
    command = [sys.executable, "-P", "-m", __name__]
    request = json.dumps([str(top), tool, arguments])
    done = subprocess.run(command, input=request, capture_output=True, text=True)
    if done.returncode:
        raise CannotRun(done.stderr.removeprefix("ripwire-action: ").strip() or "The call was killed.")
    return dict(json.loads(done.stdout))


def _answer(top: str, tool: str, arguments: list[object]) -> int:
    from ripwire_action.cli.agent import answers
    from ripwire_action.cli.workspace import Workspace

    with Workspace(top) as workspace:
        print(json.dumps(getattr(answers, tool)(workspace, *arguments)))
    return 0


if __name__ == "__main__":
    asked = json.load(sys.stdin)
    leave(exit_code(lambda: supervise(lambda: exit_code(lambda: _answer(*asked)))))
