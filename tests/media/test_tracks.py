"""Microphones are heard together, and dubs are not, whatever the tags fail to say."""

import numpy as np
import pytest

from wordcue import Source, UsageError, WordcueError
from wordcue.media.audio import LEVEL_FRAME_MS, read_audio
from wordcue.media.probe import probe
from wordcue.media.tracks import choose_tracks

FIRST_HALF, SECOND_HALF = "volume=0:enable='gte(t,5.5)'", "volume=0:enable='lt(t,5.5)'"
HISS = "aeval='0.002*(random(0)-0.5)'"
TIMECODE = "aeval='0.5*sgn(sin(2*PI*1000*t))'"
DUB = "asetrate=19000,aresample=16000,areverse"


@pytest.fixture
def recording(ffmpeg, sample, tmp_path):
    """A track for each filter, all made from the sample's speech."""

    def make(*filters, options=("-c:a", "pcm_s16le")):
        tracks = [
            part
            for index, each in enumerate(filters)
            for part in ("-map", "0:a", f"-filter:a:{index}", f"aresample=16000,aformat=channel_layouts=mono,{each}")
        ]
        ffmpeg("-i", sample, *tracks, *options, path := tmp_path / "a.mov")
        return Source(path)

    return make


def chosen(source, wanted=None):
    return [track.number for track in choose_tracks(source, probe(source).tracks, wanted)]


def heard(source, **options):
    return np.concatenate(list(read_audio(source, **options)))


@pytest.mark.parametrize(
    ("filters", "numbers"),
    [
        ((FIRST_HALF, SECOND_HALF, HISS, HISS), [1, 2]),
        ((HISS, TIMECODE, "anull", "volume=0"), [3]),
        (("volume=0.2:enable='gte(t,5.5)'", "adelay=8,volume=0.2:enable='lt(t,5.5)'"), [1, 2]),
        (("anull", DUB), [1]),
        (("anull", "anull", DUB, DUB), [1, 2]),
        ((HISS, HISS), [1]),
    ],
    ids=["turns", "one microphone", "spill", "untagged dub", "two pairs", "no speech"],
)
def test_tracks_that_belong_together(recording, filters, numbers):
    assert chosen(recording(*filters)) == numbers


@pytest.mark.parametrize(("first", "numbers"), [("anull", [1]), (FIRST_HALF, [1, 2])])
def test_a_track_in_another_codec_must_add_speech(recording, first, numbers):
    assert chosen(recording(first, "anull", options=("-c:a:0", "aac", "-c:a:1", "pcm_s16le"))) == numbers


@pytest.mark.parametrize(
    "filters", [(FIRST_HALF, SECOND_HALF, HISS), ("atrim=0:5.5", SECOND_HALF), ("anull", "volume=-1")]
)
def test_the_mix_holds_all_the_speech(recording, sample, filters):
    mixed, whole = heard(recording(*filters)), heard(Source(sample))
    assert len(mixed) == pytest.approx(len(whole), abs=800)
    assert abs(np.corrcoef(mixed[:170_000], whole[:170_000])[0, 1]) > 0.98


def test_numbers_are_taken_as_given(recording):
    source = recording("anull", DUB, HISS)
    assert [chosen(source, wanted) for wanted in ("1,2", " 3, 1", (2, 3), 2)] == [[1, 2], [1, 3], [2, 3], [2]]
    with pytest.raises(WordcueError, match="no audio track '4'"):
        chosen(source, "1,4")
    with pytest.raises(UsageError, match="as in 1,2"):
        chosen(source, "1,en")


@pytest.mark.parametrize(
    "filters", [(FIRST_HALF, SECOND_HALF), (f"asplit[a][b];[a]{FIRST_HALF}[l];[b]{SECOND_HALF}[r];[l][r]join",)]
)
def test_each_microphones_level_comes_with_the_audio(recording, filters):
    source, blocks = recording(*filters), []
    audio = heard(source, on_levels=blocks.append)
    levels, turn = np.concatenate(blocks, axis=1), 5500 // LEVEL_FRAME_MS
    assert np.array_equal(audio, heard(source))
    assert levels.shape == (2, -(-len(audio) // (16 * LEVEL_FRAME_MS)))
    assert levels[0, turn + 5 :].max() == levels[1, : turn - 5].max() == 0
    assert min(levels[0].max(), levels[1].max()) > 0.05
