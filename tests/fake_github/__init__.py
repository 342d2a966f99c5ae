"""One strict, stateful GitHub on loopback, over a real git repository.

    with FakeGitHub(directory) as hub:
        hub.commit({"cart.py": before})
        pull = hub.open({"cart.py": after})
        run = pull.run()                        # the action, on the pull request's latest event
        pull.reply(pull.threads[0], "/ripwire ack a flat table")
        pull.run()
        pull.apply(*pull.suggestions)
        pull.approve()
        pull.run()
        assert pull.status.state == "success"

`hub.py` and `pull.py` are what people do; `rest/` and `graph.py` are what a token may do.
"""

from tests.fake_github.hub import FakeGitHub
from tests.fake_github.state import BOT, READ_ONLY, WRITE, Rejected

__all__ = ["BOT", "READ_ONLY", "WRITE", "FakeGitHub", "Rejected"]
