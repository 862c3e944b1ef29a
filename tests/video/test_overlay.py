"""Overlays, previews and backgrounds, which must all look like the burn."""

from fractions import Fraction

import av
import numpy as np
import pytest
from click.testing import CliRunner

from tests.formats.samples import captions, cue, extent, frames, ink, lit
from wordcue.core.errors import UsageError, WordcueError
from wordcue.media.probe import probe
from wordcue.media.source import Source
from wordcue_cli import render

SIZE = (320, 180)
LOOK = {"size_percent": 16, "highlight": "box", "entrance": "fade", "background_colour": "#20408080"}
HELLO = captions(cue("Hello there", 300), **LOOK)


@pytest.fixture(scope="module")
def video(ffmpeg, tmp_path_factory):
    path = tmp_path_factory.mktemp("overlay") / "talk.mp4"
    picture = "color=0x607060:size=320x180:rate=30000/1001:duration=1.2"
    ffmpeg("-f", "lavfi", "-i", picture, "-colorspace", "bt709", "-timecode", "01:00:00;00", path)
    return path


@pytest.fixture(scope="module")
def burned(video):
    HELLO.burn(video, video.with_name("burned.mp4"), karaoke=True)
    return frames(["-i", video.with_name("burned.mp4")], SIZE)


def pixels(path):
    with av.open(str(path)) as container:
        return next(container.decode(video=0)).to_ndarray(format="rgba").astype(float)


def assert_alike(one, other):
    """By blocks of 4 by 4 pixels. Video keeps colour at half size, so at edges only brightness must agree."""
    blocks = (one - other).reshape(-1, SIZE[1] // 4, 4, SIZE[0] // 4, 4, 3).mean(axis=(2, 4))
    assert np.abs(blocks).mean() < 1 and np.abs(blocks @ (0.2126, 0.7152, 0.0722)).max() < 14


@pytest.mark.parametrize(("name", "decoder"), [("over.mov", "prores"), ("over.webm", "libvpx-vp9")])
def test_the_overlay_laid_over_the_video_is_the_burn(video, burned, tmp_path, name, decoder):
    assert HELLO.overlay(video, tmp_path / name, karaoke=True) == ()
    picture = probe(Source(tmp_path / name)).picture
    assert (picture.width_px, picture.height_px, picture.frame_rate) == (*SIZE, Fraction(30000, 1001))
    assert picture.timecode == ("01:00:00;00" if decoder == "prores" else None)
    source = ["-c:v", decoder, "-i", tmp_path / name, "-vsync", "passthrough"]
    colours, opacity = frames(source, SIZE), frames([*source, "-vf", "format=rgba,alphaextract"], SIZE) / 255
    assert len(colours) == len(burned) and not opacity[0].any()
    assert_alike(colours * opacity + frames(["-i", video], SIZE) * (1 - opacity), burned)


def test_a_burn_keeps_its_colours_in_hd(burned):
    assert np.median(burned[17][lit(burned[17])], axis=0) == pytest.approx((0xFF, 0xD6, 0x0A), abs=9)


def test_a_frame_and_a_preview_are_the_burn(video, burned, tmp_path):
    (tmp_path / "frame.png").write_bytes(HELLO.frame(600, size_px=SIZE, karaoke=True))
    layer, under = pixels(tmp_path / "frame.png"), frames(["-i", video], SIZE)[18]
    assert_alike(layer[..., :3] * layer[..., 3:] / 255 + under * (1 - layer[..., 3:] / 255), burned[18])
    HELLO.preview(video, tmp_path / "preview.png", at=0.6, karaoke=True)
    assert_alike(pixels(tmp_path / "preview.png")[..., :3], burned[18])


def test_an_overlay_needs_a_container_with_transparency(video, tmp_path):
    with pytest.raises(UsageError, match="can't be transparent"):
        HELLO.overlay(video, tmp_path / "over.mp4")


@pytest.mark.parametrize("name", ["cover 100%d.jpg", "loop.mp4"])
def test_a_background_fills_the_song_and_gives_it_its_shape(ffmpeg, tmp_path, name):
    first = tmp_path / f"first{name[-4:]}"
    ffmpeg("-f", "lavfi", "-i", "color=0x000080:size=20x240:rate=25", "-frames:v", 1 if "jpg" in name else 5, first)
    ffmpeg("-f", "lavfi", "-i", "sine=duration=0.8", tmp_path / "song.m4a")
    captions(cue("Hi", 400), size_percent=30).burn(
        tmp_path / "song.m4a", tmp_path / "out.mp4", background=first.rename(tmp_path / name)
    )
    info = probe(Source(tmp_path / "out.mp4"))
    assert (info.picture.width_px, info.picture.height_px, info.duration_ms) == (160, 1920, pytest.approx(800, abs=60))
    shown = frames(["-i", tmp_path / "out.mp4"], (160, 1920))[[0, -3]]
    assert shown[:, 5, 5].ravel() == pytest.approx([0, 0, 128] * 2, abs=6)
    assert [ink(frame).any() for frame in shown] == [False, True]
    with pytest.raises(WordcueError, match="holds no picture"):
        HELLO.burn(tmp_path / "song.m4a", tmp_path / "no.mp4", background=tmp_path / "song.m4a")


def test_looks_are_tried_from_the_command_line(video, tmp_path):
    HELLO.save(words := tmp_path / "talk.json")

    def run(*options):
        return CliRunner().invoke(render.command, [str(words), "--media", str(video), *options])

    options = ("--font", "Anton", "--size", "20", "--color", "red", "--highlight-colour", "FFD60A", "--position", "top")
    assert run("--burn", "--preview").exit_code == run("--preview", *options).exit_code == 0
    assert sorted(path.name for path in tmp_path.iterdir()) == ["talk.json", "talk.preview.png"]
    frame = pixels(tmp_path / "talk.preview.png")[..., :3]
    assert extent((frame == (255, 0, 0)).all(axis=-1))[3] < 60 and (frame == (255, 214, 10)).all(axis=-1).any()
    assert run("--preview-looks").exit_code == 0
    assert pixels(tmp_path / "talk.looks.png").shape[1] > 2000
    (tmp_path / "talk.preview.png").write_text("mine")
    assert "already exists" in str(run("--preview").exception)
    assert "is not a colour" in run("--colour", "bright").output
    assert "is not a time" in str(run("--preview-at", "soon", "--force").exception)
