"""What a live recogniser says after each chunk of sound."""

from dataclasses import dataclass

from wordcue.core.model import Word
from wordcue.core.notices import Notice
from wordcue.speech.repair import Passage

STEP_MS = 240  # the least new sound that is worth a pass


@dataclass(frozen=True, slots=True)
class Hearing:
    heard_ms: int
    final: tuple[Word, ...] = ()  # new, and never to change
    provisional: tuple[Word, ...] = ()  # all that follow the final words
    passage: Passage | None = None  # the pass that these came from, with the words before them
    notices: tuple[Notice, ...] = ()
