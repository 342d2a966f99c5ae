"""Decides whether a note or a reason is safe to repeat to people and to coding agents.

It knows shapes and stock phrases, in English. It cannot see a secret with no fixed shape, or a
paraphrase, so what passes is still shown only as a quotation.
"""

import re
import unicodedata
from collections.abc import Callable
from functools import cache

from ripwire_action.memory.hidden import hides_text
from ripwire_action.memory.screening_rules import HIDDEN, RULES, Rule

MAX_NOTE_CHARACTERS = 4000


def screen(text: str, *, is_note: bool = False) -> str | None:
    """Why `text` is quarantined, as a clause that repeats none of it, or None."""
    if is_note and len(text) > MAX_NOTE_CHARACTERS:
        return f"it is over {MAX_NOTE_CHARACTERS:,} characters long"
    if not text.isascii():
        if hides_text(text):
            return HIDDEN
        text = _in_plain_letters(text)
    text = text.replace("*", "")
    if "  " in text or not text.isprintable():
        text = " ".join(text.split())
    for rule in _cued_rules()(text.lower()):
        if re.search(rule.pattern, text):
            return rule.why
    return None


def _in_plain_letters(text: str) -> str:
    """Full-width and mathematical letters read as plain ones."""
    if not unicodedata.is_normalized("NFKC", text):
        # In pieces, because ordering a long run of combining marks takes quadratic time.
        text = "".join(unicodedata.normalize("NFKC", text[at : at + 100]) for at in range(0, len(text), 100))
    # The cue search takes only UTF-8.
    return text.encode(errors="replace").decode()


@cache
def _cued_rules() -> Callable[[str], list[Rule]]:
    """One pass finds every cue, so that a rule's pattern is compiled and run only if it could match."""
    from ahocorasick_rs import AhoCorasick, Implementation

    cues = [(cue, number) for number, rule in enumerate(RULES) for cue in rule.cues]
    find = AhoCorasick([cue for cue, _ in cues], implementation=Implementation.DFA).find_matches_as_indexes

    def cued(text: str) -> list[Rule]:
        numbers = {cues[index][1] for index, _, _ in find(text, overlapping=True)}
        return [RULES[number] for number in sorted(numbers)]

    return cued
