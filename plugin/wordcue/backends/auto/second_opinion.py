"""Which of Parakeet's runs the large Whisper should check: those that both small models doubt.

Only it can tell Belarusian from unclear Russian. Once it has confirmed the language of the media as a whole, runs in
that language are no longer checked.
"""

from collections.abc import Callable, Sequence

import numpy as np

from wordcue.backends.auto.evidence import Evidence
from wordcue.backends.auto.language_id import Run
from wordcue.backends.auto.spans import LONGEST_PHRASE_MS
from wordcue.backends.parakeet.text_language import LANGUAGES as NATIVE
from wordcue.core.model import Word

# Each native language that has a foreign relative which passes for it.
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
SHORTEST_RUN_MS = 2500  # a word or two is often unclear, and is the same in both relatives
CERTAIN = 0.99  # by ear, of a foreign language


def suspected_language(
    run: Run, evidence: Evidence, words: Sequence[Word], main_language: Callable[[], str | None]
) -> str | None:
    """The foreign language that a native run may be in."""
    span, language = run
    own = list(filter(span.holds, words))
    lengths_ms = [word.end_ms - word.start_ms for word in own]
    if language not in NATIVE or not own or np.average([word.confidence for word in own], weights=lengths_ms) >= SURE:
        return None
    suspect = None
    if language in RELATIVES and span.length_ms >= SHORTEST_RUN_MS and evidence.by_ear(span)[language] < SURE:
        suspect = RELATIVES[language]
    elif span.length_ms <= LONGEST_PHRASE_MS:  # a lone phrase has too little evidence to overcome the prior
        suspect = next((code for code, p in evidence.by_ear(span).items() if p >= CERTAIN and code not in NATIVE), None)
    return suspect if suspect and main_language() != language else None
