from fractions import Fraction

import av
import numpy as np
import pytest

from wordcue.core.errors import WordcueError
from wordcue.media import shots
from wordcue.media.shots import find_shots
from wordcue.media.source import Source

RATE = 25
HEIGHT, WIDTH = 144, 256
SCENE_KEYFRAMES = {"x264-params": "keyint=100"}
FIXED_KEYFRAMES = {"x264-params": "keyint=50:scenecut=0"}


def scenery(seed, frames, speed=0):
    """A picture of patches with some grain, panning at `speed` pixels a frame."""
    random = np.random.default_rng(seed)
    patches = random.integers(30, 200, (HEIGHT // 16, 256, 3)).repeat(16, 0).repeat(16, 1)
    wide = (patches + random.integers(0, 24, (*patches.shape[:2], 1))).astype(np.uint8)
    return [wide[:, n * speed : n * speed + WIDTH] for n in range(frames)]


def plain(colour, frames):
    return [np.full((HEIGHT, WIDTH, 3), colour, np.uint8)] * frames


def film(path, frames, codec="libx264", options=SCENE_KEYFRAMES, first_frame=0, keyframe=None):
    with av.open(str(path), "w") as container:
        stream = container.add_stream(codec, RATE, options)
        stream.codec_context.width, stream.codec_context.height = WIDTH, HEIGHT
        stream.codec_context.pix_fmt = "yuv422p10le" if codec == "prores" else "yuv420p"
        for number, pixels in enumerate(frames, first_frame):
            frame = av.VideoFrame.from_ndarray(np.ascontiguousarray(pixels))
            frame.pts, frame.time_base = number, Fraction(1, RATE)
            if number == keyframe:
                frame.pict_type = av.video.frame.PictureType.I
            container.mux(stream.encode(frame))
        container.mux(stream.encode())
    return Source(path)


@pytest.mark.parametrize(
    ("name", "codec", "options", "first_frame"),
    [
        ("scene.mp4", "libx264", SCENE_KEYFRAMES, 0),
        ("fixed.mkv", "libx264", FIXED_KEYFRAMES, 0),
        ("late.ts", "libx264", FIXED_KEYFRAMES, 250),
        ("open.mkv", "mpeg2video", {"g": "15", "bf": "2", "b": "2M"}, 0),
        ("intra.mov", "prores", {}, 0),
    ],
)
def test_cuts_are_found_to_the_frame(tmp_path, name, codec, options, first_frame):
    frames = scenery(1, 50) + scenery(2, 13) + scenery(3, 20, 3) + scenery(2, 51) + scenery(4, 30, 1)

    assert find_shots(film(tmp_path / name, frames, codec, options, first_frame)) == (2000, 2520, 3320, 5360)


def test_a_cutaway_between_two_like_keyframes_is_found(tmp_path):
    frames = scenery(1, 60) + scenery(2, 20) + scenery(1, 60)

    assert find_shots(film(tmp_path / "a.mp4", frames, options=FIXED_KEYFRAMES)) == (2400, 3200)


@pytest.mark.parametrize("length", [1, 3, 6])
def test_a_flash_is_no_cut(tmp_path, length):
    frames = scenery(1, 30) + plain(255, length) + scenery(1, 120)

    assert find_shots(film(tmp_path / "a.mp4", frames)) == ()


@pytest.mark.parametrize("hold", [1, 2])
def test_fast_motion_is_no_cut_even_with_repeated_frames(tmp_path, hold):
    still, pan = scenery(1, 20), scenery(1, 30, 60)
    frames = still + [frame for frame in pan for _ in range(hold)] + pan[-1:] * 20

    assert find_shots(film(tmp_path / "a.mp4", frames)) == ()


def test_a_fade_is_no_cut(tmp_path):
    frames = [(frame * min(abs(n - 40) / 20, 1)).astype(np.uint8) for n, frame in enumerate(scenery(1, 80))]

    assert find_shots(film(tmp_path / "a.mp4", frames)) == ()


def test_plain_colours_and_black_are_shots(tmp_path):
    frames = plain((200, 0, 0), 25) + plain((0, 0, 255), 25) + plain(0, 25) + scenery(1, 25)

    assert find_shots(film(tmp_path / "a.mp4", frames)) == (1000, 2000, 3000)


def test_black_bars_hide_no_cut(tmp_path):
    frames = [frame.copy() for frame in scenery(1, 25) + scenery(2, 25)]
    for frame in frames:
        frame[:, :88] = frame[:, -88:] = 0

    assert find_shots(film(tmp_path / "a.mp4", frames)) == (1000,)


def test_calm_footage_is_hardly_decoded(tmp_path, monkeypatch):
    source = film(tmp_path / "a.mp4", scenery(1, 230) + scenery(2, 170), keyframe=230)
    decoded, decode = [], shots._Video.decode
    monkeypatch.setattr(shots._Video, "decode", lambda video, packet: decoded.append(packet) or decode(video, packet))

    assert find_shots(source) == (9200,)
    assert len(decoded) < 40


def test_a_raising_callback_stops_the_search(tmp_path):
    def cancel(progress):
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        find_shots(film(tmp_path / "a.mp4", scenery(1, 5)), cancel)


def test_audio_has_no_shots_to_find(tmp_path):
    path = tmp_path / "a.pcm"
    path.write_bytes(bytes(32000))

    with pytest.raises(WordcueError, match="no picture"):
        find_shots(Source(path, raw_pcm=True))


def test_an_action_scene_matches_its_contact_sheet(shared):
    first_frames = [52, 122, 158, 221, 309, 715, 788, 872, 901, 987, 1127, 1157, 1203, 1234, 1246, 1284, 1345]
    first_frames += [1378, 1430, 1472, 1525, 1571, 1618, 1650, 1689]  # model-labelled

    found = find_shots(Source(shared / "video" / "tears-of-steel-battle.webm"))

    assert [round(time_ms * 24 / 1000) for time_ms in found] == first_frames
