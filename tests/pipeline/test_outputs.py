"""No output replaces an input or another recording's captions, and none counts as finished when it isn't."""

from pathlib import Path

import pytest

import wordcue
from tests.scripted import speech_pcm, write_speech


@pytest.mark.parametrize(
    ("name", "args"),
    [
        ("talk.txt", ("talk.wav", "--script", "talk.txt", "-f", "txt")),
        ("talk.txt", ("talk.wav", "--glossary", "talk.txt", "-f", "txt")),
        ("talk.srt", ("render", "talk.json", "--edits", "talk.srt")),
        ("talk.json", ("render", "talk.json", "-f", "json")),
        ("other.mp4", ("talk.wav", "-f", "srt", "-o", "other.mp4")),
        ("notes", ("talk.wav", "--script", "notes", "-f", "srt", "-o", "notes")),
    ],
)
def test_force_spares_inputs_and_media(scripted, name, args):
    scripted(write_speech(Path("talk.wav")), "-f", "srt,json")
    if not Path(name).exists():
        Path(name).write_text("Mine")
    before = Path(name).stat().st_ino, Path(name).read_bytes()
    result = scripted(*args, "--force")
    assert result.exit_code == 2 and name in result.stderr
    assert (Path(name).stat().st_ino, Path(name).read_bytes()) == before


def test_an_input_is_replaced_where_it_is_named_in_its_own_format(scripted):
    scripted(write_speech(Path("talk.wav")), "-f", "srt,json")
    assert scripted("render", "talk.json", "--edits", "talk.srt", "-o", "talk.srt", "--force").exit_code == 0
    with pytest.raises(wordcue.UsageError, match="audio or video"):
        wordcue.render("talk.json").save("talk.wav", format="srt", force=True)


@pytest.mark.parametrize("second", [("day2",), ("day2", "--force"), ("day2/C0001.MP4",)])
def test_two_days_with_one_clip_name_keep_their_own_captions(scripted, second):
    write_speech(Path("day1/C0001.MP4"))
    write_speech(Path("day2/C0001.MP4"), 3.5)
    scripted("day1", "-d", "caps")
    first = Path("caps/C0001.srt").read_text()
    assert scripted(*second, "-d", "caps").exit_code == 0
    assert Path("caps/C0001.srt").read_text() == first != Path("caps/day2/C0001.srt").read_text()
    for day in ("day1", "day2"):
        assert "1 skipped" in scripted(day, "-d", "caps").stderr
    assert "1 skipped" in scripted(Path("day1").rename("moved"), "-d", "caps").stderr
    scripted("day2/C0001.MP4", "-d", "caps", "--force")
    assert Path("caps/C0001.srt").read_text() == first


def test_a_card_that_is_used_again_is_not_finished(scripted):
    write_speech(Path("card/C0001.MP4"), 3.5)
    scripted("card", "-d", "caps")
    write_speech(Path("card/C0001.MP4"))
    result = scripted("card", "-d", "caps")
    assert result.exit_code == 1 and "is not the recording" in result.stderr


def test_a_recording_that_grew_is_captioned_again_unless_its_captions_were_edited(scripted):
    write_speech(Path("in/show.wav"))
    scripted("in")
    part = Path("in/show.srt").read_text()
    write_speech(Path("in/show.wav"), 9)
    assert "1 captioned" in scripted("in").stderr and len(Path("in/show.srt").read_text()) > len(part)
    assert "1 skipped" in scripted("in").stderr
    Path("in/show.srt").write_text("corrected")
    write_speech(Path("in/show.wav"), 12)
    result = scripted("in")
    assert result.exit_code == 1 and "has grown" in result.stderr and Path("in/show.srt").read_text() == "corrected"


def test_a_file_that_grows_during_the_job_is_not_captioned_in_part(scripted):
    show = write_speech(Path("show.wav"))

    def record_more(progress):
        if progress.words:
            with show.open("ab") as file:
                file.write(speech_pcm(1))

    with pytest.raises(wordcue.WordcueError, match="still being written"):
        wordcue.caption(show, backend="scripted", on_progress=record_more)
    with pytest.raises(wordcue.WordcueError, match="no transcript"):
        wordcue.render(show)
