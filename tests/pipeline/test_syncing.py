"""`wordcue sync` and `wordcue.sync`, from files to files."""

import inspect
import re
import subprocess
import sys
from dataclasses import fields

import pysubs2
import pytest
from click.testing import CliRunner

import wordcue
from tests.timing.sync.programme import Programme, scaled
from wordcue.pipeline.syncing.synchroniser import SyncOptions
from wordcue_cli.main import main
from wordcue_cli.sync import command

TIMES = re.compile(rb"\d+:\d\d:\d\d[,.]\d+")
TRUE = Programme(0, 30).cues


def run(*args):
    return CliRunner().invoke(main, ["sync", *map(str, args)])


def write(path, cues, markup="{}", encoding="utf-8"):
    file = pysubs2.SSAFile()
    file.events = [pysubs2.SSAEvent(cue.start_ms, cue.end_ms, text=markup.format(cue.text)) for cue in cues]
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(file.to_string(path.suffix[1:]).replace("\n", "\r\n").encode(encoding))
    return path


def assert_on_time(path, true=TRUE, encoding="utf-8"):
    starts_ms = [event.start for event in pysubs2.load(str(path), encoding=encoding)]
    assert starts_ms == pytest.approx([cue.start_ms for cue in true], abs=100)


@pytest.fixture
def reference(tmp_path):
    return write(tmp_path / "right.srt", TRUE)


@pytest.fixture
def late(tmp_path):
    return write(tmp_path / "late.srt", scaled(TRUE, 1, 4000))


@pytest.mark.parametrize(("suffix", "encoding"), [("srt", "cp1252"), ("vtt", "utf-8-sig"), ("ass", "utf-8")])
def test_nothing_but_the_times_changes(reference, tmp_path, suffix, encoding):
    given = write(tmp_path / f"film.{suffix}", scaled(TRUE, 24 / 25, 4000), "{{\\i1}}{}{{\\i0}}  é", encoding)
    before, out = given.read_bytes(), tmp_path / f"film.synced.{suffix}"
    result = run(reference, given)
    assert (result.exit_code, result.stdout) == (0, "")
    assert "4.0 s late, 25 against 24" in result.stderr
    assert_on_time(out, encoding=encoding)
    assert TIMES.sub(b"", out.read_bytes()) == TIMES.sub(b"", before)
    assert given.read_bytes() == before


def test_the_input_is_replaced_only_when_it_is_named_with_force(reference, late):
    before = late.read_bytes()
    assert "--force" in run(reference, late, "-o", late).stderr
    assert run(reference, late, "--force").exit_code == 0
    assert late.read_bytes() == before
    assert run(reference, late, "-o", late, "--force").exit_code == 0
    assert_on_time(late)


def test_saving_never_replaces_a_video(reference, late, tmp_path):
    (tmp_path / "film.mkv").write_bytes(b"a film")
    with pytest.raises(wordcue.UsageError, match="audio or video"):
        wordcue.sync(reference, late).save(tmp_path / "film.mkv", force=True)
    assert (tmp_path / "film.mkv").read_bytes() == b"a film"


def test_a_file_in_sync_comes_back_byte_for_byte(reference):
    result = run(reference, reference, "-o", "-")
    assert result.stdout_bytes == reference.read_bytes()
    assert "in sync" in result.stderr


def test_another_programme_gets_one_line_and_no_file(reference, tmp_path):
    result = run(reference, write(tmp_path / "other.srt", Programme(1, 30).cues))
    assert (result.exit_code, result.stderr.count("\n")) == (1, 1)
    assert "another film" in result.stderr
    assert not (tmp_path / "other.synced.srt").exists()


def test_an_embedded_track_is_mended_or_is_the_reference(reference, late, tmp_path, ffmpeg):
    film = tmp_path / "film.mkv"
    tracks = ("-map", 0, "-map", 1, "-map", 2, "-metadata:s:s:0", "language=ger", "-metadata:s:s:1", "language=eng")
    ffmpeg(
        "-f",
        "lavfi",
        "-t",
        1,
        "-i",
        "anullsrc",
        "-i",
        reference,
        "-i",
        late,
        *tracks,
        "-c:a",
        "flac",
        "-c:s",
        "copy",
        film,
    )
    assert run(film, late, "--reference-track", "de").exit_code == 0
    assert_on_time(tmp_path / "late.synced.srt")
    assert run(film, "--track", "en", "--reference-track", 1).exit_code == 0
    assert_on_time(tmp_path / "film.synced.srt")


def test_wrong_usage_is_named(reference, late, sample, tmp_path):
    for args, cause in {
        (late, sample): "media first",
        (reference, late, "-o", tmp_path / "out.vtt"): "keeps the format",
        (reference, late, "-o", reference, "--force"): "never replaced",
        (reference, tmp_path, "-o", tmp_path / "out.srt"): "names a folder",
    }.items():
        result = run(*args)
        assert (result.exit_code, cause in result.stderr) == (2, True)


def test_a_subtitle_reference_loads_no_model(reference, late):
    code = f"import sys, wordcue; wordcue.sync({str(reference)!r}, {str(late)!r}); print('onnxruntime' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code], capture_output=True, text=True).stdout == "False\n"


def test_the_call_documents_every_argument_and_has_the_commands_options():
    named = set(inspect.signature(wordcue.sync).parameters)
    assert set(re.findall(r"^ {8}(\w+):", wordcue.sync.__doc__, re.MULTILINE)) == named
    assert {field.name for field in fields(SyncOptions)} <= named & {option.name for option in command.params}


def test_real_speech_in_a_folder_is_paired_by_name_and_done_once(shared, tmp_path):
    (tmp_path / "Bakery 1.0.opus").symlink_to(shared / "cases/bakery.opus")
    (tmp_path / "Subs/bakery 1.0").mkdir(parents=True)
    names = {"condensed": "Bakery 1.0.en", "sdh": "Bakery 1.0.en.sdh", "styled": "Subs/bakery 1.0/English"}
    for kind, name in [*names.items(), ("sdh", "orphan")]:
        (tmp_path / f"{name}.srt").write_bytes((shared / f"cases/bakery.{kind}.srt").read_bytes())
    result = run(tmp_path)
    assert (result.exit_code, result.stderr.splitlines()[-1]) == (1, "3 mended, 1 failed.")
    for name in names.values():
        given, out = tmp_path / f"{name}.srt", tmp_path / f"{name}.synced.srt"
        assert TIMES.sub(b"", out.read_bytes()) == TIMES.sub(b"", given.read_bytes())
        for old, new in zip(pysubs2.load(str(given)), pysubs2.load(str(out)), strict=True):
            assert (new.start, new.duration) == (pytest.approx(old.start - 4000, abs=100), old.duration)
    assert "3 skipped" in run(tmp_path).stderr


def test_one_line_of_real_speech_is_placed_by_its_words(sample, tmp_path):
    given = tmp_path / "sample.srt"
    given.write_text(f"1\n00:01:00,000 --> 00:01:03,000\n{sample.with_suffix('.txt').read_text().strip()}\n")
    synced = wordcue.sync(sample, given)
    assert synced.findings.basis == "words"
    assert synced.spans_ms[0][0] < 1500
