"""How alike two functions are, by the runs of tokens that they share."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from itertools import chain

from ripwire_action.model.record import record
from ripwire_action.model.symbols import Symbol

Runs = frozenset[int]

# A run that more functions hold says little of any one. Passing over it keeps the search linear.
_COMMON = 50
_CANDIDATES = 8


def runs_of(tokens: Sequence[bytes]) -> Runs:
    """Every three tokens in a row."""
    return frozenset(map(hash, zip(tokens, tokens[1:], tokens[2:], strict=False)))


@record
class Likeness:
    shared: int
    before: int
    after: int

    @classmethod
    def of(cls, before: Runs, after: Runs) -> "Likeness":
        return cls(len(before & after), len(before), len(after))

    @property
    def overall(self) -> float:
        return 2 * self.shared / max(self.before + self.after, 1)

    @property
    def kept(self) -> float:
        """The part of the earlier one that is still there, however much was added."""
        return self.shared / max(self.before, 1)

    @property
    def inherited(self) -> float:
        """The part of the later one that was there already, however much was taken out."""
        return self.shared / max(self.after, 1)


class Index:
    """Finds the functions most like a given one, without looking at them all."""

    def __init__(self, runs: Mapping[Symbol, Runs]) -> None:
        self._runs = runs
        self._symbols = list(runs)
        holders: dict[int, list[int]] = defaultdict(list)
        for number, held in enumerate(runs.values()):
            for run in held:
                holders[run].append(number)
        self._holders = {run: numbers for run, numbers in holders.items() if len(numbers) <= _COMMON}

    def nearest(self, runs: Runs) -> list[tuple[Symbol, Likeness]]:
        votes = Counter(chain.from_iterable(filter(None, map(self._holders.get, runs))))
        # Ties go by position, since the order of hashes differs from run to run.
        best = sorted(sorted(votes), key=votes.__getitem__, reverse=True)[:_CANDIDATES]
        symbols = (self._symbols[number] for number in best)
        return [(symbol, Likeness.of(self._runs[symbol], runs)) for symbol in symbols]
