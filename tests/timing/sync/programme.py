"""An invented programme with its right cues, and a recogniser that knows it."""

import random
import string
from dataclasses import replace

import numpy as np

from wordcue.core.model import Word
from wordcue.core.track import Cue
from wordcue.inference.vad import FRAME_MS
from wordcue.text.words import split_words
from wordcue.timing.sync.evidence import line_of
from wordcue.timing.sync.looking import look_and_fit
from wordcue.timing.sync.placing import place_lines
from wordcue.timing.sync.voice import speech_of_voice

WINDOW_SENTENCES = 6


def cue(start_ms, end_ms, text):
    return Cue(round(start_ms), round(end_ms), tuple(tuple(split_words(line)) for line in text.split("\n")))


class Programme:
    def __init__(self, seed, sentences=60):
        self.rng = rng = random.Random(seed)
        vocabulary = ["".join(rng.choices(string.ascii_lowercase, k=2 + min(n // 8, 5))) for n in range(800)]
        self.sentences, at = [], 0
        for _ in range(sentences):
            at += rng.randrange(6000, 20_000) if rng.random() < 0.12 else rng.randrange(500, 2500)
            words = []
            for text in rng.choices(vocabulary, [1 / (n + 3) for n in range(800)], k=rng.randrange(4, 12)):
                words.append(Word(text, at, at := at + rng.randrange(150, 450)))
            self.sentences.append(words)
        self.duration_ms = at + 5000
        self.cues = [cue(w[0].start_ms, w[-1].end_ms + 400, " ".join(each.text for each in w)) for w in self.sentences]
        self.listened = []

    def translated(self):
        return [cue(each.start_ms, each.end_ms, "слово " * len(each.words)) for each in self.cues]

    def fit(self, cues, lag_ms=0):
        voice = np.zeros(self.duration_ms // FRAME_MS, np.float32)
        for words in self.sentences:
            voice[round((words[0].start_ms + lag_ms) / FRAME_MS) : words[-1].end_ms // FRAME_MS] = 1
        groups = [self.sentences[n : n + WINDOW_SENTENCES] for n in range(0, len(self.sentences), WINDOW_SENTENCES)]
        ends_ms = [group[-1][-1].end_ms + 200 for group in groups]

        def listen(numbers):
            self.listened += numbers
            return [[self._heard(word) for words in groups[n] for word in words] for n in numbers]

        lines = sorted((line_of(each, "en") for each in cues), key=lambda line: line.start_ms)
        return look_and_fit(lines, speech_of_voice(voice), list(zip([0, *ends_ms], ends_ms, strict=False)), listen)

    def sync(self, cues, lag_ms=0):
        """The new spans, in the order of `cues`, the findings and the notices."""
        fit = self.fit(cues, lag_ms)
        assert fit.is_sound
        spans_ms, findings, notices = place_lines(fit)
        by_line = dict(zip(fit.lines, spans_ms, strict=True))
        return [by_line[line_of(each, "en")] for each in cues], findings, notices

    def _heard(self, word):
        return replace(word, text="misheard") if self.rng.random() < 0.04 else word


def moved(cues, to):
    """Each cue shifted whole, to where `to` puts its start."""
    return [cue(start_ms := to(each.start_ms), start_ms + each.end_ms - each.start_ms, each.text) for each in cues]


def scaled(cues, rate, offset_ms):
    return [cue(each.start_ms * rate + offset_ms, each.end_ms * rate + offset_ms, each.text) for each in cues]


def spans(cues):
    return [(each.start_ms, each.end_ms) for each in cues]


def share_on_time(spans_ms, cues):
    return np.mean([abs(start_ms - each.start_ms) <= 100 for (start_ms, _), each in zip(spans_ms, cues, strict=True)])
