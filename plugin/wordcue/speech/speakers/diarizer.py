"""Speakers for the words heard so far, in a file or a live stream."""

from array import array
from collections.abc import Sequence
from dataclasses import replace

from wordcue.core.model import Speaker, Transcript, Word
from wordcue.speech.speakers.head import Embeddings
from wordcue.speech.speakers.linkage import Labels, renumbered, sum_by, unit
from wordcue.speech.speakers.microphones import Microphones, nearest, on_microphones
from wordcue.speech.speakers.people import People
from wordcue.speech.speakers.turns import lengths_s, likeness, split_voices


class Diarizer:
    """Give it each window in order, and ask at any time. It keeps a few numbers for each word, and no embeddings."""

    def __init__(self, count: int | None = None) -> None:
        """Voices are kept apart finely enough that there can be `count` people in the end, however alike they sound."""
        self._fewest = count or 1
        self.microphones = Microphones()  # give it the levels of a recording with several channels
        self._people = People(self._fewest)
        self._middles_ms, self._voices = array("q"), array("q")
        self._reached_ms = -1

    def add(self, words: Sequence[Word], embeddings: Embeddings | None) -> None:
        """A window's words, on the media's clock. Those that an earlier window had serve only as context."""
        known = sum(word.middle_ms <= self._reached_ms for word in words)
        if known == len(words):
            return
        self._reached_ms = words[-1].middle_ms
        self.microphones.add(words[known:])
        if embeddings is None:
            return
        within, across = embeddings.within.astype(float), embeddings.across.astype(float)
        voices, seconds = split_voices(words, within, self._fewest), lengths_s(words)
        sizes = sum_by(voices, seconds)
        evidence = likeness(sum_by(voices, unit(within) * seconds[:, None]), sizes)
        numbers = self._people.add(evidence, sum_by(voices, across * seconds[:, None]), sizes)
        self._middles_ms.extend(word.middle_ms for word in words[known:])
        self._voices.extend(numbers[voices[known:]])

    def people(self, words: Sequence[Word], count: int | None = None) -> Labels | None:
        """Who speaks nearest in time to each word, counted from 0. None if nothing tells."""
        microphones = self.microphones.of_words(words)
        if not self._voices or not words:
            return microphones
        people = renumbered(self._people.of_voices(count)[self._voices])[nearest(self._middles_ms, words)]
        return people if microphones is None else on_microphones(people, microphones, count)

    def label(self, words: Sequence[Word], count: int | None = None) -> tuple[Word, ...]:
        """The words with their speakers. Later windows may change the answer for earlier words."""
        people = self.people(words, count)
        return tuple(words) if people is None else _with_people(words, people)


def with_speakers(transcript: Transcript, people: Labels | None) -> Transcript:
    if people is None:
        return transcript
    words = _with_people(transcript.words, renumbered(people))
    return replace(transcript, words=words, speakers=tuple(map(Speaker, dict.fromkeys(str(w.speaker) for w in words))))


def _with_people(words: Sequence[Word], people: Labels) -> tuple[Word, ...]:
    return tuple(replace(word, speaker=str(person + 1)) for word, person in zip(words, people.tolist(), strict=True))
