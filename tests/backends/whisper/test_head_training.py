import shutil
from dataclasses import replace

import numpy as np
import pytest
from click.testing import CliRunner
from hypothesis import given
from hypothesis import strategies as st

from wordcue.backends import Hints, Setup
from wordcue.backends.whisper import WhisperBackend
from wordcue.backends.whisper.decoding import EncoderPass
from wordcue.backends.whisper.head_files import read_head
from wordcue.backends.whisper.recogniser import Recogniser
from wordcue.backends.whisper.timing import HeadScores
from wordcue.core.model import Transcript, Word
from wordcue.formats.transcript_json import dumps
from wordcue.pipeline import head_training
from wordcue.pipeline.head_training.folder import cut_clips
from wordcue.pipeline.transcriber import Transcriber
from wordcue.timing.ctc import place
from wordcue_cli.main import main

TINY = "openai/whisper-tiny"


def train_head(folder, *options):
    arguments = ["train-head", folder, "--model", TINY, "--device", "cpu", "-o", folder / "head.safetensors", *options]
    return CliRunner().invoke(main, list(map(str, arguments)))


def distance_ms(words, truth):
    return np.mean(
        [(abs(a.start_ms - b.start_ms), abs(a.end_ms - b.end_ms)) for a, b in zip(words, truth, strict=True)]
    )


def timed_by_new_head(folder, tiny, speech, truth):
    """By the head alone, with no rough times to lean on."""
    head = read_head(folder / "head.safetensors")
    assert (head.model, head.fingerprint) == (TINY, tiny.config.fingerprint)
    spans_ms = HeadScores(head, EncoderPass(tiny, speech).features).spans_ms(truth)
    return place(truth, spans_ms, head.calibration, len(speech) // 16)


def test_a_head_learns_letters_from_text_or_from_nothing(base, tiny, shared, speech, tmp_path):
    pytest.importorskip("torch")
    for path in sorted((shared / "speech" / "training").glob("*.opus"))[:24]:
        shutil.copy(path, tmp_path)
    shutil.copy(next(tmp_path.iterdir()), tmp_path / "known.opus")
    (tmp_path / "known.txt").write_text(Transcriber("whisper", TINY).transcribe(tmp_path / "known.opus").text)
    result = train_head(tmp_path, "--epochs", 16, "--language", "en")
    assert result.exit_code == 0, result.output
    truth = base.recognise(speech, Hints("en")).words
    # Five minutes teach too little to time words alone, but each word's letters must be likeliest where it is said.
    head = read_head(tmp_path / "head.safetensors")
    letters = HeadScores(head, EncoderPass(tiny, speech).features).frames.letters
    peaks = [letters[word.start_ms // 20 : word.end_ms // 20 + 1].max(axis=0) for word in truth]
    spelt = [head.alphabet.spell(word.text) for word in truth]
    fits = [sum(peaks[n - shift][ids].sum() for n, ids in enumerate(spelt)) for shift in range(len(truth))]
    assert np.argmax(fits) == 0, fits
    with_head = WhisperBackend(Setup(TINY, "cpu", {"head": str(tmp_path / "head.safetensors")}))
    assert distance_ms(with_head.recognise(speech, Hints("en", respell=lambda _: truth)).words, truth) < 40


def test_a_head_learns_word_times(base, tiny, sample, speech, tmp_path):
    pytest.importorskip("torch")
    truth = base.recognise(speech, Hints("en")).words
    for name in ("one", "two", "three"):
        shutil.copy(sample, tmp_path / f"{name}.MP4")
        (tmp_path / f"{name}.json").write_text(dumps(Transcript(truth)))
    result = train_head(tmp_path, "--epochs", 60, "--language", "English")
    assert result.exit_code == 0, result.output
    assert distance_ms(timed_by_new_head(tmp_path, tiny, speech, truth), truth) < 15

    with_head = WhisperBackend(Setup(TINY, "cpu", {"head": str(tmp_path / "head.safetensors")}))
    assert with_head.recognise(speech, Hints("en")).words != Recogniser(tiny, None).recognise(speech, Hints("en")).words
    assert "already exists" in train_head(tmp_path).output


def test_too_little_to_learn_from_is_one_line(sample, tmp_path):
    pytest.importorskip("torch")
    assert "not a folder with recordings" in train_head(tmp_path).output
    for path in (sample, sample.with_suffix(".txt")):
        shutil.copy(path, tmp_path)
    assert "s of speech" in train_head(tmp_path).output
    assert not (tmp_path / "head.safetensors").exists()


def test_without_torch_the_install_command_is_given(tmp_path, monkeypatch):
    monkeypatch.setattr(head_training, "find_spec", lambda _: None)
    assert 'pip install ".[torch]"' in train_head(tmp_path).output


@given(st.lists(st.tuples(st.sampled_from([0, 0, 0, 200, 5000]), st.integers(50, 2000)), max_size=80))
def test_long_recordings_are_cut_into_windows_with_every_word(pauses_and_lengths):
    words, end_ms = [], 0
    for pause_ms, length_ms in pauses_and_lengths:
        words.append(Word(str(len(words)), end_ms + pause_ms, end_ms := end_ms + pause_ms + length_ms))
    clips = list(cut_clips(np.zeros(16 * end_ms, np.float32), words, timed=True))
    moved = [word for clip in clips for word in clip.words]
    assert [replace(w, start_ms=0, end_ms=w.end_ms - w.start_ms) for w in moved] == [
        Word(str(index), 0, length_ms) for index, (_, length_ms) in enumerate(pauses_and_lengths)
    ]
    assert all(
        clip.words[0].start_ms >= 0 and 16 * clip.words[-1].end_ms <= len(clip.audio) <= 480_000 for clip in clips
    )
