"""The languages that are measured: one table each, read by `symbols`."""

from ripwire_action.languages.go import GO
from ripwire_action.languages.javascript import JAVASCRIPT
from ripwire_action.languages.language import Language
from ripwire_action.languages.python import PYTHON
from ripwire_action.languages.rust import RUST
from ripwire_action.languages.typescript import TSX, TYPESCRIPT

__all__ = ["LANGUAGES", "Language", "language_of"]

LANGUAGES = {language.name: language for language in (PYTHON, JAVASCRIPT, TYPESCRIPT, TSX, GO, RUST)}
_BY_EXTENSION = {extension: language for language in LANGUAGES.values() for extension in language.extensions}


def language_of(path: str) -> Language | None:
    return _BY_EXTENSION.get(path[path.rfind(".") :].lower())
