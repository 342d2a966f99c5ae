"""GitHub's JSON objects, with every field that its description requires."""

import zlib

from tests.fake_github.state import is_bot

USER_LINKS = (
    "avatar events followers following gists html organizations received_events repos starred subscriptions"
)


def user(hub, login):
    if login is None:
        return None
    url = f"{hub.api_url}/users/{login.removesuffix('[bot]')}"
    return {f"{name}_url": f"{url}/{name}" for name in USER_LINKS.split()} | {
        **_ids(zlib.crc32(login.encode())),
        "login": login,
        "type": "Bot" if is_bot(login) else "User",
        "url": url,
        "gravatar_id": "",
        "site_admin": False,
    }


def repository(hub, owner=None):
    name = f"{owner}/shop" if owner else hub.repository
    return {
        "id": zlib.crc32(name.encode()),
        "name": "shop",
        "full_name": name,
        "html_url": f"{hub.url}/{name}",
        "fork": bool(owner),
    }


def head_repository(pull):
    return repository(pull.hub, pull.author if pull.fork else None)


def commit(hub, sha):
    url = _api(hub, f"commits/{sha}")
    people = {"author": None, "committer": None}
    inner = {**people, "comment_count": 0, "message": "change", "tree": {"sha": sha, "url": url}, "url": url}
    links = dict.fromkeys(("url", "html_url", "comments_url"), url)
    return {**people, **links, "sha": sha, "node_id": f"C_{sha}", "commit": inner, "parents": []}


def file(hub, diff):
    signs = [line[:1] for line in (diff.patch or "").split("\n")]
    optional = {"patch": diff.patch, "previous_filename": diff.previous_path}
    return {name: value for name, value in optional.items() if value} | {
        **dict.fromkeys(("blob_url", "raw_url", "contents_url"), _api(hub, f"git/blobs/{diff.blob}")),
        "sha": diff.blob,
        "filename": diff.path,
        "status": diff.status,
        "additions": signs.count("+"),
        "deletions": signs.count("-"),
        "changes": signs.count("+") + signs.count("-"),
    }


def page_url(pull, fragment=""):
    return f"{pull.hub.url}/{pull.hub.repository}/pull/{pull.number}{fragment}"


def issue_comment(pull, comment):
    return _written(pull, comment, "issuecomment-") | {
        "url": _api(pull.hub, f"issues/comments/{comment.id}"),
        "issue_url": _api(pull.hub, f"issues/{pull.number}"),
        "created_at": comment.created,
        "updated_at": comment.edited or comment.created,
    }


def review(pull, review):
    url = _api(pull.hub, f"pulls/{pull.number}")
    return _written(pull, review, "pullrequestreview-") | {
        "state": review.state,
        "commit_id": review.commit,
        "submitted_at": review.created,
        "pull_request_url": url,
        "_links": {"html": {"href": page_url(pull)}, "pull_request": {"href": url}},
    }


def review_comment(pull, thread, comment):
    url = _api(pull.hub, f"pulls/comments/{comment.id}")
    return _written(pull, comment, "discussion_r") | {
        "url": url,
        "pull_request_review_id": None,
        "diff_hunk": "",
        "path": thread.path,
        "commit_id": pull.head,
        "original_commit_id": comment.commit,
        "created_at": comment.created,
        "updated_at": comment.edited or comment.created,
        "pull_request_url": _api(pull.hub, f"pulls/{pull.number}"),
        "_links": {name: {"href": url} for name in ("self", "html", "pull_request")},
    }


def status(hub, status, login):
    return {
        **vars(status),
        **_ids(hub.next_id()),
        **dict.fromkeys(("created_at", "updated_at"), hub.now()),
        "url": _api(hub, "statuses"),
        "avatar_url": None,
        "creator": user(hub, login),
    }


def _written(pull, comment, fragment):
    return _ids(comment.id) | {
        "user": user(pull.hub, comment.author),
        "body": comment.body,
        "html_url": page_url(pull, f"#{fragment}{comment.id}"),
        # What GitHub says of a private member too, so it tells nothing of access.
        "author_association": "CONTRIBUTOR",
    }


def _ids(number):
    return {"id": number, "node_id": f"N_{number}"}


def _api(hub, path):
    return f"{hub.api_url}/repos/{hub.repository}/{path}"
