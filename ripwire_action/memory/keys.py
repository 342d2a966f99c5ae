"""ripwire's hashes: the identity of a row, and the content id that follows a rename."""

import os
import re
from collections.abc import Iterable
from functools import cache, lru_cache, reduce

from ripwire_action.model.findings import Measure
from ripwire_action.model.symbols import Symbol

_BASIS = 0xCBF29CE484222325
_PRIME = 0x100000001B3
_MASK = 2**64 - 1
_INVERSE = pow(_PRIME, -1, 2**64)
_SPACES = bytes.maketrans(b"\t\r", b"  ")


def fnv1a(data: bytes, state: int = _BASIS) -> int:
    for byte in data:
        state = (state ^ byte) * _PRIME & _MASK
    return state


def before(data: bytes, state: int) -> int:
    """The state that hashing `data` turns into `state`: each step of FNV-1a can be undone."""
    for byte in reversed(data):
        state = (state * _INVERSE & _MASK) ^ byte
    return state


def low_bytes(data: bytes) -> bytes:
    """For each low byte of a state, the one that hashing `data` leaves."""
    return reduce(bytes.translate, map(_low_step, data), bytes(range(256)))


@cache
def _low_step(byte: int) -> bytes:
    return bytes(fnv1a(bytes([byte]), state) % 256 for state in range(256))


def hash_text(text: str) -> str:
    return f"{fnv1a(os.fsencode(text)):016x}"


@lru_cache(maxsize=256)
def _after_path(path: str) -> int:
    return fnv1a(os.fsencode(path) + b"\0")


def key_of(path: str, scope: str, name: str) -> str:
    state = fnv1a(os.fsencode(f"{scope}\0{name}"), _after_path(path))
    return f"{state:016x}"


def id_of(path: str, scope: str, name: str) -> str:
    return f"{path}::{scope}::{name}" if scope else name


def group_key(members: Iterable[str]) -> str:
    return hash_text("".join(f"{id}\n" for id in sorted(members, key=os.fsencode)))


def symbol_key(symbol: Symbol) -> str:
    return key_of(symbol.path, symbol.scope, symbol.name)


def ripwire_id(symbol: Symbol) -> str:
    return id_of(symbol.path, symbol.scope, symbol.name)


def scopes(symbol: Symbol) -> tuple[str, ...]:
    """The scope that we write, and for a Go method the empty one that ripwire wrote up to v0.6.5."""
    return (symbol.scope, "") if symbol.scope and symbol.language == "go" else (symbol.scope,)


def keys_at(symbol: Symbol, path: str) -> list[str]:
    """The keys that the symbol would have in a file at `path`, ours first."""
    return [key_of(path, scope, symbol.name) for scope in scopes(symbol)]


def legacy_keys(symbol: Symbol) -> list[str]:
    """Early ripwire hashed the id, which for an unscoped symbol holds no path."""
    return list(map(hash_text, ids(symbol)))


def ids(symbol: Symbol) -> list[str]:
    return [id_of(symbol.path, scope, symbol.name) for scope in scopes(symbol)]


def copy_keys(copy: Symbol, original: Symbol) -> list[str]:
    """Ours first, then the one with Go's older scopes."""
    return list(dict.fromkeys(group_key((ids(copy)[form], ids(original)[form])) for form in (0, -1)))


def measure_key(measure: Measure) -> str:
    return copy_keys(measure.symbol, measure.original)[0] if measure.original else symbol_key(measure.symbol)


def measure_token(measure: Measure) -> str:
    """With no magnitude to tell them apart, the origin does."""
    return f"{measure.kind}:{measure.origin}" if measure.was == measure.now == 0 else measure.kind


def content_id(symbol: Symbol) -> str:
    return hash_content(symbol.name, symbol.source)


@lru_cache(maxsize=4096)
def hash_content(name: str, source: bytes) -> str:
    lines = (line.strip(b" ") for line in re.sub(rb"  +", b" ", source.translate(_SPACES)).split(b"\n"))
    text = b"".join(line + b"\n" for line in lines if line and b"ripwire-ack:" not in line)
    return f"{fnv1a(_unnamed(text, os.fsencode(name))):016x}"


def _unnamed(text: bytes, name: bytes) -> bytes:
    """Compiling a regex for each name would take longer than the hash."""
    parts, done, start = [], 0, 0
    while name and (start := text.find(name, start)) >= 0:
        end = start + len(name)
        if re.search(rb"\w", text[start - 1 : start] + text[end : end + 1]):
            start += 1
        else:
            parts.append(text[done:start])
            done = start = end
    return b"\x01".join([*parts, text[done:]])
