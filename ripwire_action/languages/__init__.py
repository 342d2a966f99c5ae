"""The languages that are measured: one table each, read by `symbols`."""

from ripwire_action.languages.bash import BASH
from ripwire_action.languages.c import C
from ripwire_action.languages.cpp import CPP
from ripwire_action.languages.csharp import CSHARP
from ripwire_action.languages.go import GO
from ripwire_action.languages.java import JAVA
from ripwire_action.languages.javascript import JAVASCRIPT
from ripwire_action.languages.kotlin import KOTLIN
from ripwire_action.languages.language import Language
from ripwire_action.languages.php import PHP
from ripwire_action.languages.python import PYTHON
from ripwire_action.languages.ruby import RUBY
from ripwire_action.languages.rust import RUST
from ripwire_action.languages.swift import SWIFT
from ripwire_action.languages.typescript import TSX, TYPESCRIPT

__all__ = ["LANGUAGES", "Language", "language_of"]

_ALL = (PYTHON, JAVASCRIPT, TYPESCRIPT, TSX, GO, RUST, JAVA, KOTLIN, C, CPP, CSHARP, RUBY, PHP, SWIFT, BASH)
LANGUAGES = {language.name: language for language in _ALL}
_BY_EXTENSION = {extension: language for language in LANGUAGES.values() for extension in language.extensions}


def language_of(path: str) -> Language | None:
    return _BY_EXTENSION.get(path[path.rfind(".") :].lower())
