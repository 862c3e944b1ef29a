"""Real mpv, without a screen, driven over its JSON interface."""

import json
import shutil
import socket
import subprocess
from contextlib import contextmanager
from pathlib import Path

import pytest

import wordcue
from tests.scripted import wait_until, write_speech
from wordcue.hosts.install import install

psutil = pytest.importorskip("psutil")
pytestmark = pytest.mark.skipif(not shutil.which("mpv"), reason="needs mpv on PATH")


class Player:
    def __init__(self, process, connection, log):
        self.process, self._stream, self._log = process, connection.makefile("rw", encoding="utf-8"), log

    def command(self, *words):
        print(json.dumps({"command": words}), file=self._stream, flush=True)
        return next(reply for reply in map(json.loads, self._stream) if "event" not in reply).get("data")

    def press_key(self):
        self.command("keypress", "Alt+c")

    def caption_at(self, time_s):
        self.command("seek", time_s, "absolute+exact")
        wait_until(lambda: self._is_at(time_s))  # until then, mpv has the caption from before
        return self.command("get_property", "sub-text")

    def _is_at(self, time_s):
        position_s = self.command("get_property", "time-pos")
        return position_s is not None and abs(position_s - time_s) < 0.2 and not self.command("get_property", "seeking")

    def subtitle_tracks(self):
        return [track for track in self.command("get_property", "track-list") if track["type"] == "sub"]

    def wait_for(self, message):
        wait_until(lambda: message in self._log.read_text(errors="replace"))


@pytest.fixture
def playing(tmp_path, monkeypatch):
    with monkeypatch.context() as installing:
        installing.setenv("XDG_CACHE_HOME", str(tmp_path / 'a "cache" \\ é'))
        monkeypatch.setenv("MPV_HOME", str(tmp_path / "mpv"))
        install("mpv")

    @contextmanager
    def play(media, *args, settings="backend=scripted"):
        (tmp_path / "mpv" / "script-opts").mkdir()
        (tmp_path / "mpv" / "script-opts" / "wordcue.conf").write_text(settings)
        ours, theirs = socket.socketpair()
        options = ["--vo=null", "--ao=null", "--pause", "--force-window", "--osc=no", "--ytdl=no", "--quiet", *args]
        command = ["mpv", *options, f"--input-ipc-client=fd://{theirs.fileno()}", "--", str(media)]
        with ours, theirs, (tmp_path / "log").open("w") as log:
            process = subprocess.Popen(command, cwd=tmp_path, stdout=log, stderr=log, pass_fds=[theirs.fileno()])
            try:
                player = Player(process, ours, tmp_path / "log")
                wait_until(lambda: player.command("get_property", "time-pos") is not None)
                yield player
            finally:
                process.terminate()
                process.wait()
        assert not list(tmp_path.rglob("wordcue/mpv/*"))

    return play


def test_one_key_captions_a_video_with_the_real_model(playing, sample, tmp_path):
    with playing(shutil.copy(sample, tmp_path), settings="") as player:
        player.press_key()
        player.wait_for("Saved as sample.srt")
        wait_until(lambda: "Good captions" in (player.caption_at(2) or ""))
    assert "Good captions" in (tmp_path / "sample.srt").read_text()


def test_captions_appear_as_they_are_made(playing, backend, tmp_path):
    media = write_speech(tmp_path / "-my $(film) 'é'.wav", 25)
    (tmp_path / "click.py").write_text("raise SystemExit('imported from the folder of the video')")
    with playing(media.name) as player:
        with backend.holding(after=2):
            player.press_key()
            wait_until(lambda: player.caption_at(2))
            wait_until(lambda: not player.caption_at(22))
            assert not media.with_suffix(".srt").exists()
        player.wait_for("Captions are complete")
        wait_until(lambda: player.caption_at(22))
        assert [track["selected"] for track in player.subtitle_tracks()] == [True]
    assert media.with_suffix(".srt").read_text() == wordcue.caption(media, backend="scripted").text("srt")


def test_a_file_url_is_a_file_and_messages_are_utf8_in_any_locale(playing, backend, tmp_path, monkeypatch):
    for name, value in {"LC_ALL": "C", "PYTHONCOERCECLOCALE": "0", "PYTHONUTF8": "0"}.items():
        monkeypatch.setenv(name, value)
    media = write_speech(tmp_path / "50% é.wav")
    with playing(media.as_uri()) as player:
        player.press_key()
        player.wait_for("Saved as 50% é.srt")


def test_it_captions_the_track_that_is_heard_and_replaces_no_file(playing, backend, ffmpeg, tmp_path):
    one, two, media = write_speech(tmp_path / "1.wav", 3), write_speech(tmp_path / "2.wav", 4), tmp_path / "film.mkv"
    ffmpeg("-i", one, "-i", two, "-map", 0, "-map", 1, "-c", "copy", media)
    theirs = "1\n00:00:00,000 --> 00:00:04,000\nTheirs\n"
    media.with_suffix(".srt").write_text(theirs)
    with playing(media, "--aid=2") as player:
        player.press_key()
        player.wait_for("film.srt: already exists")
        shown = Path(player.command("get_property", "current-tracks/sub/external-filename")).read_text()
        assert len(player.subtitle_tracks()) == 2
    assert shown == wordcue.caption(media, backend="scripted", audio_track=2).text("srt")
    assert media.with_suffix(".srt").read_text() == theirs


def test_the_key_again_or_quitting_stops_the_work(playing, backend, tmp_path):
    with backend.holding() as begun:
        with playing(write_speech(tmp_path / "a.wav")) as player:
            player.press_key()
            wait_until(begun)
            player.press_key()
            wait_until(lambda: not psutil.pid_exists(backend.pids("windows")[-1]))
            player.press_key()
            wait_until(lambda: begun() == 2)
        wait_until(lambda: not psutil.pid_exists(backend.pids("windows")[-1]))


@pytest.mark.parametrize(
    ("media", "settings", "message"),
    [("av://lavfi:sine=d=5", "", "Only files on this machine"), ("a.wav", "preset=nope", "No preset is called 'nope'")],
)
def test_a_failure_reaches_the_viewer(playing, tmp_path, media, settings, message):
    write_speech(tmp_path / "a.wav")
    with playing(media, settings=settings) as player:
        player.press_key()
        player.wait_for(message)
        assert player.subtitle_tracks() == []
