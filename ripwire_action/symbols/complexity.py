"""Cognitive complexity and nesting, by ripwire's rules, which go by node type in every language."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from functools import cache
from typing import TYPE_CHECKING, NamedTuple

from ripwire_action.languages.language import Language
from ripwire_action.model.symbols import Cost, Count
from ripwire_action.symbols.syntax import first_line
from ripwire_action.symbols.walker import Landmark

if TYPE_CHECKING:
    from tree_sitter import Node

_IFS = ("if_statement", "if_expression")
# Each costs one more than its depth, and deepens all that it holds.
_BRANCHES = {
    **dict.fromkeys(_IFS, "if"),
    **dict.fromkeys(("for_statement", "for_range_loop", "for_in_statement", "for_expression"), "for"),
    **dict.fromkeys(("while_statement", "while_expression"), "while"),
    **dict.fromkeys(("switch_statement", "switch_expression"), "switch"),
    **dict.fromkeys(("conditional_expression", "ternary_expression"), "conditional expression"),
    "foreach_statement": "foreach",
    "do_statement": "do",
    "loop_expression": "loop",
    "match_expression": "match",
    "catch_clause": "catch",
    "except_clause": "except",
}
# Each costs one.
_CLAUSES = {"else_clause": "else", "elif_clause": "elif", "elsif": "elsif"}
# Each costs nothing, and deepens all that it holds.
_CLOSURES = {"lambda": "lambda", "lambda_expression": "lambda", "closure_expression": "closure"}
# A run of one operator costs one.
_BOOLEANS = {
    *("binary_expression", "boolean_operator", "binary", "conjunction_expression", "disjunction_expression"),
    *("and_pattern", "or_pattern", "fold_expression", "constraint_conjunction", "constraint_disjunction"),
}
_OPERATORS = ("&&", "||", "and", "or")
_RIPWIRE_MAX_NESTING = 255


@cache
def kinds(language: Language) -> set[str]:
    own = (*language.branches, *language.missed_branches, *language.missed_clauses)
    return {*_BRANCHES, *_CLAUSES, *_CLOSURES, *_BOOLEANS, *own}


def count(language: Language, marks: Sequence[Landmark]) -> tuple[Count, Count]:
    """Complexity, and nesting. The costs of nesting are the levels of the first deepest place."""
    ours, theirs = (_Score(rules, marks) for rules in _rules(language))
    their_depth = min(max(len(theirs.deepest), theirs.keyword_depth), _RIPWIRE_MAX_NESTING)
    return (
        Count(ours.total, theirs.total, tuple(ours.costs)),
        Count(len(ours.deepest), their_depth, tuple(ours.deepest)),
    )


class _Rules(NamedTuple):
    branches: Mapping[str, str]
    clauses: Mapping[str, str]
    # Swift's grammar alone says "op".
    operator_fields: tuple[str, ...]


@cache
def _rules(language: Language) -> tuple[_Rules, _Rules]:
    """Ours, and ripwire's."""
    seen = {**_BRANCHES, **language.branches}
    real = {kind: name for kind, name in seen.items() if kind not in language.false_branches}
    ours = _Rules(
        {**real, **language.missed_branches}, {**_CLAUSES, **language.missed_clauses}, ("operator", "op")
    )
    return ours, _Rules(seen, _CLAUSES, ("operator",))


class _Score:
    def __init__(self, rules: _Rules, marks: Sequence[Landmark]) -> None:
        self.branches, self.clauses, self.operator_fields = rules
        self.costs: list[Cost] = []
        self.deepest: list[Cost] = []
        # ripwire takes Python's keyword `lambda` for a second closure inside the first.
        self.keyword_depth = 0
        self._levels: list[Cost] = []
        self._ends: list[int] = []
        for mark in marks:
            self._leave(mark.node.start_byte)
            self._score(mark)
        self._keep_if_deepest()
        self.total = sum(cost.amount for cost in self.costs)

    def _keep_if_deepest(self) -> None:
        if len(self._levels) > len(self.deepest):
            self.deepest = self._levels.copy()

    def _leave(self, offset: int) -> None:
        while self._ends and self._ends[-1] <= offset:
            self._keep_if_deepest()
            self._ends.pop()
            self._levels.pop()

    def _deepen(self, node: Node, name: str) -> None:
        self._ends.append(node.end_byte)
        self._levels.append(Cost(first_line(node), 1, f"{name}, level {len(self._ends)}"))

    def _score(self, mark: Landmark) -> None:
        kind, node = mark.kind, mark.node
        if kind in self.branches:
            self._branch(mark)
        elif kind in self.clauses:
            chained = any(each.type in _IFS for each in node.named_children)
            self.costs.append(Cost(first_line(node), 1, "else if" if chained else self.clauses[kind]))
        elif kind in _CLOSURES:
            self._deepen(node, _CLOSURES[kind])
            if node.children[0].type == "lambda":
                self.keyword_depth = max(self.keyword_depth, len(self._ends) + 1)
        elif kind in _BOOLEANS and (operator := self._operator(node)):
            outer = self._operator(mark.parent)
            if not outer or outer.type != operator.type:
                self.costs.append(Cost(first_line(operator), 1, operator.type))

    def _branch(self, mark: Landmark) -> None:
        line, name, depth = first_line(mark.node), self.branches[mark.kind], len(self._ends)
        if mark.kind in _IFS and mark.parent.type in self.clauses:
            return
        if mark.kind in _IFS and mark.parent.type in _IFS:
            before = mark.node.prev_sibling
            self.costs.append(Cost(line, 1, "else if" if before and before.type == "else" else "if"))
            return
        self.costs.append(Cost(line, 1 + depth, f"{name}, nested {depth} deep" if depth else name))
        self._deepen(mark.node, name)

    def _operator(self, node: Node) -> Node | None:
        operators = filter(None, map(node.child_by_field_name, self.operator_fields))
        return next((each for each in operators if each.type in _OPERATORS), None)
