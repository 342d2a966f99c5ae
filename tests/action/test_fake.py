"""The fake refuses what GitHub refuses. Were it lax, the action's tests would prove little."""

import pytest
import requests

from ripwire_action.git.remote import Remote
from ripwire_action.model.errors import CannotRun
from tests.fake_github import READ_ONLY, WRITE, Rejected
from tests.fake_github.state import Anchor

LINES = [f"{n}\n" for n in range(1, 31)]


def text(**changes):
    return "".join(changes.get(f"at{n}", line) for n, line in enumerate(LINES, 1))


@pytest.fixture
def pull(hub):
    hub.commit({"a.txt": text(), "untouched.txt": "x\n"})
    return hub.open({"a.txt": text(at5="five\n", at25="twenty-five\n")})


def call(hub, method, path, body=None, permissions=WRITE):
    headers = {"Authorization": f"token {hub.token(permissions).secret}"}
    with requests.Session() as session:
        session.trust_env = False
        return session.request(method, f"{hub.api_url}/repos/acme/shop/{path}", json=body, headers=headers)


@pytest.mark.parametrize(
    ("anchor", "status"),
    [
        ({"line": 8}, 200),
        ({"line": 9}, 422),
        ({"line": 5, "side": "LEFT"}, 200),
        ({"start_line": 2, "line": 8}, 200),
        ({"start_line": 5, "line": 25}, 422),
        ({"start_line": 5, "line": 5}, 422),
        ({"line": 1, "path": "untouched.txt"}, 422),
        ({"line": 5, "body": "x" * 65_537}, 422),
    ],
)
def test_one_bad_comment_rejects_the_whole_review(hub, pull, anchor, status):
    good = {"path": "a.txt", "line": 5, "body": "A remark."}
    reply = call(hub, "POST", "pulls/1/reviews", {"event": "COMMENT", "comments": [good, good | anchor]})
    assert (reply.status_code, len(pull.threads)) == (status, 2 if status == 200 else 0)


@pytest.mark.parametrize(
    ("description", "permissions", "status"),
    [("x" * 140, WRITE, 201), ("x" * 141, WRITE, 422), ("🙂", WRITE, 422), ("x", READ_ONLY, 403)],
)
def test_a_status_needs_permission_and_a_short_plain_description(hub, pull, description, permissions, status):
    body = {"state": "success", "description": description}
    assert call(hub, "POST", f"statuses/{pull.head}", body, permissions).status_code == status


def test_lists_come_in_pages(hub, pull):
    pull.push({f"{n}.txt": "x" for n in range(30)})
    reply = call(hub, "GET", "pulls/1/files")
    assert (len(reply.json()), "page=2" in reply.links["next"]["url"]) == (30, True)


@pytest.mark.parametrize("permissions", [None, {"statuses": "write"}])
def test_git_needs_a_token_that_may_read(hub, pull, permissions):
    secret = hub.token(permissions).secret if permissions else "unknown"
    with Remote(f"{hub.url}/{hub.repository}", secret, None) as remote, pytest.raises(CannotRun):
        remote.fetch([pull.head])


def test_a_push_moves_threads_and_outdates_those_whose_line_it_changes(pull):
    threads = [pull.comment_on("a.txt", line, "A remark.") for line in (4, 5, 25)]
    pull.push({"a.txt": text(at3="3\nnew\n", at5="FIVE\n")})
    assert [thread.line for thread in threads] == [5, None, None]


@pytest.mark.parametrize(
    ("body", "lines"),
    [
        ("```suggestion\na\nb\n```", "a\nb\n"),
        ("```suggestion\n```", ""),
        ("````suggestion\n```\n````", "```\n"),
    ],
)
def test_a_suggestion_replaces_exactly_its_lines_and_only_once(pull, body, lines):
    pull.review("COMMENTED", threads=[(Anchor("a.txt", 6, 5), body)])
    pull.apply(*pull.threads)
    assert pull.read("a.txt").decode() == text(at5=lines, at6="", at25="twenty-five\n")
    with pytest.raises(Rejected):
        pull.apply(*pull.threads)


def test_a_suggestion_across_a_deleted_line_is_posted_and_cannot_be_applied(pull):
    pull.review("COMMENTED", threads=[(Anchor("a.txt", 5, 4), "```suggestion\na\n```")])
    with pytest.raises(Rejected, match="deleted lines"):
        pull.apply(*pull.threads)


def test_a_required_status_blocks_the_merge(hub, pull):
    hub.protect("main", checks=["ripwire"])
    with pytest.raises(Rejected, match="ripwire"):
        pull.merge()
