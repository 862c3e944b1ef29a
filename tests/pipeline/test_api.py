"""The Python calls name every option, and recognition streams and takes samples."""

import inspect
from dataclasses import fields
from pathlib import Path

import numpy as np
import pytest

import wordcue
from tests.scripted import plain_words, sample_words, speech_pcm, write_speech
from wordcue.pipeline.options import CaptionOptions, ModelOptions, SpeechOptions


def names(*options):
    return {field.name for each in options for field in fields(each)}


@pytest.mark.parametrize(
    ("call", "options"),
    [
        (
            wordcue.caption,
            names(SpeechOptions, CaptionOptions, ModelOptions) - {"edits", "speaker_count", "needs_speakers"},
        ),
        (wordcue.listen, names(ModelOptions)),
        (wordcue.render, names(CaptionOptions)),
        (wordcue.Transcriber.transcribe, names(SpeechOptions)),
    ],
)
def test_every_option_is_a_named_typed_and_documented_argument(call, options):
    arguments = {name: each for name, each in inspect.signature(call).parameters.items() if name != "self"}
    assert options <= arguments.keys()
    for name, argument in arguments.items():
        assert argument.kind is not argument.VAR_KEYWORD and argument.annotation is not argument.empty
        assert f" {name}: " in call.__doc__ + wordcue.caption.__doc__


def test_words_come_before_the_whole_is_heard(scripted):
    done_ms = []
    transcriber = wordcue.Transcriber("scripted")
    recognition = transcriber.stream(write_speech(Path("long.wav"), 60), on_progress=lambda p: done_ms.append(p.done))
    first = next(iter(recognition))
    assert first and max(done_ms) < 10_000
    words = [*first, *(word for part in recognition for word in part)]
    assert [word.start_ms for word in words] == [word.start_ms for word in recognition.transcript().words]


def test_a_closed_recognition_gives_no_part_for_the_whole(scripted):
    recognition = wordcue.Transcriber("scripted").stream(write_speech(Path("long.wav"), 30))
    next(iter(recognition))
    recognition.close()
    with pytest.raises(wordcue.WordcueError, match="stopped"):
        recognition.transcript()


def test_samples_in_memory_at_another_rate():
    stereo = np.frombuffer(speech_pcm(12), "<i2").repeat(3)[:, None].repeat(2, axis=1)
    transcript = wordcue.Transcriber().transcribe(stereo, sample_rate_hz=48_000, language="en")
    assert plain_words(transcript.text)[:28] == sample_words()[:28] and transcript.duration_ms == 12_000


@pytest.mark.parametrize("samples", [np.zeros((2, 16000)), np.zeros(9, "u1"), np.zeros((1, 1, 1))])
def test_an_array_that_is_not_audio(samples):
    with pytest.raises(wordcue.UsageError, match="is not audio"):
        wordcue.Transcriber().transcribe(samples)


def test_every_exported_name_is_there():
    assert all(getattr(wordcue, name).__name__ == name for name in wordcue.__all__)
