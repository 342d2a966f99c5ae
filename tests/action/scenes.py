"""The small repository that most tests of the action start from."""

from ripwire_action.model.memory import LEDGER
from tests.changes import ALL_GATE, POLICY
from tests.repo import branchy

# The ledger key of `total` in cart.py.
KEY = "d2ac8f41522991da"


def cart(complexity):
    return {"cart.py": branchy("total", complexity)}


def ledger(magnitude, reason="a flat table"):
    return {LEDGER: f"ack complexity {KEY} {magnitude} prov=action {reason}\n"}


def grown(hub, files=None, **options):
    """A pull request that takes `total` from 12 to 23, which gates."""
    hub.commit(cart(12))
    return hub.open(cart(23) | (files or {}), **options)


def proposing(hub, **options):
    """The same, with the row that would accept it."""
    return grown(hub, ledger(23), **options)


def harmless(hub, **options):
    hub.commit(cart(12))
    return hub.open(cart(13), **options)


def many_findings(hub, count, path="api.py"):
    """Each function goes from two parameters to six, and is too small to be a copy of another."""

    def module(parameters):
        return {path: "".join(f"def call_{n}({parameters}):\n    return {n}\n" for n in range(count))}

    hub.commit(module("a, b") | {POLICY: ALL_GATE})
    return hub.open(module("a, b, c, d, e, f"))


def names(requests):
    return [request.name for request in requests]
