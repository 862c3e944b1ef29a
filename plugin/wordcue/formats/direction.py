"""Right-to-left lines in formats that can't say so.

Players lay SRT out from the left, which puts a Hebrew or Arabic line's full stop at its right end and turns round a
line with a Latin word in it. Unicode's embedding marks around the line set that right.
"""

import re
from collections.abc import Sequence

from wordcue.core.model import join_words
from wordcue.core.track import Cue

EMBED, POP = "\u202b", "\u202c"
_RIGHT_TO_LEFT = re.compile("[\u0590-\u08ff\ufb1d-\ufdff\ufe70-\ufefc]")
_MARKS = re.compile("[\u200e\u200f\u202a-\u202e\u2066-\u2069]")
# Many files are typed for such players, with the closing punctuation first.
_TYPED_BACKWARDS = re.compile(r"(?:[,!?:]|\.(?!\.))" + _RIGHT_TO_LEFT.pattern)


def has_right_to_left(text: str) -> bool:
    return _RIGHT_TO_LEFT.search(text) is not None


def runs_right_to_left(cue: Cue) -> bool:
    words = cue.words
    return has_right_to_left(cue.text) and 2 * sum(has_right_to_left(word.text) for word in words) >= len(words)


def is_typed_backwards(cues: Sequence[Cue]) -> bool:
    return any(line and _TYPED_BACKWARDS.match(line[0].text) for cue in cues for line in cue.lines)


def embedded(markup: str, cue: Cue) -> str:
    """The cue's markup, with marks around each right-to-left line that has none of the user's own."""
    rows = markup.split("\n")
    if not has_right_to_left(markup) or len(rows) != len(cue.lines):
        return markup
    whole = runs_right_to_left(cue)
    for index, line in enumerate(cue.lines):
        text = join_words(line)
        if has_right_to_left(text) and (whole or has_right_to_left(line[0].text)) and not _MARKS.search(text):
            rows[index] = re.sub(r"^(\{\\[^{}]*\})?", rf"\1{EMBED}", rows[index]) + POP
    return "\n".join(rows)
