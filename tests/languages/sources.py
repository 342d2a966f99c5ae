"""Small sources, and ways to read them."""

from textwrap import dedent

from ripwire_action.languages import LANGUAGES
from ripwire_action.symbols.parse import SourceFile, parse

_SCRIPT = "export function total(a, b) {\n  while (a) {\n    if (a && b) { go(); }\n  }\n}\n"
_BRACES = "  while (a) {\n    if (a && b) { go(); }\n  }\n}\n"

# The same function in each language: a loop, and in it a branch on two conditions.
TOTAL = {
    "python": "def total(a, b):\n    while a:\n        if a and b:\n            go()\n",
    "javascript": _SCRIPT,
    "typescript": _SCRIPT,
    "tsx": _SCRIPT,
    "go": "package p\nfunc Total(a bool, b bool) {\n  for a {\n    if a && b { run() }\n  }\n}\n",
    "rust": "pub fn total(a: bool, b: bool) {\n  while a {\n    if a && b { go(); }\n  }\n}\n",
    "java": f"public class K {{\npublic void total(boolean a, boolean b) {{\n{_BRACES}}}\n",
    "kotlin": f"fun total(a: Boolean, b: Boolean) {{\n{_BRACES}",
    "c": f"void total(int a, int b) {{\n{_BRACES}",
    "cpp": f"void total(int a, int b) {{\n{_BRACES}",
    "csharp": f"public class K {{\npublic void Total(bool a, bool b) {{\n{_BRACES}}}\n",
    "ruby": "def total(a, b)\n  while a\n    if a && b then go end\n  end\nend\n",
    "php": "<?php\nfunction total($a, $b) {\n  while ($a) {\n    if ($a && $b) { go(); }\n  }\n}\n",
    "swift": "public func total(a: Bool, b: Bool) {\n  while a {\n    if a && b { go() }\n  }\n}\n",
    "bash": "total() {\n  while a; do\n    if [[ $a && $b ]]; then go; fi\n  done\n}\n",
}


def path_in(language):
    return "a" + LANGUAGES[language].extensions[0]


def read(path, source):
    file = parse(path, dedent(source).encode())
    assert isinstance(file, SourceFile), file
    return file


def functions(file):
    return [symbol for symbol in file.symbols if symbol.form == "function"]


def metrics(path, source):
    """Those of the first function."""
    file = read(path, source)
    return file.metrics(functions(file)[0])
