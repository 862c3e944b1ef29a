"""The whole path, with the real default model."""

import gc
import json
import socket
import subprocess
import sys
import weakref

import numpy as np
import pytest

import wordcue
from tests.scripted import plain_words, sample_words, wait_until
from wordcue.backends.parakeet.network import OnnxNetwork


@pytest.fixture(scope="module")
def transcriber():
    return wordcue.Transcriber("parakeet")


@pytest.fixture(scope="module")
def plain(transcriber, sample):
    return transcriber.transcribe(sample, cache=False)


def test_the_command_captions_the_sample_and_then_needs_no_network(sample, tmp_path, monkeypatch):
    command = [sys.executable, "-m", "wordcue_cli", sample, "-f", "srt,json", "-d", tmp_path]
    subprocess.run(command, check=True)
    saved = json.loads((tmp_path / "sample.json").read_text())
    assert plain_words(" ".join(word["text"] for word in saved["words"])) == sample_words()
    assert saved["language"] == "en"

    attempts = []
    monkeypatch.setattr(socket.socket, "connect", lambda _, address: attempts.append(address))
    monkeypatch.setattr(socket, "getaddrinfo", lambda *address, **_: attempts.append(address))
    assert wordcue.caption(sample, cache=False).text() == (tmp_path / "sample.srt").read_text()
    assert not attempts


def test_the_encoder_runs_once_for_a_window(transcriber, sample, monkeypatch):
    passes, encode = [], OnnxNetwork.encode
    monkeypatch.setattr(OnnxNetwork, "encode", lambda *args: passes.append(1) or encode(*args))
    assert transcriber.transcribe(sample, cache=False).words
    assert len(passes) == 1


@pytest.mark.parametrize(
    ("filters", "shifts_ms"),
    [
        ("volume=-45dB", [0]),
        ("aresample=8000", [0]),
        ("asplit[a][b];[a]adelay=20000[c];[b]adelay=70000,volume=-25dB[d];[c][d]amix", [20_000, 70_000]),
    ],
    ids=["very quiet", "telephone", "islands"],
)
def test_hard_audio_gives_the_same_words_at_the_same_times(
    transcriber, plain, sample, ffmpeg, tmp_path, filters, shifts_ms
):
    ffmpeg("-i", sample, "-vn", "-filter_complex", filters, "-c:a", "pcm_f32le", path := tmp_path / "a.wav")
    heard = transcriber.transcribe(path, cache=False)
    assert plain_words(heard.text) == sample_words() * len(shifts_ms)
    expected = [(word.start_ms + shift, word.end_ms + shift) for shift in shifts_ms for word in plain.words]
    assert np.abs(np.subtract([(word.start_ms, word.end_ms) for word in heard.words], expected)).mean() < 40


@pytest.mark.parametrize("sound", ["anullsrc=d=5", "anoisesrc=d=10:c=pink:seed=1", "sine=d=5:b=2", "sine=d=0.01"])
def test_silence_and_noise_get_no_captions(transcriber, ffmpeg, tmp_path, sound):
    ffmpeg("-f", "lavfi", "-i", sound, path := tmp_path / "a.wav")
    transcript = transcriber.transcribe(path, cache=False)
    assert (transcript.words, transcript.notices) == ((), ())


def test_recorded_music_and_noise_get_no_captions(transcriber, shared):
    recordings = sorted((shared / "speech" / "nonspeech").glob("*.ogg"))
    assert recordings
    assert sum(len(transcriber.transcribe(path, cache=False).words) for path in recordings) <= 1


def test_a_model_is_freed_with_its_transcriber(sample, monkeypatch):
    networks, load = [], OnnxNetwork.__init__
    monkeypatch.setattr(
        OnnxNetwork, "__init__", lambda new, *args: networks.append(weakref.ref(new)) or load(new, *args)
    )
    gc.disable()
    try:
        wordcue.caption(sample, cache=False)
        wait_until(lambda: [network() for network in networks] == [None], 5)
    finally:
        gc.enable()


@pytest.mark.parametrize("start_ms", [2000, 3000, 4000])
def test_a_clip_cut_out_of_running_speech_keeps_its_words_and_times(
    transcriber, plain, sample, ffmpeg, tmp_path, start_ms
):
    ffmpeg("-i", sample, "-ss", start_ms / 1000, "-t", 6, "-vn", path := tmp_path / "a.wav")
    heard = transcriber.transcribe(path, cache=False).words
    whole = [word for word in plain.words if start_ms + 300 < word.start_ms and word.end_ms < start_ms + 5700]
    found = [
        said
        for said in whole
        if any(
            plain_words(w.text) == plain_words(said.text) and abs(w.start_ms + start_ms - said.start_ms) < 50
            for w in heard
        )
    ]
    assert len(found) >= 0.8 * len(whole) > 8
