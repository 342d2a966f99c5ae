"""The report as a document. Each format is imported only when asked for: Markdown costs Jinja."""

from importlib import import_module

from ripwire_action.model.report import Report

FORMATS = ("text", "json", "markdown", "sarif")


def render(report: Report, format: str, *, colour: bool = False) -> str:
    """The whole document, with its final newline."""
    module = import_module(f"{__name__}.{format}")
    document: str = module.render(report, colour) if format == "text" else module.render(report)
    return document
