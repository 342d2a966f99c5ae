"""One repository on the fake, with its people, branches and pull requests."""

import copy
import itertools
import secrets
import time
from collections import defaultdict
from pathlib import Path

from tests.fake_github import events
from tests.fake_github.faults import Fault
from tests.fake_github.pull import Pull
from tests.fake_github.runner import run_action
from tests.fake_github.server import Server
from tests.fake_github.state import BOT, WRITE, Protection, Token
from tests.fake_github.store import Store


class FakeGitHub:
    """`source` is a git repository whose commits it should hold. `enterprise` serves the API as GHES does."""

    repository = "acme/shop"

    def __init__(self, directory, source=None, enterprise=False):
        self.directory = Path(directory)
        self.directory.mkdir(parents=True, exist_ok=True)
        self.store = Store(self.directory / "shop.git", source)
        # Anyone else is a stranger, who may read.
        self.roles = {"author": "write", "reviewer": "write", "maintainer": "admin"}
        self.branches, self.protections, self.pulls, self.tokens = {}, {}, {}, {}
        self.statuses = defaultdict(list)
        self.events, self.requests, self.faults = [], [], []
        # Past 32 bits, as GitHub's are.
        self.next_id = itertools.count(2**32).__next__
        self._tick = itertools.count(int(time.time()) - 3600).__next__
        self._server = Server(self)
        self.url = f"http://127.0.0.1:{self._server.server_port}"
        self.api_url = self.url + ("/api/v3" if enterprise else "")
        self.graphql_url = self.url + ("/api/graphql" if enterprise else "/graphql")

    def __enter__(self):
        self._server.start()
        return self

    def __exit__(self, *_):
        self._server.stop()

    def now(self):
        """Every deed has a second of its own."""
        return time.strftime("%Y-%m-%dT%H:%M:%SZ", time.gmtime(self._tick()))

    def can_write(self, login):
        return self.roles.get(login) in ("write", "maintain", "admin")

    def token(self, permissions=WRITE, login=BOT):
        token = Token(f"fake-{secrets.token_hex(16)}", permissions, login)
        self.tokens[token.secret] = token
        return token

    def new_commit(self, parent, files, message, author):
        return self.store.commit(parent, files, message, author, self._tick())

    def commit(self, files, branch="main", message="change"):
        """Push a commit straight to a branch. A new branch starts from main."""
        parent = self.branches.get(branch, self.branches.get("main"))
        self.set_branch(branch, self.new_commit(parent, files, message, "maintainer"))
        return self.branches[branch]

    def set_branch(self, branch, sha, by="maintainer"):
        self.branches[branch] = sha
        self.store.set_ref(f"refs/heads/{branch}", sha)
        for pull in self.pulls.values():
            if pull.state == "OPEN" and not pull.fork and pull.branch == branch and pull.head != sha:
                pull.follow(sha, by)

    def protect(self, branch, **rule):
        self.protections[branch] = Protection(**rule)

    def open(self, change, *, author="author", base="main", branch=None, **flags):
        """Open a pull request of these files, or of this commit. The flags are `fork` and `draft`."""
        is_commit = isinstance(change, str)
        head = change if is_commit else self.new_commit(self.branches[base], change, "change", author)
        pull = Pull(self, author, base, branch or f"topic-{len(self.pulls) + 1}", head)
        pull.fork, pull.draft = flags.pop("fork", False), flags.pop("draft", False)
        assert not flags, flags
        self.pulls[pull.number] = pull
        self.store.set_ref(f"refs/pull/{pull.number}/head", head)
        if not pull.fork:
            self.set_branch(pull.branch, head)
        self.send(events.pull_request(pull, "opened", author))
        return pull

    def status(self, sha, context="ripwire"):
        return next((status for status in reversed(self.statuses[sha]) if status.context == context), None)

    def send(self, event):
        # What a workflow's own token does starts no workflow.
        if event.payload["sender"]["login"] != BOT:
            self.events.append(event)

    def run(self, event=None, **options):
        """Run the action on this event, or the latest. See `runner.run_action` for the options."""
        return run_action(self, event or self.events[-1], **options)

    def save(self):
        """Gives a function that goes back to this moment. Take pull requests from `pulls` again after it."""
        names = ("branches", "pulls", "statuses", "events")

        def copied(state):
            return copy.deepcopy(state, {id(self): self})

        def restore():
            vars(self).update(copied(saved))
            for branch, sha in self.branches.items():
                self.set_branch(branch, sha)

        saved = copied({name: getattr(self, name) for name in names})
        return restore

    def fail(self, request, how=502, *, after=False, times=1):
        """Fail a request, before or after it takes effect. See `faults.Fault`."""
        self.faults.append(Fault(request, how, after, times))

    def meanwhile(self, request, deed, *, after=False):
        """Do something while the action waits for this request's reply."""
        self.faults.append(Fault(request, deed, after, 1))
