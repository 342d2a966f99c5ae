"""Finds characters that hide or reorder text, and spares those that a script or an emoji needs."""

import re

_INVISIBLE = (
    "[\u00ad\u034f\u061c\u115f\u1160\u17b4\u17b5\u180e\u200b-\u200f\u202a-\u202e\u2060-\u206f"
    "\u3164\ufe00-\ufe0f\ufeff\uffa0\ufff9-\ufffb\U0001d173-\U0001d17a\U000e0000-\U000e0fff]"
)
_RIGHT_TO_LEFT = "[\u0590-\u061b\u061d-\u08ff\ufb1d-\ufdff\ufe70-\ufefc]"
# Arabic script, the Indic scripts, Myanmar, Khmer and Mongolian.
_JOINING = "[\u0620-\u0dff\u1000-\u109f\u1780-\u18af\ufb50-\ufdff\ufe70-\ufefc]"
# Thai, Lao, Myanmar and Khmer mark the end of a word with a zero-width space.
_UNSPACED = "[\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff]"
_EMOJI = "[\u00a9\u00ae\u203c-\u2049\u2100-\u2bff\u3030\u303d\u3297\u3299\U0001f000-\U0001faff]"
_IDEOGRAPH = "[\u3400-\u9fff\U00020000-\U0003ffff]"
# England, Scotland and Wales. Any other run of tag characters is a hidden message.
_FLAGS = ["".join(chr(0xE0000 + ord(letter)) for letter in code) for code in ("gbeng", "gbsct", "gbwls")]

# Each takes one invisible character for one visible one, so a run of them is never spared.
_NEEDED = "|".join(
    [
        f"(?<={_EMOJI})\ufe0f?\u200d(?={_EMOJI})",
        f"(?<={_EMOJI})[\ufe0e\ufe0f]",
        "\ufe0f(?=\u20e3)",
        f"(?<={_JOINING})[\u200c\u200d]",
        f"[\u200c\u200d](?={_JOINING})",
        f"(?<={_UNSPACED})\u200b",
        f"(?<={_IDEOGRAPH})[\ufe00-\ufe02\U000e0100-\U000e01ef]",
        f"\U0001f3f4(?:{'|'.join(_FLAGS)})\U000e007f",
    ]
)
_DIRECTION_MARK = "[\u061c\u200e\u200f](?![\u061c\u200e\u200f])"


def hides_text(text: str) -> bool:
    if not re.search(_INVISIBLE, text):
        return False
    if re.search(_RIGHT_TO_LEFT, text):
        text = re.sub(_DIRECTION_MARK, "", text)
    return re.search(_INVISIBLE, re.sub(_NEEDED, "", text)) is not None
