"""Single requests that go wrong."""

import time

import pytest
import requests
import responses

from ripwire_action.github.client import Client
from ripwire_action.github.errors import DiffTooLarge, Forbidden, Refused, Unavailable

API = "https://github.invalid"
THING = f"{API}:443/repos/acme/shop/thing"
GRAPHQL = f"{API}:443/graphql"

OUTAGES = [
    {"status": 502, "body": "<html>Bad gateway</html>"},
    {"status": 503},
    {"body": requests.ReadTimeout()},
    {"body": requests.ConnectionError()},
    {"status": 200, "body": '{"cut": '},
    {"status": 429, "headers": {"Retry-After": "3"}},
]


@pytest.fixture
def server():
    with responses.RequestsMock(assert_all_requests_are_fired=False) as mock:
        yield mock


@pytest.fixture
def waits(monkeypatch):
    slept = []
    monkeypatch.setattr("ripwire_action.github.client.sleep", slept.append)
    return slept


@pytest.fixture
def client(server, waits):
    return Client(API, "secret", "acme/shop")


@pytest.mark.parametrize("outage", OUTAGES)
def test_a_read_is_tried_again(client, server, outage):
    server.get(THING, **outage)
    server.get(THING, json={"ok": True})
    assert client.get("read it", "thing")["ok"]


@pytest.mark.parametrize("outage", OUTAGES)
def test_a_read_is_tried_three_times_and_a_write_once(client, server, outage):
    read, write, mutation = (
        server.get(THING, **outage),
        server.post(THING, **outage),
        server.post(GRAPHQL, **outage),
    )
    for call in (
        lambda: client.get("do it", "thing"),
        lambda: client.send("do it", "POST", "thing", {}),
        lambda: client.mutate("do it", "mutation", {}),
    ):
        with pytest.raises(Unavailable, match=r"^Could not do it: .*\. Run the job again\.$"):
            call()
    assert (read.call_count, write.call_count, mutation.call_count) == (3, 1, 1)


@pytest.mark.parametrize(
    ("status", "kind"), [(401, Forbidden), (403, Forbidden), (404, Refused), (422, Refused)]
)
def test_a_refusal_is_final_and_says_why(client, server, waits, status, kind):
    read = server.get(THING, status=status, json={"message": "No", "errors": ["one", {"message": "two"}]})
    with pytest.raises(kind, match=r"No; one; two\."):
        client.get("read it", "thing")
    assert (read.call_count, waits) == (1, [])


@pytest.mark.parametrize(
    ("reply", "kind"),
    [
        ({"data": {"repository": None}, "errors": [{"type": "NOT_FOUND", "message": "No"}]}, Refused),
        ({"data": {"repository": {}}, "errors": [{"type": "FORBIDDEN", "message": "No"}]}, Forbidden),
        ({"errors": [{"type": "RATE_LIMITED", "message": "Later"}]}, Unavailable),
        ({"data": None, "errors": [{"message": "Something went wrong"}]}, Unavailable),
        ({"data": None}, Unavailable),
    ],
)
def test_graphql_fails_with_a_200_and_partial_data_is_never_used(client, server, reply, kind):
    server.post(GRAPHQL, json=reply)
    with pytest.raises(kind):
        client.query("read it", "query")


@pytest.mark.parametrize(
    ("headers", "least"),
    [({"Retry-After": "20"}, 20), ({}, 60), ({"X-RateLimit-Remaining": "0", "X-RateLimit-Reset": "+30"}, 25)],
)
def test_a_rate_limit_is_waited_out(client, server, waits, headers, least):
    headers = {
        name: str(int(time.time()) + 30) if value == "+30" else value for name, value in headers.items()
    }
    server.get(
        THING, status=403, headers=headers, json={"message": "You have exceeded a secondary rate limit."}
    )
    server.get(THING, json={"ok": True})
    assert client.get("read it", "thing")["ok"]
    assert least <= waits[0] <= 60


def test_a_long_rate_limit_is_neither_waited_for_nor_ignored(client, server, waits):
    read = server.get(THING, status=403, headers={"Retry-After": "3600"}, json={"message": "Slow down"})
    with pytest.raises(Unavailable, match="Slow down"):
        client.get("read it", "thing")
    assert (read.call_count, waits) == (1, [])


def test_all_waits_together_are_bounded(client, server, waits):
    server.get(THING, status=429, headers={"Retry-After": "20"})
    for _ in range(10):
        with pytest.raises(Unavailable):
            client.get("read it", "thing")
    assert 60 < sum(waits) <= 90


@pytest.mark.parametrize("status", [301, 302, 307])
@pytest.mark.parametrize("location", ["https://other.invalid/thing", "https://github.invalid:8443/thing"])
def test_the_token_follows_no_redirect_to_another_server(client, server, status, location):
    server.post(THING, status=status, headers={"Location": location}, json={"message": "Moved"})
    with pytest.raises(Unavailable):
        client.send("write it", "POST", "thing", {})
    assert all(call.request.url.startswith(f"{API}:443/") for call in server.calls)


def test_the_token_follows_no_link_to_another_server(client, server):
    server.get(THING, json=[1], headers={"Link": '<https://other.invalid/thing?page=2>; rel="next"'})
    server.get(THING, json=[2])
    assert list(client.get_all("list it", "thing")) == [1, 2]
    assert server.calls[1].request.url == f"{THING}?page=2&per_page=100"


def test_an_error_that_is_one_string_is_not_spelled_out(client, server):
    server.post(THING, status=422, json={"message": "Validation Failed", "errors": "Too many statuses"})
    with pytest.raises(Refused, match="Validation Failed; Too many statuses"):
        client.send("write it", "POST", "thing", {})


@pytest.mark.parametrize("status", [422, 500])
def test_a_diff_that_github_gave_up_on_is_not_asked_for_again(client, server, status):
    said = "Server Error: Sorry, this diff is taking too long to generate."
    read = server.get(THING, status=status, json={"message": said})
    with pytest.raises(DiffTooLarge):
        client.get("read it", "thing")
    assert read.call_count == 1
