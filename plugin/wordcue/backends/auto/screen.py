"""A second opinion on a window's language from the smallest Whisper, wherever Parakeet leaves room for one."""

import threading
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

import numpy as np

from wordcue.backends.auto.doubt import PAUSE_EDGE_MS, Piece, Stretch, doubt_of, most_doubtful, pieces_of
from wordcue.backends.parakeet.text_language import LANGUAGES, Reading, read_language
from wordcue.backends.protocol import SAMPLES_PER_MS, Audio, Floats
from wordcue.model import OnProgress, Word
from wordcue.speech.vad import FRAME_MS, VOICED, voice_probabilities

if TYPE_CHECKING:
    from wordcue.backends.whisper.onnx_network import OnnxNetwork

SCREENING_MODEL = "openai/whisper-tiny"
LONGEST_SAMPLE_MS, LEAST_PADDED_MS, PADDING_MS = 10_000, 6000, 1000  # as good as Whisper's usual 30 s, for far less

LEAST_DOUBT_MS = 300
FEWEST_TRUSTED_WORDS = 3
LEAST_VOICE_MS, LEAST_LONE_VOICE_MS, AMPLE_VOICE_MS = 1200, 400, 3000  # lone: when it is all that the window holds
GUESSING = 0.15  # doubt in the words, as a share of their time
CERTAIN, SURE, LIKELY, POSSIBLE = 0.99, 0.9, 0.5, 0.15  # probabilities
SHORTEST_PHRASE_MS, LONGEST_PHRASE_MS, PHRASE_PAUSE_MS = 700, 3000, 128
OPINION_WEIGHT = 0.3  # the doubt that each ms of a surely foreign phrase gains

Opinion = Mapping[str, float]  # each language's probability


class Screener:
    """Loads its model when first asked."""

    def __init__(self, on_progress: OnProgress) -> None:
        self._on_progress = on_progress
        self._network: OnnxNetwork | None = None
        self._lock = threading.Lock()

    def fetch(self) -> None:
        """So that a job that began with a connection can end without one."""
        from wordcue.backends.store import prepared
        from wordcue.backends.whisper.onnx_network import RECIPE

        prepared(SCREENING_MODEL, RECIPE, self._on_progress)

    def __call__(self, audio: Audio) -> Opinion:
        from wordcue.backends.whisper.decoding import Listening
        from wordcue.backends.whisper.onnx_network import OnnxNetwork

        with self._lock:
            self._network = self._network or OnnxNetwork(SCREENING_MODEL, self._on_progress)
        excess = max(len(audio) - LONGEST_SAMPLE_MS * SAMPLES_PER_MS, 0)
        middle = audio[excess // 2 :][: len(audio) - excess]
        padded_ms = max(len(middle) // SAMPLES_PER_MS + PADDING_MS, LEAST_PADDED_MS)
        return Listening(self._network, middle, padded_ms).languages()


@dataclass(frozen=True, slots=True)
class Verdict:
    language: str | None  # of what Parakeet wrote
    foreign: Sequence[Stretch] = ()  # seemingly in a language that it lacks
    misheard: Sequence[tuple[Stretch, str]] = ()  # in one that it knows, but didn't write


class Screening:
    """One window, and what Parakeet made of it."""

    def __init__(self, audio: Audio, words: Sequence[Word], screener: Callable[[Audio], Opinion]) -> None:
        self._audio, self._words, self._screener = audio, words, screener
        self._whole = Stretch(0, len(audio) // SAMPLES_PER_MS)
        self._pieces = list(pieces_of(words, self._whole.end_ms))

    def verdict(self, main_language: Callable[[], str | None]) -> Verdict:
        stretches = [stretch for stretch in most_doubtful(self._pieces) if stretch.doubt_ms >= LEAST_DOUBT_MS]
        reading = read_language([word for word in self._words if not any(each.holds(word) for each in stretches)])
        if not reading.is_clear:
            return self._judge_whole(stretches, reading, main_language)
        misheard = []
        for stretch in stretches:
            if (voice_ms := self._voice_ms(stretch)) < LEAST_VOICE_MS:
                continue
            opinion = self._screener(self._cut(stretch))
            if _foreignness(opinion) >= self._bar(stretch, voice_ms):
                return Verdict(reading.language, self._locate(stretches, opinion))
            if opinion[heard := _likeliest(opinion)] >= SURE and heard != reading.language:
                misheard.append((stretch, heard))
        return Verdict(reading.language, misheard=misheard)

    def _judge_whole(self, stretches: Sequence[Stretch], trusted: Reading, main: Callable[[], str | None]) -> Verdict:
        """The trusted words don't settle the language."""
        reading = read_language(self._words)
        longest = max(stretches, key=lambda stretch: stretch.length_ms, default=self._whole)
        judged = longest if longest.length_ms >= AMPLE_VOICE_MS else self._whole
        voice_ms = self._voice_ms(judged)
        if voice_ms < LEAST_LONE_VOICE_MS:
            return Verdict(reading.language)
        opinion = self._screener(self._cut(judged))
        is_trusted = not stretches and reading.language and sum(map(doubt_of, self._words)) < 0
        foreignness = _foreignness(opinion)
        if is_trusted or voice_ms >= AMPLE_VOICE_MS:
            is_foreign = foreignness >= (SURE if is_trusted else self._bar(judged, voice_ms))
        else:
            is_foreign = foreignness >= LIKELY and foreignness >= self._scrap_bar(main())
        if is_foreign:
            is_mixed = stretches and trusted.word_count >= FEWEST_TRUSTED_WORDS
            return Verdict(None, self._locate(stretches, opinion) if is_mixed else [self._whole])
        heard = _likeliest(opinion)
        if not self._words:
            return Verdict(heard if opinion[heard] >= LIKELY else None)
        if opinion[heard] >= (SURE if is_trusted else LIKELY) and not reading.allows(heard):
            return Verdict(heard, misheard=[(judged, heard)])
        return Verdict(reading.language if reading.is_clear else reading.weighed_with(opinion))

    def _locate(self, stretches: Sequence[Stretch], opinion: Opinion) -> Sequence[Stretch]:
        """Parakeet is sure of some foreign words and unsure of some of its own, so the edges need a closer look."""
        if _foreignness(opinion) >= SURE:
            phrases = _phrases(voice_probabilities(self._audio), 0)
            inside = (replace(phrase, end_ms=min(phrase.end_ms, self._whole.end_ms)) for phrase in phrases)
            return most_doubtful(map(self._weigh, inside)) or stretches
        # A near relation, such as Catalan or Norwegian, of which Parakeet trusts parts and can write none.
        return [self._whole] if 2 * sum(each.length_ms for each in stretches) > self._whole.length_ms else stretches

    def _bar(self, stretch: Stretch, voice_ms: int) -> float:
        """How foreign a stretch must sound. Laughter and a word or two can sound like anything."""
        if voice_ms < AMPLE_VOICE_MS:
            return SURE
        is_guessing = sum(doubt_of(word) for word in self._words if stretch.holds(word)) >= GUESSING * stretch.length_ms
        return POSSIBLE if is_guessing else LIKELY

    def _scrap_bar(self, main_language: str | None) -> float:
        """For a window of a word or two, which is most likely in the language of the rest of the media."""
        if main_language:
            return CERTAIN if main_language in LANGUAGES else LIKELY
        return LIKELY if self._words else SURE

    def _weigh(self, phrase: Stretch) -> Piece:
        doubt_ms = sum(piece.doubt_ms * piece.share_in(phrase) for piece, _ in self._pieces)
        leaning = 2 * _foreignness(self._screener(self._cut(phrase))) - 1
        return replace(phrase, doubt_ms=doubt_ms + OPINION_WEIGHT * leaning * phrase.length_ms), PAUSE_EDGE_MS

    def _cut(self, stretch: Stretch) -> Audio:
        return cut(self._audio, stretch)

    def _voice_ms(self, stretch: Stretch) -> int:
        """Counted only as far as it matters."""
        sample = self._cut(stretch)[: LONGEST_SAMPLE_MS * SAMPLES_PER_MS]
        return int((voice_probabilities(sample) > VOICED).sum()) * FRAME_MS


def cut(audio: Audio, stretch: Stretch) -> Audio:
    return audio[stretch.start_ms * SAMPLES_PER_MS : stretch.end_ms * SAMPLES_PER_MS]


def _phrases(voice: Floats, first_frame: int) -> Iterator[Stretch]:
    """Cut at every clear pause, and then at the least voiced places until none is long."""
    margin, width = SHORTEST_PHRASE_MS // FRAME_MS, PHRASE_PAUSE_MS // FRAME_MS
    if len(voice) > 2 * margin:
        smoothed = np.convolve(voice, np.ones(width) / width, "same")[margin:-margin]
        if smoothed.min() < VOICED / 2 or len(voice) * FRAME_MS > LONGEST_PHRASE_MS:
            split = margin + int(smoothed.argmin())
            yield from _phrases(voice[:split], first_frame)
            yield from _phrases(voice[split:], first_frame + split)
            return
    yield Stretch(first_frame * FRAME_MS, (first_frame + len(voice)) * FRAME_MS)


def _foreignness(opinion: Opinion) -> float:
    return sum(probability for language, probability in opinion.items() if language not in LANGUAGES)


def _likeliest(opinion: Opinion) -> str:
    """Of Parakeet's languages."""
    return max(sorted(LANGUAGES), key=lambda language: opinion.get(language, 0))
