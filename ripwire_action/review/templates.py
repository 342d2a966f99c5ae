"""Renders the Markdown templates. Every value is escaped as prose, unless a filter says what else it is.

Put values side by side in a template: `~` and `join` escape only HTML once one operand is Markdown.
"""

import functools
import re
from collections.abc import Callable

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup

from ripwire_action.review import escape, links, wording


def render_template(name: str, /, **values: object) -> str:
    # GitHub strips a body, and an unchanged one must compare equal to what it gives back.
    return _environment().get_template(name).render(values).strip()


def _prose(value: object) -> Markup:
    return value if isinstance(value, Markup) else Markup(escape.plain(str(value)))


def _markdown(write: Callable[..., str]) -> Callable[..., Markup]:
    return lambda value, *args: Markup(write(str(value), *args))


def _destination(url: str) -> str:
    return re.sub(r"[\s()<>\\|`]", lambda found: f"%{ord(found[0]):02X}", url)


@functools.cache
def _environment() -> Environment:
    environment = Environment(
        loader=PackageLoader("ripwire_action"),
        # With this on, what a macro returns is known to be escaped already.
        autoescape=True,
        finalize=_prose,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters.update(
        code=_markdown(escape.code),
        fenced=_markdown(escape.fenced),
        url=_markdown(_destination),
        cell=lambda value: Markup(escape.cell(str(_prose(value)))),
    )
    environment.globals.update(links=links, wording=wording)
    return environment
