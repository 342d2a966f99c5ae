"""Keeps a credential in a quoted line, name or setting out of everything that is written.

The author can take a commit back, but not our comment or the mail that GitHub sent of it.
"""

import re

from ripwire_action.memory.screening_rules import CREDENTIAL, RULES

_CUES = [(cue, rule.pattern) for rule in RULES if rule.why == CREDENTIAL for cue in rule.cues]
_SHORTEST = len("://:a@b")
# A rule stops once it is sure. This takes in the rest, and the lines of a key in a string.
_REST = r"[\w.+/=\\-]*"


def masked(text: str) -> str:
    if len(text) >= _SHORTEST:
        lower = text.lower()
        for pattern in [pattern for cue, pattern in _CUES if cue in lower]:
            text = re.sub(pattern + _REST, "…withheld…", text)
    return text


def all_masked(value: object) -> object:
    """Every string of a JSON value."""
    if isinstance(value, dict):
        return {key: all_masked(each) for key, each in value.items()}
    if isinstance(value, list | tuple):
        return [all_masked(each) for each in value]
    return masked(value) if isinstance(value, str) else value
