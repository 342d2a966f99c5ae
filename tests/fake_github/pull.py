"""A pull request, and what people do on it. Each deed records the event that GitHub would send."""

from tests.fake_github import events
from tests.fake_github.diffs import carried, check_anchor, is_on_diff
from tests.fake_github.state import BOT, Anchor, Comment, Rejected, Review, Thread, checked_body
from tests.fake_github.suggestions import applied, suggested

SUMMARY = "<!-- ripwire-action:summary "


class Pull:
    def __init__(self, hub, author, base, branch, head):
        self.hub, self.author, self.base, self.branch, self.head = hub, author, base, branch, head
        self.number = len(hub.pulls) + 1
        # Like GitHub's `base.sha`, this goes stale as the base moves.
        self.opened_on = hub.branches[base]
        self.state, self.fork, self.draft = "OPEN", False, False
        self.comments, self.reviews, self.threads = [], [], []
        self._merge_bases = {head: self.merge_base}

    # What it shows.

    @property
    def merge_base(self):
        return self.hub.store.merge_base(self.hub.branches[self.base], self.head)

    @property
    def files(self):
        return self.hub.store.diff(self.merge_base, self.head)

    @property
    def status(self):
        return self.hub.status(self.head)

    @property
    def bot_comments(self):
        return [comment for comment in self.comments if comment.author == BOT]

    @property
    def summary(self):
        """The text of the bot's summary comment, or None."""
        found = [comment.body for comment in self.bot_comments if comment.body.startswith(SUMMARY)]
        assert len(found) <= 1, "the summary is doubled"
        return found[0] if found else None

    @property
    def suggestions(self):
        """The threads whose suggestion can still be applied."""
        live = [thread for thread in self.threads if not thread.outdated and not thread.resolved]
        return [thread for thread in live if suggested(thread) is not None]

    def read(self, path):
        return self.hub.store.read(self.head, path)

    # The action.

    @property
    def event(self):
        return next(event for event in reversed(self.hub.events) if event.pull is self)

    def run(self, **options):
        """Run the action on the latest event. See `runner.run_action` for the options."""
        return self.hub.run(self.event, **options)

    def relay(self, **options):
        """Run the action on the `workflow_run` event that the latest event's workflow sets off."""
        return self.hub.run(events.workflow_run(self.event), **options)

    # Commits.

    def push(self, files, message="change", force=False):
        """With `force`, the new commit replaces all that the pull request had."""
        parent = self.merge_base if force else self.head
        return self._set_head(self.hub.new_commit(parent, files, message, self.author), self.author)

    def update_branch(self):
        base = self.hub.branches[self.base]
        return self._set_head(self.hub.store.merge(self.head, base, f"Merge {self.base}"), self.author)

    def apply(self, *threads, by=None, crlf=False):
        """Commit the suggestions of these threads as one batch."""
        by = by or self.author
        if self.state != "OPEN" or not (self.hub.can_write(by) or (self.fork and by == self.author)):
            raise Rejected(403, f"{by} cannot apply suggestions here")
        files = applied(self, threads, crlf)
        for thread in threads:
            thread.resolved_by = by
        return self._set_head(self.hub.new_commit(self.head, files, "Apply suggestions", by), by)

    def _set_head(self, sha, by):
        if self.fork:
            self.follow(sha, by)
        else:
            self.hub.set_branch(self.branch, sha, by)
        return sha

    def follow(self, sha, by):
        """Its branch has moved."""
        self.head = sha
        self._merge_bases[sha] = self.merge_base
        self.hub.store.set_ref(f"refs/pull/{self.number}/head", sha)
        for thread in self.threads:
            thread.anchor = self._on_head(thread.original, thread.comments[0].commit)
        self.hub.send(events.pull_request(self, "synchronize", by))

    def _on_head(self, anchor, commit):
        sides = (self._merge_bases[commit], self.merge_base) if anchor.side == "LEFT" else (commit, self.head)
        moved = anchor if sides[0] == sides[1] else carried(anchor, self.hub.store.diff(*sides, 0))
        return moved if moved and is_on_diff(self.files, moved) else None

    # Comments and reviews.

    def comment(self, body, by="author"):
        comment = Comment(self.hub.next_id(), by, checked_body(body), self.hub.now())
        self.comments.append(comment)
        self.hub.send(events.issue_comment(self, comment))
        return comment

    def comment_on(self, path, line, body, by="author"):
        """With no line, on the whole file."""
        self.review("COMMENTED", by, threads=[(Anchor(path, line or 1, whole_file=line is None), body)])
        return self.threads[-1]

    def reply(self, thread, body, by="author"):
        comment = Comment(
            self.hub.next_id(), by, checked_body(body), self.hub.now(), thread.comments[0].commit
        )
        # GitHub wraps every reply in a review of its own.
        self.review("COMMENTED", by)
        thread.comments.append(comment)
        self.hub.send(events.review_comment(self, thread, comment))
        return comment

    def edit(self, comment, body, by=None):
        comment.body = checked_body(body)
        comment.edited, comment.editor = self.hub.now(), by or comment.author

    def delete(self, comment):
        for comments in (self.comments, *(thread.comments for thread in self.threads)):
            if comment in comments:
                comments.remove(comment)
        self.threads = [thread for thread in self.threads if thread.comments]

    def resolve(self, thread, by="author"):
        thread.resolved_by = by

    def review(self, state, by="reviewer", body="", threads=(), commit=None):
        """`threads` are pairs of an anchor and a body. One that is off the diff rejects them all."""
        commit = commit or self.head
        if commit not in self._merge_bases:
            raise Rejected(422, "Unprocessable Entity", "The commitOID is not part of the pull request")
        for anchor, text in threads:
            check_anchor(self.hub.store.diff(self._merge_bases[commit], commit), anchor)
            checked_body(text)
        review = Review(
            self.hub.next_id(), by, body and checked_body(body), self.hub.now(), commit, state=state
        )
        self.reviews.append(review)
        self.hub.send(events.review(self, "submitted", review, by))
        for anchor, text in threads:
            comment = Comment(self.hub.next_id(), by, text, review.created, commit)
            self.threads.append(Thread(anchor, self._on_head(anchor, commit), [comment]))
            self.hub.send(events.review_comment(self, self.threads[-1], comment))
        return review

    def approve(self, by="reviewer"):
        """GitHub stops authors from approving their own. The fake does not, so that the gate is tested."""
        return self.review("APPROVED", by)

    def request_changes(self, by="reviewer"):
        return self.review("CHANGES_REQUESTED", by, "Not yet.")

    def dismiss(self, review, by="maintainer"):
        review.state = "DISMISSED"
        self.hub.send(events.review(self, "dismissed", review, by))

    # Its course.

    def mark_ready(self):
        self.draft = False
        self.hub.send(events.pull_request(self, "ready_for_review", self.author))

    def retarget(self, base):
        self.base = base
        self._merge_bases[self.head] = self.merge_base
        self.hub.send(events.pull_request(self, "edited", self.author))

    def close(self):
        self.state = "CLOSED"
        self.hub.send(events.pull_request(self, "closed", self.author))

    def enqueue(self):
        """Put it in the merge queue, and give the group's commit."""
        sha = self._merged(squash=False)
        event = events.merge_group(self, sha)
        self.hub.store.set_ref(event.payload["merge_group"]["head_ref"], sha)
        self.hub.send(event)
        return sha

    def merge(self, squash=False):
        sha = self._merged(squash)
        self.state = "MERGED"
        self.hub.set_branch(self.base, sha, "maintainer")
        self.hub.send(events.pull_request(self, "closed", "maintainer"))
        return sha

    def _merged(self, squash):
        protection = self.hub.protections.get(self.base)
        for context in protection.checks if protection else ():
            status = self.hub.status(self.head, context)
            if status is None or status.state != "success":
                raise Rejected(405, f'Required status check "{context}" is expected')
        message = (
            f"Change (#{self.number})" if squash else f"Merge pull request #{self.number} from {self.branch}"
        )
        return self.hub.store.merge(self.hub.branches[self.base], self.head, message, squash)
