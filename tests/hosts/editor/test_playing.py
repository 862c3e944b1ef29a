"""Whatever wordcue can read plays, with the captioned track and on the captions' clock."""

import io

import av
import numpy as np
import pytest

from tests.hosts.editor.driving import put_in_cache, spoken
from wordcue.hosts.editor.stills import Stills
from wordcue.media.probe import probe
from wordcue.media.source import Source

BEEP_AT_4_S = "aevalsrc='sin(2*PI*880*t)*between(t,4,5)':d=12:s=32000"
COLOUR = "[...still.getContext('2d').getImageData(9, 9, 1, 1).data].slice(0, 3)"
RED, GREEN, BLUE = range(3)


def test_the_second_ac3_track_of_a_late_stream_plays_in_step(visit, serve, film, ffmpeg, tmp_path):
    media = tmp_path / "broadcast.ts"
    streams = "-map", "0:v", "-map", "0:a", "-map", "1:a", "-c:v", "mpeg2video", "-c:a", "ac3", "-ar", "32000"
    ffmpeg("-i", film, "-f", "lavfi", "-i", BEEP_AT_4_S, *streams, "-output_ts_offset", 600, media)
    put_in_cache(media, spoken(), (2,))
    tab = visit(serve(media).address)
    for word, colour in (("She", GREEN), ("Cork", RED), ("Did", BLUE)):
        tab.word(word).click()
        tab.wait(f"{COLOUR}[{colour}] > 100")
    loud_s = tab.page.evaluate("""async () => {
        const sound = await new AudioContext().decodeAudioData(await (await fetch(video.src)).arrayBuffer());
        return sound.getChannelData(0).findIndex((sample) => sample > 0.2) / sound.sampleRate;
    }""")
    assert loud_s == pytest.approx(4, abs=0.02)
    tab.press("Space")
    tab.wait("video.currentTime > 3.8 && video.webkitAudioDecodedByteCount > 0")


def test_plain_video_plays_as_it_is(tab):
    tab.wait("video.videoWidth === 160 && video.src.endsWith('media')")
    tab.word("brought").click()
    tab.press("Shift+Space")
    tab.wait("video.paused && video.currentTime > 10.4")
    assert tab.position_s() < 11.5


def shown(stills, time_ms):
    with av.open(io.BytesIO(stills.at(time_ms))) as container:
        return next(container.decode(video=0)).to_ndarray(format="rgb24")


@pytest.mark.parametrize(
    ("name", "options"),
    [
        ("a.mov", ("-c:v", "prores", "-c:a", "pcm_s16le")),
        ("a.avi", ("-c:v", "mpeg4", "-c:a", "pcm_s16le")),
        ("a.mkv", ("-c:v", "copy", "-an", "-output_ts_offset", 77)),
        ("joined.ts", ("-c:v", "copy", "-an")),
    ],
)
def test_each_still_is_the_frame_of_its_time(film, ffmpeg, tmp_path, name, options):
    ffmpeg("-i", film, *options, path := tmp_path / name)
    expected = {9500: GREEN, 100: RED, 2900: RED, 3100: BLUE, 8900: BLUE, 9100: GREEN, 2800: RED}
    if name == "joined.ts":
        path.write_bytes(2 * path.read_bytes())
        expected |= {14_900: RED, 15_100: BLUE, 22_000: GREEN, 11_900: GREEN, 12_100: RED}
    stills = Stills(Source(path), probe(Source(path)).picture)
    assert {time_ms: np.argmax(shown(stills, time_ms)[9, 9]) for time_ms in expected} == expected
    stills.close()


def test_a_phones_video_stands_upright(ffmpeg, tmp_path):
    flat, turned = tmp_path / "flat.mov", tmp_path / "turned.mov"
    ffmpeg("-f", "lavfi", "-i", "color=red:s=80x90:d=1,pad=160:90:color=blue", "-c:v", "prores", flat)
    with av.open(flat) as source, av.open(turned, "w") as output:
        stream = output.add_stream_from_template(source.streams.video[0])
        stream.set_display_rotation(90)
        for packet in filter(lambda packet: packet.size, source.demux()):
            packet.stream = stream
            output.mux(packet)
    pixels = shown(Stills(Source(turned), probe(Source(turned)).picture), 0)
    assert pixels.shape[:2] == (960, 540) and (pixels[9, 9].argmax(), pixels[-9, 9].argmax()) == (BLUE, RED)
