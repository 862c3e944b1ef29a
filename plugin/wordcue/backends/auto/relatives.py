"""Foreign languages that pass for native ones, with the small Whisper and with Parakeet alike.

Only the large model can tell Belarusian from unclear Russian. So it is asked about the media as a whole, as soon as
both small models show some doubt of a language that has such a relative.
"""

from collections.abc import Callable, Sequence

import numpy as np

from wordcue.backends.auto.evidence import Evidence
from wordcue.backends.auto.language_id import Run
from wordcue.core.model import Word

RELATIVES = {
    "bg": "mk",
    "da": "no",
    "es": "ca",
    "hr": "sr",
    "nl": "af",
    "pt": "gl",
    "ru": "be",
    "sv": "no",
    "uk": "be",
}
SURE = 0.92  # of Parakeet's words, and by ear. The relatives that it was fitted on all fall short in both.
SHORTEST_RUN_MS = 2500  # a word or two is often unclear, and is the same in both languages


def may_be_relative(
    run: Run, evidence: Evidence, words: Sequence[Word], main_language: Callable[[], str | None]
) -> bool:
    span, language = run
    if language not in RELATIVES or span.length_ms < SHORTEST_RUN_MS or not (own := list(filter(span.holds, words))):
        return False
    confidence = np.average([word.confidence for word in own], weights=[word.end_ms - word.start_ms for word in own])
    return bool(confidence < SURE and evidence.likeness(span, language) < SURE and main_language() != language)
