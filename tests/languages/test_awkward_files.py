import random
import subprocess
import sys
from dataclasses import astuple

import pytest

from ripwire_action.languages import LANGUAGES
from ripwire_action.model.symbols import Skipped
from ripwire_action.symbols.parse import parse
from tests.languages.sources import TOTAL, functions, metrics, path_in, read

SOURCE = "def café(a):\n    # déjà vu\n    if a:\n        return 'é'\n"


def everything(data):
    file = parse("a.py", data)
    return file.lines, [(astuple(each), file.metrics(each), file.shape(each)) for each in file.symbols]


@pytest.mark.parametrize(
    "data",
    [
        SOURCE.encode("utf-8-sig"),
        SOURCE.encode("latin-1"),
        SOURCE.replace("\n", "\r\n").encode(),
        SOURCE[:-1].encode(),
    ],
    ids=["BOM", "Latin-1", "CRLF", "no final newline"],
)
def test_a_file_as_people_save_it_gives_the_clean_result(data):
    assert everything(data) == everything(SOURCE.encode())
    assert parse("a.py", data).symbols[0].name == "café"


@pytest.mark.parametrize(
    ("path", "data", "why"),
    [
        ("a.py", SOURCE.encode("utf-16"), "UTF-16"),
        ("a.py", b"\n" * ((4 << 20) + 1), "larger than 4 MiB"),
        ("a.js", b"function f() {" * 3000 + b"}" * 3000, "nested in more than 200"),
        ("a.js", b"{" * 3000 + b"function f() {}" + b"}" * 3000, "nested more than 2000"),
        (
            "a.py",
            b"".join(b" " * depth + b"if a:\n" for depth in range(600)) + b" " * 600 + b"'a'",
            "indentation",
        ),
    ],
    ids=["UTF-16", "size", "owners", "depth", "indentation"],
)
def test_a_file_past_a_limit_is_named_with_the_reason(path, data, why):
    skipped = parse(path, data)
    assert isinstance(skipped, Skipped)
    assert skipped.path == path
    assert why in skipped.why


def test_code_deeper_than_pythons_stack_is_measured():
    source = "function f() {" + "if (a) {" * 3000 + "}" * 3001
    nesting = metrics("a.js", source).nesting
    assert (nesting.value, nesting.ripwire) == (3000, 255)
    file = read("a.js", source)
    assert file.shape(file.symbols[0]).count(b"if") == 3000


def test_functions_are_measured_around_a_syntax_error():
    file = read("a.js", "function f() {\n x(1 2)\n if (a) {}\n}\nfunction g() { if (a) {} }")
    assert file.error_lines == [range(2, 3)]
    found = [(file.is_broken(each), file.metrics(each).complexity.value) for each in file.symbols]
    assert found == [(True, 1), (False, 1)]


@pytest.mark.parametrize("language", LANGUAGES)
def test_the_counts_of_mangled_code_add_up_within_its_lines(language):
    chance = random.Random(language)
    pieces = [*TOTAL[language].replace("(", " ( ").split(" "), *"(){}[]<>,:=\"'\n", "catch", "class", "=>"]
    for _ in range(150):
        words = TOTAL[language].split(" ")
        for _ in range(chance.randint(1, 4)):
            start = chance.randrange(len(words))
            words[start : start + chance.randint(0, 1)] = chance.choices(pieces, k=chance.randint(0, 3))
        file = parse(path_in(language), " ".join(words).encode())
        for symbol in functions(file):
            found = file.metrics(symbol)
            assert file.shape(symbol)
            for count in (found.complexity, found.nesting, found.params, found.verbosity):
                assert sum(cost.amount for cost in count.costs) == count.value
                assert all(symbol.line <= cost.line <= symbol.end_line for cost in count.costs)


def test_only_the_grammar_in_use_is_loaded():
    program = (
        "import sys; from ripwire_action.symbols.parse import parse\n"
        "for path in ('a.md', 'a.go'):\n"
        "    parse(path, b'')\n"
        "    print([name for name in sys.modules if 'tree_sitter' in name and '.' not in name])"
    )
    output = subprocess.run(
        [sys.executable, "-c", program], check=True, capture_output=True, text=True
    ).stdout
    assert output.splitlines() == ["[]", "['tree_sitter', 'tree_sitter_go']"]
