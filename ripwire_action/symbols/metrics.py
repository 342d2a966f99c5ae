"""Everything that is measured of one function."""

from functools import cache

from ripwire_action.languages.language import Language
from ripwire_action.languages.nodes import COMMENTS
from ripwire_action.model.symbols import Cost, Count, Metrics, Parameter
from ripwire_action.symbols import complexity, verbosity
from ripwire_action.symbols.masks import masks
from ripwire_action.symbols.parameters import ripwire_count
from ripwire_action.symbols.placeholders import placeholders
from ripwire_action.symbols.tokens import is_docstring
from ripwire_action.symbols.walker import Function, landmarks


@cache
def _kinds(language: Language) -> set[str]:
    counted = {*complexity.kinds(language), *verbosity.kinds(language)}
    return {*counted, *language.handlers, *COMMENTS, "expression_statement"}


def measure(function: Function, parameters: tuple[Parameter, ...], *, is_method: bool) -> Metrics:
    language, definition = function.language, function.definition
    marks, nested = landmarks(function, _kinds(language))
    not_code = [
        mark.node
        for mark in marks
        if mark.kind in COMMENTS or (language.docstrings and is_docstring(mark.node))
    ]
    # As in ripwire, a nested function counts in its owner too. A wrapper with no name would then be as
    # large as its file, and ripwire has no number for it to match, so it counts only what is its own.
    if definition.name_node is None:
        marks = [mark for mark in marks if not mark.nested]
        not_code.extend(nested)
    scored = complexity.kinds(language)
    # A literal is no level of itself.
    counted = [mark for mark in marks if mark.kind in scored and mark.node != definition.inner]
    branching, nesting = complexity.count(language, counted)
    costs = tuple(Cost(each.line, 1, f"parameter {each.name}") for each in parameters)
    return Metrics(
        complexity=branching,
        nesting=nesting,
        params=Count(len(parameters), ripwire_count(definition.span), costs),
        verbosity=verbosity.count(function, not_code, marks, nested),
        masks=tuple(masks(function, marks)),
        placeholders=placeholders(function, marks, nested, is_method),
    )
