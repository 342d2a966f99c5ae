"""Two trees compared: the changed files, and their symbols in pairs."""

from collections.abc import Callable, Mapping, Sequence
from functools import cached_property
from operator import attrgetter

from ripwire_action.languages import language_of
from ripwire_action.model.findings import Measure
from ripwire_action.model.record import record
from ripwire_action.model.repository import FileChange, History
from ripwire_action.model.symbols import Pair, Role, Skipped, Symbol
from ripwire_action.symbols import cores
from ripwire_action.symbols.alignment import Lines, kept_lines
from ripwire_action.symbols.codebase import Codebase, is_measured
from ripwire_action.symbols.excerpts import Excerpt, parse_excerpts
from ripwire_action.symbols.extraction import Donors
from ripwire_action.symbols.losses import set_aside
from ripwire_action.symbols.pairing import pair_symbols
from ripwire_action.symbols.parse import SourceFile, parse
from ripwire_action.symbols.texts import Texts, read_texts

# Less is done before a second process would pay for itself.
WIDE_FUNCTIONS = 200
WIDE_BYTES = 3 << 20
# How much of other code a function's first and last lines may bring along.
_SHARED_LINE = 1000


@record
class Change:
    base: Codebase
    head: Codebase
    # The merge base's.
    history: History
    # The head's, in seconds since the epoch.
    time: int
    files: Sequence[FileChange]
    # Every outlined symbol of the changed source files, untouched ones too. The rest are `left_out`.
    pairs: Sequence[Pair]
    skipped: Sequence[Skipped]
    texts: Texts

    @cached_property
    def edited_functions(self) -> Sequence[Pair]:
        """The functions with a body that were added, removed or edited."""
        pairs = (
            Pair(_measurable(pair.base), _measurable(pair.head), True) for pair in self.pairs if pair.edited
        )
        return [pair for pair in pairs if pair.base or pair.head]

    @cached_property
    def extractions(self) -> dict[Symbol, Pair]:
        """For each new function whose code was taken out of an existing one, that one's pair."""
        new = (pair.head for pair in self.edited_functions if pair.head and not pair.base)
        return {symbol: pair for symbol in new if (pair := self.donors.source_of(symbol))}

    @cached_property
    def donors(self) -> Donors:
        return Donors(self.base, self.head, self.edited_functions)

    @cached_property
    def head_files(self) -> Mapping[str, SourceFile]:
        """The changed source files that could be parsed."""
        files = (self.head.file(file.head) for file in self.files if file.head)
        return {file.path: file for file in files if file}

    @cached_property
    def left_out(self) -> Mapping[Symbol, Symbol]:
        """The base symbol of each head symbol that an excerpt did not outline. This parses their files."""
        identity = attrgetter("owners", "name", "source")
        found: dict[Symbol, Symbol] = {}
        for file in self.head_files.values():
            if isinstance(file, Excerpt) and (before := self.base.file(file.path)):
                earlier, outlined = {identity(each): each for each in before.symbols}, set(file.outlined)
                rest = (each for each in file.symbols if each not in outlined)
                found |= {each: earlier[identity(each)] for each in rest if identity(each) in earlier}
        return found

    @property
    def cores(self) -> cores.Cores:
        return cores.lent_if(len(self.edited_functions) >= WIDE_FUNCTIONS)

    def symbols(self) -> list[Symbol]:
        """Every outlined symbol of the changed files on both sides, those that were set aside too."""
        sides = (side for file in self.files for side in ((self.base, file.base), (self.head, file.head)))
        files = (codebase.file(path) for codebase, path in sides if path)
        return [symbol for file in files if file for symbol in file.outlined]

    def existing_inside(self, symbol: Symbol) -> tuple[Symbol, ...]:
        """The functions nested in this one that the base has too."""
        inside = self.head.file_of(symbol).functions_in(symbol)
        return tuple(each for each in inside if each.line > symbol.line and each not in self._new)

    def added_lines(self, pair: Pair) -> Sequence[int]:
        after = lines_of(self.head, pair.head)
        kept = self._kept(pair)
        return [number for number in after if number not in kept]

    def exempt(self, measure: Measure) -> Role | None:
        """Why the measure does not gate by default. The base's rules decide, and must hold on both sides."""
        symbol = measure.symbol
        if measure.removed:
            return self.base.role(symbol)
        if measure.before and not self.base.role(measure.before):
            return None
        # A header counts only if the file had it at base, or is new.
        earlier = self._base_paths.get(symbol.path)
        file = (self.base.file(earlier) if earlier else None) or self.head.file_of(symbol)
        role = self.base.roles.of(symbol.path)
        if role is None and self.base.roles.of_file(symbol.path, file.data):
            role = self.base.roles.of_file(symbol.path, self.head.file_of(symbol).data)
        return role or ("test" if symbol.is_test else None)

    @cached_property
    def _new(self) -> set[Symbol | None]:
        return {pair.head for pair in self.pairs if not pair.base}

    @cached_property
    def _base_paths(self) -> dict[str | None, str | None]:
        return {file.head: file.base for file in self.files}

    def _kept(self, pair: Pair) -> dict[int, int]:
        if not pair.base or not pair.head:
            return {}
        before, after = lines_of(self.base, pair.base), lines_of(self.head, pair.head)
        if list(before.values()) == list(after.values()):
            return dict(zip(after, before, strict=True))
        return kept_lines(before, after)


def compare(
    base: Codebase,
    head: Codebase,
    history: History,
    time: int,
    ignore: Callable[[str], bool] = lambda _path: False,
) -> Change:
    """A file is left out only if it is ignored on both sides, so that renaming it hides nothing."""
    files = [
        file
        for file in head.tree.changes(base.tree)
        if not all(ignore(path) for path in (file.base, file.head) if path)
    ]
    _load(base, head, files)
    versions = [
        (base.file(file.base) if file.base else None, head.file(file.head) if file.head else None)
        for file in files
    ]
    is_large = sum(len(after.data) for _, after in versions if after) >= WIDE_BYTES
    with cores.lent_if(is_large).meanwhile(lambda: read_texts(files, versions), tuple) as texts:
        pairs, skipped = set_aside(base, head, files, pair_symbols(versions))
        return Change(base, head, history, time, files, pairs, skipped, texts())


def _load(base: Codebase, head: Codebase, files: Sequence[FileChange]) -> None:
    """The product's head is searched for references and originals, and so is parsed whole. Its base borrows.

    Of a test, little but the change is ever asked for.
    """
    earlier = {file.head: file.base for file in files if file.base and file.head and language_of(file.base)}
    before = dict(base.tree.read_many(earlier.values()))

    def read(path: str, data: bytes) -> SourceFile | Skipped:
        old = earlier.get(path, "")
        is_test = old == path and base.roles.of(path) in ("test", "fixture")
        if is_test and (excerpts := parse_excerpts(path, before[path], data)):
            base.keep(excerpts[0])
            return excerpts[1]
        file = parse(path, data)
        if old and isinstance(file, SourceFile):
            base.parsed(old, before[old], file)
        return file

    head.load((file.head for file in files if file.head), read)
    base.load(file.base for file in files if file.base)


def lines_of(codebase: Codebase, symbol: Symbol | None) -> Lines:
    if symbol is None:
        return {}
    file = codebase.file_of(symbol)
    start, end = file.node(symbol).byte_range
    # In minified code, the whole file would be read again for each function on its line.
    before = file.data[max(start - _SHARED_LINE, 0) : start].rpartition(b"\n")[2]
    after = file.data[end : end + _SHARED_LINE].partition(b"\n")[0]
    text = before + symbol.source + after if len(before + after) < _SHARED_LINE else symbol.source
    return dict(zip(range(symbol.line, symbol.end_line + 1), text.decode().split("\n"), strict=False))


def _measurable(symbol: Symbol | None) -> Symbol | None:
    return symbol if symbol and is_measured(symbol) else None
