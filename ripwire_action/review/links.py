"""The addresses that outputs link to."""

import os
from urllib.parse import quote

PROJECT = "https://github.com/ripwire-action/ripwire-action"


def docs(page: str) -> str:
    return f"{PROJECT}/blob/main/docs/{page}"


def kind(name: str) -> str:
    return docs(f"kinds.md#{name}")


def url_path(path: str) -> str:
    """A path or a branch name, as part of an address."""
    return quote(os.fsencode(path))


def line(repository_url: str, sha: str, path: str, number: int | None = None) -> str:
    return f"{repository_url}/blob/{sha}/{url_path(path)}" + (f"#L{number}" if number else "")
