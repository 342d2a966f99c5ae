"""Code that looks like other code for a good reason."""

import re

from ripwire_action.kinds.hooks import implements, marks
from ripwire_action.languages.nodes import COMMENTS, text
from ripwire_action.model.symbols import Symbol
from ripwire_action.scan.bodies import LITERAL, Body, swapped_names
from ripwire_action.scan.reach import owner_of
from ripwire_action.symbols.parse import SourceFile
from ripwire_action.symbols.tokens import is_docstring

_PLATFORM = (
    r"(?i)(?<![a-z])(unix|posix|windows|win(32|64)?|linux|darwin|mac(os)?|osx|ios|android|\w*bsd|solaris"
    r"|wasm|wasi|jvm|native|x86|x64|amd64|arm(64)?|aarch64)(?![a-z])"
)
# Code that must stand alone, or must not change when its source does.
_STANDALONE = r"(?i)(^|/)(examples?|samples?|demos?|docs?|bench\w*|migrat(e|ions)|templates?|v\d\w*)/"
_TEST_CASE = r"(?i)_?(test|bench|fuzz|example|should)"
_TEST_MARK = r"^(@|#?\[)[\w:.]*([tT]est|bench|Fact|Theory)"
_BOILERPLATE_TOKENS = 100


def is_test_case(file: SourceFile, symbol: Symbol) -> bool:
    """For test code: it is a test or part of one, not a helper. Tests repeat themselves to stay plain."""
    is_marked = any(re.search(_TEST_MARK, text(mark)) for mark in marks(file.node(symbol)))
    owner = owner_of(file, symbol)
    is_nested = owner is not None and owner.form == "function"
    return symbol.anonymous or is_nested or is_marked or bool(re.match(_TEST_CASE, symbol.name))


def is_idiom(body: Body) -> bool:
    """It decides nothing: a wrapper, a literal, or a list of assignments."""
    if body.file.metrics(body.symbol).complexity.value:
        return False
    is_call_free = b"(" not in body.tokens and body.symbol.language not in ("bash", "ruby")
    return _statements(body) < 2 or (is_call_free and not {b"*", b"/", b"+", b"-"} & set(body.tokens))


def are_other_tables(copy: Body, original: Body) -> bool:
    """One statement many times over has any table's shape, so there the entries must be alike too."""
    runs = {copy.shape[start : start + 6] for start in range(len(copy.shape))}
    if len(runs) >= min(len(copy.shape) * 0.4, 60):
        return False
    entries, others = (
        body.names
        | {token for token, letter in zip(body.tokens, body.shape, strict=True) if letter == LITERAL}
        for body in (copy, original)
    )
    return len(entries & others) < 0.8 * len(entries)


def are_variants(copy: Symbol, original: Symbol) -> bool:
    """Overloads, or one function written once for each platform or build."""
    if copy.name != original.name:
        return False
    if copy.path == original.path:
        return copy.owners == original.owners or _neutral(copy.full_name) == _neutral(original.full_name)
    # Two functions of one name in a Go package cannot be built together.
    is_one_package = (
        copy.language == "go" and copy.path.rpartition("/")[0] == original.path.rpartition("/")[0]
    )
    return (is_one_package and copy.owners == original.owners) or _neutral(copy.path) == _neutral(
        original.path
    )


def excuse(copy: Body, original: Body) -> bool:
    """Whether sharing the code would be no clear gain, so that the copy is only worth a mention."""
    one, other = copy.symbol, original.symbol
    if _standalone(one.path) != _standalone(other.path):
        return True
    swapped = swapped_names(copy, original)
    if swapped > max(2, len(copy.names) // 5) or (swapped and _has_other_text(copy, original)):
        return True
    is_short = len(copy.shape) < _BOILERPLATE_TOKENS
    return is_short and one.name == other.name and implements(copy.file, one)


def _has_other_text(copy: Body, original: Body) -> bool:
    """Most of its strings are its own: one frame, such as a command's definition, filled in anew."""
    strings = {token for token in copy.tokens if len(token) > 4 and token.endswith((b'"', b"'", b"`"))}
    own = strings.difference(original.tokens)
    return len(own) > 1 and 2 * sum(map(len, own)) > sum(map(len, strings))


def _standalone(path: str) -> str:
    """The example, migration or API version that the file belongs to."""
    match = re.search(_STANDALONE, path)
    if not match:
        return ""
    return path[: match.end()] if re.match(r"v\d", match[2]) else path


def _neutral(name: str) -> str:
    return re.sub(_PLATFORM, "", name)


def _statements(body: Body) -> int:
    node = body.node
    while True:
        inside = [
            each for each in node.named_children if each.type not in COMMENTS and not is_docstring(each)
        ]
        if not re.search(r"block|body|statement_list|statements|compound", node.type):
            return 1
        if len(inside) != 1:
            return len(inside)
        node = inside[0]
