"""A script or lyrics, from before the first window is heard until their words have times."""

import unicodedata
from collections.abc import Callable
from dataclasses import replace

from wordcue.backends.parakeet.text_language import alphabet_for, read_language
from wordcue.backends.protocol import Aligner, Backend, Hints, Router
from wordcue.core.model import Transcript
from wordcue.speech.tape import Tape
from wordcue.timing.lyrics import apply_lyrics
from wordcue.timing.script import Script, apply_script, respeller
from wordcue.timing.script_doubts import settle_doubts

OWN_ALPHABET_SHARE = 0.9


def sung_language(lyrics: Script, backend: Backend, survey: Callable[[], str | None]) -> str | None:
    """One for the whole song, so that one model hears it. The text tells it better than singing does."""
    if not isinstance(backend, Router | Aligner):
        return None
    text = read_language(lyrics.words(None))
    if text.is_clear and text.language:
        alphabet = alphabet_for(text.language)
        own = [unicodedata.name(char, "").startswith(alphabet) for char in "".join(lyrics.lines) if char.isalpha()]
        if sum(own) >= OWN_ALPHABET_SHARE * len(own):
            return text.language
    return survey()


class OwnText:
    def __init__(self, text: Script, backend: Backend, hints: Hints) -> None:
        """`backend` is the one that hears most windows."""
        self._text = text
        self._scorer = backend.scorer(text.words(hints.language), hints) if isinstance(backend, Aligner) else None
        self.tape = Tape(self._scorer.source) if self._scorer else None
        is_forced = text.is_sung and self._scorer is not None and self._scorer.hears_singing
        self.hints = replace(hints, respell=None if is_forced else respeller(text, hints.language), forced=is_forced)

    def timed(self, heard: Transcript, *, keep_lines: bool) -> Transcript:
        audio = self.tape.alignable(self._scorer) if self.tape and self._scorer else None
        sharpen = self.tape.sharpen if self.tape else None
        if self._text.is_sung:
            return apply_lyrics(heard, self._text, audio, sharpen)
        return apply_script(settle_doubts(heard, self._text, audio, sharpen), self._text, keep_lines=keep_lines)

    def close(self) -> None:
        if self.tape:
            self.tape.close()
