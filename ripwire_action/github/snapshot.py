"""Reads a pull request. Reading it again costs one request, unless a commit or a person is new."""

from collections.abc import Callable, Collection, Mapping
from datetime import datetime
from functools import cache

from ripwire_action.github import queries
from ripwire_action.github.client import Client, Json, segment
from ripwire_action.github.errors import DiffTooLarge, Refused
from ripwire_action.github.people import People
from ripwire_action.model.authority import Review
from ripwire_action.model.errors import CannotRun
from ripwire_action.model.pull import ChangedFile, Comment, Snapshot, Thread

_PAGED = ("reviews", "comments", "reviewThreads")
# GitHub lists no more of a diff.
_MOST_FILES = 3000
# Seconds before each further look for a commit that we pushed.
_LAG = (0.5, 1, 2, 4, 8)


class Reader:
    def __init__(
        self,
        client: Client,
        people: People,
        is_command: Callable[[str], bool],
        merge_base_by_git: Callable[[str, str], str],
    ) -> None:
        self.client = client
        self.people = people
        self._is_command = is_command
        self._merge_base_by_git = merge_base_by_git
        self._merge_base = cache(self._read_merge_base)
        self._files = cache(self._read_files)
        self._is_protected = cache(self._read_protected)
        # The latest head seen of each pull request, even where the rest of it could not be read.
        self.heads: dict[int, str] = {}

    def read(self, number: int) -> Snapshot | None:
        """None if it is closed."""
        data = self._read_pages(number)
        repository, pull = data["repository"], data["repository"]["pullRequest"]
        if pull["state"] != "OPEN" or not pull["baseRef"]:
            return None
        head, base_tip, branch = pull["headRefOid"], pull["baseRef"]["target"]["oid"], pull["headRefName"]
        viewer = data["viewer"]["login"]
        head_url = (pull["headRepository"] or {}).get("url")
        reviews = _submitted(pull["reviews"]["nodes"])
        threads = [(node, self._replies(node)) for node in pull["reviewThreads"]["nodes"]]
        conversation = [*pull["comments"]["nodes"], *(node for node in reviews if node["body"])]
        self._look_up(
            pull["author"], reviews, [*conversation, *(each for _, replies in threads for each in replies)]
        )
        merge_base = self._merge_base(base_tip, head)
        own_branch = head_url == repository["url"] and branch != repository["defaultBranchRef"]["name"]
        return Snapshot(
            number=number,
            repository_url=repository["url"],
            head_repository_url=head_url,
            author=self.people.person(pull["author"]),
            draft=pull["isDraft"],
            base_branch=pull["baseRefName"],
            base_tip=base_tip,
            merge_base=merge_base,
            head_branch=branch,
            head=head,
            head_takes_commits=own_branch and not self._is_protected(branch),
            files=self._files(number, merge_base, head),
            reviews=tuple(filter(None, map(self._review, reviews))),
            comments=tuple(sorted(map(self._comment, conversation), key=lambda comment: comment.created)),
            threads=tuple(self._thread(node, replies, viewer) for node, replies in threads if replies),
        )

    def await_commit(self, before: Snapshot, paths: Collection[str]) -> Snapshot | None:
        """A pull request shows a new commit, and then its diff, a moment after its branch does."""
        for seconds in _LAG:
            now = self.read(before.number)
            if now is None or (now.head != before.head and all(_shows(now, before, path) for path in paths)):
                return now
            self._files.cache_clear()
            self.client.wait(seconds)
        raise CannotRun(
            f"Pull request #{before.number} does not show the slot commit yet. Run the job again."
        )

    def _read_pages(self, number: int) -> Json:
        what = f"read pull request #{number}"
        data = self.client.query(what, queries.PULL, number=number)
        pull = page = data["repository"]["pullRequest"]
        self.heads[number] = pull["headRefOid"]
        cursors: dict[str, str | None] = dict.fromkeys(_PAGED)
        while any(page[name]["pageInfo"]["hasNextPage"] for name in _PAGED):
            cursors = {name: page[name]["pageInfo"]["endCursor"] or cursors[name] for name in _PAGED}
            more = self.client.query(what, queries.PULL, number=number, **cursors)
            page = more["repository"]["pullRequest"]
            for name in _PAGED:
                pull[name]["nodes"] += page[name]["nodes"]
        return data

    def _replies(self, thread: Json) -> list[Json]:
        page = thread["comments"]
        nodes = list(page["nodes"])
        while page["pageInfo"]["hasNextPage"]:
            after = page["pageInfo"]["endCursor"]
            data = self.client.query("read a thread", queries.REPLIES, thread=thread["id"], after=after)
            page = data["node"]["comments"]
            nodes += page["nodes"]
        return _submitted(nodes)

    def _look_up(self, author: Json, reviews: list[Json], comments: list[Json]) -> None:
        approvers = [review["author"] for review in reviews if review["state"] == "APPROVED"]
        commanders = [comment["author"] for comment in comments if self._is_command(comment["body"])]
        for actor in (author, *approvers, *commanders):
            self.people.look_up(actor)

    def _read_merge_base(self, base_tip: str, head: str) -> str:
        try:
            reply = self.client.get("find the merge base", f"compare/{base_tip}...{head}", per_page=1)
        except DiffTooLarge:
            # The comparison always comes with its diff.
            return self._merge_base_by_git(base_tip, head)
        except Refused as error:
            if "no common ancestor" not in str(error).lower():
                raise
            raise CannotRun(
                "The pull request shares no history with its base. Rebase it onto the base."
            ) from None
        return str(reply["merge_base_commit"]["sha"])

    def _read_files(self, number: int, _merge_base: str, _head: str) -> Mapping[str, ChangedFile]:
        """The two commits are there to key the cache."""
        try:
            files = list(self.client.get_all("list the changed files", f"pulls/{number}/files"))
        except Refused:
            # GitHub cannot make this diff. Git can, so only the threads are lost.
            return {}
        changed = (
            ChangedFile(file["filename"], file.get("previous_filename"), file.get("patch")) for file in files
        )
        return {file.path: file for file in changed}

    def _read_protected(self, branch: str) -> bool:
        try:
            return bool(self.client.get("read the head branch", f"branches/{segment(branch)}")["protected"])
        except Refused:
            return True

    def _review(self, node: Json) -> Review | None:
        reviewer = self.people.person(node["author"])
        return Review(reviewer, node["state"], (node["commit"] or {}).get("oid")) if reviewer else None

    def _comment(self, node: Json) -> Comment:
        edited = node["lastEditedAt"]
        return Comment(
            id=int(node["fullDatabaseId"]),
            author=self.people.person(node["author"]),
            ours=node["viewerDidAuthor"],
            body=node["body"],
            url=node["url"],
            created=datetime.fromisoformat(node["createdAt"]),
            edited=edited and datetime.fromisoformat(edited),
            tampered=bool(edited) and node["editor"] != node["author"],
            commit=(node.get("originalCommit") or {}).get("oid"),
        )

    def _thread(self, node: Json, comments: list[Json], viewer: str) -> Thread:
        # GitHub puts a comment on the whole file on line 1.
        on_line = node["subjectType"] == "LINE"
        line = node["line"] if on_line and not node["isOutdated"] else None
        return Thread(
            id=node["id"],
            path=node["path"],
            line=line,
            start_line=node["startLine"] if line and node["startLine"] != line else None,
            original_line=node["originalLine"] if on_line else None,
            on_deleted_line=node["diffSide"] == "LEFT",
            outdated=node["isOutdated"],
            resolved=node["isResolved"],
            resolved_by_us=(node["resolvedBy"] or {}).get("login") in (viewer, viewer.removesuffix("[bot]")),
            comments=tuple(map(self._comment, comments)),
        )


def _shows(now: Snapshot, before: Snapshot, path: str) -> bool:
    """Whether the file's diff is new, or is one that GitHub will never show."""
    if file := now.files.get(path):
        return file.patch is None or file != before.files.get(path)
    return not 0 < len(now.files) < _MOST_FILES


def _submitted(nodes: list[Json]) -> list[Json]:
    """A personal token also sees its owner's unsent review."""
    return [node for node in nodes if node["state"] != "PENDING"]
