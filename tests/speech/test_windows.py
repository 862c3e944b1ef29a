"""Windows, seams and repair, on audio whose samples say which word they belong to."""

import random
from itertools import groupby

import numpy as np
import pytest

from wordcue import Word
from wordcue.backends import Heard, Hints
from wordcue.inference.vad import FRAME_MS, FRAME_SAMPLES
from wordcue.speech.listener import Stitcher
from wordcue.speech.repair import hear
from wordcue.speech.windows import near_speech, pack

MAX_MS = 30_000


class Reader:
    """Hears each run of equal samples as a word, a little off in time, as a model would."""

    def __init__(self, deaf_to=lambda number, length_ms: False):
        self.deaf_to = deaf_to

    def recognise(self, audio, hints):
        words, start_ms, wobble = [], 0, random.Random(len(audio))
        for number, run in groupby(audio[::16]):
            end_ms = start_ms + len(list(run))
            if number and not self.deaf_to(number, len(audio) // 16):
                words.append(Word(str(int(number)), start_ms + wobble.randint(0, 30), end_ms - wobble.randint(0, 30)))
            start_ms = end_ms
        return Heard(tuple(word for word in words if word.end_ms > word.start_ms))


def speech(seed, pauses, count=400):
    chance = random.Random(seed)
    numbers, words = [], []
    for number in range(1, count + 1):
        numbers += [0] * chance.choice(pauses)
        start_ms = len(numbers) * FRAME_MS
        numbers += [number] * chance.randint(4, 20)
        words.append(Word(str(number), start_ms, len(numbers) * FRAME_MS))
    return np.array(numbers, np.float32), words


def transcribe(numbers, backend):
    rated = [(np.repeat(part[:, None], FRAME_SAMPLES, 1), np.sign(part)) for part in np.array_split(numbers, 37)]
    stitcher = Stitcher()
    for window in pack(near_speech(rated), MAX_MS, 12_000):
        assert len(window.audio) <= MAX_MS * 16
        stitcher.add(window, hear(backend, window, Hints()))
    return stitcher.transcript(len(numbers) * FRAME_MS)


@pytest.mark.parametrize("seed", range(4))
@pytest.mark.parametrize("pauses", [[0], [0, 0, 2], [0] * 9 + [12, 40, 300]])
def test_every_word_once_and_on_time(seed, pauses):
    numbers, said = speech(seed, pauses)
    heard = transcribe(numbers, Reader())
    assert [word.text for word in heard.words] == [word.text for word in said]
    assert all(
        0 <= h.start_ms - s.start_ms <= 30 >= s.end_ms - h.end_ms >= 0 for h, s in zip(heard.words, said, strict=True)
    )
    assert not heard.notices


def test_speech_skipped_in_a_long_window_is_found_again():
    numbers, said = speech(0, [0, 0, 10], 100)
    heard = transcribe(numbers, Reader(lambda number, length_ms: 20 <= number < 30 and length_ms > 10_000))
    assert [word.text for word in heard.words] == [word.text for word in said]


def test_a_whole_window_that_comes_back_empty_is_framed_differently():
    numbers, said = speech(0, [0], 20)
    heard = transcribe(numbers, Reader(lambda number, length_ms: length_ms == len(numbers) * FRAME_MS))
    assert [word.text for word in heard.words] == [word.text for word in said]


def test_speech_that_stays_empty_is_reported_with_its_time():
    numbers = np.repeat(np.array([0, 1, 0, 2, 0, 3], np.float32), [1000, 10, 3, 100, 3, 10])
    heard = transcribe(numbers, Reader(lambda number, _: number == 2))
    assert heard.text == "1 3"
    assert "0:32.3-0:35.7" in heard.notices[0]


def test_no_word_reaches_across_a_pause_that_was_taken_out():
    numbers = np.repeat(np.array([1, 0, 2], np.float32), [30, 2000, 30])
    (window,) = pack(near_speech([(np.zeros((len(numbers), FRAME_SAMPLES)), np.sign(numbers))]), MAX_MS, 12_000)
    (word,) = window.place([Word("long", 0, 1400)])
    assert word.start_ms == 0 and 30 * FRAME_MS <= word.end_ms < 1400


def test_a_faint_voice_is_kept_near_speech_and_other_sound_only_on_request():
    voice = np.repeat(np.array([1, 0, 0.3, 0, 0.3, 0], np.float32), [30, 100, 30, 1000, 30, 100])
    samples = np.ones((len(voice), FRAME_SAMPLES)) * (np.arange(len(voice)) < 1200)[:, None]
    usual, everything = (
        set(np.concatenate(list(near_speech([(samples, voice)], all_sound=wanted)))["number"])
        for wanted in (False, True)
    )
    assert {0, 145} <= usual and not {80, 600, 1175} & usual
    assert {80, 600, 1175} <= everything and 1250 not in everything


@pytest.mark.parametrize(
    ("voice", "frames", "confidence", "kept", "reported"),
    [(0.7, 8, 0.3, False, False), (1, 8, 0.3, False, True), (0.7, 8, 0.9, True, False), (0.7, 40, 0.3, True, False)],
)
def test_a_guess_at_a_scrap_of_sound_is_no_caption(voice, frames, confidence, kept, reported):
    class Guesser:
        def recognise(self, audio, hints):
            return Heard((Word("Yeah.", 0, frames * FRAME_MS, confidence),))

    syllables = np.outer(np.arange(frames) % 10 < 5, np.sin(np.arange(FRAME_SAMPLES)))
    (window,) = pack(near_speech([(syllables, np.full(frames, voice))]), MAX_MS, 12_000)
    passage = hear(Guesser(), window, Hints())
    assert (bool(passage.words), bool(passage.unheard_ms)) == (kept, reported)


def test_speech_that_is_heard_only_in_short_parts_is_cut_up():
    numbers, said = speech(0, [0, 0, 4], 14)
    heard = transcribe(numbers, Reader(lambda _, length_ms: length_ms > 0.7 * len(numbers) * FRAME_MS))
    assert [word.text for word in heard.words] == [word.text for word in said]
