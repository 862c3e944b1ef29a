"""Finding the language of the media as a whole, and holding Whisper to it."""

import wave
from concurrent.futures import ThreadPoolExecutor

import pytest

from tests.scripted import speech_pcm
from wordcue import Source
from wordcue.backends import SAMPLE_RATE_HZ, SAMPLES_PER_MS, Heard, Hints
from wordcue.backends.whisper.language import choose_language
from wordcue.core.progress import ignore_progress
from wordcue.media.recording import from_file
from wordcue.speech.language import Survey


class Ear:
    max_window_ms = 24_000

    def __init__(self):
        self.heard_ms = []

    def recognise(self, audio, hints):
        self.heard_ms.append(len(audio) // SAMPLES_PER_MS)
        return Heard((), "fi")


def survey_of(path, *seconds):
    """Silence and speech in turn."""
    with wave.open(str(path), "wb") as file:
        file.setparams((1, 2, SAMPLE_RATE_HZ, 0, "NONE", ""))
        for index, length_s in enumerate(seconds):
            file.writeframes(speech_pcm(length_s) if index % 2 else bytes(2 * length_s * SAMPLE_RATE_HZ))
    ear = Ear()
    return Survey(ear, from_file(Source(path), None), ignore_progress), ear.heard_ms


def test_several_places_make_one_window_however_many_threads_ask(tmp_path):
    survey, heard_ms = survey_of(tmp_path / "a.wav", 0, 120)
    ask = survey.second_opinion(Hints())
    assert not heard_ms
    with ThreadPoolExecutor(3) as pool:
        assert list(pool.map(lambda _: ask(), range(3))) == ["fi"] * 3
    (length_ms,) = heard_ms
    assert Ear.max_window_ms / 2 <= length_ms <= Ear.max_window_ms


@pytest.mark.parametrize("seconds", [(0, 4, 60), (60, 4)], ids=["at the start", "at the end"])
def test_speech_is_found_wherever_it_is(tmp_path, seconds):
    survey, _ = survey_of(tmp_path / "a.wav", *seconds)
    assert survey.language() == "fi"


def test_silence_has_no_language_and_runs_no_model(tmp_path):
    survey, heard_ms = survey_of(tmp_path / "a.wav", 40)
    assert (survey.language(), heard_ms) == (None, [])


def test_media_of_one_window_has_no_second_opinion(tmp_path):
    survey, heard_ms = survey_of(tmp_path / "a.wav", 0, 5)
    assert (survey.second_opinion(Hints())(), heard_ms) == (None, [])


@pytest.mark.parametrize(
    ("probabilities", "main", "chosen"),
    [
        ({"ja": 0.6, "ko": 0.4}, "ko", "ko"),
        ({"ja": 0.6, "ko": 0.39, "en": 0.01}, "en", "ja"),
        ({"ur": 0.6, "hi": 0.4}, None, "hi"),
        ({"hi": 0.99, "ur": 0.01}, "ur", "ur"),
    ],
)
def test_the_main_language_settles_only_a_close_call(probabilities, main, chosen):
    assert choose_language(probabilities, lambda: main) == chosen


def test_a_clear_call_does_not_pay_for_a_survey():
    assert choose_language({"ja": 0.99, "en": 0.01}, lambda: pytest.fail("it asked")) == "ja"
