"""Whatever the container does, a beep is heard when a player would sound it."""

import tracemalloc

import numpy as np
import pytest

from wordcue import Source, WordcueError
from wordcue.media.audio import read_audio
from wordcue.media.probe import probe

RATE = 16_000


def beeps(seconds=8, rate=48_000):
    """A beep of 0.2 s on each odd second."""
    return ["-f", "lavfi", "-i", f"aevalsrc='0.5*sin(2*PI*700*t)*between(mod(t,2),1,1.2)':d={seconds}:s={rate}"]


def picture(seconds):
    return ["-f", "lavfi", "-i", f"color=size=64x32:rate=25:duration={seconds}"]


def listen(path, **options):
    notices = []
    audio = np.concatenate(list(read_audio(Source(path), on_notice=notices.append, **options)))
    loud = np.flatnonzero(np.abs(audio) > 0.15)
    return list(loud[np.diff(loud, prepend=-RATE) > RATE // 4] / RATE), notices


def near(times, tolerance=0.03):
    return pytest.approx(times, abs=tolerance)


@pytest.mark.parametrize("suffix", ["wav", "flac", "mp3", "m4a", "ogg", "opus", "webm", "mka", "aiff", "caf"])
def test_plain_files_keep_their_times_and_raise_no_alarm(ffmpeg, tmp_path, suffix):
    ffmpeg(*beeps(), path := tmp_path / f"a.{suffix}")
    assert listen(path) == (near([1, 3, 5, 7], 0.01), [])


@pytest.mark.parametrize("suffix", ["mkv", "mp4", "ts", "mov", "mpg", "flv"])
def test_late_audio(ffmpeg, tmp_path, suffix):
    ffmpeg(*picture(12), "-itsoffset", 3.3, *beeps(rate=44_100), path := tmp_path / f"a.{suffix}")
    assert listen(path) == (near([4.3, 6.3, 8.3, 10.3]), [])


def test_transport_stream_that_starts_hours_in(ffmpeg, tmp_path):
    ffmpeg(*picture(8), *beeps(), "-output_ts_offset", 50_000, path := tmp_path / "a.ts")
    assert listen(path)[0] == near([1, 3, 5, 7])


def test_edit_list(ffmpeg, tmp_path):
    ffmpeg(*picture(8), *beeps(), whole := tmp_path / "whole.mp4")
    ffmpeg("-ss", 2.5, "-i", whole, "-c", "copy", path := tmp_path / "cut.mp4")
    assert listen(path) == (near([0.5, 2.5, 4.5]), [])


@pytest.mark.parametrize(("suffix", "codec", "until"), [("mkv", "pcm_s16le", 4.5), ("ts", "mp2", 16.5)])
def test_lost_packets(ffmpeg, tmp_path, suffix, codec, until):
    lose = f"aselect='not(between(t,2,{until}))'"
    ffmpeg(*picture(20), *beeps(20), "-af", lose, "-c:a", codec, path := tmp_path / f"a.{suffix}")
    times, notices = listen(path)
    assert times == near([1, *range(int(until) + 1, 20, 2)])
    assert "0:02.0-" in notices[0]


@pytest.mark.parametrize("suffix", ["ts", "aac", "mp3"])
def test_recordings_joined_with_a_change_of_rate_and_channels(ffmpeg, tmp_path, suffix):
    bare = ["-write_xing", 0, "-id3v2_version", 0] if suffix == "mp3" else []
    ffmpeg(*beeps(4), "-ac", 2, *bare, first := tmp_path / f"1.{suffix}")
    ffmpeg(*beeps(6, rate=32_000), *bare, second := tmp_path / f"2.{suffix}")
    (path := tmp_path / f"a.{suffix}").write_bytes(first.read_bytes() + second.read_bytes())
    times = listen(path)[0]
    assert times == near([1, 3, 5, 7, 9], 0.11)  # each part has its codec's run-in and padding
    assert np.diff(times[2:]) == near([2, 2], 0.015)


def test_damage_in_the_middle_is_reported_and_moves_nothing(ffmpeg, tmp_path):
    ffmpeg(*beeps(20), "-c:a", "ac3", path := tmp_path / "a.mp4")
    data = bytearray(path.read_bytes())
    data[len(data) * 2 // 5 : len(data) * 3 // 5] = bytes(len(data) * 3 // 5 - len(data) * 2 // 5)
    path.write_bytes(data)
    times, notices = listen(path)
    assert times == near([1, 3, 5, 7, 13, 15, 17, 19])
    assert "damaged" in notices[0]


@pytest.mark.parametrize("suffix", ["mp4", "mkv", "flac", "mp3", "wav", "webm", "avi"])
def test_truncated_files_are_refused(ffmpeg, tmp_path, suffix):
    fast_start = ["-movflags", "+faststart"] if suffix == "mp4" else []
    ffmpeg(*beeps(20), *fast_start, path := tmp_path / f"a.{suffix}")
    path.write_bytes(path.read_bytes()[: path.stat().st_size * 6 // 10])
    with pytest.raises(WordcueError, match="cut short"):
        listen(path)


def test_audio_that_ends_before_the_picture_is_whole(ffmpeg, tmp_path):
    for suffix in ("mkv", "mp4", "ts", "avi", "flv"):
        ffmpeg(*picture(12), *beeps(4, 44_100), path := tmp_path / f"a.{suffix}")
        assert listen(path) == (near([1, 3], 0.06), [])


@pytest.fixture
def three_tracks(ffmpeg, tmp_path):
    """Track n beeps first at n s."""
    delays = [f"-filter:a:{n}" if part == 0 else f"adelay={1000 * n}" for n in range(3) for part in range(2)]
    ffmpeg(
        *beeps(2), *["-map", "0:a"] * 3, *delays, "-c:a", "flac",
        "-metadata:s:a:0", "language=eng", "-metadata:s:a:0", "title=Director's Commentary", "-disposition:a:0", "0",
        "-metadata:s:a:1", "language=eng", "-metadata:s:a:2", "language=jpn", "-disposition:a:2", "default",
        path := tmp_path / "a.mkv",
    )  # fmt: skip
    return path


@pytest.mark.parametrize(("wanted", "number"), [(None, 3), (1, 1), ("2", 2), ("en", 2), ("Japanese", 3)])
def test_choice_of_track(three_tracks, wanted, number):
    assert listen(three_tracks, track=wanted)[0] == near([number])


def test_a_missing_track_lists_the_others(three_tracks):
    with pytest.raises(WordcueError, match=r"1 \(en\), 2 \(en\), 3 \(ja\)"):
        listen(three_tracks, track="fr")


def test_probe_sees_the_picture_as_the_viewer_does(ffmpeg, tmp_path):
    ffmpeg(*picture(1), *beeps(1), "-r", "30000/1001", "-timecode", "01:00:00;00", flat := tmp_path / "flat.mov")
    seen = probe(Source(flat)).picture
    assert (seen.width_px, seen.height_px, str(seen.frame_rate), seen.timecode) == (64, 32, "30000/1001", "01:00:00;00")
    # A quarter turn, written into the track's matrix as a phone does.
    data = bytearray(flat.read_bytes())
    matrix = data.index(b"tkhd") + 44
    data[matrix : matrix + 20] = np.array([0, 65536, 0, -65536, 0], ">i4").tobytes()
    flat.write_bytes(data)
    turned = probe(Source(flat)).picture
    assert (turned.width_px, turned.height_px) == (32, 64)


def test_an_untrusted_file_opens_no_other(ffmpeg, tmp_path):
    ffmpeg(*beeps(2), tmp_path / "private.wav")
    (path := tmp_path / "upload").write_text("ffconcat version 1.0\nfile private.wav\n")
    assert listen(path)[0] == near([1])
    with pytest.raises(WordcueError):
        list(read_audio(Source(path, untrusted=True)))


def test_memory_does_not_grow_with_length(tmp_path):
    with (path := tmp_path / "long.pcm").open("wb") as file:
        file.truncate(2 * RATE * 600)
    tracemalloc.start()
    samples = sum(len(chunk) for chunk in read_audio(Source(path, raw_pcm=True)))
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert samples == RATE * 600
    assert peak < 5_000_000


def test_tags_in_a_legacy_encoding_are_no_obstacle(ffmpeg, tmp_path):
    ffmpeg(*beeps(1), "-metadata", "title=CAFE", "-metadata:s:a", "title=CAFE", path := tmp_path / "a.mka")
    path.write_bytes(path.read_bytes().replace(b"CAFE", b"Caf\xe9"))
    assert len(probe(Source(path)).tracks) == 1
    assert sum(map(len, read_audio(Source(path)))) > 15_000


@pytest.mark.parametrize("suffix", ["mkv", "ts"])
def test_a_late_first_timestamp_adds_nothing_to_the_length(ffmpeg, tmp_path, suffix):
    ffmpeg(*picture(4), *beeps(4), "-output_ts_offset", 100, path := tmp_path / f"a.{suffix}")
    assert probe(Source(path)).duration_ms == pytest.approx(4000, abs=200)


def test_joined_mp3s_are_whole_though_their_length_is_estimated_too_long(ffmpeg, tmp_path):
    ffmpeg(*beeps(4), "-b:a", "32k", first := tmp_path / "1.mp3")
    ffmpeg(*beeps(6), "-b:a", "192k", second := tmp_path / "2.mp3")
    (path := tmp_path / "a.mp3").write_bytes(first.read_bytes() + second.read_bytes())
    assert probe(Source(path)).duration_ms > 20_000
    assert listen(path) == (near([1, 3, 5, 7, 9], 0.11), [])
