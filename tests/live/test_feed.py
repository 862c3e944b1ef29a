"""Live sources give all their sound once, on the right clock. Streams come from servers on loopback."""

import subprocess
import threading
import time
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from itertools import repeat
from pathlib import Path

import numpy as np
import pytest

from tests.scripted import speech_pcm, wait_until, write_speech
from wordcue import WordcueError
from wordcue.media.backlog import Backlog
from wordcue.media.feed import Feed, read_feed


def heard(feed):
    notices = []
    return np.concatenate(list(read_feed(feed, notices.append))), notices


@contextmanager
def serving(*bodies):
    """Each connection gets the next body, with no length, and then there are no more."""
    left = list(bodies)

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            self.send_response(200 if left else 404)
            self.end_headers()
            self.wfile.write(left.pop(0) if left else b"")

        def log_message(self, *_):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield f"http://user:key@127.0.0.1:{server.server_port}/secret"
        server.shutdown()


@pytest.fixture
def part(ffmpeg, tmp_path):
    def cut(start_s, end_s, format="mpegts"):
        source = write_speech(tmp_path / "all.wav", 13)
        command = ["-v", "error", "-i", source, "-af", f"atrim={start_s}:{end_s}", "-copyts", "-f", format, "-"]
        return subprocess.check_output(["ffmpeg", *command], stdin=subprocess.DEVNULL)  # piped, it has no length

    return cut


@pytest.mark.parametrize(("resumes_s", "gap_s"), [(8, 3), (3, 0)], ids=["a gap", "an overlap"])
def test_a_dropped_stream_goes_on_at_its_own_time(part, resumes_s, gap_s):
    with serving(part(0, 5), part(resumes_s, 12)) as address:
        audio, (notice,) = heard(Feed(address, wait_s=3))
    assert len(audio) / 16000 == pytest.approx(12, abs=0.2)
    ((from_ms, to_ms),) = notice.spans_ms
    assert (from_ms, to_ms) == pytest.approx((5000, 5000 + 1000 * gap_s), abs=200)
    assert not audio[16 * from_ms + 100 : 16 * to_ms - 100].any()


def test_a_sender_that_starts_afresh_loses_nothing(part):
    with serving(part(0, 5, "wav"), part(6, 10, "wav")) as address:
        audio, _ = heard(Feed(address, wait_s=3))
    said = np.frombuffer(speech_pcm(10), "<i2") / 32768
    assert np.array_equal(audio[:80_000], said[:80_000]) and np.array_equal(audio[-64_000:], said[96_000:])


def test_a_server_that_plays_the_same_again_is_heard_once(part):
    with serving(*[part(0, 5)] * 9) as address:
        audio, notices = heard(Feed(address))
    assert len(audio) / 16000 == pytest.approx(5, abs=0.2) and not notices


def test_a_stream_that_is_not_there_is_named_without_its_key():
    with serving() as address, pytest.raises(WordcueError, match=r"^http://127.0.0.1:\d+: can't be opened") as refusal:
        heard(Feed(address))
    assert "secret" not in str(refusal.value)


def test_a_growing_file_is_followed_past_its_headers_length(tmp_path):
    path = write_speech(tmp_path / "show.wav", 3)
    blocks, count = read_feed(Feed(str(path), wait_s=2), print), 0
    for block in blocks:
        if count == 0:
            with path.open("ab") as file:
                file.write(speech_pcm(4))
        count += len(block)
    assert count == 7 * 16000


def test_a_backlog_keeps_all_in_order_however_far_behind():
    samples = np.arange(160_000, dtype=np.float32)
    backlog = Backlog(np.array_split(samples, 333))
    wait_until(lambda: backlog.waiting_ms == 10_000)
    chunks = list(backlog.chunks(240, 3000))
    assert np.array_equal(np.concatenate(chunks), samples) and max(map(len, chunks)) == 48_000


def test_a_file_is_not_read_far_ahead():
    backlog = Backlog(repeat(np.zeros(1600, np.float32)), 500)
    wait_until(lambda: backlog.waiting_ms == 500)
    time.sleep(0.1)
    backlog.end()
    assert sum(map(len, backlog.chunks(240, 3000))) == 8000


@pytest.mark.skipif(not Path("/usr/share/alsa/alsa.conf").exists(), reason="needs ALSA's configuration")
def test_a_microphone_opens_with_the_systems_configuration():
    assert len(next(read_feed(Feed("mic:null"), print)))
