import pytest

from tests.changes import ALL_GATE, POLICY

SCANNED = ("duplication", "new-clone-of-reused-helper", "dead-code")


@pytest.fixture
def findings(repo, check):
    """What the scan's kinds find in a change from `base` to `head`, with copies set to gate."""

    def run(base, head):
        repo.change({POLICY: ALL_GATE} | base, head)
        return [each for each in check("--head", "HEAD")["findings"] if each["kind"] in SCANNED]

    return run


@pytest.fixture
def found(findings):
    """The same, as `state path::symbol`."""
    return lambda base, head: [f"{f['state']} {f['path']}::{f['symbol']}" for f in findings(base, head)]
