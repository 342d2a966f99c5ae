from tests.action.conftest import hub

__all__ = ["hub"]
