"""Functions that something outside the repository's text may call: the language, a framework, a registry."""

from __future__ import annotations

import re
from collections.abc import Iterator
from functools import lru_cache
from typing import TYPE_CHECKING

from ripwire_action.languages.nodes import COMMENTS, modifiers, text
from ripwire_action.model.symbols import Symbol
from ripwire_action.scan.reach import owner_of
from ripwire_action.symbols.parse import SourceFile

if TYPE_CHECKING:
    from tree_sitter import Node

_ANYWHERE = r"main|Main|init|deinit|constructor|_|_\w+_|operator\b.*|.*[^\w$#?!=-].*|\W+"
_BY_FAMILY = {
    "python": r"_(asdict|replace|make|fields|_\w+__)|(pytest|visit|do)_\w+|setup|teardown",
    "javascript": r"_(read|write|writev|final|flush|transform|destroy|construct)",
    "java": r"readObject(NoData)?|writeObject|readResolve|writeReplace|finalize",
    "csharp": (
        r"Awake|Start|Reset|(Fixed|Late)?Update|On[A-Z]\w+|(Page|Application|Session)_\w+|Deconstruct"
        r"|ShouldSerialize\w+|PrintMembers|Get(Async)?Enumerator|GetAwaiter|Dispose"
    ),
    "ruby": (
        r"initialize\w*|method_(missing|added|removed)|respond_to_missing\?|const_missing|inherited|included|extended|prepended"
        r"|marshal_\w+|to_\w+|coerce|each|call|(on|after|before|around)_\w+"
    ),
    "php": r"__\w+",
    "swift": r"subscript|callAsFunction|build[A-Z]\w+|appendInterpolation",
    "bash": r"command_not_found_handle",
    # A macro that defines a body, such as `TEST(suite, name) {`, registers it.
    "c": r"[A-Z][A-Z\d_]+|_start",
}
_PASTING = ("c", "rust", "bash")
_MOST_MARKS = 200
_MARKS = ("decorator", "attribute", "annotation")
# These change how a function is compiled or called, and hand it to nobody.
_INERT = (
    r"(@|#?\[)\s*(\w+\.)*(staticmethod|classmethod|(cached_)?property|(lru_)?cache|(async)?contextmanager"
    r"|overload|final|inline|cold|cfg|doc|must_use|track_caller|allow(?!.*(dead_code|unused))|Nullable"
    r"|Non[Nn]ull|NotNull|Suppress(Warnings)?(?!.*unused)|SafeVarargs|Throws|Synchronized|discardableResult"
    r"|CanIgnoreReturnValue|Deprecated|VisibleForTesting|MainActor|available|MethodImpl|nodiscard)\b"
)
_MODIFIER = rb"\b(override|virtual|operator|extern|partial|dynamic|export\s+default)\b"
_DIRECTIVE = r"//(export |go:(linkname|wasmexport))|nolint:.*(unused|deadcode)"
_PREFIX = rb"""["'`](\w+)(?:["'`] *[+.]|%s|[#$]?\{|\$)"""
_SUFFIX = rb"""(?:[+.] *["']|%s|\})(\w+)["'`]"""


def is_hook(file: SourceFile, symbol: Symbol) -> bool:
    by_family = _BY_FAMILY.get(file.language.family)
    if symbol.anonymous or symbol.name in symbol.owners[-1:] or not symbol.name.isascii():
        return True
    if re.fullmatch(_ANYWHERE, symbol.name) or (by_family and re.fullmatch(by_family, symbol.name)):
        return True
    if symbol.path.endswith(".pyi") or _has_another_name(file, symbol):
        return True
    node = file.node(symbol)
    header = file.data[node.start_byte : (file.body(symbol) or node).start_byte]
    return (
        bool(re.search(_MODIFIER, header.partition(symbol.name.encode() + b"(")[0]))
        or any(_hands_it_over(mark) for mark in marks(node))
        or _is_defined_by_macro(file, symbol, node)
        or implements(file, symbol)
        or _has_computed_name(file, symbol)
    )


def implements(file: SourceFile, symbol: Symbol) -> bool:
    """It plainly fills a place that a trait, a base class or the reader of an object has set."""
    node = file.node(symbol)
    holder = node.parent
    block = holder.parent if holder else None
    if (holder and holder.type == "object") or (block and block.child_by_field_name("trait")):
        return True
    if any(child.type == "explicit_interface_specifier" for child in node.children):
        return True
    if "override" in modifiers(node) or any(
        "Override" in text(mark) for mark in marks(node) if mark.type not in COMMENTS
    ):
        return True
    calls_base = rb"\b(super(\(.*\))?|base)\.%b\b" % re.escape(symbol.name.encode())
    return bool(re.search(rb"\bsuper\b" if symbol.language == "ruby" else calls_base, symbol.source))


def may_override(file: SourceFile, symbol: Symbol) -> bool:
    """Its type has a base or an interface, which may lie outside the repository and call it."""
    if not symbol.owners:
        return False
    # Only in these can a private method override another.
    if symbol.visibility == "private" and file.language.family not in ("python", "ruby", "javascript", "c"):
        return False
    owner = owner_of(file, symbol)
    if owner is None or symbol.language in ("go", "ruby"):
        return True
    header = re.split(rb"[{\n]" if symbol.language == "python" else rb"\{", owner.source, maxsplit=1)[0]
    bases = rb"\(" if symbol.language == "python" else rb"extends|implements|interface|trait|:"
    return owner.form == "type" and bool(re.search(bases, header))


def prefixes(symbol: Symbol) -> list[bytes]:
    """What a base class may complete to this method's name, as in `getattr(self, "_print_" + kind)`."""
    if not symbol.owners or symbol.language not in ("python", "ruby", "php", "javascript", "typescript"):
        return []
    name = symbol.name.encode()
    return [name[: part.end()] for part in re.finditer(rb"[^_]_(?=.)", name)]


def marks(node: Node) -> Iterator[Node]:
    """Its decorators, attributes and annotations, and the comments above it."""
    for child in node.children:
        inside = child.children if child.type == "modifiers" else [child]
        yield from (each for each in inside if _is_mark(each))
    before = node.prev_named_sibling
    # Each step back walks all the siblings before it.
    for _ in range(_MOST_MARKS):
        if not before or not (_is_mark(before) or before.type in COMMENTS):
            return
        yield before
        before = before.prev_named_sibling


def _is_mark(node: Node) -> bool:
    return any(word in node.type for word in _MARKS) and node.type != "type_annotation"


def _hands_it_over(mark: Node) -> bool:
    if mark.type in COMMENTS:
        return bool(re.search(_DIRECTIVE, text(mark)))
    return not re.match(_INERT, text(mark))


def _has_another_name(file: SourceFile, symbol: Symbol) -> bool:
    """Kotlin, templates and serialisers know Java's `getTotal` as `total`."""
    is_accessor = file.language.name == "java" and re.match(r"(get|set|is)[A-Z]", symbol.name)
    return bool(is_accessor) and symbol.visibility != "private"


def _is_defined_by_macro(file: SourceFile, symbol: Symbol, node: Node) -> bool:
    """Such a body has no return type. This covers every one of ripwire's `register_macros`."""
    return file.language.family == "c" and not node.child_by_field_name("type") and symbol.has_body


def _has_computed_name(file: SourceFile, symbol: Symbol) -> bool:
    """Its own file builds names that start or end as this one does."""
    name = symbol.name.encode()
    starts, ends = _name_pieces(file)
    if file.language.family in _PASTING:
        return any(name.startswith(each) for each in starts)
    parts = [part.start() for part in re.finditer(rb"(?<=_)|_|[A-Z]", name) if part.start()]
    return any(name[:part] in starts or name[part:] in ends for part in parts)


# It is asked once for each function of a file.
@lru_cache(maxsize=2)
def _name_pieces(file: SourceFile) -> tuple[set[bytes], set[bytes]]:
    """The starts and the ends from which the file builds names."""
    if file.language.family in _PASTING:
        return set(re.findall(rb"\b(\w+_) *(?:##|\$)", file.data)), set()
    if not re.search(rb"getattr|globals\(|locals\(|send\b|[mM]ethod|this\[|->[{$]|call_user", file.data):
        return set(), set()
    return set(re.findall(_PREFIX, file.data)), set(re.findall(_SUFFIX, file.data))
