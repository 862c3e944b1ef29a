import hashlib
import subprocess
from fractions import Fraction

import av
import numpy as np
import pytest

from tests.formats.samples import captions, cue, extent, frames, ink, lit
from wordcue.core.errors import UsageError, WordcueError
from wordcue.media.audio import read_audio
from wordcue.media.probe import probe
from wordcue.media.source import Source
from wordcue.video.burn import burned_path, check_can_burn

SIZE = (320, 180)
TONE = ("-f", "lavfi", "-i", "sine=duration=2")
HELLO = captions(cue("Hello there", 800), size_percent=12)


def black(size="320x180", rate=25, duration=2):
    return "-f", "lavfi", "-i", f"color=black:size={size}:rate={rate}:duration={duration}"


@pytest.fixture(scope="module")
def video(ffmpeg, tmp_path_factory):
    path = tmp_path_factory.mktemp("burn") / "talk.mp4"
    ffmpeg(*black(), *TONE, "-timecode", "01:00:00:00", path)
    return path


def burn(media, result=HELLO, **options):
    output = burned_path(media)
    return output, result.burn(media, output, **options)


def shown_s(path, size=SIZE):
    """When the captions come and go."""
    rate = probe(Source(path)).picture.frame_rate
    showing = [index for index, frame in enumerate(frames(["-i", path], size)) if ink(frame).any()]
    return float(showing[0] / rate), float((showing[-1] + 1) / rate)


def audio_packets(path):
    with av.open(str(path)) as container:
        return [bytes(packet) for packet in container.demux(audio=0) if packet.size]


def test_draws_on_time_copies_audio_and_leaves_the_original(video, tmp_path):
    before, reports = hashlib.sha256(video.read_bytes()).digest(), []
    output = tmp_path / "out.mp4"
    assert HELLO.burn(video, output, karaoke=True, on_progress=reports.append) == ()
    assert shown_s(output) == pytest.approx((0.8, 1.6), abs=0.001)
    assert lit(frames(["-i", output], SIZE)[30]).any()
    assert audio_packets(output) == audio_packets(video)
    assert probe(Source(output)).picture == probe(Source(video)).picture
    assert hashlib.sha256(video.read_bytes()).digest() == before
    assert (reports[0].stage, reports[0].done, reports[-1].done) == ("Burning", 0, reports[-1].total)
    assert list(tmp_path.iterdir()) == [output]


@pytest.mark.parametrize(
    ("name", "arguments"),
    [
        ("offset.ts", (*black(), *TONE, "-c:v", "libx264", "-output_ts_offset", 600)),
        ("late-sound.ts", (*black(), "-itsoffset", 0.6, *TONE, "-c:v", "libx264")),
        ("late-picture.mkv", ("-itsoffset", 1.2, *black(), *TONE, "-c:a", "flac", "-vsync", "passthrough")),
        ("offset.mkv", (*black(), *TONE, "-c:a", "flac", "-output_ts_offset", 5)),
        ("short-picture.mp4", (*black(duration=0.4), *TONE)),
        ("short-picture.mkv", (*black(duration=0.4), *TONE, "-c:a", "flac")),
        ("slides.mp4", (*black(rate=1), *TONE)),
        ("silent.mov", black()),
        ("web.webm", (*black(), *TONE, "-deadline", "realtime")),
    ],
)
def test_cues_keep_to_the_players_clock(ffmpeg, tmp_path, name, arguments):
    ffmpeg(*arguments, tmp_path / name)
    output, notices = burn(tmp_path / name)
    assert shown_s(output) == pytest.approx((0.8, 1.6), abs=0.045)
    assert probe(Source(output)).duration_ms < 3400
    assert notices == ()


def test_rotated_phone_video_is_upright_with_captions_clear_of_the_interface(ffmpeg, video, tmp_path):
    phone = tmp_path / "phone.mp4"
    data = bytearray(video.read_bytes())
    matrix = data.index(b"tkhd") + 44
    quarter_turn = (0, 1 << 16, 0, -1 << 16, 0, 0, 0, 0, 1 << 30)
    data[matrix : matrix + 36] = b"".join(value.to_bytes(4, signed=True) for value in quarter_turn)
    phone.write_bytes(data)
    output, _ = burn(phone)
    picture = probe(Source(output)).picture
    assert (picture.width_px, picture.height_px) == (180, 320)
    left, right, top, bottom = extent(ink(frames(["-i", output], (180, 320))[25]))
    assert right - left > 3 * (bottom - top)
    assert 0.6 * 320 < bottom < 0.75 * 320


def test_odd_and_stretched_pictures_get_square_pixels(ffmpeg, tmp_path):
    ffmpeg(*black(), "-vf", "format=rgb24,scale=161:181,setsar=2", "-c:v", "ffv1", tmp_path / "odd.mkv")
    with av.open(str(burn(tmp_path / "odd.mkv")[0])) as container:
        stream = container.streams.video[0]
        assert (stream.codec_context.width, stream.codec_context.height) == (322, 182)
        assert stream.sample_aspect_ratio == Fraction(1)


def test_hdr_becomes_standard_range(ffmpeg, tmp_path):
    if b" zscale " not in subprocess.run(["ffmpeg", "-filters"], capture_output=True).stdout:
        pytest.skip("needs ffmpeg's zscale filter")
    tags = ("-color_trc", "arib-std-b67", "-color_primaries", "bt2020", "-colorspace", "bt2020nc")
    ffmpeg(*black(), "-pix_fmt", "yuv420p10le", *tags, tmp_path / "hdr.mov")
    output, (notice,) = burn(tmp_path / "hdr.mov")
    with av.open(str(output)) as container:
        assert container.streams.video[0].codec_context.color_trc == 1
    assert "HDR" in notice


def test_audio_alone_gets_a_background(ffmpeg, tmp_path):
    ffmpeg("-f", "lavfi", "-i", "sine=duration=0.5", tmp_path / "talk.wav")
    output, (notice,) = burn(tmp_path / "talk.wav", captions(cue("Hello")))
    assert output.name == "talk.captioned.mp4"
    assert "pcm_s16le" in notice
    assert probe(Source(output)).duration_ms == pytest.approx(500, abs=60)
    assert ink(frames(["-i", output, "-frames:v", 1], (1920, 1080))[0]).any()


def test_the_captioned_audio_track_comes_first(ffmpeg, tmp_path):
    tags = ("-metadata:s:a:0", "language=jpn", "-metadata:s:a:1", "language=eng", "-disposition:a:0", "default")
    ffmpeg(*black(), *TONE, "-map", 0, "-map", 1, "-map", 1, *tags, "-c:a", "flac", tmp_path / "two.mkv")
    tracks = probe(Source(burn(tmp_path / "two.mkv", audio_track="en")[0])).tracks
    assert [(track.language, track.is_default) for track in tracks] == [("en", True), ("ja", False)]


@pytest.mark.parametrize("wanted", [None, "1,2"])
def test_a_burned_video_plays_every_microphone_that_was_heard(ffmpeg, sample, tmp_path, wanted):
    turns = ("-filter:a:0", "volume=0:enable='gte(t,2)'", "-filter:a:1", "volume=0:enable='lt(t,2)'")
    ffmpeg(*black(duration=4), "-t", 4, "-i", sample, "-map", 0, *["-map", "1:a"] * 2, *turns, tmp_path / "two.mov")
    output = Source(burn(tmp_path / "two.mov", audio_track=wanted)[0])
    played, spoken = (np.concatenate(list(read_audio(each, 1)))[:60_000] for each in (output, Source(sample)))
    assert np.corrcoef(played, spoken)[0, 1] > 0.9
    assert played.std() == pytest.approx(spoken.std(), rel=0.15)
    assert [track.is_default for track in probe(output).tracks] == [True, False, False]


def test_any_file_name(video, tmp_path, monkeypatch):
    folder = tmp_path / "it's [a], b;c"
    folder.mkdir()
    monkeypatch.chdir(folder)
    name = "-y http:é 100%d 'x' \\ $(z).mp4"
    (folder / name).write_bytes(video.read_bytes())
    HELLO.burn(name, f"{name}.out.mp4")
    assert shown_s(folder / f"{name}.out.mp4") == pytest.approx((0.8, 1.6))


def test_missing_glyphs_and_fonts_are_told(video, tmp_path):
    rare = "\U00030edf"  # a Han character that common fonts lack
    (notice,) = captions(cue(f"Hello {rare}")).burn(video, tmp_path / "few.mp4")
    assert rare in notice
    with pytest.raises(WordcueError, match="no font on this machine"):
        captions(cue(rare * 3)).burn(video, tmp_path / "most.mp4")
    (notice,) = captions(cue("Hello"), font="Nonesuch Grotesk").burn(video, tmp_path / "font.mp4")
    assert "Nonesuch Grotesk" in notice
    assert sorted(path.name for path in tmp_path.iterdir()) == ["few.mp4", "font.mp4"]


def test_cancelling_leaves_nothing(video, tmp_path):
    def cancel(progress):
        if progress.done:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        HELLO.burn(video, tmp_path / "out.mp4", on_progress=cancel)
    assert list(tmp_path.iterdir()) == []


def test_never_replaces_the_original_or_another_file(video, tmp_path):
    (tmp_path / "link.mp4").symlink_to(video)
    for output in (video, tmp_path / "link.mp4"):
        with pytest.raises(UsageError, match="is the original"):
            HELLO.burn(video, output, force=True)
    (tmp_path / "mine.mp4").write_text("mine")
    with pytest.raises(WordcueError, match="already exists"):
        HELLO.burn(video, tmp_path / "mine.mp4")
    assert (tmp_path / "mine.mp4").read_text() == "mine"


def test_says_when_ffmpeg_is_absent_or_lacks_libass(tmp_path, monkeypatch):
    monkeypatch.setenv("PATH", str(tmp_path))
    with pytest.raises(WordcueError, match="--burn needs the ffmpeg program"):
        check_can_burn(tmp_path / "a.mp4", tmp_path / "b.mp4")
    (tmp_path / "ffmpeg").write_text("#!/bin/sh\necho ' ... scale V->V Scale'\n")
    (tmp_path / "ffmpeg").chmod(0o755)
    with pytest.raises(WordcueError, match="without libass"):
        check_can_burn(tmp_path / "a.mp4", tmp_path / "b.mp4")
