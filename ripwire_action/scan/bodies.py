"""What makes one function's body a copy of another's: the same shape, made of the same names."""

import re
from collections import Counter
from functools import cache, cached_property, lru_cache
from itertools import count, filterfalse, islice

from ripwire_action.model.symbols import Symbol
from ripwire_action.symbols.parse import SourceFile
from ripwire_action.symbols.words import word_of

MIN_TOKENS = 50
ALIKE = 0.90
WORD, LITERAL = "w", "l"

KEYWORDS = frozenset(
    b"False None True and as assert async await begin break case catch const continue def default defer del"
    b" do done elif else elsif end ensure esac except false fi finally fn for foreach from fun func function"
    b" go goto guard if import in instanceof is lambda let loop match mut new nil not null nullptr or pass"
    b" raise range rescue return select self sizeof switch then this throw true try typeof undefined unless"
    b" until val var when while with yield".split()
)
_MEMBER = frozenset((b".", b"?.", b"->", b"?->", b"::", b"&."))
_USE = frozenset((b"(", b"::"))
_BINDS_NEXT = frozenset((b"$", b"${", b"for", b"local"))
_BINDS_LAST = frozenset((b"=", b":="))
# ripwire's scanner, which is the same for all languages: `//` ends a line of Python too.
_RIPWIRE_TOKEN = (
    rb'//.*|/\*[\s\S]*?(?:\*/|\Z)|%s("(?:[^"\\]++|\\[\s\S])*+"?'
    rb"|(?<!\w)'(?:\\[\s\S][^']{0,5}|[^'\\])'|\d(?:[\w.]|'(?=\w))*+|\w++|\S)"
)
_letters = map(chr, count(128))


class Body:
    def __init__(self, file: SourceFile, symbol: Symbol) -> None:
        self.file = file
        self.symbol = symbol
        self.node = file.body(symbol) or file.node(symbol)
        self.tokens = file.body_tokens(symbol)
        # One letter a token. All words but keywords share one, and so do all literals.
        self.shape = "".join(map(_letter, self.tokens))

    @property
    def text(self) -> bytes:
        return self.file.data[self.node.start_byte : self.node.end_byte]

    @cached_property
    def names(self) -> frozenset[bytes]:
        """What renaming its variables would leave: the functions, members and types that it uses."""
        members, used = set(), set()
        bound = {parameter.name.encode() for parameter in self.file.parameters(self.symbol)}
        every_word = self.symbol.language == "bash"
        tokens = [b"", *self.tokens, b""]
        for before, word, after, letter in zip(tokens, self.tokens, tokens[2:], self.shape, strict=False):
            if letter != WORD:
                continue
            if before in _MEMBER:
                members.add(word)
            elif before in _BINDS_NEXT or after in _BINDS_LAST:
                bound.add(word)
            elif every_word or after in _USE or (len(word) > 2 and word[:1].isupper()):
                used.add(word)
        return frozenset(filter(None, map(word_of, members | used - bound - {self.symbol.name.encode()})))

    @cached_property
    def plain_names(self) -> frozenset[bytes]:
        """Those that are one word, as `a$b` is not."""
        return frozenset(name for name in self.names if b" " not in name)

    @cached_property
    def spare_names(self) -> int:
        """How many of its names an original may lack. A changed statement brings one or two."""
        return max(2, len(self.names) // 3)

    def tolerates(self, lacking: int, foreign: int) -> bool:
        """Whether an original can lack so many of its names, and have so many others."""
        shared = len(self.names) - lacking
        return lacking <= self.spare_names and min(lacking, foreign) <= (shared + 1) // 2

    def lacking(self, text: bytes) -> int:
        """How many of its names are nowhere in the text."""
        return len(self.names) - sum(map(text.__contains__, self.names))

    def may_be_in(self, text: bytes) -> bool:
        if len(text) <= len(self.shape) // 2:
            return False
        lacking = filterfalse(text.__contains__, self._longest_first)
        return next(islice(lacking, self.spare_names, None), None) is None

    @cached_property
    def _longest_first(self) -> list[bytes]:
        """Its names. A long one is the likeliest to be lacking, and the quickest to look for."""
        return sorted(self.names, key=len, reverse=True)

    @property
    def size(self) -> int:
        """Its tokens, as ripwire counts them."""
        comment = rb"#.*|" if self.file.language.line_comment == b"#" else b""
        text = self.file.data[self.node.start_byte : self.file.node(self.symbol).end_byte]
        return sum(map(bool, re.findall(_RIPWIRE_TOKEN % comment, text)))


def similarity(one: Body, other: Body, least: float = ALIKE) -> float:
    """The share of their shapes in a longest common subsequence, or 0 if that is under `least`."""
    from rapidfuzz.distance import Indel

    total = len(one.shape) + len(other.shape)
    # In whole edits, so that rounding never decides a pair that stands exactly on the line.
    most = total * round(100 - 100 * least) // 100
    edits = Indel.distance(one.shape, other.shape, score_cutoff=most)
    return 1 - edits / total if total and edits <= most else 0


def resemblance(copy: Body, original: Body) -> float:
    """How alike they are, or 0 if the one is no copy of the other."""
    if min(len(copy.shape), len(original.shape)) < MIN_TOKENS:
        return 0
    # A block is never a copy of a bare expression.
    if (copy.tokens[0] == b"{") != (original.tokens[0] == b"{"):
        return 0
    alike = similarity(copy, original)
    return alike if alike and _share_names(copy, original) and _words_correspond(copy, original) else 0


def swapped_names(copy: Body, original: Body) -> int:
    """How many names stand where the original has others."""
    return min(len(copy.names - original.names), len(original.names - copy.names))


def _share_names(copy: Body, original: Body) -> bool:
    return copy.tolerates(len(copy.names - original.names), len(original.names - copy.names))


def _words_correspond(copy: Body, original: Body) -> bool:
    """Renaming maps each word to one other. In unrelated code of one shape, values flow differently."""
    from rapidfuzz.distance import Indel

    aligned = Counter(
        (copy.tokens[block.a + step], original.tokens[block.b + step])
        for block in Indel.editops(copy.shape, original.shape).as_matching_blocks()
        for step in range(block.size)
        if copy.shape[block.a + step] == WORD
    )
    rarest_first = aligned.most_common()[::-1]
    commonest = ({pair[side]: times for pair, times in rarest_first} for side in (0, 1))
    return min(sum(each.values()) for each in commonest) >= 0.75 * aligned.total()


@lru_cache(maxsize=1 << 14)
def _letter(token: bytes) -> str:
    if token in KEYWORDS or re.fullmatch(rb"[^\w\s\"'`\x80-\xff]{1,4}", token):
        return _own_letter(token)
    return WORD if re.fullmatch(rb"(?!\d)[@#]*[\w$\x80-\xff]+[?!]?", token) else LITERAL


@cache
def _own_letter(_token: bytes) -> str:
    return next(_letters)
