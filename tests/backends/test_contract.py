"""What every backend promises. Set WORDCUE_TEST_BACKEND to check one from another package instead."""

import os
import re
import tomllib
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import numpy as np
import pytest
from rapidfuzz import fuzz

from tests.backends.tiny_kyutai import write_tiny_kyutai
from tests.scripted import ROOT, plain_words, sample_words
from wordcue import Source, Transcriber, UsageError, WordcueError
from wordcue.backends import SAMPLES_PER_MS, Hints, Setup, kyutai, load_backend
from wordcue.media.audio import read_audio

NAMES = os.environ.get("WORDCUE_TEST_BACKEND", "parakeet whisper kyutai sphinx").split()


def install_the_documented_example(folder, patch):
    page = dict(re.findall(r"```(toml|python)\n(.*?)```", (ROOT / "docs" / "backends.md").read_text("utf-8"), re.S))
    (folder / "wordcue_sphinx.py").write_text(page["python"])
    metadata = folder / "wordcue_sphinx-0.dist-info"
    metadata.mkdir()
    (metadata / "METADATA").write_text("Metadata-Version: 2.1\nName: wordcue-sphinx\nVersion: 0\n")
    ((group, points),) = tomllib.loads(page["toml"])["project"]["entry-points"].items()
    (metadata / "entry_points.txt").write_text(f"[{group}]\n" + "".join(f"{k} = {v}\n" for k, v in points.items()))
    patch.syspath_prepend(folder)


@pytest.fixture(scope="module", params=NAMES)
def choice(request, tmp_path_factory):
    """A backend's name and model."""
    name, folder = request.param, tmp_path_factory.mktemp(request.param)
    model = "openai/whisper-tiny" if name == "whisper" else None
    with pytest.MonkeyPatch.context() as patch:
        if name == "kyutai":
            pytest.importorskip("moshi", reason="needs the 'kyutai' extra")
            model = str(write_tiny_kyutai(folder))
            patch.setitem(kyutai.LANGUAGES, model, ("en", "fr"))
        elif name == "sphinx":
            pytest.importorskip("pocketsphinx", reason="the documented example needs pocketsphinx")
            install_the_documented_example(folder, patch)
        yield name, model


@pytest.fixture(scope="module")
def backend(choice):
    name, model = choice
    return load_backend(name, Setup(model, "cpu"))


@pytest.fixture(scope="module")
def speech(sample):
    audio = np.concatenate(list(read_audio(Source(sample))))[: 2500 * SAMPLES_PER_MS]
    audio.flags.writeable = False
    return audio


@pytest.fixture(scope="module")
def heard(backend, speech):
    return backend.recognise(speech, Hints())


def assert_keeps_time(words, length_ms):
    edges_ms = [0, *(edge for word in words for edge in (word.start_ms, word.end_ms)), length_ms]
    assert edges_ms == sorted(edges_ms)
    assert all(type(edge) is int for edge in edges_ms)
    assert all(word.start_ms < word.end_ms for word in words)


def test_words_are_plain_and_in_order_inside_the_window(heard):
    assert heard.words
    assert_keeps_time(heard.words, 2500)
    assert all(word.text and word.text == word.text.strip() and 0 <= word.confidence <= 1 for word in heard.words)


def test_a_window_is_heard_the_same_whatever_runs_before_or_beside_it(backend, speech, heard):
    with ThreadPoolExecutor(2) as pool:
        other, again = pool.map(lambda audio: backend.recognise(audio, Hints()), [speech[24_000:], speech])
    assert again == heard != other


def test_the_longest_window_is_taken(backend, speech):
    assert 0 < backend.min_window_ms <= backend.max_window_ms
    assert backend.parallel_windows >= 1
    audio = np.pad(speech, (0, backend.max_window_ms * SAMPLES_PER_MS - len(speech)))
    words = backend.recognise(audio, Hints()).words
    assert words
    assert_keeps_time(words, backend.max_window_ms)


@pytest.mark.parametrize("samples", [0, 1, 17, 1279, 1281, 4000])
def test_a_scrap_of_any_length_is_taken(backend, speech, samples):
    assert_keeps_time(backend.recognise(speech[12_000:][:samples], Hints()).words, samples // SAMPLES_PER_MS)


def test_digital_silence_has_no_words(backend):
    assert backend.recognise(np.zeros(16_000, np.float32), Hints()).words == ()


def test_a_script_replaces_the_words_and_a_given_language_is_reported(backend, speech):
    def respell(words):
        return [replace(words[0], text="Fine"), replace(words[-1], text="subtitles!")]

    hints = Hints("en", respell=respell)
    backend.check(hints)
    scripted = backend.recognise(speech, hints)
    assert ([word.text for word in scripted.words], scripted.language) == (["Fine", "subtitles!"], "en")
    assert_keeps_time(scripted.words, 2500)


def test_a_language_that_it_lacks_is_wrong_usage(backend):
    with pytest.raises(UsageError, match=r"^[^\n]+\.$"):
        backend.check(Hints("tlh"))


def test_an_unknown_option_or_an_empty_model_folder_is_one_line(choice, tmp_path):
    name, model = choice
    with pytest.raises(UsageError, match=r"^[^\n]+\.$"):
        load_backend(name, Setup(model, "cpu", {"colour": "red"}))
    with pytest.raises(WordcueError, match=r"^[^\n]+\.$"):
        load_backend(name, Setup(str(tmp_path), "cpu")).check(Hints())


def test_a_whole_job_finds_it_by_name_in_any_case(choice, sample):
    name, model = choice
    transcript = Transcriber(name.upper(), model, "cpu").transcribe(sample, cache=False)
    assert transcript.words and transcript.backend == name
    assert_keeps_time(transcript.words, transcript.duration_ms)
    if name != "kyutai":  # whose weights here are random
        assert fuzz.ratio(plain_words(transcript.text), sample_words()) > 75
        assert transcript.language in ("en", None)
