"""A repository on a server, fetched piece by piece into a private temporary one."""

import base64
import os
import re
from collections.abc import Collection, Iterable
from contextlib import suppress
from functools import partial
from pathlib import Path
from time import sleep

from ripwire_action.git.blobs import Blobs
from ripwire_action.git.objects import Objects
from ripwire_action.git.process import Git, GitFailed
from ripwire_action.git.repository import Repository
from ripwire_action.git.worktree import alternates
from ripwire_action.model.errors import CannotRun
from ripwire_action.model.repository import HORIZON

_FETCH = ("fetch", "--quiet", "--no-tags", "--no-write-fetch-head", "--no-auto-gc", "--filter=blob:none")
_RETRY_SECONDS = 1
_DEPTHS = (25, 100, HORIZON + 1)


class Remote(Repository):
    def __init__(self, url: str, token: str, borrow_from: Path | None) -> None:
        self.top = self._scratch
        self.has_working_tree = False
        git = Git(self.top, {"GIT_CONFIG_GLOBAL": os.devnull, "GIT_CONFIG_NOSYSTEM": "1"})
        git.run("init", "--quiet", "--bare", "--template=")
        credentials = base64.b64encode(f"x-access-token:{token}".encode()).decode()
        # Only fetches know of the remote, so no other command can start a download, one blob at a time.
        self._online = git.using(
            config={
                "remote.origin.url": url,
                "remote.origin.promisor": "true",
                "remote.origin.partialCloneFilter": "blob:none",
                "http.extraHeader": f"Authorization: Basic {credentials}",
                # A redirect would take the token along.
                "http.followRedirects": "false",
                "http.lowSpeedLimit": "1000",
                "http.lowSpeedTime": "60",
            }
        )
        self._url = url
        self._commits: set[str] = set()
        # Blobs that are here, and those to bring along with the next.
        self._held: set[str] = set()
        self._expected: set[str] = set()
        # Only blobs are borrowed. A shallow workspace's commits would lead to parents that it lacks.
        borrowing = git
        if borrow_from and (borrow_from / ".git/objects").is_dir():
            borrowing = git.using(alternates(borrow_from.resolve() / ".git/objects"))
        self._use(git, Blobs(Objects(borrowing), borrow_from, self._fetch_blobs))

    def fetch(self, shas: Iterable[str]) -> None:
        wanted = set(shas) - self._commits
        if not all(re.fullmatch("[0-9a-f]{40}", sha) for sha in wanted):
            raise CannotRun("GitHub named a commit by something other than its id. Run the job again.")
        if missing := _missing(self._git, wanted):
            self._fetch(self._online, missing, "--depth=1")
        self._commits |= wanted

    def merge_base(self, base: str, head: str) -> str:
        for depth in _DEPTHS:
            with suppress(CannotRun):
                return super().merge_base(base, head)
            for sha in (head, base):
                self._deepen(sha, None, depth - 1)
        return super().merge_base(base, head)

    def expect(self, sha: str, paths: Iterable[str]) -> None:
        """These files come along with the next that are fetched, since each fetch costs round trips."""
        self._expected.update(filter(None, map(self.tree(sha).blob, paths)))

    def _fetch_blobs(self, ids: Collection[str]) -> None:
        if self._held.issuperset(ids):
            return
        wanted = {*ids, *self._expected} - self._held
        if missing := _missing(self._blobs.objects.git, wanted):
            # Told which commits we have, the server would take it that we have their blobs.
            self._fetch(self._online.using(config={"fetch.negotiationAlgorithm": "noop"}), missing)
        self._held |= wanted

    def _deepen(self, sha: str, since: int | None, commits: int) -> None:
        for depth in _DEPTHS if since is not None else (min(commits, HORIZON) + 1,):
            chain = self._git.run("rev-list", "--first-parent", "--timestamp", sha).splitlines()
            time, oldest = chain[-1].split()
            shallow = self.top / "shallow"
            if not shallow.exists() or oldest not in shallow.read_text():
                return
            if since is not None and int(time) < since:
                return
            if len(chain) < depth:
                self._fetch(self._online, [sha], f"--depth={depth}")

    def _fetch(self, git: Git, ids: Iterable[str], *options: str) -> None:
        fetch = partial(git.run, *_FETCH, *options, "--stdin", "origin", stdin="\n".join(ids).encode())
        # Git does not say whether a failure will pass, and a lasting one costs little to meet twice.
        with suppress(GitFailed):
            fetch()
            return
        sleep(_RETRY_SECONDS)
        try:
            fetch()
        except GitFailed as error:
            remedy = "Give the token `contents: read`, or run the job again."
            raise CannotRun(f"Could not fetch from {self._url}: {error} {remedy}") from None


def remote_merge_base(url: str, token: str, base: str, head: str) -> str:
    """From every commit and no tree, which is why they go into a repository of their own."""
    with Remote(url, token, None) as remote:
        remote._fetch(remote._online, (base, head), "--no-filter", "--filter=tree:0")
        return remote.merge_base(base, head)


def _missing(git: Git, ids: Collection[str]) -> list[str]:
    if not ids:
        return []
    answers = git.run("cat-file", "--batch-check=%(objectname)", stdin="\n".join(sorted(set(ids))).encode())
    return [line.split()[0] for line in answers.splitlines() if line.endswith(" missing")]
