"""What speaks for each language in each phrase of a window. A language is native if Parakeet writes it."""

from collections.abc import Sequence
from functools import cache
from itertools import pairwise

import numpy as np

from wordcue.backends.auto.acoustic import Ear
from wordcue.backends.auto.spans import Span, phrases_of
from wordcue.backends.parakeet import text_language
from wordcue.backends.parakeet.text_language import LATIN, alphabet_for, alphabet_of, read_language
from wordcue.backends.whisper.tokens import LANGUAGES
from wordcue.core.model import Word
from wordcue.inference.audio import Audio, Floats
from wordcue.inference.vad import FRAME_MS, VOICED, voice_probabilities

IS_NATIVE = np.array([code in text_language.LANGUAGES for code in LANGUAGES])
IS_ENGLISH = np.array([code == "en" for code in LANGUAGES])

_ALPHABETS = np.array([alphabet_for(code) if code in text_language.LANGUAGES else "" for code in LANGUAGES])
_IS_NOISE = np.isin(LANGUAGES, ["br", "cy", "haw", "jv", "km", "la", "nn", "sn"])  # what the ear takes music for

ACOUSTIC = ("sounds_like_it", "doubtful_english", "noise_like_voice")
WRITTEN = ("unsure_words", "unwritten_voice", "common_words", "rivals_words", "other_alphabet")
LEAST_PROBABILITY = 1e-5  # so that no one phrase can rule a language out
SURE_WORD = 0.8  # gibberish is made of common words too, but not of confident ones
LONGEST_PAUSE_MS = 480  # longer ones have been cut out of a window
SETTLED_DOUBT_MS = 500  # a phrase of English with less isn't listened to


class Evidence:
    """Of one window. Arrays are (phrases, languages, features), and a phrase is listened to once at most."""

    def __init__(self, audio: Audio, ear: Ear) -> None:
        self.phrases = phrases_of(audio)
        self._sound = cache(lambda phrase: ear(phrase.cut(audio)))
        self._voice_ms = cache(lambda phrase: (voice_probabilities(phrase.cut(audio)) > VOICED).sum() * FRAME_MS)

    def foreignness(self, phrase: Span) -> float:
        """By ear alone, the probability of all foreign languages together."""
        return float(np.exp(self._sound(phrase))[~IS_NATIVE].sum())

    def by_ear(self, span: Span) -> dict[str, float]:
        """Each language's mean probability over the phrases of `span`."""
        inside = [self._sound(phrase) for phrase in self.phrases if span.overlap_ms(*phrase)]
        return dict(zip(LANGUAGES, np.exp(inside).mean(axis=0).tolist(), strict=True))

    def features(self, words: Sequence[Word], *, listen_to_all: bool = False) -> Floats:
        """`words` are Parakeet's, for the whole window. No foreign language passes for confident English."""
        is_english = (text := read_language(words)).is_clear and text.language == "en"
        rows = []
        for phrase in self.phrases:
            own = list(filter(phrase.holds, words))
            if is_english and not listen_to_all and _doubt_ms(phrase, words) < SETTLED_DOUBT_MS:
                speech_ms, sound = float(_written_ms(own)), np.where(IS_ENGLISH, 0, -np.inf)
            else:
                speech_ms, sound = max(self._voice_ms(phrase), _written_ms(own)), self._sound(phrase)
                speech_ms *= 1 if own else _speech_share(sound)
            rows.append(np.hstack([_acoustic(sound, speech_ms), _written(own, speech_ms)]))
        return np.array(rows, np.float32)

    def extrapolated(self, words: Sequence[Word], sample: Span) -> Floats:
        """If Parakeet fared all through the window as it did on `sample`, where it wrote `words`."""
        sample_ms = max(self._voice_ms(sample), _written_ms(words)) * (
            1 if words else _speech_share(self._sound(sample))
        )
        written = _written(words, sample_ms)
        shares = [(phrase, phrase.length_ms / sample.length_ms) for phrase in self.phrases]
        rows = [np.hstack([_acoustic(self._sound(each), sample_ms * share), written * share]) for each, share in shares]
        return np.array(rows, np.float32)


def _speech_share(log_probs: Floats) -> float:
    """For a voice over which Parakeet wrote nothing."""
    return float(np.exp(log_probs)[~_IS_NOISE].sum() ** 2)


def _acoustic(log_probs: Floats, speech_ms: float) -> Floats:
    """The ear is already surer of a longer phrase, so its word counts for less than in proportion."""
    speech_s = speech_ms / 1000
    heard = np.log(np.exp(log_probs) + LEAST_PROBABILITY) * speech_s**0.5
    # It gives English a share of any speech, so a small share means little, while a large one can be believed.
    doubt = np.exp(log_probs)[~IS_ENGLISH].sum() ** 2
    return np.column_stack([heard, IS_ENGLISH * doubt * speech_s, _IS_NOISE * speech_s])


def _written(words: Sequence[Word], speech_ms: float) -> Floats:
    written_ms, sure_ms = _written_ms(words), sum(word.confidence * (word.end_ms - word.start_ms) for word in words)
    times_s = np.array([written_ms - sure_ms, speech_ms - written_ms]) / 1000
    hits = read_language(words).hits
    common = np.array([hits.get(code, 0) for code in LANGUAGES])
    other_s = np.zeros(len(LANGUAGES))
    for word in words:
        if (alphabet := alphabet_of(word.text)) != LATIN:
            other_s += word.confidence * (word.end_ms - word.start_ms) / 1000 * (IS_NATIVE & (alphabet != _ALPHABETS))
    sure_hits = max(read_language([word for word in words if word.confidence >= SURE_WORD]).hits.values(), default=0)
    text = np.column_stack([IS_NATIVE * sure_hits, IS_NATIVE * (common.max() - common) * sure_ms / max(written_ms, 1)])
    return np.column_stack([np.outer(IS_NATIVE, times_s), text, other_s])


def _written_ms(words: Sequence[Word]) -> int:
    return sum(word.end_ms - word.start_ms for word in words)


def _doubt_ms(phrase: Span, words: Sequence[Word]) -> float:
    """The time of the words that Parakeet may have wrong, and of gaps too long to be pauses."""
    edges_ms = [0, *(time_ms for word in words for time_ms in (word.start_ms, word.end_ms)), phrase.end_ms]
    gaps = [(start_ms + LONGEST_PAUSE_MS, end_ms) for start_ms, end_ms in list(pairwise(edges_ms))[::2]]
    unsure_ms = sum((1 - word.confidence) * phrase.overlap_ms(word.start_ms, word.end_ms) for word in words)
    return unsure_ms + sum(phrase.overlap_ms(*gap) for gap in gaps)
