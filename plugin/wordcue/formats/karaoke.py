"""When each word of a cue is lit. Every format that highlights takes its times from here."""

from collections.abc import Callable, Iterable

from wordcue.captions.style import Style, rgba
from wordcue.core.model import Word
from wordcue.core.track import Cue

# Through a shorter gap the highlight stays on: going out and coming back would only flicker.
MIN_PAUSE_MS = 150
# A cue that is snapped to a frame may lead its first word by less than a frame, which nobody could see.
MIN_LEAD_MS = 20
# Colours that differ by less, summed over red, green and blue, are hard to tell apart at a glance.
MIN_COLOUR_DISTANCE = 90

Span = tuple[int, int]


def is_lit(cue: Cue) -> bool:
    """Karaoke passes over a tag such as [applause], which nobody says. One read from a file has only its brackets."""
    text = cue.text
    return cue.kind != "sound" and not (text.startswith("[") and text.find("]") == len(text) - 1)


def lit_colour(own: str, style: Style) -> str:
    """The highlight's colour, unless the word has that already, as a speaker in yellow does."""
    distance = sum(abs(a - b) for a, b in zip(rgba(own)[:3], rgba(style.highlight_colour)[:3], strict=True))
    return style.colour if distance < MIN_COLOUR_DISTANCE and own != style.colour else style.highlight_colour


def is_light(colour: str) -> bool:
    red, green, blue, _ = rgba(colour)
    return 0.299 * red + 0.587 * green + 0.114 * blue > 150


def lit_spans(cue: Cue) -> list[Span]:
    """A start and end for each word: in order, never overlapping, inside the cue, and empty only if it has no room."""
    words = cue.words
    starts = []
    earliest_ms = cue.start_ms
    for index, word in enumerate(words):
        latest_ms = max(cue.end_ms - (len(words) - index), cue.start_ms)
        starts.append(min(max(word.start_ms, earliest_ms), latest_ms))
        earliest_ms = starts[-1] + 1
    if starts and starts[0] - cue.start_ms < MIN_LEAD_MS:
        starts[0] = cue.start_ms
    spans = []
    for word, start_ms, next_ms in zip(words, starts, [*starts[1:], cue.end_ms], strict=False):
        end_ms = word.end_ms if word.end_ms > start_ms else start_ms + MIN_PAUSE_MS
        spans.append((start_ms, end_ms if next_ms - end_ms >= MIN_PAUSE_MS else next_ms))
    return spans


def marked_lines(cue: Cue, draw: Callable[[Word], str], marks: Iterable[tuple[str, str]]) -> list[str]:
    """The cue's lines, with a pair of marks around each word and the spaces outside them."""
    pairs = iter(marks)
    return [
        "".join(
            f"{'' if word.joined or not index else ' '}{before}{draw(word)}{after}"
            for (index, word), (before, after) in zip(enumerate(line), pairs, strict=False)
        )
        for line in cue.lines
    ]
