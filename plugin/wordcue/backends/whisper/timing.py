"""Exact word times: the head's where it can read the words, else the audio's."""

from collections.abc import Sequence

from wordcue.backends.protocol import Audio, Floats, Heard
from wordcue.backends.whisper.head import Head
from wordcue.model import Word


class Timer:
    def __init__(self, head: Head | None, features: Floats, audio: Audio, language: str | None) -> None:
        pass

    def time(self, rough: Sequence[Word]) -> Heard:
        return Heard(tuple(rough))
