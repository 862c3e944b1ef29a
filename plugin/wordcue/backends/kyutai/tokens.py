"""From one text token a frame to roughly timed words."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple, Protocol

from wordcue.core.model import Word
from wordcue.timing.placing import usual_length_ms

FRAME_MS = 80
SPACE = "▁"
WORD_MARKER = 0
WORD_OVER_MS = 1000  # without a token
KEPT_GROUPS = 8  # enough for a word, with the marks that stand apart around it
OPENING_MARKS = "«“([¿¡$€£"


class StreamToken(NamedTuple):
    number: int
    time_ms: int  # in the audio: the prefix and the model's delay are already taken off
    probability: float = 1.0


class Tokenizer(Protocol):
    """The part of SentencePiece that is needed."""

    def id_to_piece(self, number: int, /) -> str: ...

    def decode(self, numbers: list[int], /) -> str: ...


def text_tokens(numbers: Sequence[int], probabilities: Sequence[float], padding: int, lag_ms: int) -> list[StreamToken]:
    """One token a frame, without the padding. `lag_ms` is the silence fed first, plus the model's delay."""
    return [
        StreamToken(number, frame * FRAME_MS - lag_ms, probability)
        for frame, (number, probability) in enumerate(zip(numbers, probabilities, strict=True))
        if number != padding
    ]


def spell(tokens: Iterable[StreamToken], tokenizer: Tokenizer) -> list[Word]:
    """Nothing marks a word's end, so each gets a usual length: near enough for the audio to settle it."""
    words: list[Word] = []
    opening = ""
    for group in _groups(tokens, tokenizer):
        text = " ".join(tokenizer.decode([token.number for token in group]).split())
        if any(map(str.isalnum, text)):
            start_ms = max(group[0].time_ms, 0)
            word = Word(opening + text, start_ms, start_ms, min(token.probability for token in group))
            if words:
                words[-1] = replace(words[-1], end_ms=min(words[-1].end_ms, start_ms))
            words.append(replace(word, end_ms=start_ms + usual_length_ms(word)))
            opening = ""
        elif text and text[-1] in OPENING_MARKS:
            opening += f"{text} " if text == "«" else text
        elif text and words:
            words[-1] = replace(words[-1], text=f"{words[-1].text} {text}")  # as before a French question mark
    return words


def spell_as_written(
    steps: Iterable[tuple[list[StreamToken], int]], tokenizer: Tokenizer
) -> Iterator[tuple[list[Word], list[Word]]]:
    """Finished words, and the last one, which more pieces may follow. A step is new tokens and the time reached."""
    tokens: list[StreamToken] = []
    finished = 0  # of the words that `tokens` spell
    words: list[Word] = []
    for new, written_ms in steps:
        tokens += new
        words = spell(tokens, tokenizer)
        is_pause = bool(tokens) and written_ms - tokens[-1].time_ms > WORD_OVER_MS
        count = len(words) if is_pause else max(len(words) - 1, finished)
        yield words[finished:count], words[count:]
        groups = _groups(tokens, tokenizer)
        tokens = [] if is_pause else [token for group in groups[-KEPT_GROUPS:] for token in group]
        finished = max(len(spell(tokens, tokenizer)) - len(words[count:]), 0)
        words = words[count:]
    yield words, []


def _groups(tokens: Iterable[StreamToken], tokenizer: Tokenizer) -> list[list[StreamToken]]:
    """Text may come before the first marker, and fast words share one, so the pieces' own spaces split words."""
    groups: list[list[StreamToken]] = []
    for token in tokens:
        if token.number != WORD_MARKER:
            if not groups or tokenizer.id_to_piece(token.number).startswith(SPACE):
                groups.append([])
            groups[-1].append(token)
    return groups
