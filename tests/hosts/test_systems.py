"""What the system does to the command: kills, hang-ups and code pages."""

import os
import signal
import subprocess
from contextlib import suppress
from itertools import cycle
from pathlib import Path

import pytest

from tests.scripted import start_wordcue, wait_until, write_speech
from wordcue.hosts.live import caption_live
from wordcue.pipeline.jobs import Job

psutil = pytest.importorskip("psutil")


def test_redirected_output_is_utf8_under_a_windows_code_page(tmp_path):
    (tmp_path / "Привет.srt").write_text("1\n00:00:01,000 --> 00:00:03,000\nAll is well here.\n")
    env = os.environ | {"PYTHONIOENCODING": "cp1252"}
    process = start_wordcue("check", "Привет.srt", cwd=tmp_path, env=env, stdout=subprocess.PIPE, encoding="utf-8")
    output, errors = process.communicate()
    assert (process.returncode, errors) == (0, "") and "Привет.srt" in output


def test_mpvs_files_are_replaced_though_windows_refuses_while_they_are_read(backend, tmp_path, monkeypatch):
    is_open, replace = cycle([True, False]), Path.replace

    def replace_as_on_windows(draft, target):
        if next(is_open):
            raise PermissionError(13, "Access is denied")
        return replace(draft, target)

    monkeypatch.setattr(Path, "replace", replace_as_on_windows)
    job = Job.among({"backend": "scripted", "cache": False})
    assert "complete" in caption_live(job, write_speech(tmp_path / "a.wav"), tmp_path / "live.srt", save=False)
    assert "-->" in (tmp_path / "live.srt").read_text()


def is_at_work(process):
    with suppress(psutil.Error):
        return process.status() != psutil.STATUS_ZOMBIE


def test_kill_9_ends_a_burns_ffmpeg_and_removes_its_draft(ffmpeg, tmp_path):
    ffmpeg("-f", "lavfi", "-i", "anullsrc=r=8000:cl=mono", "-t", 600, "-frame_size", 60_000, tmp_path / "a.flac")
    (tmp_path / "a.json").write_text('{"words": [{"text": "Hello", "start": 0, "end": 1}]}')
    env = os.environ | {"TMPDIR": str(tmp_path)}
    with start_wordcue("render", "a.json", "--media", "a.flac", "--burn", cwd=tmp_path, env=env) as process:
        try:
            wait_until(lambda: any(path.stat().st_size for path in tmp_path.glob(".wordcue-*") if path.exists()))
            children = psutil.Process(process.pid).children()
        finally:
            process.kill()
    try:
        wait_until(lambda: sorted(path.name for path in tmp_path.iterdir()) == ["a.flac", "a.json"])
        assert children
        wait_until(lambda: not any(map(is_at_work, children)))
    finally:
        for child in children:
            with suppress(psutil.Error):
                child.kill()


def test_a_terminal_that_closes_ends_the_job_as_ctrl_c_does(backend, tmp_path):
    with (
        backend.holding() as begun,
        start_wordcue(write_speech(tmp_path / "a.wav"), "--backend", "scripted") as process,
    ):
        wait_until(begun)
        process.stderr.close()
        process.send_signal(signal.SIGHUP)
        assert process.wait(40) == 130
