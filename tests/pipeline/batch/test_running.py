import errno
import os
import signal
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from tests.scripted import start_wordcue, wait_until, write_speech
from wordcue import Transcriber
from wordcue.pipeline.batch import plan, run_here
from wordcue.pipeline.jobs import Job


def files(folder="."):
    return sorted(str(path) for path in Path(folder).rglob("*") if path.is_file())


def test_one_model_gives_each_file_what_it_would_get_alone(wordcue, backend):
    names = [write_speech(Path(f"v/{number}.wav"), 2 + number / 4) for number in range(5)]
    result = wordcue("v", "--no-cache")
    assert (result.exit_code, len(backend.pids("loads"))) == (0, 1)
    assert "5 captioned, 0 skipped as finished, 0 failed." in result.stderr
    alone = [wordcue(name, "-o", "-", "--no-cache").stdout for name in names]
    assert [name.with_suffix(".srt").read_text() for name in names] == alone
    assert len(set(alone)) == 5


def test_a_bad_file_stops_no_other_and_shows_in_the_summary_and_status(wordcue):
    write_speech(Path("a.wav")), write_speech(Path("z.wav"))
    Path("broken.mp4").write_text("not a video")
    result = wordcue("a.wav", "broken.mp4", "absent.mp4", "z.wav")
    assert result.exit_code == 1
    assert files() == ["a.srt", "a.wav", "broken.mp4", "z.srt", "z.wav"]
    assert "wordcue: broken.mp4: is not audio or video" in result.stderr
    summary, *listed = result.stderr.splitlines()[-3:]
    assert summary.endswith("2 captioned, 0 skipped as finished, 2 failed:")
    assert sorted(listed) == ["  absent.mp4", "  broken.mp4"]


def test_a_crash_on_one_file_is_that_files_failure(wordcue):
    write_speech(Path("a.wav")), write_speech(Path("b.wav"))
    result = wordcue(".", "--language", "la")
    assert result.exit_code == 1
    assert "a.wav: RuntimeError: a bug" in result.stderr and "2 failed" in result.stderr


def test_a_model_that_cannot_load_is_reported_once(wordcue):
    for number in range(6):
        write_speech(Path(f"{number}.wav"))
    result = wordcue(".", "--model", "missing")
    assert (result.exit_code, result.stderr) == (1, "wordcue: The model can't be downloaded.\n")


def test_finished_files_are_skipped_without_a_model_until_forced(wordcue, backend):
    write_speech(Path("a.wav"))
    Path("a.srt").write_text("corrected")
    result = wordcue(".")
    assert (result.exit_code, backend.pids("loads")) == (0, [])
    assert "0 captioned, 1 skipped" in result.stderr
    assert wordcue("a.wav").exit_code == 1
    assert Path("a.srt").read_text() == "corrected"
    assert wordcue(".", "--force").exit_code == 0
    assert "-->" in Path("a.srt").read_text()


def test_only_the_missing_outputs_of_a_file_are_made(wordcue):
    write_speech(Path("a.wav"))
    Path("a.srt").write_text("corrected")
    result = wordcue(".", "-f", "srt,vtt")
    assert result.exit_code == 0 and "a.srt was there already" in result.stderr
    assert Path("a.srt").read_text() == "corrected"
    assert Path("a.vtt").read_text().startswith("WEBVTT")


def test_one_stem_gives_two_outputs_which_a_second_run_knows(wordcue):
    write_speech(Path("v/s/a.mp4"), 2), write_speech(Path("v/s/a.mkv"), 3)
    assert wordcue("v", "-d", "out").exit_code == 0
    assert files("out") == ["out/s/a.mkv.srt", "out/s/a.mp4.srt"]
    assert Path("out/s/a.mkv.srt").read_text() != Path("out/s/a.mp4.srt").read_text()
    assert "2 skipped" in wordcue("v", "-d", "out").stderr


@pytest.mark.parametrize("cache", ["--cache", "--no-cache"])
def test_another_languages_subtitles_do_not_finish_a_file(wordcue, backend, monkeypatch, cache):
    detections = []
    monkeypatch.setattr(Transcriber, "detect_language", lambda *_, **__: detections.append(1) or "en")
    write_speech(Path("film [2020].wav"))
    Path("film [2020].de.srt").write_text("a translation")
    assert "1 captioned" in wordcue(".", "--language-suffix", cache).stderr
    assert files() == ["film [2020].de.srt", "film [2020].en.srt", "film [2020].wav"]
    detections.clear()
    assert "1 skipped" in wordcue(".", "--language-suffix", cache).stderr
    assert (len(backend.pids("loads")), len(detections)) == (1, cache == "--no-cache")


def test_a_full_disk_leaves_nothing_that_looks_finished(wordcue, monkeypatch):
    write_speech(Path("a.wav"))
    with monkeypatch.context() as full:
        full.setattr(os, "fsync", lambda _: (_ for _ in ()).throw(OSError(errno.ENOSPC, "No space left on device")))
        result = wordcue(".")
    assert (result.exit_code, files()) == (1, ["a.wav"])
    assert "No space left" in result.stderr
    assert "1 captioned" in wordcue(".").stderr


def test_short_files_are_heard_together_and_progress_ends_at_the_total(backend, tmp_path):
    for number in range(3):
        write_speech(tmp_path / f"{number}.wav", 2 + number / 4)
    tasks, _ = plan(Job.among({"backend": "scripted"}), [tmp_path])
    reports = []
    with ThreadPoolExecutor() as pool:
        with backend.holding() as begun:
            outcomes = pool.submit(list, run_here(tasks, reports.append))
            wait_until(lambda: begun() == 2)
        assert all(outcome.done for outcome in outcomes.result())
    assert [report.done for report in reports] == sorted(report.done for report in reports)
    assert reports[-1].done == reports[-1].total


def test_ctrl_c_stops_the_batch_and_the_next_run_finishes_it(wordcue, backend):
    for number in range(8):
        write_speech(Path(f"{number}.wav"), 2 + number / 4)
    with backend.holding(after=2) as begun:
        process = start_wordcue(".", "--backend", "scripted")
        wait_until(lambda: begun() >= 3)
        process.send_signal(signal.SIGINT)
        assert any("interrupted" in line for line in process.stderr)
    assert process.wait() == 130
    assert len(list(Path().glob("*.srt"))) <= 2
    assert wordcue(".").exit_code == 0
    assert len(files()) == 16
