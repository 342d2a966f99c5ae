"""Which files are tests, fixtures, generated or vendored. Their code does not gate by default."""

import os
import posixpath
import re
from collections.abc import Iterator, Mapping
from functools import cached_property, lru_cache

from ripwire_action.model.record import record
from ripwire_action.model.repository import Tree
from ripwire_action.model.symbols import Role

ATTRIBUTES = ".gitattributes"
CONFIG = ".ripwire_config"
# In one pattern. The time to match grows exponentially with them.
MAX_STARS = 8

# In order of precedence. `vendor` and its like count only at the root: deeper, they often name a feature.
_PATHS: dict[Role, str] = {
    "vendored": (
        r"^(vendor|external|extern|deps)/"
        r"|(^|/)((?i:(third|3rd)[_-]?party)|node_modules|_vendor|vendored|Pods)/"
    ),
    "generated": (
        r"(\.min\.[cm]?js|_pb2(_grpc)?\.pyi?|\.pb(\.gw)?\.(go|cc|h)|\.(g|[Dd]esigner)\.cs)$"
        r"|\.generated\.\w+$|(^|/)((__generated__|[Gg]enerated)/|zz_generated[^/]*$|dist/.*\.[cm]?js$)"
    ),
    "fixture": r"(^|/)([Ff]ixtures?|__fixtures__|__mocks__|testdata|tests?/[^/]*fix)/",
    "test": (
        r"(^|/)([Tt]ests?|__tests__|e2e|regress|[^/]+([._-]tests|Tests|[_-]testing[_-]support)|src/[a-z]+Test)/"
        r"|(^|/)test[_-]?(utils?|helpers?|support)/|(^|/)(test_[^/]*|conftest\.py|tests\.(py|rs)|tests?\.sh)$"
        r"|[._-](unit)?test\.[^/]+$|_tests\.rs$|[._]spec\.[^/]+$"
        r"|[a-z0-9]Tests?\.(java|kt|cs|swift|php)$|(^|/)spec/.*\.rb$"
        r"|(^|/)fuzz(ing|ers?|_targets)?/|[_-]fuzz(er)?\.[^/]+$"
    ),
}
_ASIDE = r"(?i)(^|/)(examples?|samples?|demos?|docs?|bench(es|marks?)?)/"
_LINGUIST: dict[str, Role] = {"linguist-vendored": "vendored", "linguist-generated": "generated"}
_ATTRIBUTE_LINE = re.compile(r'\s*(?:"([^"]*)"|([^\s#]\S*))\s+(.*)')

_HEADER_BYTES = 4096
_LEADING_COMMENTS = re.compile(rb'(?:\s+|<\?php|(?://|#).*|/\*(?s:.*?)\*/|"""(?s:.*?)""")*')
_GENERATED = re.compile(
    rb"@generated\b|<auto-?generated|file is an amalgamation\b|generated\b(?s:.{0,200}?)do not (edit|modify)"
    rb"|do not (edit|modify)\b(?s:.{0,200}?)generated"
    rb"|^\W*(?=auto|(?-i:[A-Z]))(this (file|code) (is|was|has been) )?"
    rb"(auto(matically)?[- ]?)?generated (by|from|with)\b",
    re.IGNORECASE | re.MULTILINE,
)
_MINIFIED_LINE_BYTES = 500


@record
class _Attribute:
    """What one line of a `.gitattributes` says of one role. `exempt` is None for `!linguist-…`."""

    directory: str
    pattern: str
    role: Role
    exempt: bool | None

    @cached_property
    def _regex(self) -> re.Pattern[str] | None:
        from pathspec.patterns.gitignore.spec import GitIgnoreSpecPattern

        if self.pattern.count("*") > MAX_STARS:
            return None
        try:
            regex, _ = GitIgnoreSpecPattern.pattern_to_regex(self.pattern)
            return re.compile(regex) if regex else None
        except (ValueError, re.error):
            return None  # Git, too, passes over a pattern that it cannot read.

    def matches(self, path: str) -> bool:
        if not path.startswith(self.directory) or not self._regex:
            return False
        match = self._regex.search(path.removeprefix(self.directory))
        # Unlike an ignore rule, an attribute on a directory does not reach the files in it.
        return match is not None and not match.groupdict().get("ps_d")

    def __str__(self) -> str:
        state = {True: "is", False: "is not", None: "is not marked as"}[self.exempt]
        return f"{self.directory}{ATTRIBUTES}: {self.pattern} {state} {self.role}"


class Roles:
    """The roles that paths under `root` have. `attributes` are named from the top of the repository."""

    def __init__(self, attributes: Mapping[str, bytes], config: bytes | None, root: str = ".") -> None:
        self._root = root
        outermost_first = sorted(attributes, key=lambda path: (path.count("/"), path))
        self._attributes = [rule for path in outermost_first for rule in _attributes(path, attributes[path])]
        self._vendored = sorted(set(_vendored_paths(config or b"")))
        self._known: dict[str, Role | None] = {}
        self.rules = (
            *map(str, self._attributes),
            *(f"{CONFIG}: {path} is vendored" for path in self._vendored),
        )

    def of(self, path: str) -> Role | None:
        if path not in self._known:
            self._known[path] = next((role for role in _PATHS if self._has(path, role)), None)
        return self._known[path]

    def of_file(self, path: str, data: bytes) -> Role | None:
        """As `of`, but a header or minified text also marks the file as generated."""
        role = self.of(path)
        if role is None and _looks_generated(data) and self._stated(path, "generated") is None:
            return "generated"
        return role

    def _has(self, path: str, role: Role) -> bool:
        stated = self._stated(path, role)
        if stated is not None:
            return stated
        if role == "vendored" and any(_covers(entry, path) for entry in self._vendored):
            return True
        return re.search(_PATHS[role], path) is not None

    def _stated(self, path: str, role: Role) -> bool | None:
        path = path if self._root == "." else f"{self._root}/{path}"
        rules = (rule for rule in reversed(self._attributes) if rule.role == role and rule.matches(path))
        return next((rule.exempt for rule in rules), None)


def is_aside(path: str) -> bool:
    """Whether it is an example, a benchmark or a page's code: it stands alone, and nothing builds on it."""
    # Below a source root, `example` and `demo` name packages.
    folders = re.split(r"(?:^|/)(?:java|kotlin|com|org)/", path)[0] + "/"
    return re.search(_ASIDE, folders) is not None


def read_roles(tree: Tree, root: str = ".") -> Roles:
    """`tree` is the whole repository's, since attributes above `root` reach into it."""
    inside = "" if root == "." else root + "/"
    homes = {path: path.removesuffix(ATTRIBUTES) for path in tree.paths() if path.endswith(ATTRIBUTES)}
    paths = [
        path
        for path, home in homes.items()
        if home[-1:] in "/" and (home.startswith(inside) or inside.startswith(home))
    ]
    return Roles(dict(tree.read_many(paths)), tree.read(inside + CONFIG), root)


def _lines(data: bytes) -> list[str]:
    return [os.fsdecode(line) for line in data.removeprefix(b"\xef\xbb\xbf").splitlines()]


def _attributes(path: str, data: bytes) -> Iterator[_Attribute]:
    directory = path.removesuffix(posixpath.basename(path))
    for match in filter(None, map(_ATTRIBUTE_LINE.match, _lines(data))):
        pattern = match[1] or match[2]
        if not pattern or pattern.startswith(("!", "[attr]")):
            continue
        for word in match[3].split():
            name, _, value = word.lstrip("-!").partition("=")
            if name in _LINGUIST:
                exempt = None if word[0] == "!" else word[0] != "-" and value != "false"
                yield _Attribute(directory, pattern, _LINGUIST[name], exempt)


def _vendored_paths(config: bytes) -> Iterator[str]:
    for line in _lines(config):
        key, _, values = line.partition("=")
        if key.strip() == "vendored_paths":
            paths = (value.strip() for value in values.split(","))
            yield from (path for path in paths if path and not path.startswith("/") and ".." not in path)


def _covers(entry: str, path: str) -> bool:
    return path.startswith(entry) if entry.endswith("/") else path == entry


# It is asked once for each finding in a file.
@lru_cache(maxsize=4)
def _looks_generated(data: bytes) -> bool:
    header = _LEADING_COMMENTS.match(data[:_HEADER_BYTES])
    if header and _GENERATED.search(header[0]):
        return True
    return len(data) > _HEADER_BYTES and len(data) > _MINIFIED_LINE_BYTES * (data.count(b"\n") + 1)
