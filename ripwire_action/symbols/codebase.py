"""One tree's source files, each parsed when it is first asked for."""

from collections.abc import Callable, Iterable, Iterator, Sequence

from ripwire_action.languages import language_of
from ripwire_action.model.repository import Tree
from ripwire_action.model.symbols import Metrics, Role, Skipped, Symbol
from ripwire_action.symbols import cores
from ripwire_action.symbols.cores import File
from ripwire_action.symbols.parse import SourceFile, parse
from ripwire_action.symbols.roles import Roles

# Of skimmed files, only the first keep their syntax trees, which take 30 times their bytes.
_KEPT_BYTES = 2 << 20

Reader = Callable[[str, bytes], SourceFile | Skipped]


def is_measured(symbol: Symbol) -> bool:
    return symbol.form == "function" and symbol.has_body


class Codebase:
    def __init__(self, tree: Tree, roles: Roles) -> None:
        self.tree = tree
        self.roles = roles
        self._parsed: dict[str, SourceFile | Skipped | None] = {}
        self._file_roles: dict[str, Role | None] = {}
        self._skimmed = 0
        self._source_paths: list[str] | None = None

    def source_paths(self) -> Sequence[str]:
        if self._source_paths is None:
            self._source_paths = sorted(filter(language_of, self.tree.paths()))
        return self._source_paths

    def load(self, paths: Iterable[str], read: Reader | None = None) -> None:
        """Parse these files now, from one bulk read. `read` stands in for `parse`, perhaps in a thread."""
        self._fill(paths, lambda files: cores.current.parse_each(read or parse, files))

    def skim(self, paths: Iterable[str], prepare: Callable[[SourceFile], object] = lambda _: None) -> None:
        """As `load`, for files that are wanted for their symbols. `prepare` may measure some first."""

        def released(path: str, data: bytes) -> SourceFile | Skipped:
            file = parse(path, data)
            if isinstance(file, SourceFile):
                prepare(file)
                file.release()
            return file

        def read(files: Iterator[File]) -> Iterator[SourceFile | Skipped]:
            yield from cores.current.parse_each(parse, self._kept(files))
            yield from cores.current.skim_each(released, files)

        self._fill(paths, read)

    def _kept(self, files: Iterator[File]) -> Iterator[File]:
        while self._skimmed < _KEPT_BYTES and (file := next(files, None)):
            self._skimmed += len(file[1])
            yield file

    def _fill(
        self, paths: Iterable[str], read: Callable[[Iterator[File]], Iterable[SourceFile | Skipped]]
    ) -> None:
        wanted = dict.fromkeys(path for path in paths if path not in self._parsed and language_of(path))
        if wanted:
            self._parsed |= wanted | {file.path: file for file in read(self.tree.read_many(wanted))}

    def keep(self, file: SourceFile) -> None:
        self._parsed[file.path] = file

    def file(self, path: str) -> SourceFile | None:
        """None if it is absent, is not source, or was skipped."""
        if path not in self._parsed:
            self.load([path])
        parsed = self._parsed.get(path)
        return None if isinstance(parsed, Skipped) else parsed

    def parsed(self, path: str, data: bytes, like: SourceFile | None = None) -> SourceFile | None:
        """As `file`, for a caller that has read it already."""
        if path not in self._parsed:
            self._parsed[path] = parse(path, data, like)
        return self.file(path)

    def skipped(self, path: str) -> Skipped | None:
        """Why a source file could not be parsed."""
        self.load([path])
        parsed = self._parsed.get(path)
        return parsed if isinstance(parsed, Skipped) else None

    def file_of(self, symbol: Symbol) -> SourceFile:
        file = self.file(symbol.path)
        assert file, "the symbol is of another tree"
        return file

    def metrics(self, symbol: Symbol) -> Metrics:
        return self.file_of(symbol).metrics(symbol)

    def role(self, symbol: Symbol) -> Role | None:
        if symbol.path not in self._file_roles:
            self._file_roles[symbol.path] = self.roles.of_file(symbol.path, self.file_of(symbol).data)
        return self._file_roles[symbol.path] or ("test" if symbol.is_test else None)
