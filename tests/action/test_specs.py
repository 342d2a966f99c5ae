"""What the action sends and the fake answers, against GitHub's own descriptions."""

from urllib.parse import parse_qs, urlsplit

import graphql
import jsonschema
import pytest

from ripwire_action.cli.job.events import MergeGroup, Nothing, OnePull, read_task
from ripwire_action.github import queries
from ripwire_action.github.settings import branch_rules
from tests.action.scenes import cart, grown
from tests.fake_github import FakeGitHub, events, graph, rest, specs
from tests.fake_github.runner import Step
from tests.fake_github.state import Event

DOCUMENTS = {name: text for name, text in vars(queries).items() if name.isupper() and name[0] != "_"}


@pytest.fixture(scope="module")
def played(tmp_path_factory):
    """A fake on which the action has used every route."""
    specs.openapi()
    with FakeGitHub(tmp_path_factory.mktemp("github")) as hub:
        hub.commit({".github/CODEOWNERS": "* @nobody\n"})
        pull = grown(hub)
        hub.meanwhile("create_review", pull.run)
        hub.meanwhile("create_comment", pull.run)
        pull.run()
        pull.reply(pull.threads[0], "/ripwire ack a flat table")
        pull.run()
        pull.comment("Thanks!")
        pull.dismiss(pull.approve())
        hub.send(events.workflow_run(pull.event))
        pull.push(cart(24))
        pull.run()
        pull.enqueue()
        for classic in (True, False):
            hub.protect("main", checks=["ripwire"], code_owners=True, classic=classic)
            token = hub.token({"contents": "read", "administration": "read"})
            branch_rules(hub.api_url, token.secret, hub.repository)
        yield hub


def test_every_rest_request_and_reply_is_as_described(played):
    exchanges = [request for request in played.requests if request.name in rest.ROUTES]
    assert {request.name for request in exchanges} == set(rest.ROUTES)
    assert "unknown" not in {request.name for request in played.requests}
    for request in {(request.name, request.status): request for request in exchanges}.values():
        operation = specs.operation(rest.ROUTES[request.name])
        parameters = {specs.resolved(parameter)["name"] for parameter in operation["parameters"]}
        assert set(parse_qs(urlsplit(request.url).query)) <= parameters
        if request.body is not None:
            specs.check_body(request.body, operation["requestBody"])
        reply = operation["responses"][str(request.status)]
        if request.reply is not None:
            specs.check_body(request.reply, reply)


@pytest.mark.parametrize("body", [{"state": "green"}, {"state": "success", "contxt": "ripwire"}, {}])
def test_the_description_does_refuse_a_wrong_request(body):
    with pytest.raises(jsonschema.ValidationError):
        specs.check_body(body, specs.operation(rest.ROUTES["create_status"])["requestBody"])


def test_enterprise_server_has_every_route():
    assert all(specs.operation(route, "ghes-3.17") for route in rest.ROUTES.values())


def test_every_graphql_document_is_valid_and_uses_nothing_deprecated():
    rules = [*graphql.specified_rules, graphql.NoDeprecatedCustomRule]
    faults = {
        name: graphql.validate(specs.graphql_schema(), graphql.parse(text), rules)
        for name, text in DOCUMENTS.items()
    }
    assert "PULL" in faults
    assert faults == {name: [] for name in DOCUMENTS}


def test_the_fakes_schema_is_a_part_of_githubs():
    def signatures(kind):
        members = getattr(kind, "fields", None) or getattr(kind, "values", {})
        for name, member in members.items():
            yield name, str(getattr(member, "type", ""))
            yield from ((name, arg, str(value.type)) for arg, value in getattr(member, "args", {}).items())

    official = specs.graphql_schema().type_map
    for name, kind in graph.schema().type_map.items():
        if not name.startswith("__"):
            assert set(signatures(kind)) <= set(signatures(official[name])), name


def fields(value, path=()):
    if isinstance(value, list):
        for item in value:
            yield from fields(item, path)
    elif isinstance(value, dict):
        for name, item in value.items():
            yield from fields(item, (*path, name))
    elif value is not None:
        yield path, type(value)


def test_the_fakes_events_hold_only_what_githubs_do(played):
    examples = specs.event_examples()
    # No example of a comment is on a pull request, but one of an issue is.
    on_pull = [each["issue"] for each in examples["issues"] if "pull_request" in each["issue"]]
    known = {name: set(fields(payloads)) for name, payloads in examples.items()}
    known["issue_comment"] |= set(fields({"issue": on_pull}))
    assert len({event.name for event in played.events}) == 6
    for event in played.events:
        assert set(fields(event.payload)) - known[event.name] == set()


@pytest.mark.parametrize(
    ("name", "tasks"),
    [
        ("pull_request", {OnePull}),
        ("pull_request_review", {OnePull}),
        ("pull_request_review_comment", {Nothing}),
        ("issue_comment", {Nothing}),
        ("workflow_run", {Nothing}),
        ("merge_group", {MergeGroup}),
    ],
)
def test_every_example_event_is_understood(hub, name, tasks):
    steps = [Step(hub, Event(name, payload)) for payload in specs.event_examples()[name]]
    assert {type(read_task(name, step.directory / "event.json")) for step in steps} == tasks
