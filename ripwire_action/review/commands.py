"""Finds the commands in a comment. It is imported for every comment, so it loads almost nothing."""

import functools
import re

from ripwire_action.model.record import record

_COMMAND = re.compile(r" {0,3}/ripwire(?:\s+|$)(\S*)\s*(.*)", re.IGNORECASE | re.ASCII | re.DOTALL)
# Some mail programs append the message that is answered without quoting it.
_FORWARDED = re.compile(
    r"^(?:_{8,}\s*^From: |-{3,} ?Original Message|From: .*\n(?:Sent|Date): )", re.MULTILINE
)
# A blank line, a quote, a mail's signature, or its "On Monday, someone wrote:".
_TEXT_ENDS = re.compile(r"\s*$| {0,3}>|-- ?$|On .*(?:wrote:|[.@]\w+>|<)\s*$|Sent from my ")
_QUOTED = frozenset({"blockquote_open", "code_block", "fence", "html_block"})


@record
class Command:
    # In lower case, and not always one that we know.
    verb: str
    # The rest of its paragraph, on one line.
    text: str


def has_command(body: str) -> bool:
    return bool(read_commands(body))


# A run reads every comment again on each pass.
@functools.cache
def read_commands(body: str) -> list[Command]:
    """A command starts a line that is neither quoted nor code."""
    if "/ripwire" not in body.lower():
        return []
    body = re.sub(r"\r\n?", "\n", body).removeprefix("\ufeff").replace("\u00a0", " ")
    lines = _FORWARDED.split(body, maxsplit=1)[0].split("\n")
    starts = {at: match for at, line in enumerate(lines) if (match := _COMMAND.match(line))}
    if starts.keys() - {0}:
        quoted = _quoted(lines)
        starts = {at: match for at, match in starts.items() if at not in quoted}
    stops = [*starts, len(lines)][1:]
    return [
        _command(match, lines[at + 1 : stop]) for (at, match), stop in zip(starts.items(), stops, strict=True)
    ]


def _quoted(lines: list[str]) -> set[int]:
    from markdown_it import MarkdownIt

    blocks = MarkdownIt().disable("inline").parse("\n".join(lines))
    return {at for block in blocks if block.type in _QUOTED and block.map for at in range(*block.map)}


def _command(start: re.Match[str], following: list[str]) -> Command:
    text = [start[2].strip()]
    for line in following:
        if _TEXT_ENDS.match(line):
            break
        text.append(line.strip())
    return Command(start[1].lower().rstrip(":.,!"), " ".join(text).strip())
