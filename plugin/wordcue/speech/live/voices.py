"""Speakers for final words. Clustering may change its mind about the past, but a label that was given stands."""

import copy
from collections import Counter, deque
from collections.abc import Sequence
from dataclasses import replace

from wordcue.core.model import Word
from wordcue.speech.repair import Passage
from wordcue.speech.speakers.diarizer import Diarizer
from wordcue.text.sentences import closer, peel

KNOWN_BY_WORDS = 100  # the latest of each speaker's, by which a cluster is matched to them
TURN_PAUSE_MS = 300
SHARED_MS = 1500  # the most that two windows which the diarizer keeps may overlap


class Voices:
    def __init__(self, count: int | None) -> None:
        self._diarizer, self._count = Diarizer(), count
        self._said: dict[str, deque[Word]] = {}
        self._last: Word | None = None
        self._waiting: Passage | None = None  # the fullest pass since the last one that was kept
        self._kept_until_ms = 0

    @property
    def ids(self) -> list[str]:
        return list(self._said)

    def label(self, words: Sequence[Word], passage: Passage | None) -> tuple[Word, ...]:
        """`words` are the next final ones, and `passage` is the pass that they came from."""
        if not words or passage is None or not passage.words:
            return tuple(words)
        self._keep_what_is_left_behind(passage)
        trial = copy.deepcopy(self._diarizer)
        trial.add(passage.words, passage.embeddings)
        known = [word for said in self._said.values() for word in said]
        found = trial.people([*known, *words], self._count)
        people = [0] * (len(known) + len(words)) if found is None else found.tolist()
        ids = _matched(known, people[: len(known)])
        labelled = []
        for word, person in zip(words, people[len(known) :], strict=True):
            last = self._last
            if last and not closer(peel(last.text)[2]) and word.start_ms - last.end_ms < TURN_PAUSE_MS:
                speaker = str(last.speaker)
            elif person in ids or len(self._said) != self._count:
                speaker = ids.setdefault(person, str(len(self._said) + 1))
            else:
                speaker = next((each for each in self._said if each not in ids.values()), "1")
            self._last = replace(word, speaker=speaker)
            self._said.setdefault(speaker, deque(maxlen=KNOWN_BY_WORDS)).append(self._last)
            labelled.append(self._last)
        return tuple(labelled)

    def _keep_what_is_left_behind(self, passage: Passage) -> None:
        """Every pass overlaps the last, and the same speech must not count as evidence twenty times."""
        waiting = self._waiting
        if waiting and passage.words[0].start_ms > waiting.words[0].end_ms:
            self._diarizer.add(waiting.words, waiting.embeddings)
            self._waiting, self._kept_until_ms = None, waiting.words[-1].end_ms
        if passage.words[0].start_ms >= self._kept_until_ms - SHARED_MS:
            self._waiting = passage


def _matched(known: Sequence[Word], people: Sequence[int]) -> dict[int, str]:
    """Each speaker goes to the one cluster that holds most of their words."""
    ids: dict[int, str] = {}
    for (person, speaker), _ in Counter(zip(people, (str(word.speaker) for word in known), strict=True)).most_common():
        if person not in ids and speaker not in ids.values():
            ids[person] = speaker
    return ids
