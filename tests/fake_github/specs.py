"""GitHub's official descriptions, from the npm packages in specs.txt."""

import json
import os
from functools import cache
from pathlib import Path

import graphql
import jsonschema
import pytest

PACKAGES = Path(__file__).parents[2] / ".cache/specs/node_modules/@octokit"


def _read(path):
    if not (PACKAGES / path).exists():
        missing = f"@octokit/{path} is not installed. Run scripts/test.py with npm on PATH."
        (pytest.fail if os.environ.get("CI") else pytest.skip)(missing)
    return json.loads((PACKAGES / path).read_bytes())


@cache
def graphql_schema():
    return graphql.build_client_schema(_read("graphql-schema/schema.json"), assume_valid=True)


@cache
def event_examples():
    return {
        event["name"]: event["examples"] for event in _read("webhooks-examples/api.github.com/index.json")
    }


@cache
def openapi(server="api.github.com"):
    return _read(f"openapi/generated/{server}.json")


def operation(route, server="api.github.com"):
    return openapi(server)["paths"]["/repos/{owner}/{repo}" + route.path][route.method.lower()]


def resolved(part):
    while "$ref" in part:
        _, _, kind, name = part["$ref"].split("/")
        part = openapi()["components"][kind][name]
    return part


def check_body(body, described):
    """Against a request's or a reply's description. A field that it does not name is a fault too."""
    jsonschema.Draft4Validator(
        _strict(resolved(described)["content"]["application/json"]["schema"])
    ).validate(body)


def _strict(schema, closed=True):
    """OpenAPI's dialect as plain JSON Schema."""
    schema = dict(resolved(schema))
    if "properties" in schema:
        schema["properties"] = {name: _strict(part) for name, part in schema["properties"].items()}
        schema["additionalProperties"] = not closed
    if "items" in schema:
        schema["items"] = _strict(schema["items"])
    for word in {"oneOf", "anyOf", "allOf"} & set(schema):
        schema[word] = [_strict(part, closed=closed and word != "allOf") for part in schema[word]]
    return {"anyOf": [{"type": "null"}, schema]} if schema.get("nullable") else schema
