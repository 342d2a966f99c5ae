"""The REST API, as far as the action uses it. Any other request is a 404."""

from tests.fake_github.rest import reads, writes
from tests.fake_github.rest.routes import ROUTES, route

__all__ = ["ROUTES", "reads", "route", "writes"]
