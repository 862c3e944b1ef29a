"""Hearing a recording for which the user has the words: a script, or lyrics."""

import unicodedata
from collections.abc import Callable, Generator
from contextlib import closing
from dataclasses import replace
from pathlib import Path

from wordcue.backends.parakeet.text_language import alphabet_for, read_language
from wordcue.backends.protocol import Aligner, Hints, Router
from wordcue.core.model import Transcript, Word
from wordcue.core.progress import OnProgress
from wordcue.media.recording import Recording
from wordcue.pipeline.options import SpeechOptions
from wordcue.pipeline.recognition import Engine, recognise
from wordcue.speech.language import Survey
from wordcue.speech.tape import Tape
from wordcue.timing.lyrics import apply_lyrics
from wordcue.timing.script import Script, apply_script, respeller
from wordcue.timing.script_doubts import settle_doubts

OWN_ALPHABET_SHARE = 0.9


def time_text(
    text: Script,
    engine_for: Callable[[Hints, OnProgress], Engine],
    recording: Recording,
    options: SpeechOptions,
    hints: Hints,
    journal: Path | None,
    on_progress: OnProgress,
) -> Generator[tuple[Word, ...], None, Transcript]:
    """As `recognise`, but what it returns is in the text's words."""
    engine = engine_for(hints, on_progress)
    if text.is_sung and not hints.language and isinstance(engine.backend, Router):
        # One model must hear the whole song, and the text tells its language better than singing does.
        language = _language_of(text) or Survey(engine.backend, recording, on_progress).language()
        engine = engine_for(hints := replace(hints, language=language), on_progress)
    main = engine.main_backend
    scorer = main.scorer(text.words(hints.language), hints) if isinstance(main, Aligner) else None
    is_forced = text.is_sung and scorer is not None and scorer.hears_singing
    hints = replace(hints, forced=is_forced, respell=None if is_forced else respeller(text, hints.language))
    with closing(Tape(scorer)) as tape:
        heard = yield from recognise(engine, recording, options, hints, journal, on_progress, tape if scorer else None)
        if text.is_sung:
            heard = replace(heard, language=hints.language or (is_forced and _language_of(text)) or heard.language)
            return apply_lyrics(heard, text, tape.alignable(), tape.sharpen)
        heard = settle_doubts(heard, text, tape.alignable(), tape.sharpen)
    return apply_script(heard, text, keep_lines=options.keep_script_lines)


def _language_of(text: Script) -> str | None:
    """Only if it is clearly one of Parakeet's. Many a Korean song has more English words than any other."""
    evidence = read_language(text.words(None))
    if not evidence.is_clear or not evidence.language:
        return None
    alphabet = alphabet_for(evidence.language)
    own = [unicodedata.name(char, "").startswith(alphabet) for char in "".join(text.lines) if char.isalpha()]
    return evidence.language if sum(own) >= OWN_ALPHABET_SHARE * len(own) else None
