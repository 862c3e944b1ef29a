"""Judging a window's language from what Parakeet wrote, with a second opinion wherever that leaves room for one."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from wordcue.backends.auto.doubt import PAUSE_EDGE_MS, Piece, Stretch, doubt_of, most_doubtful, pieces_of, rest_of
from wordcue.backends.auto.opinion import LONGEST_SAMPLE_MS, Opinion
from wordcue.backends.parakeet.text_language import LANGUAGES, TextEvidence, read_language
from wordcue.core.model import Word
from wordcue.inference.audio import SAMPLES_PER_MS, Audio, Floats
from wordcue.inference.vad import FRAME_MS, VOICED, voice_probabilities

LEAST_DOUBT_MS = 300
FEWEST_WORDS = 3  # Parakeet writes one or two over music
LEAST_VOICE_MS, LEAST_LONE_VOICE_MS, AMPLE_VOICE_MS = 1200, 400, 3000  # lone: when it is all that the window holds
SYLLABLES_MS = 800  # of voice: less is one syllable, which belongs to any language
GUESSING = 0.15  # doubt in the words, as a share of their time
CERTAIN, VERY_SURE, SURE, LIKELY, POSSIBLE, UNLIKELY = 0.99, 0.97, 0.9, 0.5, 0.15, 0.05  # probabilities
SHORTEST_PHRASE_MS, LONGEST_PHRASE_MS, PHRASE_PAUSE_MS = 700, 3000, 128
OPINION_WEIGHT = 0.3  # the doubt that each ms of a surely foreign phrase gains

MainLanguage = Callable[[], str | None]


@dataclass(frozen=True, slots=True)
class Verdict:
    language: str | None  # of all that isn't foreign
    foreign: Sequence[Stretch] = ()  # seemingly in a language that Parakeet lacks
    misheard: Sequence[tuple[Stretch, str]] = ()  # in one that it knows, but didn't write


class Screening:
    """One window, and what Parakeet made of it."""

    def __init__(self, audio: Audio, words: Sequence[Word], screener: Callable[[Audio], Opinion]) -> None:
        self._audio, self._words, self._screener = audio, words, screener
        self._whole = Stretch(0, len(audio) // SAMPLES_PER_MS)
        self._pieces = list(pieces_of(words, self._whole.end_ms))
        self._doubtful = [each for each in most_doubtful(self._pieces) if each.doubt_ms >= LEAST_DOUBT_MS]
        self._is_confident = sum(map(doubt_of, words)) < 0
        self._opinions: dict[tuple[int, int], Opinion] = {}
        self._voices_ms: dict[Stretch, int] = {}

    def verdict(self, main_language: MainLanguage) -> Verdict:
        trusted = read_language([word for word in self._words if not any(each.holds(word) for each in self._doubtful)])
        # Gibberish is made of common words too, so the text must also be confident, in whole or apart from its flaws.
        if trusted.is_clear and (self._doubtful or self._is_confident):
            return self._judge_flaws(trusted.language)
        return self._judge_whole(trusted, main_language)

    def _judge_flaws(self, language: str | None) -> Verdict:
        misheard = []
        for stretch in self._doubtful:
            if self._voice_ms(stretch) < LEAST_VOICE_MS:
                continue
            opinion = self._opinion(stretch)
            if self._sounds_foreign(stretch) or self._hides_foreign_phrase(stretch):
                return Verdict(language, self._locate(stretch, self._doubtful))
            if opinion.nativeness >= SURE and opinion.native != language:
                misheard.append((stretch, opinion.native))
        return Verdict(language, misheard=misheard)

    def _judge_whole(self, trusted: TextEvidence, main_language: MainLanguage) -> Verdict:
        """The trusted words don't settle the language."""
        reading = read_language(self._words)
        longest = max(self._doubtful, key=lambda stretch: stretch.length_ms, default=self._whole)
        judged = longest if longest.length_ms >= AMPLE_VOICE_MS else self._whole
        voice_ms = self._voice_ms(judged)
        if voice_ms < LEAST_LONE_VOICE_MS:
            return self._settle(judged, reading, None if reading.allows("en") else main_language)
        opinion = self._opinion(judged)
        if is_trusted := not self._doubtful and reading.language and self._is_confident:
            is_foreign = opinion.foreignness >= SURE
        elif voice_ms >= AMPLE_VOICE_MS:
            is_foreign = self._sounds_foreign(judged) or self._hides_foreign_phrase(judged)
        else:
            is_foreign = self._is_foreign_scrap(opinion, reading, voice_ms, main_language)
        if is_foreign:
            is_mixed = self._doubtful and trusted.word_count >= FEWEST_WORDS
            return Verdict(None, self._locate(judged, self._doubtful if is_mixed else ()))
        if not self._words:
            return Verdict(opinion.native if opinion.nativeness >= LIKELY else None)
        # Parakeet slips out of the Latin alphabet far more often than into it.
        is_firm = is_trusted or reading.allows("en")
        if opinion.nativeness >= (SURE if is_firm else LIKELY) and not reading.allows(opinion.native):
            return Verdict(opinion.native, misheard=[(judged, opinion.native)])
        is_settled = is_firm or opinion.nativeness >= SURE
        return self._settle(judged, reading, None if is_settled else main_language, opinion)

    def _settle(
        self, judged: Stretch, reading: TextEvidence, main_language: MainLanguage | None, opinion: Opinion | None = None
    ) -> Verdict:
        """For speech that isn't foreign. Given `main_language`, the text must be in that one's alphabet."""
        main = main_language() if main_language and self._words else None
        if main in LANGUAGES and not reading.allows(main):
            return Verdict(main, misheard=[(judged, main)])
        return Verdict(
            reading.weighed_with(opinion.probabilities) if opinion and not reading.is_clear else reading.language
        )

    def _sounds_foreign(self, stretch: Stretch) -> bool:
        """Music, laughter and a word or two can sound like anything."""
        opinion, words = self._opinion(stretch), list(filter(stretch.holds, self._words))
        if len(words) < FEWEST_WORDS and _may_be_noise(opinion):
            return False
        if self._voice_ms(stretch) < AMPLE_VOICE_MS:
            return opinion.foreignness >= SURE
        is_guessing = sum(map(doubt_of, words)) >= GUESSING * stretch.length_ms
        # A near relation of a native language passes for that one. English has none, but is often noisy.
        return opinion.foreignness >= (POSSIBLE if is_guessing and opinion.of("en") < POSSIBLE else LIKELY)

    def _hides_foreign_phrase(self, stretch: Stretch) -> bool:
        """A foreign sentence can throw Parakeet off for much longer, and is then outvoted by the speech around it."""
        is_cleared = stretch.length_ms <= LONGEST_SAMPLE_MS and self._opinion(stretch).nativeness >= SURE
        if is_cleared or stretch.length_ms < 2 * LONGEST_PHRASE_MS:
            return False
        return any(
            self._opinion(phrase).distinctness >= VERY_SURE and self._voice_ms(phrase) >= LEAST_VOICE_MS
            for phrase in self._phrases
            if phrase.share_in(stretch) > 1 / 2
        )

    def _is_foreign_scrap(
        self, opinion: Opinion, reading: TextEvidence, voice_ms: int, main_language: MainLanguage
    ) -> bool:
        """For a window of a few words, which is most likely in the language of the rest of the media."""
        if not self._words and _may_be_noise(opinion):
            return False
        # Neither model is sure of anything, but both rule out English.
        is_unsettled = opinion.nativeness < SURE and opinion.of("en") < UNLIKELY and reading.language != "en"
        if opinion.foreignness < LIKELY and not is_unsettled:
            return False
        if main := main_language():
            return main not in LANGUAGES or opinion.foreignness >= CERTAIN
        if is_unsettled and voice_ms >= SYLLABLES_MS:
            return True
        # An accent sounds foreign too, but Parakeet is then sure of many words. A lone one may be a name.
        is_believed = sum(doubt_of(word) < 0 for word in self._words) >= max(len(self._words) / 2, 2)
        if voice_ms < LEAST_VOICE_MS or is_believed:
            return opinion.foreignness >= CERTAIN
        return opinion.foreignness >= max(LIKELY, 2 * opinion.nativeness)

    def _locate(self, judged: Stretch, suspects: Sequence[Stretch]) -> Sequence[Stretch]:
        """The foreign parts. `suspects` are those that Parakeet doubts, or none if it can't be believed anywhere.

        It is sure of some foreign words and unsure of some of its own, so the edges are found phrase by phrase.
        """
        opinion = self._opinion(judged)
        if opinion.foreignness < SURE and opinion.native != "en":
            # A near relation, such as Catalan or Norwegian, which passes for native in parts.
            is_minor = 0 < 2 * sum(each.length_ms for each in suspects) <= self._whole.length_ms
            return suspects if is_minor else [self._whole]
        found = most_doubtful(map(self._weigh, self._phrases))
        if suspects:
            return found or suspects
        # Foreign speech borrows words, so only a long run is taken out of it.
        native = [each for each in rest_of(found, self._whole.end_ms) if self._is_native_run(each)] if found else []
        return list(rest_of(native, self._whole.end_ms))

    def _is_native_run(self, stretch: Stretch) -> bool:
        return stretch.length_ms >= AMPLE_VOICE_MS and self._opinion(stretch).nativeness >= SURE

    def _weigh(self, phrase: Stretch) -> Piece:
        opinion = self._opinion(phrase)
        doubt_ms = sum(piece.doubt_ms * piece.share_in(phrase) for piece, _ in self._pieces)
        if opinion.nativeness >= SURE:  # beside a foreign passage, Parakeet may skip its own language too
            doubt_ms = min(doubt_ms, 0)
        leaning_ms = OPINION_WEIGHT * (2 * opinion.foreignness - 1) * phrase.length_ms
        return replace(phrase, doubt_ms=doubt_ms + leaning_ms), PAUSE_EDGE_MS

    @cached_property
    def _phrases(self) -> list[Stretch]:
        phrases = _phrases(voice_probabilities(self._audio), 0)
        return [replace(phrase, end_ms=min(phrase.end_ms, self._whole.end_ms)) for phrase in phrases]

    def _opinion(self, stretch: Stretch) -> Opinion:
        if (span := (stretch.start_ms, stretch.end_ms)) not in self._opinions:
            self._opinions[span] = self._screener(stretch.cut(self._audio))
        return self._opinions[span]

    def _voice_ms(self, stretch: Stretch) -> int:
        """Counted only as far as it matters."""
        if stretch not in self._voices_ms:
            sample = stretch.cut(self._audio)[: LONGEST_SAMPLE_MS * SAMPLES_PER_MS]
            self._voices_ms[stretch] = int((voice_probabilities(sample) > VOICED).sum()) * FRAME_MS
        return self._voices_ms[stretch]


def _may_be_noise(opinion: Opinion) -> bool:
    return opinion.distinctness < LIKELY and opinion.foreignness < CERTAIN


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
