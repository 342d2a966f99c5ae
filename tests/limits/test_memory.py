"""Syntax trees go as soon as their change is done with, since a wide one puts off the garbage collector."""

import gc
import weakref

from ripwire_action.symbols.change import Change
from tests.changes import logic


def test_a_replay_keeps_only_its_last_change(repo, cli, monkeypatch):
    for size in range(10, 60, 10):
        repo.commit({"a.py": logic("f", "cart", size), f"copy{size}.py": logic("g", "cart", size)})
    changes, build = [], Change.__init__
    monkeypatch.setattr(
        Change, "__init__", lambda *args: changes.append(weakref.ref(args[0])) or build(*args)
    )
    gc.disable()
    try:
        assert "complexity" in cli("replay", "--last", "4").out
        assert [change() for change in changes[:-1]] == [None] * 3
    finally:
        gc.enable()
