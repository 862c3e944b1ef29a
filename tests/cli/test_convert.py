"""`wordcue convert`, and the options for encodings and frame rates."""

import json
import os
from pathlib import Path

import pysrt
import pytest
from click.testing import CliRunner

import wordcue as library
from tests.formats.samples import frames, ink
from tests.formats.test_round_trips import FILES
from wordcue.formats.reading import read_track
from wordcue.formats.script_text import read_script
from wordcue_cli.main import main

SRT = "1\n00:00:10,000 --> 00:00:12,000\n<i>Hello</i>\n\n2\n01:00:00,000 --> 01:00:02,000\nTromsø\n"
GERMAN = "1\n00:00:10,200 --> 00:00:12,300\nHallo\n\n2\n00:00:20,000 --> 00:00:21,000\nAllein\n"


@pytest.fixture(autouse=True)
def film(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("film.en.srt").write_text(SRT, "utf-8")
    Path("film.de.srt").write_text(GERMAN)


def wordcue(*args, status=0):
    result = CliRunner().invoke(main, list(map(str, args)), catch_exceptions=False)
    assert result.exit_code == status, result.stderr
    return result


def cues(*args):
    items = pysrt.from_string(wordcue("convert", *args, "-o", "-").stdout)
    return [(item.start.ordinal, item.end.ordinal, item.text) for item in items]


def test_the_suffix_chooses_the_format_and_the_name_tells_the_language():
    wordcue("convert", "film.en.srt", "-o", "a.ttml")
    assert 'xml:lang="en"' in Path("a.ttml").read_text("utf-8")
    assert cues("a.ttml") == cues("film.en.srt")


@pytest.mark.parametrize(
    ("options", "starts_ms"),
    [
        (["--shift", "-2,5"], [7500, 3_597_500]),
        (["--shift", "1:00:00"], [3_610_000, 7_200_000]),
        (["--shift", "250ms"], [10_250, 3_600_250]),
        (["--from-fps", "25", "--fps", "23.976"], [10_427, 3_753_750]),
        (["--from-fps", "24", "--fps", "25", "--shift", "1"], [10_600, 3_457_000]),
    ],
)
@pytest.mark.parametrize("source", ["film.en.srt", "film.en.vtt"])
def test_shift_and_frame_rate(source, options, starts_ms):
    wordcue("convert", "film.en.srt", "-f", "vtt")
    assert [start_ms for start_ms, _, _ in cues(source, *options)] == starts_ms


@pytest.mark.parametrize(
    ("options", "status", "message"),
    [
        (["--shift", "soon"], 2, "not a shift"),
        (["--shift", "-15"], 1, "1 of its cues before zero"),
        (["--from-fps", "25"], 2, "--fps"),
        (["--fps", "0"], 2, "not a frame rate"),
        (["--encoding", "klingon"], 2, "no encoding"),
        (["--track", "1"], 2, "not a video"),
        (["--force"], 2, "one of this job's inputs"),
    ],
)
def test_a_mistake_is_one_line_and_changes_nothing(options, status, message):
    (line,) = wordcue("convert", "film.en.srt", *options, status=status).stderr.splitlines()
    assert message in line and Path("film.en.srt").read_text("utf-8") == SRT


def test_in_its_own_format_only_the_times_change():
    Path("a.ass").write_text(FILES["ass"])
    wordcue("convert", "a.ass", "--shift", "60", "-o", "b.ass")
    assert Path("b.ass").read_text() == FILES["ass"].replace("0:00:0", "0:01:0")


def test_published_and_messy_files_survive_a_round_trip(shared):
    for path in sorted((shared / "captions").glob("[fm]*/[a-z]*")):
        if path.name != "broken-1-in.vtt":
            library.convert(path).save(f"out{path.suffix}", force=True)
            before, after = read_track(path), read_track(f"out{path.suffix}")
            assert (after.cues, after.native) == (before.cues, before.native), path.name


def test_two_languages_share_a_cue():
    merged = cues("film.en.srt", "--merge", "film.de.srt")
    assert merged[:2] == [(10_000, 12_000, "<i>Hello</i>\nHallo"), (20_000, 21_000, "Allein")]


def test_cues_that_overlap_are_all_shown_where_a_format_has_one_at_a_time():
    Path("a.srt").write_text("00:00:10,000 --> 00:00:20,000\nSign\n\n00:00:12,000 --> 00:00:14,000\nSpeech\n")
    wordcue("convert", "a.srt", "-f", "itt")
    assert cues("a.itt") == [(10_000, 12_000, "Sign"), (12_000, 14_000, "Sign\nSpeech"), (14_000, 20_000, "Sign")]


@pytest.mark.parametrize(
    ("container", "codec"), [("mkv", "srt"), ("mkv", "ass"), ("mkv", "webvtt"), ("mp4", "mov_text")]
)
def test_a_videos_text_tracks(ffmpeg, sample, container, codec):
    tags = ["-metadata:s:s:0", "language=eng", "-metadata:s:s:1", "language=deu"]
    Path("film.en.srt").write_text(SRT.replace("01:00:0", "00:01:0"), "utf-8")
    inputs = ["-i", sample, "-i", "film.en.srt", "-i", "film.de.srt", "-map", "0:v", "-map", "1", "-map", "2"]
    ffmpeg(*inputs, "-c", "copy", "-c:s", codec, *tags, video := f"v.{container}")

    assert "1 (en), 2 (de)" in wordcue("convert", video, status=2).stderr
    assert cues(video, "--track", "English") == cues("film.en.srt")
    assert cues(video, "--track", "1", "--merge-track", "de")[0][2] == "<i>Hello</i>\nHallo"


def test_any_file_is_embedded_with_its_styles_and_language(ffmpeg, sample):
    Path("a.fr.ass").write_text(FILES["ass"])
    wordcue("convert", "a.fr.ass", "--media", sample, "--embed", "-o", "v.mkv")
    text = wordcue("convert", "v.mkv", "--track", "fr", "-f", "ass", "-o", "-").stdout
    assert "Style: Thought,Georgia" in text and r"Thought,Anna,0,0,0,,{\fad(100,100)}Good" in text


def test_any_file_is_burned_where_it_says(ffmpeg):
    ffmpeg("-f", "lavfi", "-i", "color=black:size=320x180:rate=5:duration=1", "v.mp4")
    Path("a.srt").write_text("00:00:00,000 --> 00:00:01,000\n{\\an8}Привет, мир\n", "utf-8")
    wordcue("convert", "a.srt", "--media", "v.mp4", "--burn", "-o", "out.mp4")
    drawn = ink(frames(["-i", "out.mp4"], (320, 180))[2])
    assert drawn[:45].any() and not drawn[45:].any()


def test_fps_counts_the_frames_where_there_is_no_video():
    Path("a.json").write_text(json.dumps({"words": [{"text": "Hello", "start": 1.5, "end": 2}]}))
    assert 'ttp:frameRate="50"' in wordcue("render", "a.json", "--fps", "50", "-f", "itt", "-o", "-").stdout
    wordcue("convert", "film.en.srt", "--fps", "25", "-o", "a.avid.txt")
    assert "--fps" in wordcue("convert", "a.avid.txt", status=2).stderr
    assert cues("a.avid.txt", "--fps", "25")[1] == (3_600_000, 3_602_000, "Tromsø")


@pytest.mark.parametrize(
    "command",
    [
        ["convert", "old.srt", "-o", "-"],
        ["render", "a.json", "--edits", "old.srt", "-o", "-"],
        ["render", "old.json", "-o", "-"],
    ],
)
def test_an_unsure_encoding_is_refused_until_it_is_named(command):
    words = json.dumps({"words": [{"text": "Tromsø", "start": 3600, "end": 3601}]}, ensure_ascii=False)
    Path("a.json").write_text(words, "utf-8")
    Path("old.json").write_text(words, "cp1252")
    Path("old.srt").write_text(SRT, "cp1252")

    assert "--encoding" in wordcue(*command, status=1).stderr
    assert "Tromsø" in wordcue(*command, "--encoding", "cp1252").stdout


@pytest.mark.skipif(not Path("/dev/fd").is_dir(), reason="needs /dev/fd")
def test_a_script_from_a_pipe_is_read_once():
    reading, writing = os.pipe()
    os.write(writing, SRT.encode())
    os.close(writing)
    assert read_script(Path(f"/dev/fd/{reading}")).lines == ("Hello", "Tromsø")
    os.close(reading)


def test_a_shift_may_be_a_float_and_a_loaded_preset_is_refused_clearly(tmp_path):
    from wordcue import UsageError, convert, load_preset

    (path := tmp_path / "a.srt").write_text("1\n00:00:01,000 --> 00:00:02,000\nHello.\n")
    assert "00:00:02,500 --> 00:00:03,500" in convert(path, shift_ms=1.5 * 1000).text("srt")
    with pytest.raises(UsageError, match="by its name, such as 'bbc'"):
        convert(path, preset=load_preset("bbc"))


def test_stl_for_30_frames_a_second_reads_back_on_time(tmp_path):
    from wordcue import convert

    (tmp_path / "a.srt").write_text("1\n00:00:59,000 --> 00:01:02,000\nHello.\n")
    convert(tmp_path / "a.srt", fps=30).save(tmp_path / "a.stl")
    assert convert(tmp_path / "a.stl", fps=30).cues[0].start_ms == pytest.approx(59_000, abs=17)
