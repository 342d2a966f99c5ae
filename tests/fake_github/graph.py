"""The GraphQL API. Queries are validated against `schema.graphql` and executed."""

import base64
from functools import cache
from pathlib import Path

import graphql

from tests.fake_github import shapes
from tests.fake_github.state import FORBIDDEN, is_bot


class Refusal(Exception):
    """GitHub answers these with 200, and a typed entry under `errors`."""

    def __init__(self, kind, message):
        super().__init__(message)
        self.kind = kind


@cache
def schema():
    return graphql.build_schema(Path(__file__).with_name("schema.graphql").read_text())


@cache
def _parsed(query):
    document = graphql.parse(query)
    return document, graphql.validate(schema(), document)


def route(hub, request):
    """Name the request, and give what answers it."""
    operation = graphql.get_operation_ast(_parsed(request.body["query"])[0])
    request.name = operation.name.value if operation.name else "graphql"
    request.write = operation.operation == graphql.OperationType.MUTATION
    return _execute


def _execute(hub, request):
    document, errors = _parsed(request.body["query"])
    reply = {}
    if not errors:
        root = Root(hub, request.token)
        result = graphql.execute_sync(schema(), document, root, variable_values=request.body.get("variables"))
        reply, errors = {"data": result.data}, result.errors
    return 200, reply | ({"errors": [_error(error) for error in errors]} if errors else {}), {}


def _error(error):
    cause = error.original_error
    if isinstance(cause, Refusal):
        return error.formatted | {"type": cause.kind}
    if cause and not isinstance(cause, graphql.GraphQLError):
        raise cause
    return error.formatted


def _connection(items, shape):
    def page(_, first=None, after=None):
        if first is None or not 1 <= first <= 100:
            raise Refusal("EXCESSIVE_PAGINATION", "A connection needs a `first` of 1 to 100.")
        start = int(after or 0)
        shown = items[start : start + first]
        end = start + len(shown)
        info = {"endCursor": str(end) if shown else None, "hasNextPage": end < len(items)}
        return {"nodes": [shape(item) for item in shown], "pageInfo": info}

    return page


def _actor(login):
    # Unlike REST, GraphQL names a bot without its suffix.
    return login and {"__typename": "Bot" if is_bot(login) else "User", "login": login.removesuffix("[bot]")}


class Root:
    def __init__(self, hub, token):
        self.hub, self.token = hub, token
        self.viewer = {"login": token.login}

    def repository(self, _, owner, name):
        if f"{owner}/{name}" != self.hub.repository:
            raise Refusal("NOT_FOUND", f"Could not resolve to a Repository with the name '{owner}/{name}'.")
        return {
            "url": shapes.repository(self.hub)["html_url"],
            "defaultBranchRef": self._ref("main"),
            "object": lambda _, oid: self._commit(oid),
            "pullRequest": self._numbered,
            "pullRequests": self._pulls,
        }

    def node(self, _, id):
        for pull in self.hub.pulls.values():
            for thread in pull.threads:
                if thread.id == id:
                    return self._thread(pull, thread)
        raise Refusal("NOT_FOUND", f"Could not resolve to a node with the global id of '{id}'")

    def resolveReviewThread(self, _, input):
        return self._resolve(input["threadId"], self.token.login)

    def unresolveReviewThread(self, _, input):
        return self._resolve(input["threadId"], None)

    def createCommitOnBranch(self, _, input):
        self._need("contents", "write")
        hub, branch, expected = self.hub, input["branch"]["branchName"], input["expectedHeadOid"]
        if input["branch"]["repositoryNameWithOwner"] != hub.repository:
            raise Refusal("FORBIDDEN", FORBIDDEN)
        if branch not in hub.branches:
            raise Refusal("NOT_FOUND", "Branch not found")
        if branch in hub.protections:
            raise Refusal("BRANCH_PROTECTION_RULE_VIOLATION", "protected branch check failed")
        if hub.branches[branch] != expected:
            raise Refusal("STALE_DATA", f'Expected branch to point to "{expected}" but it did not.')
        files = {
            file["path"]: base64.b64decode(file["contents"]) for file in input["fileChanges"]["additions"]
        }
        message = "\n\n".join(filter(None, map(input["message"].get, ("headline", "body"))))
        hub.set_branch(branch, hub.new_commit(expected, files, message, self.token.login), self.token.login)
        return {"commit": self._commit(hub.branches[branch])}

    def _need(self, scope, level):
        if not self.token.may(scope, level):
            raise Refusal("FORBIDDEN", FORBIDDEN)

    def _resolve(self, id, by):
        self._need("contents", "write")
        self.node(None, id)["record"].resolved_by = by
        return {"thread": self.node(None, id)}

    def _numbered(self, _, number):
        self._need("pull-requests", "read")
        if number not in self.hub.pulls:
            raise Refusal("NOT_FOUND", f"Could not resolve to a PullRequest with the number of {number}.")
        return self._pull(self.hub.pulls[number])

    def _pulls(self, info, states, orderBy=None, **paging):
        self._need("pull-requests", "read")
        pulls = [pull for pull in self.hub.pulls.values() if pull.state in states]
        if orderBy:
            updated = {event.pull: at for at, event in enumerate(self.hub.events)}
            pulls.sort(key=lambda pull: -updated[pull])
        return _connection(pulls, self._pull)(info, **paging)

    def _ref(self, branch):
        return {"name": branch, "target": self._commit(self.hub.branches[branch])}

    def _commit(self, sha):
        def status(_):
            self._need("statuses", "read")
            return {"context": context} if self.hub.statuses[sha] else None

        def context(_, name):
            found = self.hub.status(sha, name)
            return found and vars(found) | {"state": found.state.upper(), "targetUrl": found.target_url}

        return sha and {"__typename": "Commit", "oid": sha, "status": status}

    def _pull(self, pull):
        return {
            "number": pull.number,
            "state": pull.state,
            "isDraft": pull.draft,
            "author": _actor(pull.author),
            "baseRef": self._ref(pull.base),
            "baseRefName": pull.base,
            "baseRefOid": pull.opened_on,
            "headRefName": pull.branch,
            "headRefOid": pull.head,
            "headRepository": {"url": shapes.head_repository(pull)["html_url"]},
            "comments": _connection(pull.comments, lambda each: self._comment(pull, each, "issuecomment-")),
            "reviews": _connection(pull.reviews, lambda review: self._review(pull, review)),
            "reviewThreads": _connection(pull.threads, lambda thread: self._thread(pull, thread)),
        }

    def _comment(self, pull, comment, fragment):
        return {
            "fullDatabaseId": str(comment.id),
            "url": shapes.page_url(pull, f"#{fragment}{comment.id}"),
            "author": _actor(comment.author),
            "viewerDidAuthor": comment.author == self.token.login,
            "body": comment.body,
            "createdAt": comment.created,
            "lastEditedAt": comment.edited,
            "editor": _actor(comment.editor),
            "originalCommit": self._commit(comment.commit),
            "state": "SUBMITTED",
        }

    def _review(self, pull, review):
        own = {"state": review.state, "commit": self._commit(review.commit), "submittedAt": review.created}
        return self._comment(pull, review, "pullrequestreview-") | own

    def _thread(self, pull, thread):
        return {
            "__typename": "PullRequestReviewThread",
            "record": thread,
            "id": thread.id,
            "path": thread.path,
            "subjectType": "FILE" if thread.original.whole_file else "LINE",
            "line": thread.line,
            # For a thread on one line, GitHub repeats that line here.
            "startLine": thread.anchor and thread.anchor.lines[0],
            "originalLine": thread.original.line,
            "diffSide": thread.original.side,
            "isOutdated": thread.outdated,
            "isResolved": thread.resolved,
            "resolvedBy": thread.resolved_by and {"login": thread.resolved_by},
            "comments": _connection(thread.comments, lambda each: self._comment(pull, each, "discussion_r")),
        }
