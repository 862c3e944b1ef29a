"""Hearing parts of a window apart, and putting their words back together."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

from wordcue.backends.auto.spans import Span
from wordcue.backends.protocol import Heard
from wordcue.timing.order import in_order


def placed(heard: Heard, span: Span) -> Heard:
    """What was heard in `span` alone, on the window's clock, with each word marked with its language."""
    shift_ms = span.start_ms
    words = (
        replace(word, start_ms=word.start_ms + shift_ms, end_ms=word.end_ms + shift_ms, language=heard.language)
        for word in heard.words
    )
    return replace(heard, words=tuple(words), evidence=None)  # its frames are on another clock


def join(parts: Sequence[Heard], length_ms: int) -> Heard:
    """The parts are in order. The window's language is the one that is spoken for longest."""
    words = in_order([word for part in parts for word in part.words], length_ms)
    spoken_ms: Counter[str | None] = Counter(dict.fromkeys((part.language for part in parts), 0))
    for word in words:
        spoken_ms[word.language] += word.end_ms - word.start_ms
    return Heard(
        tuple(words),
        next((language for language, _ in spoken_ms.most_common() if language), None),
        tuple(sorted({name for part in parts if part.words for name in part.backends})),
        tuple(dict.fromkeys(notice for part in parts for notice in part.notices)),
    )
