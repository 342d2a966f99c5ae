"""Code that looks like other code for a good reason."""

import re

from ripwire_action.kinds.hooks import implements, marks
from ripwire_action.languages.nodes import COMMENTS, text
from ripwire_action.model.symbols import Symbol
from ripwire_action.scan.bodies import LITERAL, Body, swapped_names
from ripwire_action.scan.reach import owner_of
from ripwire_action.symbols.parse import SourceFile
from ripwire_action.symbols.roles import is_aside
from ripwire_action.symbols.tokens import is_docstring

_PLATFORM = (
    r"(?i)(?<![a-z])(unix|posix|windows|win(32|64)?|cygwin|linux|darwin|mac(os)?|osx|ios|android|[a-z]*bsd"
    r"|solaris|sunos|aix|haiku|kqueue|epoll|wasm|wasi|jvm|native|x86|x64|amd64|arm(64)?|aarch64)(?![a-z])"
)
# Code that must not change when its source does.
_STANDALONE = r"(?i)(^|[/.])(migrat(e|ions)|v\d\w*)/"
_TEST_CASE = r"(?i)_?(test|bench|fuzz|example|should)"
_TEST_MARK = r"^(@|#?\[)[\w:.]*([tT]est|bench|Fact|Theory)"
# Each type spells these out over its own fields.
_PER_TYPE = r"(?i)_*(equals?|eq|(get)?hash(code)?|to_?string|repr|compare_?to|clone)_*"
_BOILERPLATE_TOKENS = 100
# One plain loop fills this many, so there another call means other work.
_LOOP_TOKENS = 60


def is_test_case(file: SourceFile, symbol: Symbol) -> bool:
    """For test code: it is a test or part of one, not a helper. Tests repeat themselves on purpose."""
    is_marked = any(re.search(_TEST_MARK, text(mark)) for mark in marks(file.node(symbol)))
    # In Rust, the owner is the module that marks it as a test.
    owner = owner_of(file, symbol) if symbol.language == "rust" else None
    is_member = bool(symbol.owners) and not (owner and owner.form == "type")
    return symbol.anonymous or is_member or is_marked or bool(re.match(_TEST_CASE, symbol.name))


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
    if not _platforms(other.path) <= _platforms(one.path):
        return True
    if _does_other_work(copy, original) or _is_refilled(copy, original):
        return True
    return one.name == other.name and _is_boilerplate(copy)


def _is_boilerplate(body: Body) -> bool:
    if body.symbol.owners and re.fullmatch(_PER_TYPE, body.symbol.name):
        return True
    return len(body.shape) < _BOILERPLATE_TOKENS and implements(body.file, body.symbol)


def _does_other_work(copy: Body, original: Body) -> bool:
    """Many of its names are not the original's, or much of what it calls is not."""
    swapped = swapped_names(copy, original)
    uses = [token in original.names for token in copy.tokens if token in copy.names]
    is_much = uses.count(False) > max(3, 0.4 * len(uses)) or len(copy.shape) < _LOOP_TOKENS
    return swapped > max(2, len(copy.names) // 5) or (swapped > 0 and is_much)


def _is_refilled(copy: Body, original: Body) -> bool:
    """One frame, such as the definition of a command or a flag, filled in with other text."""
    strings, others = (
        {token for token in body.tokens if len(token) > 3 and token.endswith((b'"', b"'", b"`"))}
        for body in (copy, original)
    )
    own = strings - others
    if not others - strings or 2 * sum(map(len, own)) <= sum(map(len, strings)):
        return False
    # Go checks each error and each optional value, which decides nothing.
    decisions = len(copy.file.metrics(copy.symbol).complexity.costs) - copy.text.count(b"!= nil")
    return decisions < 1 or (len(own) > 1 and swapped_names(copy, original) > 0)


def _standalone(path: str) -> str:
    """The example, migration or API version that the file belongs to."""
    if is_aside(path):
        return path
    match = re.search(_STANDALONE, path)
    if not match:
        return ""
    return path[: match.end()] if re.match(r"v\d", match[2]) else path


def _platforms(path: str) -> set[str]:
    return {match[0].lower() for match in re.finditer(_PLATFORM, path)}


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
