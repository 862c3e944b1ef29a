import json
import shutil
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from itertools import pairwise

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from wordcue import Source
from wordcue.core.errors import WordcueError
from wordcue.core.model import Word
from wordcue.media.audio import read_audio
from wordcue.timing.boundaries import HEAD_VERSION, HEADS_FOLDER, Refiner, load_refiner
from wordcue.timing.boundary_inputs import spelling


def spans(words):
    return np.array([(word.start_ms, word.end_ms) for word in words])


@pytest.fixture(scope="module")
def speech(shared):
    """Real speech, its words where people placed them, and the same words as a coarse recogniser might."""
    clip = shared / "speech" / "timit" / "dr1-mcpm0.flac"
    rows = [line.split("\t") for line in clip.with_suffix(".words.tsv").read_text().splitlines()]
    true = [Word(text, round(1000 * float(start)), round(1000 * float(end))) for start, end, text in rows]
    shaken = spans(true) + np.random.default_rng(0).normal(0, 90, (len(true), 2))
    rough = [Word(word.text, *times) for word, times in zip(true, shaken.astype(int).tolist(), strict=True)]
    return np.concatenate(list(read_audio(Source(clip)))), true, rough


def error_ms(words, true):
    return np.abs(spans(words) - spans(true)).mean()


def test_the_audio_head_halves_the_error_of_rough_times(speech):
    audio, true, rough = speech
    assert error_ms(load_refiner().refine(audio, rough), true) < error_ms(rough, true) / 2


def test_words_without_letters_to_go_by_are_still_improved(speech):
    audio, true, rough = speech
    marks = ["7", "%", "水", "€"]
    hidden = [replace(word, text=marks[n % 4]) if n % 3 == 0 else word for n, word in enumerate(rough)]
    assert error_ms(load_refiner().refine(audio, hidden)[::3], true[::3]) < 0.7 * error_ms(rough[::3], true[::3])


def test_pauses_that_words_swallowed_are_given_back(speech):
    audio, true, _ = speech
    tiled = [replace(word, end_ms=after.start_ms) for word, after in pairwise(true)] + true[-1:]
    true_gaps, gaps = (
        times[1:, 0] - times[:-1, 1] for times in map(spans, (true, load_refiner().refine(audio, tiled)))
    )
    assert np.median((gaps / true_gaps.clip(min=1))[true_gaps > 200]) > 0.5
    assert np.mean(gaps[true_gaps == 0] == 0) > 0.9


def test_the_level_of_the_recording_makes_no_difference(speech):
    audio, _, rough = speech
    assert error_ms(load_refiner().refine(audio / 1000, rough), load_refiner().refine(audio, rough)) < 0.1


def test_threads_get_the_same_times(speech):
    audio, _, rough = speech
    with ThreadPoolExecutor(4) as pool:
        results = set(pool.map(lambda _: load_refiner().refine(audio, rough), range(8)))
    assert results == {load_refiner().refine(audio, rough)}


times = st.integers(-2000, 6000)


@given(
    words=st.lists(st.builds(Word, st.text(max_size=12), times, times, st.floats(0, 1), st.booleans()), max_size=20),
    samples=st.integers(320, 48_000),
    level=st.sampled_from([0, 1e-6, 0.3]),
)
def test_any_words_come_out_whole_in_order_and_inside_the_audio(words, samples, level):
    audio = np.random.default_rng(0).normal(0, level, samples).astype(np.float32)
    refined = load_refiner().refine(audio, words)
    assert [replace(word, start_ms=0, end_ms=0) for word in refined] == [
        replace(w, start_ms=0, end_ms=0) for w in words
    ]
    assert all(word.start_ms < word.end_ms for word in refined)
    edges = [0, *spans(refined).ravel(), samples // 16]
    assert edges == sorted(edges)


def test_an_unknown_encoder_gets_the_head_that_reads_no_layers():
    assert load_refiner("0123456789abcdef").layers == load_refiner().layers == ()


def test_a_newer_head_is_refused(tmp_path):
    path = shutil.copy(HEADS_FOLDER / "audio.onnx", tmp_path / "new.onnx")
    path.with_suffix(".json").write_text(json.dumps({"version": HEAD_VERSION + 1}))
    with pytest.raises(WordcueError, match="newer wordcue"):
        Refiner(path)


def test_the_heads_are_small():
    assert sum(path.stat().st_size for path in HEADS_FOLDER.iterdir()) < 5_000_000


@pytest.mark.parametrize(
    ("text", "plain"), [("«Été»,", "ete"), ("Москва", "moskva"), ("don’t", "dont"), ("ＡＢ", "ab")]
)
def test_spelling_ignores_case_accents_script_and_punctuation(text, plain):
    assert spelling(text) == spelling(plain) != spelling("other")
