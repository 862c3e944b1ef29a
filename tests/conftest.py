"""Fixtures for every test folder."""

import shutil
import subprocess
from pathlib import Path

import pytest
from hypothesis import settings

ROOT = Path(__file__).resolve().parent.parent

settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=60)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def shared():
    """The folder of reference material beside the checkout."""
    folder = ROOT.parent / "shared"
    if not folder.is_dir():
        pytest.skip("needs the reference material in ../shared")
    return folder


@pytest.fixture(scope="session")
def sample():
    """A short video of English speech; sample.txt beside it has the words."""
    return ROOT / "examples" / "sample.mp4"


@pytest.fixture(scope="session")
def ffmpeg():
    """Runs the system's ffmpeg with the given arguments."""
    if not shutil.which("ffmpeg"):
        pytest.skip("needs ffmpeg on PATH")
    return lambda *args: subprocess.run(["ffmpeg", "-v", "error", "-nostdin", "-y", *map(str, args)], check=True)


@pytest.fixture(autouse=True)
def private_transcript_cache(tmp_path_factory, monkeypatch):
    """Models are shared with the user's cache, because they are large. Transcripts are not."""
    monkeypatch.setenv("WORDCUE_TRANSCRIPTS", str(tmp_path_factory.mktemp("transcripts")))
    monkeypatch.setenv("WORDCUE_STATE", str(tmp_path_factory.mktemp("state")))


@pytest.fixture(scope="module")
def browser():
    playwright = pytest.importorskip("playwright.sync_api")
    if not (program := shutil.which("chromium")):
        pytest.skip("needs chromium on PATH")
    quiet = "--disable-gpu --disable-quic --disable-background-networking --disable-component-update --disable-sync"
    with playwright.sync_playwright() as driver:
        yield driver.chromium.launch(executable_path=program, args=quiet.split())
