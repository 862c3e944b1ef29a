import numpy as np
import pytest

from wordcue import Source
from wordcue.media.audio import read_audio
from wordcue.media.level import even_out

TWO_CHANNELS = "[0:a]aresample=16000[voice];[voice][1]join=map=0.0-FL|1.0-FR,atrim=0:11"


def mono(path):
    return np.concatenate(list(read_audio(Source(path))))


@pytest.mark.parametrize(
    "pan",
    [
        "stereo|c0=c0|c1=-1*c0",
        "stereo|c1=c0",
        "5.1|FC=c0|FL=c1|FR=c1|BL=c1|BR=c1",
        "5.1|FL=c0|FR=c0",
        "5.1|FL=c0|FR=-1*c0",
        "7.1|c3=c0",
    ],
)
def test_speech_survives(ffmpeg, sample, tmp_path, pan):
    chord = "aevalsrc='0.2*(sin(2*PI*220*t)+sin(2*PI*330*t))':s=16000"
    graph = f"{TWO_CHANNELS},pan={pan}"
    ffmpeg("-i", sample, "-f", "lavfi", "-i", chord, "-filter_complex", graph, "-vn", path := tmp_path / "a.wav")
    mixed = mono(path)
    assert abs(np.corrcoef(mixed, mono(sample)[: len(mixed)])[0, 1]) > 0.98


def test_speech_beside_a_centre_that_holds_only_sound_is_kept(ffmpeg, sample, tmp_path):
    graph = f"{TWO_CHANNELS},pan=5.1|FL=c0|FR=c0|FC=0.3*c1"
    ffmpeg(
        "-i", sample, "-f", "lavfi", "-i", "sine=r=16000", "-filter_complex", graph, "-vn", path := tmp_path / "a.wav"
    )
    mixed = mono(path)
    assert np.corrcoef(mixed, mono(sample)[: len(mixed)])[0, 1] > 0.7


def test_a_quiet_passage_is_raised_to_the_level_of_a_loud_one(sample):
    speech = mono(sample)
    loud, quiet = np.split(np.concatenate(list(even_out([speech, speech / 50]))), 2)
    assert quiet[64_000:].std() == pytest.approx(loud[64_000:].std(), rel=0.15)


@pytest.mark.parametrize("length", [1, 1599, 1600, 130_000, 400_001])
def test_levelling_keeps_every_sample_however_it_is_chunked(length):
    random = np.random.default_rng(length)
    audio = (random.normal(size=length) * np.linspace(0.001, 1, length)).astype(np.float32)
    whole = np.concatenate(list(even_out([audio])))
    assert np.array_equal(np.sign(whole), np.sign(audio))
    assert np.array_equal(
        whole, np.concatenate(list(even_out(np.split(audio, np.sort(random.integers(0, length, 9))))))
    )
