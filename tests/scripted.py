"""A backend for logic tests, found by its entry point in any process. Its words depend on nothing but the audio."""

import os
import signal
import subprocess
import sys
import time
import wave
import zlib
from contextlib import contextmanager
from functools import cache, partial
from pathlib import Path

import numpy as np

from wordcue import Source, UsageError, Word, WordcueError
from wordcue.backends import SAMPLE_RATE_HZ, SAMPLES_PER_MS, Heard

ROOT = Path(__file__).resolve().parent.parent
WORD_MS = 400


class ScriptedBackend:
    min_window_ms, max_window_ms = 2000, 5000
    parallel_windows = 2

    def __init__(self, setup):
        if setup.model == "missing":
            raise WordcueError("The model can't be downloaded.")
        self._controls = Controls(Path(os.environ["SCRIPTED_CONTROLS"]))
        self._controls.note("loads")

    def check(self, hints):
        if hints.language == "ja":
            raise UsageError("The scripted backend doesn't know Japanese.")

    def recognise(self, audio, hints):
        number = self._controls.note("windows")
        while self._controls.is_held(number):
            time.sleep(0.01)
        if hints.language == "la":
            raise RuntimeError("a bug")
        if hints.language == "cy":
            return Heard((), "cy")
        if hints.language == "eo":
            os._exit(1)
        name = "-".join([*hints.glossary, "english" if hints.translate else f"w{zlib.crc32(audio.tobytes()) % 9973}"])
        length_ms = len(audio) // SAMPLES_PER_MS
        starts_ms = range(0, length_ms - WORD_MS // 2, WORD_MS)
        return Heard(tuple(Word(name, start, min(start + WORD_MS - 50, length_ms), 0.9) for start in starts_ms), "en")


class Controls:
    """A folder through which a test watches and holds up the backend, whatever process it is in."""

    def __init__(self, folder):
        self.folder = folder

    def install(self, monkeypatch):
        metadata = self.folder / "scripted-0.dist-info"
        metadata.mkdir()
        (metadata / "METADATA").write_text("Metadata-Version: 2.1\nName: scripted\nVersion: 0\n")
        (metadata / "entry_points.txt").write_text("[wordcue.backends]\nscripted = tests.scripted:ScriptedBackend\n")
        monkeypatch.syspath_prepend(self.folder)
        monkeypatch.setenv("PYTHONPATH", os.pathsep.join([str(self.folder), str(ROOT)]), prepend=os.pathsep)
        monkeypatch.setenv("SCRIPTED_CONTROLS", str(self.folder))
        return self

    def note(self, what):
        with (self.folder / what).open("a") as file:
            file.write(f"{os.getpid()}\n")
        return len(self.pids(what))

    def pids(self, what):
        """The process behind each of the "loads" or "windows" so far."""
        path = self.folder / what
        return [int(line) for line in path.read_text().split()] if path.exists() else []

    def is_held(self, window_number):
        try:
            return window_number > int((self.folder / "hold").read_text() or 0)
        except FileNotFoundError:
            return False

    @contextmanager
    def holding(self, after=0):
        """Lets `after` more windows through, and keeps the rest waiting. Gives the count of those begun since."""
        before = len(self.pids("windows"))
        (self.folder / "hold").write_text(str(before + after))
        try:
            yield lambda: len(self.pids("windows")) - before
        finally:
            (self.folder / "hold").unlink()


@cache
def _sample_pcm():
    from wordcue.media.audio import read_audio

    return (np.concatenate(list(read_audio(Source(ROOT / "examples" / "sample.mp4")))) * 32767).astype("<i2")


def speech_pcm(seconds):
    """Real speech, so that it passes the voice detector. Each length gives other words."""
    return np.resize(_sample_pcm(), round(seconds * SAMPLE_RATE_HZ)).tobytes()


def write_speech(path, seconds=2.5):
    """A WAV file under any name: FFmpeg goes by the content."""
    path.parent.mkdir(parents=True, exist_ok=True)
    with wave.open(str(path), "wb") as file:
        file.setparams((1, 2, SAMPLE_RATE_HZ, 0, "NONE", ""))
        file.writeframes(speech_pcm(seconds))
    return path


def start_wordcue(*args, **options):
    command = [sys.executable, "-m", "wordcue_cli", *map(str, args)]
    hear_ctrl_c = partial(signal.signal, signal.SIGINT, signal.SIG_DFL)  # a suite run in the background ignores it
    return subprocess.Popen(command, stderr=subprocess.PIPE, text=True, **{"preexec_fn": hear_ctrl_c} | options)


def wait_until(condition, timeout_s=40):
    deadline = time.monotonic() + timeout_s
    while not (value := condition()):
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.02)
    return value


def plain_words(text):
    return "".join(char for char in text.lower() if char.isalpha() or char.isspace()).split()


def sample_words():
    return plain_words((ROOT / "examples" / "sample.txt").read_text())
