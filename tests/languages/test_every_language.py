import re
from pathlib import Path

import pytest

from ripwire_action.kinds import KINDS
from ripwire_action.languages import LANGUAGES
from ripwire_action.symbols import syntax
from tests.languages.sources import TOTAL, functions, path_in, read

PAGE = Path(__file__).parents[2] / "docs" / "languages.md"
# These follow from the syntax tree or from git alone. The others go by names or by patterns.
EXACT = ("complexity", "nesting", "params", "verbosity", "short-horizon-churn")


def support(language, kind):
    # Declared as openly as the language allows: in C and C++, that is in a header.
    path = "a.h" if language.family == "c" else path_in(language.name)
    file = read(path, TOTAL[language.name])
    (total,) = functions(file)
    present = {
        "params": file.parameters(total),
        "error-masking": language.handlers,
        "api-surface": total.visibility == "public",
    }
    if not present.get(kind, True):
        return "absent"
    return "exact" if kind in EXACT else "heuristic"


def table():
    rows = [["Language", "Extensions", *(f"`{kind}`" for kind in KINDS)], ["---"] * (len(KINDS) + 2)]
    for language in LANGUAGES.values():
        extensions = " ".join(f"`{each}`" for each in language.extensions)
        rows.append([language.title, extensions, *(support(language, kind) for kind in KINDS)])
    return "".join(f"| {' | '.join(row)} |\n" for row in rows)


def test_the_table_in_the_docs_is_current():
    assert table() in PAGE.read_text(), f"Replace the table in {PAGE.name} with:\n\n{table()}"


def test_the_same_growth_gates_in_every_language(repo, check):
    def files(repeats):
        return {
            f"{name}/{path_in(name)}": re.sub(
                r"(?m)^ +if .*\n( {12}.*\n)?", lambda line: line[0] * repeats, source
            )
            for name, source in TOTAL.items()
        }

    repo.change(files(1), files(7))
    found = [each for each in check()["findings"] if each["kind"] == "complexity"]
    assert {each["path"]: (each["was"], each["now"], each["state"]) for each in found} == dict.fromkeys(
        files(1), (4, 22, "gating")
    )


@pytest.mark.parametrize("language", LANGUAGES.values(), ids=LANGUAGES)
def test_a_table_names_only_node_types_of_its_grammar(language):
    grammar = syntax.grammar_of(language)
    named = {
        *language.literals,
        *language.labels,
        *language.calls,
        *language.branches,
        *language.missed_branches,
        *language.missed_clauses,
        *language.handlers,
        *language.definitions,
    }
    # TypeScript inherits the one name that its grammar spells differently.
    unknown = {kind for kind in named if not grammar.id_for_node_kind(kind, True)}
    assert unknown == ({"field_definition"} if language.name in ("typescript", "tsx") else set())
