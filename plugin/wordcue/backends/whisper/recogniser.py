"""One window of audio to timed words, from one pass of the encoder."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from wordcue.backends.biasing import favour_terms, swapped
from wordcue.backends.protocol import Heard, Hints
from wordcue.backends.whisper.attention import time_by_attention
from wordcue.backends.whisper.decoding import EncoderPass, Hypothesis
from wordcue.backends.whisper.head import Head
from wordcue.backends.whisper.language import choose_language
from wordcue.backends.whisper.network import Network
from wordcue.backends.whisper.phrases import time_by_phrase
from wordcue.backends.whisper.scoring import evidence_of
from wordcue.backends.whisper.timing import HeadScores, sharpen
from wordcue.core.model import Word
from wordcue.inference.audio import SAMPLES_PER_MS, Audio
from wordcue.timing.order import in_order

MOST_PASSES = 4  # over one window, when the decoder loops or runs out of room
SHORTEST_REST_MS = 400
LEAST_SPEECH_SHARE, LEAST_CONFIDENCE = 0.1, 0.25
# Left alone, Whisper writes Mandarin in simplified or traditional characters by chance, anew in each window.
PRIMERS = {"zh": "下面是这段话的内容。"}


class Recogniser:
    def __init__(self, network: Network, head: Head | None, *, is_primed: bool = False) -> None:
        """A fine-tune shouldn't be primed: it has a script of its own, and may never have seen earlier text."""
        self.network = network
        self._primers = PRIMERS if is_primed else {}
        self._vocabulary = network.vocabulary
        self.head = head

    def recognise(self, audio: Audio, hints: Hints, passes: int = MOST_PASSES) -> Heard:
        if len(audio) < SAMPLES_PER_MS or not audio.any():
            return Heard(())
        encoded = EncoderPass(self.network, audio)
        language = (
            hints.language or self.network.config.language or choose_language(encoded.languages(), hints.main_language)
        )
        hints = replace(hints, language=language)
        # Asked to translate English, Whisper does worse than when it just writes it down.
        translate = hints.translate and language != "en"
        prompt = self._vocabulary.prompt(language, translate=translate, timed=translate)
        if language in self._primers and not translate:
            prompt = self._vocabulary.earlier(self._primers[language]) + prompt
        hypothesis = encoded.decode(prompt, timed=translate)
        if hints.glossary:
            hypothesis = self._favour(hints.glossary, encoded, prompt, hypothesis)
        duration_ms = len(audio) // SAMPLES_PER_MS
        if translate:
            heard = Heard(tuple(time_by_phrase(hypothesis, self._vocabulary, duration_ms)))
        else:
            heard = self._time(hypothesis, encoded, audio, hints)
        words = in_order(heard.words, duration_ms)
        if not hypothesis.finished and passes > 1 and words and duration_ms - words[-1].end_ms >= SHORTEST_REST_MS:
            from_ms = words[-1].end_ms
            rest = self.recognise(audio[from_ms * SAMPLES_PER_MS :], hints, passes - 1).words
            words += [replace(word, start_ms=word.start_ms + from_ms, end_ms=word.end_ms + from_ms) for word in rest]
        return replace(heard, words=tuple(words), language=language)

    def _favour(
        self, terms: Sequence[str], encoded: EncoderPass, prompt: list[int], hypothesis: Hypothesis
    ) -> Hypothesis:
        def score(start: int, _stop: int, trial: Sequence[int]) -> float:
            return encoded.score([*prompt, *hypothesis.tokens[:start]], trial)

        swaps = favour_terms(terms, self._vocabulary.tokenizer, hypothesis.tokens, hypothesis.log_probs, score)
        tokens, log_probs = swapped(hypothesis.tokens, hypothesis.log_probs, swaps)
        attention = encoded.follow(prompt, tokens) if swaps else None
        return hypothesis if attention is None else Hypothesis(tokens, log_probs, attention, hypothesis.finished)

    def _time(self, hypothesis: Hypothesis, encoded: EncoderPass, audio: Audio, hints: Hints) -> Heard:
        duration_ms = len(audio) // SAMPLES_PER_MS
        words, ranges = self._vocabulary.words(hypothesis.tokens, hints.language)
        words = [
            replace(word, confidence=float(np.exp(np.mean(hypothesis.log_probs[tokens.start : tokens.stop]))))
            for word, tokens in zip(words, ranges, strict=True)
        ]
        scores = HeadScores(self.head, encoded.features) if self.head else None
        rough: Sequence[Word] = time_by_attention(words, ranges, hypothesis.attention, duration_ms)
        if not hypothesis.finished and len(rough) > 1:
            rough = rough[:-1]  # it may be half a word
        evidence = evidence_of(scores) if scores and hints.respell else None
        if rough and _is_invented(rough, scores):
            return Heard((), evidence=evidence)
        if hints.respell and rough:
            rough = hints.respell(rough)
        return replace(sharpen(rough, audio, scores), evidence=evidence)


def _is_invented(words: Sequence[Word], scores: HeadScores | None) -> bool:
    """Over music or noise Whisper writes a word or two that it doubts, or a stock phrase with no speech under it."""
    is_doubted = all(word.confidence < LEAST_CONFIDENCE for word in words)
    return is_doubted or (scores is not None and scores.speech_share(words) < LEAST_SPEECH_SHARE)
