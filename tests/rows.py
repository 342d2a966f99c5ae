"""Ledger rows written by hand, as a user or ripwire would."""

from ripwire_action.memory.keys import hash_content, key_of
from ripwire_action.model.memory import LEDGER


def row(magnitude, name="f", path="a.py", kind="complexity", scope="", tokens="", reason="agreed"):
    return (
        " ".join(filter(None, ("ack", kind, key_of(path, scope, name), str(magnitude), tokens, reason)))
        + "\n"
    )


def cid(source, name="f"):
    return f"cid={hash_content(name, source.encode())}"


def ledger(*rows):
    return {LEDGER: "".join(rows)}


def states(report, kind="complexity"):
    return {finding["symbol"]: finding["state"] for finding in report["findings"] if finding["kind"] == kind}
