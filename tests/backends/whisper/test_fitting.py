import shutil
from dataclasses import replace

import numpy as np
import pytest
from click.testing import CliRunner
from hypothesis import given
from hypothesis import strategies as st

from wordcue.backends import Hints, Setup
from wordcue.backends.whisper import WhisperBackend, fitting
from wordcue.backends.whisper.fitting.folder import cut_clips
from wordcue.backends.whisper.head_files import read_head
from wordcue.backends.whisper.recogniser import Recogniser
from wordcue.formats.transcript_json import dumps
from wordcue.model import Transcript, Word
from wordcue_cli.main import main

TINY = "openai/whisper-tiny"


def train_head(folder, *options):
    arguments = ["train-head", folder, "--model", TINY, "--device", "cpu", "-o", folder / "head.safetensors", *options]
    return CliRunner().invoke(main, list(map(str, arguments)))


def distance_ms(words, truth):
    return np.mean(
        [(abs(a.start_ms - b.start_ms), abs(a.end_ms - b.end_ms)) for a, b in zip(words, truth, strict=True)]
    )


@pytest.mark.parametrize(("labels", "limit_ms"), [("times", 15), ("text", 50)])
def test_a_head_learns_the_speech_it_is_given(base, tiny, sample, speech, tmp_path, labels, limit_ms):
    pytest.importorskip("torch")
    truth = base.recognise(speech, Hints("en")).words
    for name in ("one", "two", "three"):
        shutil.copy(sample, tmp_path / f"{name}.MP4")
        if labels == "times":
            (tmp_path / f"{name}.json").write_text(dumps(Transcript(truth)))
        elif name != "three":  # that one is left to the model
            shutil.copy(sample.with_suffix(".txt"), tmp_path / f"{name}.txt")
    result = train_head(tmp_path, "--epochs", 60, "--language", "English")
    assert result.exit_code == 0, result.output

    head = read_head(tmp_path / "head.safetensors")
    assert (head.model, head.fingerprint) == (TINY, tiny.shape.fingerprint)
    hints = Hints("en", respell=lambda _: truth)
    words = (
        WhisperBackend(Setup(TINY, "cpu", {"head": str(tmp_path / "head.safetensors")})).recognise(speech, hints).words
    )
    assert distance_ms(words, truth) < limit_ms
    assert words != Recogniser(tiny, None).recognise(speech, hints).words
    assert "already exists" in train_head(tmp_path).output


def test_too_little_to_learn_from_is_one_line(sample, tmp_path):
    pytest.importorskip("torch")
    assert "not a folder with recordings" in train_head(tmp_path).output
    for path in (sample, sample.with_suffix(".txt")):
        shutil.copy(path, tmp_path)
    assert "s of speech" in train_head(tmp_path).output
    assert not (tmp_path / "head.safetensors").exists()


def test_without_torch_the_install_command_is_given(tmp_path, monkeypatch):
    monkeypatch.setattr(fitting, "find_spec", lambda _: None)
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
