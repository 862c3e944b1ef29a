"""The cues as the page shows them, with their breaches, kept up to date a few at a time."""

import re
from collections import defaultdict
from collections.abc import Sequence
from itertools import count
from typing import Any, NamedTuple

from wordcue.captions.check import check
from wordcue.core.model import Word
from wordcue.core.styling import styled_parts
from wordcue.core.track import Cue
from wordcue.formats import format_named
from wordcue.formats.direction import runs_right_to_left
from wordcue.hosts.editor.edits.draft import Draft

DOUBTFUL_BELOW = 0.9  # with Parakeet, a few words in a hundred
REACH = 6  # cues on either side that a change may bear on, besides those that it overlaps
_NUMBERED = re.compile(r"\bcue \d+")  # a number would be out of date after the next split

Row = dict[str, Any]


class Splice(NamedTuple):
    at: int
    removed: int
    rows: list[Row]


class Rows:
    """Each row has a key, which stays with its cue through edits."""

    def __init__(self, draft: Draft) -> None:
        self._draft, self._keys = draft, count(1)
        self.rows = self._made(0, len(draft.cues), [next(self._keys) for _ in draft.cues])

    def follow(self, draft: Draft) -> tuple[Splice, int | None]:
        """What the page must do to its rows, and the index of the first cue that changed."""
        was, self._draft = self._draft, draft
        old, new = was.cues, draft.cues
        most = min(len(old), len(new))
        head = next((n for n in range(most) if old[n] is not new[n]), most)
        tail = next((n for n in range(most - head) if old[-1 - n] is not new[-1 - n]), most - head)
        gone, come = old[head : len(old) - tail], new[head : len(new) - tail]
        keys = [row["key"] for row in self.rows]
        keys[head : len(old) - tail] = self._keys_for(gone, keys[head:], come)
        first, last = 0, len(new)
        if was.preset is draft.preset and was.about.shots_ms is draft.about.shots_ms:
            until_ms = max((cue.end_ms for cue in (*gone, *come)), default=0)
            last = next((n for n in range(len(new) - tail, len(new)) if new[n].start_ms >= until_ms), len(new))
            first, last = (max(head - REACH, 0), min(last + REACH, len(new))) if gone or come else (0, 0)
        splice = Splice(first, last - first + len(old) - len(new), self._made(first, last, keys[first:last]))
        self.rows[first : first + splice.removed] = splice.rows
        return splice, head if gone or come else None

    def _keys_for(self, gone: Sequence[Cue], keys: Sequence[int], come: Sequence[Cue]) -> list[int]:
        staying = {id(cue) for cue in come}
        kept = {id(cue): key for cue, key in zip(gone, keys, strict=False)}
        freed = (key for cue, key in zip(gone, keys, strict=False) if id(cue) not in staying)
        return [kept.get(id(cue)) or next(freed, None) or next(self._keys) for cue in come]

    def _made(self, first: int, last: int, keys: Sequence[int]) -> list[Row]:
        cues, rules = self._draft.cues, self._draft.preset.rules
        if first >= last:
            return []
        start = next((n for n in range(first) if cues[n].end_ms > cues[first].start_ms), first)
        start = max(start - REACH, 0)
        breaches = defaultdict(list)
        for breach in check(
            cues[start : last + REACH],
            rules,
            frame_rate=self._draft.frame_rate,
            shots_ms=self._draft.about.shots_ms,
            lacks=format_named(rules.delivery_format or "srt").lacks,
        ):
            breaches[start + breach.cue - 1].append(_NUMBERED.sub("the cue before", breach.message))
        return [_row(cues[index], key, breaches[index]) for index, key in enumerate(keys, first)]


def _row(cue: Cue, key: int, breaches: list[str]) -> Row:
    gaps = (("" if word.joined else " ") if n else "\n" for line in cue.lines for n, word in enumerate(line))
    words = [_word(word, gap if n else "") for n, (word, gap) in enumerate(zip(cue.words, gaps, strict=True))]
    row = {"key": key, "start": cue.start_ms, "end": cue.end_ms, "text": cue.text, "words": words, "breaches": breaches}
    if cue.placement:
        row["place"] = f"{cue.placement.vertical} {cue.placement.horizontal}"
    if runs_right_to_left(cue):
        row["rtl"] = True
    return row


def _word(word: Word, gap: str) -> Row:
    fields: Row = {"gap": gap, "text": word.text, "start": word.start_ms, "end": word.end_ms}
    if word.confidence < DOUBTFUL_BELOW:
        fields["doubtful"] = True
    if word.speaker:
        fields["speaker"] = word.speaker
    if word.runs:
        switches = ("italic", "bold", "underline", "strikeout", "emphasis")
        fields["parts"] = [
            {"text": text, "styles": [name for name in switches if getattr(style, name)], "colour": style.colour}
            for text, style in styled_parts(word.text, word.runs)
        ]
    return fields
