"""The functions that a change may have left without a reference, and which of them it did."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence
from functools import cached_property
from itertools import starmap

from ripwire_action.kinds.hooks import is_hook, may_override, prefixes
from ripwire_action.model.findings import Cause, Measure
from ripwire_action.model.record import record
from ripwire_action.model.symbols import Symbol
from ripwire_action.scan.reach import is_local, is_used_by, surely_reaches, uses
from ripwire_action.scan.references import Mentions, Name, references
from ripwire_action.scan.spellings import respelled
from ripwire_action.scan.sweep import relatives, sweep
from ripwire_action.symbols.change import Change
from ripwire_action.symbols.codebase import Codebase, is_measured
from ripwire_action.symbols.parse import SourceFile
from ripwire_action.symbols.roles import is_aside
from ripwire_action.symbols.words import spaced

DEAD_CODE = "dead-code"
# A name in more files than this is in use, or too common to judge.
_MOST_HOLDERS = 40
_NO_REFERENCES = (
    r"(?i)(^|/)(\.ripwire_\w+|(change(s|log)|history|news)(\.(md|rst|txt))?|[^/]*lock\.(json|yaml))$"
    r"|baseline[^/]*\.(neon|txt|xml|json)$"
    r"|\.(png|jpe?g|gif|ico|webp|svg|pdf|woff2?|ttf|eot|zip|gz|jar|so|dll|mp[34]|lock|sum|map|pot?|mo)$"
)
_ASSIGNMENT = rb"([\w\s,$]++):?=(?![=>])"
_PROSE = r"\.(md|rst|adoc)$|(^|/)docs?/.*\.(html|txt|json)$"


@record
class _Suspect:
    symbol: Symbol
    before: Symbol | None
    # The deleted lines that referred to it.
    causes: tuple[Cause, ...]


class Suspects:
    """Run `search` over the head, then ask for the `measures`."""

    def __init__(self, change: Change) -> None:
        self._change = change
        self._deleted = {
            file: lines for path, lines in change.texts.deleted.items() if (file := change.base.file(path))
        }
        self._losers: dict[Name, list[SourceFile]] = defaultdict(list)
        for file, lines in self._deleted.items():
            for word in set(spaced(b"\n".join(lines.values())).split()):
                self._losers[Name.used_in(file.path, word)].append(file)
        # A deleted line that names one of these most likely meant the one that went with it.
        self._gone = {
            Name.of(pair.base)
            for pair in change.pairs
            if pair.base and pair.base.has_body and (not pair.head or pair.head.name != pair.base.name)
        }
        self._suspects, self._vanished = self._unused_nearby()
        shared = [each.symbol for each in self._suspects]
        shared = [symbol for symbol in shared if not is_local(change.head.file_of(symbol), symbol)]
        sources = [
            *(symbol.path for symbol in shared),
            *(self._losers[name][0].path for name in self._vanished),
        ]
        # A vanished name matters only if one file alone still has it: the one that defines it.
        limits = dict.fromkeys(self._vanished, 2) | dict.fromkeys(map(Name.of, shared), _MOST_HOLDERS)
        self.search = Mentions(limits, relatives(change.head, sources) - change.head_files.keys())

    def measures(self) -> Iterator[Measure]:
        head = self._change.head
        suspects = [
            suspect
            for suspect in (*self._suspects, *self._untouched())
            if not _is_used(head, suspect.symbol, self.search)
        ]
        rest = set(head.tree.paths()) - self.search.paths if suspects else set()
        unused = set(unreferenced(head, [suspect.symbol for suspect in suspects], rest))
        return (_measure(suspect) for suspect in suspects if suspect.symbol in unused)

    def _unused_nearby(self) -> tuple[list[_Suspect], list[Name]]:
        """What the changed files define and do not use, and the names that have left them altogether."""
        head = self._change.head
        defined = [
            (symbol, pair.base)
            for pair in self._change.pairs
            if (symbol := pair.head) and _is_judged(head, symbol)
            if (Name.of(pair.base) in self._losers if pair.base else symbol.visibility != "public")
        ]
        limits = dict.fromkeys(self._losers, 1) | {Name.of(symbol): _MOST_HOLDERS for symbol, _ in defined}
        nearby = Mentions(limits, self._change.head_files)
        for path in nearby.paths:
            nearby.record(path, nearby.words.intersection(self._change.texts.vocabularies[path].split()))
        unused = (pair for pair in defined if not _is_used(head, pair[0], nearby) and _is_idle(head, pair[0]))
        suspects = starmap(self._suspect, unused)
        left = (name for name in self._losers if not nearby.holders[name] and name not in self._gone)
        return list(filter(None, suspects)), [name for name in left if self._may_be_a_function(name)]

    def _may_be_a_function(self, name: Name) -> bool:
        return not name.word[:1].isdigit() and any(
            any(not each.is_prose for each in references(file, name.word))
            and name.word not in self._variables[file]
            for file in self._losers[name]
        )

    @cached_property
    def _variables(self) -> dict[SourceFile, set[bytes]]:
        """The words that each file's deleted lines assign to."""
        matches = {
            file: map(re.compile(_ASSIGNMENT).match, lines.values()) for file, lines in self._deleted.items()
        }
        return {
            file: {word for match in found if match for word in spaced(match[1]).split()}
            for file, found in matches.items()
        }

    def _untouched(self) -> Iterator[_Suspect]:
        head = self._change.head
        held = {name: paths[0] for name in self._vanished if len(paths := self.search.holders[name]) == 1}
        head.load(held.values())
        for path in sorted(set(held.values())):
            file = head.file(path)
            for symbol in file.symbols if file else ():
                is_sought = held.get(Name.of(symbol)) == path and _is_judged(head, symbol)
                if is_sought and _is_idle(head, symbol) and (suspect := self._suspect(symbol, symbol)):
                    yield suspect

    def _suspect(self, symbol: Symbol, before: Symbol | None) -> _Suspect | None:
        file = self._change.head.file_of(symbol)
        if is_hook(file, symbol):
            return None
        # A call from the repository shows that a private method is its own, and no base's hook.
        # An example shows functions that only its reader calls.
        is_offered = is_aside(symbol.path) or may_override(file, symbol)
        if is_offered and not (before and symbol.visibility == "private"):
            return None
        causes = tuple(self._lost(before, symbol)) if before else ()
        return _Suspect(symbol, before, causes) if causes or not before else None

    def _lost(self, before: Symbol, symbol: Symbol) -> Iterator[Cause]:
        if before.name == symbol.name and Name.of(before) in self._gone:
            return
        for file in self._losers.get(Name.of(before), ()):
            if surely_reaches(self._change.base, file.path, before) and (
                file.path == before.path or Name.of(before).word not in self._variables[file]
            ):
                lines = {each.line for each in uses(file, before) if not each.is_prose}
                for line in sorted(lines & self._deleted[file].keys(), reverse=True):
                    yield Cause(file.path, line, file.lines[line - 1], 0, "referred to it", deleted=True)


def unreferenced(codebase: Codebase, symbols: Sequence[Symbol], paths: Iterable[str]) -> list[Symbol]:
    """Those of the functions that none of these files uses: other languages, templates and configuration."""
    shared = [symbol for symbol in symbols if not is_local(codebase.file_of(symbol), symbol)]
    stems = {Name(prefix) for symbol in shared for prefix in prefixes(symbol)}
    built = Mentions(dict.fromkeys(stems, 1), relatives(codebase, (s.path for s in shared if prefixes(s))))
    # Prose can show that a function is offered to users, which a private one is not.
    is_private = all(symbol.visibility == "private" for symbol in shared)
    skipped = re.compile(f"{_NO_REFERENCES}|{_PROSE}" if is_private else _NO_REFERENCES)
    limits = dict.fromkeys(map(Name.of, shared), _MOST_HOLDERS)
    mentions = Mentions(limits, [path for path in paths if not skipped.search(path)])
    sweep(codebase.tree, [mentions, built])
    unused = [
        symbol
        for symbol in symbols
        if not _is_used(codebase, symbol, mentions)
        and not any(built.holders.get(Name(prefix)) for prefix in prefixes(symbol))
    ]
    called = respelled(codebase, unused)
    return [symbol for symbol in unused if symbol not in called]


def _is_judged(codebase: Codebase, symbol: Symbol) -> bool:
    """It is a named function of the product."""
    return is_measured(symbol) and not symbol.anonymous and not codebase.role(symbol)


def _is_idle(codebase: Codebase, symbol: Symbol) -> bool:
    """Its own file does not use it."""
    return not is_used_by(codebase, symbol.path, symbol)


def _is_used(codebase: Codebase, symbol: Symbol, mentions: Mentions) -> bool:
    holders: Collection[str] = mentions.holders.get(Name.of(symbol), ())
    if len(holders) >= _MOST_HOLDERS:
        return True
    if symbol.visibility == "private":
        holders = [path for path in holders if not re.search(_PROSE, path)]
    # Its own file is sure to need its syntax tree, and a test may have to be parsed first.
    cheapest = sorted(holders, key=lambda path: (bool(codebase.roles.of(path)), path == symbol.path))
    return any(is_used_by(codebase, path, symbol) for path in cheapest)


def _measure(suspect: _Suspect) -> Measure:
    return Measure(
        kind=DEAD_CODE,
        symbol=suspect.symbol,
        before=suspect.before,
        origin="preexisting" if suspect.before else "new-symbol",
        was=0,
        now=0,
        serious=bool(suspect.before and suspect.before.visibility == suspect.symbol.visibility == "private"),
        causes=suspect.causes,
    )
