import pytest


@pytest.fixture(autouse=True)
def no_real_github(monkeypatch):
    """A developer's own token must not take `doctor` to a real server."""
    for name in ("GITHUB_TOKEN", "GH_TOKEN", "GITHUB_API_URL", "GITHUB_REPOSITORY"):
        monkeypatch.delenv(name, raising=False)
