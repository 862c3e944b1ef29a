"""What the command does around the work: outputs, refusals, the cache and resuming. The words are scripted."""

import json
import os
import random
import signal
import stat
import subprocess
import sys
from pathlib import Path

import pytest
from click.testing import CliRunner

from tests.scripted import Controls, start_wordcue, wait_until, write_speech
from wordcue.pipeline import cache
from wordcue_cli.main import main

SCRIPTED = ("--backend", "scripted")


@pytest.fixture
def controls(tmp_path_factory, monkeypatch):
    return Controls(tmp_path_factory.mktemp("controls")).install(monkeypatch)


@pytest.fixture(autouse=True)
def talk(controls, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return write_speech(Path("talk.wav"))


def wordcue(*args):
    return CliRunner().invoke(main, [*map(str, args)], catch_exceptions=False)


def files():
    return sorted(str(path) for path in Path().rglob("*") if path.is_file())


def refusal(*args, status=1):
    before, result = files(), wordcue(*args)
    assert (result.exit_code, result.stdout, files()) == (status, "", before)
    (line,) = result.stderr.splitlines()
    return line


def test_the_default_is_an_srt_beside_the_media_and_one_line(talk):
    result = wordcue(talk, *SCRIPTED)
    assert files() == ["talk.srt", "talk.wav"]
    assert result.stdout == "" and result.stderr.startswith("Wrote talk.srt") and result.stderr.count("\n") == 1


def test_formats_folder_and_standard_output(talk):
    wordcue(talk, *SCRIPTED, "-f", "SRT, vtt", "-f", "json", "-d", "new/folder")
    assert files() == ["new/folder/talk.json", "new/folder/talk.srt", "new/folder/talk.vtt", "talk.wav"]
    assert (
        wordcue("render", "new/folder/talk.json", "-o", "-", "-f", "vtt").stdout
        == Path("new/folder/talk.vtt").read_text()
    )


def test_an_existing_output_stops_the_job_before_any_work(talk, controls):
    Path("talk.vtt").write_text("mine")
    assert "talk.vtt: already exists" in refusal(talk, *SCRIPTED, "-f", "srt,vtt")
    assert not controls.pids("loads") and Path("talk.vtt").read_text() == "mine"
    wordcue(talk, *SCRIPTED, "-f", "vtt", "--force")
    assert Path("talk.vtt").read_text().startswith("WEBVTT")


@pytest.mark.parametrize(
    ("content", "cause"),
    [(None, "No such file"), (b"", "is empty"), (b"Dear all,\n" * 99, "is not audio or video")],
    ids=["missing", "empty", "text"],
)
def test_bad_media(content, cause, controls):
    if content is not None:
        Path("bad.mp4").write_bytes(content)
    line = refusal("bad.mp4", *SCRIPTED)
    assert "bad.mp4" in line and cause in line and not controls.pids("loads")


def test_truncated_and_silent_video(sample, ffmpeg):
    Path("cut.mp4").write_bytes(sample.read_bytes()[:50_000])
    assert "cut.mp4: is cut short" in refusal("cut.mp4", *SCRIPTED)
    ffmpeg("-i", sample, "-an", "-c", "copy", "mute.mp4")
    assert "mute.mp4: has no audio" in refusal("mute.mp4", *SCRIPTED)


def test_a_place_that_cannot_be_written(talk, controls):
    assert "can't be written" in refusal(talk, *SCRIPTED, "-o", "talk.wav/a.srt")
    assert not controls.pids("loads")


@pytest.mark.parametrize(
    "wrong", [("-f", "doc"), ("--backend", "nope"), ("--language", "elvish!"), ("-o", "a.srt", "-d", "b")]
)
def test_wrong_usage(talk, wrong):
    assert refusal(talk, *SCRIPTED, *wrong, status=2).startswith("wordcue: ")


def test_a_failed_download(talk, tmp_path_factory):
    empty = str(tmp_path_factory.mktemp("empty"))
    offline = os.environ | {"HF_HUB_OFFLINE": "1", "HF_HUB_CACHE": empty, "WORDCUE_MODELS": empty}
    job = start_wordcue(talk, env=offline)
    (line,) = job.communicate()[1].splitlines()
    assert job.returncode == 1 and "the download failed" in line and files() == ["talk.wav"]


def test_ctrl_c(talk, controls):
    with controls.holding() as begun:
        job = start_wordcue(talk, *SCRIPTED)
        wait_until(begun)
        job.send_signal(signal.SIGINT)
        (line,) = job.communicate(timeout=60)[1].splitlines()
    assert job.returncode == 130 and "interrupted" in line and files() == ["talk.wav"]


def test_a_second_run_loads_no_model_until_the_media_or_settings_change(talk, controls):
    wordcue(talk, *SCRIPTED)
    wordcue(talk.rename("moved.wav"), *SCRIPTED, "-f", "vtt", "--preset", "shorts")
    assert wordcue("render", "moved.wav", "-o", "-").stdout == Path("talk.srt").read_text()
    assert len(controls.pids("loads")) == 1
    assert {stat.S_IMODE(path.stat().st_mode) for path in cache.cache_folder().iterdir()} == {0o600}
    wordcue("moved.wav", *SCRIPTED, "-o", "-", "--language", "fr")
    wordcue(write_speech(Path("moved.wav"), 2.6), *SCRIPTED, "-o", "-")
    assert len(controls.pids("loads")) == 3


def test_no_cache_neither_reads_nor_writes_it(talk, controls):
    wordcue(talk, *SCRIPTED, "--no-cache")
    assert not list(cache.cache_folder().iterdir())
    assert "no transcript in the cache" in refusal("render", talk, "-o", "-")
    wordcue(talk, *SCRIPTED, "-o", "-")
    wordcue(talk, *SCRIPTED, "-o", "-", "--no-cache")
    assert len(controls.pids("loads")) == 3


def test_the_cache_is_bounded_and_can_be_cleared(talk, monkeypatch):
    (theirs := cache.cache_folder() / "notes.json").write_text("not ours")
    wordcue(talk, *SCRIPTED, "-o", "-")
    (first,) = set(cache.cache_folder().iterdir()) - {theirs}
    monkeypatch.setattr(cache, "LIMIT_BYTES", first.stat().st_size * 3 // 2)
    monkeypatch.setattr(cache, "_room_bytes", {})  # as in a new process
    wordcue(talk, *SCRIPTED, "-o", "-", "--language", "fr")
    assert not first.exists() and len(list(cache.cache_folder().iterdir())) == 2
    wordcue("models", "clear-cache")
    assert list(cache.cache_folder().iterdir()) == [theirs]


def test_a_job_killed_three_times_ends_as_an_unbroken_one(controls):
    long = write_speech(Path("long.wav"), 90)
    unbroken = json.loads(wordcue(long, *SCRIPTED, "--no-cache", "-f", "json", "-o", "-").stdout)
    window_count, chance = len(controls.pids("windows")), random.Random(0)
    for _ in range(3):
        allowed = chance.randint(2, 5)
        with controls.holding(allowed) as begun:
            job = start_wordcue(long, *SCRIPTED, "-f", "json")
            wait_until(lambda: begun() > allowed)  # noqa: B023
            job.kill()
            job.communicate()
    assert files() == ["long.wav", "talk.wav"]
    (journal,) = cache.cache_folder().iterdir()
    with journal.open("a") as file:
        file.write('\n["half a li')
    wordcue(long, *SCRIPTED, "-f", "json")
    assert json.loads(Path("long.json").read_text()) == unbroken
    assert len(controls.pids("windows")) <= 2 * window_count + 3 * 2  # only the two in hand are lost each time
    assert not journal.exists()


def test_help_and_render_import_no_model_code():
    Path("words.json").write_text('{"words": [{"text": "Hi", "start": 0, "end": 1}]}')
    for args in (["--help"], ["render", "words.json"]):
        command = [sys.executable, "-X", "importtime", "-m", "wordcue_cli", *args]
        imported = {
            line.split("|")[-1].strip()
            for line in subprocess.run(command, capture_output=True, text=True, check=True).stderr.splitlines()
        }
        assert "click" in imported and not imported & {"av", "onnxruntime", "torch", "huggingface_hub"}


def test_a_mistyped_command_captions_nothing(talk):
    result = wordcue("reveiw", talk)
    assert (result.exit_code, files()) == (2, ["talk.wav"]) and "'review'" in result.stderr


def test_a_format_is_never_written_under_anothers_name(talk):
    assert "End it in .srt" in refusal(talk, "-f", "srt", "-o", "x.VTT", status=2)
    assert wordcue(talk, *SCRIPTED, "-f", "premiere", "-o", "x.json").exit_code == 0


def test_a_name_that_the_system_refuses_is_one_line(talk):
    assert "too long" in refusal(talk, *SCRIPTED, "-o", "x" * 300 + ".srt")


def test_force_replaces_only_ordinary_files_and_keeps_their_links_and_privacy(talk):
    os.mkfifo("pipe.srt")
    assert "not an ordinary file" in refusal(talk, *SCRIPTED, "-o", "pipe.srt", "--force")
    Path("real.srt").touch(0o600)
    Path("talk.srt").symlink_to("real.srt")
    assert wordcue(talk, *SCRIPTED, "--force").exit_code == 0
    assert Path("talk.srt").is_symlink() and "-->" in Path("real.srt").read_text()
    assert stat.S_IMODE(Path("real.srt").stat().st_mode) == 0o600


@pytest.mark.parametrize(("second", "options", "told"), [("eng", (), True), ("fra", (), False), ("eng", (2,), False)])
def test_the_user_hears_of_a_dub_that_no_tag_tells_apart(talk, ffmpeg, second, options, told):
    tags = ("-metadata:s:a:0", "language=eng", "-metadata:s:a:1", f"language={second}")
    ffmpeg("-i", talk, "-map", 0, "-map", 0, "-filter:a:1", "areverse", "-c", "flac", *tags, "two.mka")
    result = wordcue("two.mka", *SCRIPTED, *(f"--audio-track={number}" for number in options))
    assert (result.exit_code, "Only audio track 1 of 2" in result.stderr) == (0, told)


def test_a_name_in_a_legacy_encoding_can_be_burned_and_embedded(talk, ffmpeg):
    ffmpeg("-i", talk, "-t", 2, name := os.fsdecode(b"caf\xe9 100%41.m4a"))
    assert wordcue(name, *SCRIPTED, "--burn", "--embed").exit_code == 0
    assert len([each for each in files() if each.startswith(name[:-4])]) == 3
