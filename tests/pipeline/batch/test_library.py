"""A Jellyfin or Plex library: what is left out, and a folder that grows."""

import re
from contextlib import closing
from pathlib import Path

import pytest

from tests.scripted import write_speech
from wordcue.pipeline.batch import watching
from wordcue.pipeline.jobs import Job

SUBTITLES = "1\n00:00:01,000 --> 00:00:02,000\nTheirs\n"


def film_with(*names, text=SUBTITLES):
    write_speech(Path("lib/Film (1946).v2.mkv"))
    for name in names:
        (path := Path("lib", name.replace("X", "Film (1946).v2"))).parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text)
    return Path("lib/Film (1946).v2.en.srt")


@pytest.mark.parametrize(
    "name",
    [
        "X.eng.srt",
        "X.en.sdh.srt",
        "X.English.SRT",
        "X.srt",
        "X.default.en-GB.hi.ass",
        "Subs/X.en.srt",
        "X.en.sup",
        "Subs/X/2_English.srt",
        "Subs/English.srt",
    ],
)
def test_a_video_with_full_subtitles_is_left_out(wordcue, name):
    ours = film_with(name)
    result = wordcue("lib", "--language-suffix")
    assert (result.exit_code, ours.exists()) == (0, False)
    assert f"has subtitles already: {name.replace('X', 'Film (1946).v2')}" in result.stderr
    assert "0 captioned, 0 skipped as finished, 1 left out" in result.stderr


@pytest.mark.parametrize(
    "name",
    [
        "X.de.srt",
        "X.en.forced.srt",
        "X.hi.srt",
        "X.en.Commentary.srt",
        "X 2.en.srt",
        "X.en.txt",
        "Subs/Other/English.srt",
        "Subs/3_French.srt",
    ],
)
def test_other_subtitles_do_not_count(wordcue, name):
    ours = film_with(name)
    assert wordcue("lib", "--language-suffix").exit_code == 0 and ours.exists()


def test_an_empty_file_or_another_videos_does_not_count(wordcue):
    ours = film_with("X.eng.srt", text="")
    write_speech(Path("lib/Film (1946).v2.part2.mkv")).with_suffix(".eng.srt").write_text(SUBTITLES)
    assert "1 captioned, 0 skipped as finished, 1 left out" in wordcue("lib", "--language-suffix").stderr
    assert ours.exists()


@pytest.mark.parametrize("options", [["--force"], ["-d", "out"], ["-f", "txt"], ["-f", "vtt"], ["--translate"]])
def test_what_their_subtitles_would_not_serve_for_is_made(wordcue, options):
    film_with("X.ass")
    assert "1 captioned" in wordcue("lib", *options).stderr


@pytest.mark.parametrize(
    ("options", "is_full"),
    [
        ([], True),
        (["-disposition:s:0", "forced"], False),
        (["-metadata:s:s:0", "title=Signs & Songs"], False),
        (["-metadata:s:s:0", "language=ger"], False),
    ],
)
def test_an_embedded_track(wordcue, ffmpeg, options, is_full):
    Path("lib").mkdir(), Path("a.srt").write_text(SUBTITLES)
    english = ("-metadata:s:s:0", "language=eng")
    ffmpeg("-i", write_speech(Path("a.wav")), "-i", "a.srt", "-c", "copy", *english, *options, "lib/a.mkv")
    assert ("has subtitles already: subtitle track 1" in wordcue("lib").stderr) == is_full
    assert Path("lib/a.srt").exists() != is_full


def test_trailers_and_theme_music_are_left_out_unless_named(wordcue):
    extras = ["F/F-trailer.mp4", "F/Trailers/one.mkv", "F/theme.mp3", "F/theme-music/a.flac", "F/f.sample.mkv"]
    wanted = ["F/F.mkv", "F/Interviews/a.mp4", "Trailer Park.mkv", "sample.mp4", "voice-sample.wav"]
    for name in extras + wanted:
        write_speech(Path("lib", name))
    assert sorted(re.findall("Left out lib/(.*), which is", wordcue("lib").stderr)) == sorted(extras)
    assert sorted(Path("lib").rglob("*.srt")) == sorted(Path("lib", name).with_suffix(".srt") for name in wanted)
    assert "2 captioned" in wordcue("lib/F/Trailers", "lib/F/theme.mp3").stderr


@pytest.mark.parametrize("args", [["lib"], ["lib", "--language-suffix"], ["lib/a.wav", "--language-suffix"]])
def test_no_empty_file_is_written(wordcue, ffmpeg, args):
    Path("lib").mkdir()
    ffmpeg("-f", "lavfi", "-i", "anullsrc=d=2", "lib/a.wav")
    result = wordcue(*args)
    assert result.exit_code == 0 and "no words" in result.stderr
    assert list(Path("lib").iterdir()) == [Path("lib/a.wav")]


def test_a_dry_run_loads_no_model_and_writes_nothing(wordcue, backend):
    film_with("X.de.srt"), write_speech(Path("lib/new.wav")), write_speech(Path("lib/theme.mp3"))
    before = sorted(Path().rglob("*"))
    result = wordcue("lib", "--language-suffix", "--dry-run")
    assert result.stdout.splitlines() == [
        "lib/Film (1946).v2.mkv -> lib/Film (1946).v2.LANGUAGE.srt (unless its subtitles are in the spoken language)",
        "lib/new.wav -> lib/new.LANGUAGE.srt",
    ]
    assert "2 to caption, 0 skipped as finished, 1 left out" in result.stderr
    assert wordcue("lib/new.wav", "--dry-run", "-d", "out").stdout == "lib/new.wav -> out/new.srt\n"
    assert (sorted(Path().rglob("*")), backend.pids("loads")) == (before, [])


def test_watching_takes_each_file_once_it_has_stopped_growing(wordcue, backend, monkeypatch):
    def between_scans(_):
        assert steps, "a file was never taken"
        steps.pop(0)()

    steps = [
        lambda: write_speech(Path("in/a.wav"), 2),
        lambda: write_speech(Path("in/a.wav"), 4),
        lambda: Path("in/broken.mp4").write_text("not a video"),
        *[list] * 3,
        lambda: write_speech(Path("in/new/b.wav")),
        list,
    ]
    Path("in").mkdir()
    monkeypatch.setattr(watching, "time", type("Clock", (), {"sleep": between_scans, "monotonic": float}))
    with closing(watching.watch(Job.among({"backend": "scripted"}), [Path("in")])) as outcomes:
        first, failed, last = next(outcomes), next(outcomes), next(outcomes)
    assert (first.done.captions.transcript.duration_ms, failed.media.name) == (4000, "broken.mp4")
    assert (last.done.outputs, len(backend.pids("loads"))) == ((Path("in/new/b.srt"),), 1)
