import pytest

from tests.fake_github import FakeGitHub


@pytest.fixture
def hub(tmp_path):
    with FakeGitHub(tmp_path / "github") as fake:
        yield fake
