"""What the runner tells a step, through its environment."""

from collections.abc import Mapping
from dataclasses import field
from pathlib import Path

from ripwire_action.model.errors import CannotRun
from ripwire_action.model.record import record


@record(kw_only=True)
class Runner:
    token: str = field(repr=False)
    repository: str
    api_url: str
    repository_url: str
    run_id: int
    event_name: str
    event_path: Path
    workspace: Path | None
    temp: Path | None
    output_path: Path | None
    summary_path: Path | None

    @property
    def run_url(self) -> str:
        return f"{self.repository_url}/actions/runs/{self.run_id}"


def read_runner(env: Mapping[str, str]) -> Runner:
    def required(name: str) -> str:
        if not env.get(name):
            raise CannotRun(f"{name} is not set. Run this in a GitHub workflow; elsewhere, use `check`.")
        return env[name]

    def path(name: str) -> Path | None:
        return Path(env[name]) if env.get(name) else None

    token = env.get("INPUT_GITHUB-TOKEN", "").strip()
    if not token:
        raise CannotRun("The input github-token is empty. Leave it out to use the job's own token.")
    repository = required("GITHUB_REPOSITORY")
    return Runner(
        token=token,
        repository=repository,
        # There is no default: on an Enterprise server it would send the token to the wrong host.
        api_url=required("GITHUB_API_URL"),
        repository_url=f"{required('GITHUB_SERVER_URL').rstrip('/')}/{repository}",
        run_id=int(env.get("GITHUB_RUN_ID") or 0),
        event_name=required("GITHUB_EVENT_NAME"),
        event_path=Path(required("GITHUB_EVENT_PATH")),
        workspace=path("GITHUB_WORKSPACE"),
        temp=path("RUNNER_TEMP"),
        output_path=path("GITHUB_OUTPUT"),
        summary_path=path("GITHUB_STEP_SUMMARY"),
    )
