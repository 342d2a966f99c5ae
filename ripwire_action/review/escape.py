"""Keeps other people's text as text: on a terminal, in a runner's log, and in GitHub's Markdown."""

import itertools
import json
import re

from ripwire_action.review.credentials import all_masked, masked

# A code span cannot be fenced by more than 80 backticks. Text this short never needs that many.
_LONGEST_CODE = 500
# As long as a note may be. A thread that quotes a few such texts still fits in a comment.
_LONGEST_PROSE = 4000
_WORD = re.compile(r"(\(?)`([^`]+)`('s|[.,;:)]*)(?!\S)|\S+")
# GitHub finds mentions, references, links, emoji and maths after it has read the Markdown, so a
# backslash does not stop them. A code span does.
_LIVE = re.compile(r"[@`$]|#\d|gh-\d|://|www\.|:[\w+-]+:", re.IGNORECASE)
_MARKUP = re.compile(r"[\\*\[\]<>&~|#]|(?<![^\W_])_|_(?![^\W_])|!$")
_BLOCK_START = re.compile(r"^(\d+(?=[.)](?: |$))|(?=[-+=:]))")


def terminal(text: str) -> str:
    """One line with no credential, in which nothing is hidden, moves the cursor or commands a runner."""
    text = masked(text)
    if not text.isprintable():
        text = "".join(map(_visible, text))
    # The runner obeys `##[` anywhere in a line, and `::` at its start.
    return re.sub(r"^(\s*)::", r"\1\\::", text.replace("##[", "##\\["))


def _visible(character: str) -> str:
    if character.isprintable():
        return character
    if character in "\t\u00a0\u202f\u3000":
        return " "
    if "\udc80" <= character <= "\udcff":
        return f"\\x{ord(character) - 0xDC00:02x}"
    return character.encode("unicode_escape").decode()


def clip(text: str, length: int) -> str:
    return text if len(text) <= length else text[: length - 1] + "…"


def code(text: str) -> str:
    """An inline code span."""
    text = clip(terminal(text), _LONGEST_CODE).strip() or " "
    runs = set(re.findall("`+", text))
    fence = next(run for length in itertools.count(1) if (run := "`" * length) not in runs)
    padding = " " if runs else ""
    return fence + padding + text + padding + fence


def plain(text: str) -> str:
    """Inline prose that mentions nobody and links nowhere. Of its Markdown, only `code` is kept."""
    text = clip(terminal(text).strip(), _LONGEST_PROSE)
    return _BLOCK_START.sub(r"\1\\", _WORD.sub(_plain_word, text))


def _plain_word(word: re.Match[str]) -> str:
    if word[2]:
        return word[1] + code(word[2]) + word[3]
    return code(word[0]) if _LIVE.search(word[0]) else _MARKUP.sub(r"\\\g<0>", word[0])


def cell(markdown: str) -> str:
    """Escaped Markdown, for a table: there a pipe ends the cell even inside a code span."""
    return markdown.replace("|", "\\|")


def fenced(text: str, info: str = "") -> str:
    """A code block that holds exactly `text`, as a suggestion must. It has to start a line."""
    fence = "`" * max([3, *(len(run) + 1 for run in re.findall("`+", text))])
    return f"{fence}{info}\n{text}\n{fence}"


def as_json(value: object) -> str:
    """JSON in ASCII, which reads back unchanged but for credentials, and is safe in a runner's log."""
    return json.dumps(all_masked(value), indent=2).replace("##[", "#\\u0023[") + "\n"
