import json
import re
import tomllib

import pytest
from click.testing import CliRunner

import wordcue
from wordcue.captions.presets import load_preset, preset_names
from wordcue.core.model import Transcript, Word
from wordcue_cli.main import main

CLEAN = "1\n00:00:01,000 --> 00:00:03,000\nAll is well here, and the day is long.\n"
FAULTY = CLEAN + "\n2\n00:00:02,500 --> 00:00:02,900\nOh.\n"


@pytest.fixture
def run(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name, text in {"clean.srt": CLEAN, "clean.fr.srt": CLEAN, "faulty.srt": FAULTY}.items():
        (tmp_path / name).write_text(text)
    return lambda *args: CliRunner().invoke(main, list(map(str, args)), catch_exceptions=False)


def test_a_clean_file_passes(run):
    result = run("check", "clean.srt")

    assert (result.exit_code, result.stdout) == (
        0,
        "clean.srt: no breaches in 1 cue (preset default, language en, 24 fps assumed from the times).\n",
    )


def test_breaches_are_listed_then_summed(run):
    result = run("check", "faulty.srt")

    assert result.exit_code == 1
    assert result.stdout.splitlines() == [
        "cue 2    00:00:02.500  min-duration   shown for 0.400 s; the minimum is 0.833 s",
        "cue 2    00:00:02.500  overlap        overlaps cue 1 by 400 ms",
        "faulty.srt: 2 breaches in 2 cues (preset default, language en, 30 fps assumed from the times): "
        "1 min-duration, 1 overlap.",
    ]


def test_json_has_a_line_for_each_file_that_can_be_read(run):
    result = run("check", "--json", "missing.srt", "faulty.srt", "clean.srt")
    faulty, clean = map(json.loads, result.stdout.splitlines())

    assert result.exit_code == 1
    assert "missing.srt" in result.stderr
    assert faulty["breaches"][1] == {"cue": 2, "time": 2.5, "rule": "overlap", "message": "overlaps cue 1 by 400 ms"}
    assert (faulty["summary"], clean["breaches"]) == ({"min-duration": 1, "overlap": 1}, [])


def test_the_language_and_the_options_set_the_limits(run):
    assert run("check", "--preset", "netflix", "clean.srt").exit_code == 0
    assert "the limit is 17" in run("check", "--preset", "netflix", "clean.fr.srt").stdout
    assert run("check", "--preset", "netflix", "--language", "English", "clean.fr.srt").exit_code == 0
    assert "the limit is 1.5 s" in run("check", "--max-duration", "1.5", "clean.srt").stdout


@pytest.mark.parametrize("options", [["--max-lines", "0"], ["--min-duration", "nan"], ["--shot-changes"]])
def test_impossible_options_are_wrong_usage(run, options):
    assert run("check", "clean.srt", *options).exit_code == 2


def test_an_unreadable_cue_is_a_breach(run, tmp_path):
    (tmp_path / "typo.srt").write_text(FAULTY.replace("00:00:02,500", "00:00:02;x"))

    assert "syntax         line 6" in run("check", "typo.srt").stdout


def test_media_adds_the_shot_rules(run, ffmpeg):
    sources = "testsrc2=s=160x90:r=25:d=1.2[a];smptebars=s=160x90:r=25:d=3[b];[a][b]concat"
    ffmpeg("-filter_complex", sources, "film.mp4")

    assert "starts 200 ms before the cut at 0:01.2" in run("check", "clean.srt", "--media", "film.mp4").stdout
    assert run("check", "clean.srt", "--media", "film.mp4", "--no-shot-changes").exit_code == 0


@pytest.mark.parametrize("preset", preset_names())
def test_our_captions_of_a_real_reading_pass_in_each_format(run, shared, tmp_path, preset):
    rows = (shared / "speech" / "ljspeech" / "LJ001-0001-0032.words.tsv").read_text().splitlines()
    words = [row.split("\t") for row in rows if row[0].isdigit()]
    transcript = Transcript(
        tuple(Word(text, round(1000 * float(a)), round(1000 * float(b))) for a, b, text in words), "en"
    )
    captions = wordcue.render(transcript, preset=preset)
    assert len(captions.cues) > 50

    for suffix in ("srt", "vtt", "ass"):
        captions.save(tmp_path / f"ours.{suffix}")
        report = json.loads(run("check", f"ours.{suffix}", "--preset", preset, "--json").stdout)

        assert report["cues"] == len(captions.cues)
        assert set(report["summary"]) <= {"reading-speed"}


def test_an_empty_file_and_an_unclosed_tag_do_not_pass(run, tmp_path):
    (tmp_path / "empty.srt").write_text("")
    (tmp_path / "open.srt").write_text(CLEAN.replace("All", "<i>All"))

    assert (run("check", "empty.srt").exit_code, run("check", "open.srt").stdout.split()[3]) == (1, "tag")


def test_characters_are_held_to_the_format_to_be_delivered(run, tmp_path):
    (tmp_path / "russian.srt").write_text(CLEAN.replace("All is well here, and", "Привет"), "utf-8")

    assert run("check", "russian.srt").exit_code == 0
    for options in (["-f", "scc"], ["--preset", "broadcast-608"]):
        assert "can't carry П р и" in run("check", "russian.srt", *options).stdout


def test_the_frame_rate_is_named_and_can_be_given(run, tmp_path):
    (tmp_path / "loose.srt").write_text(CLEAN.replace(",000", ",007"))

    assert "24 fps assumed)" in run("check", "loose.srt").stdout
    assert "29.97 fps)" in run("check", "loose.srt", "--fps", "29.97").stdout


def test_a_fix_of_times_leaves_every_other_byte(run, tmp_path):
    typed = ("\ufeff" + FAULTY.replace("Oh.", '<font face="X">Oh.</font>').replace("\n", "\r\n")).encode()
    (tmp_path / "typed.srt").write_bytes(typed)

    result = run("check", "typed.srt", "--fix", "-o", "fixed.srt", "--fps", "25")

    assert (result.exit_code, result.stdout[:41]) == (0, "fixed.srt: no breaches left of 2, in 2 cu")
    fixed = (tmp_path / "fixed.srt").read_bytes()
    assert fixed != typed and re.sub(rb":\d\d,\d+", b"", fixed) == re.sub(rb":\d\d,\d+", b"", typed)


@pytest.mark.parametrize("suffix", ["srt", "vtt", "ass"])
def test_a_fix_keeps_styles_lists_what_is_left_and_is_final(run, tmp_path, suffix):
    long = "{\\an8}<i>When the morning came, the whole <b>village</b> had gone.</i>"
    (tmp_path / "long.srt").write_text(FAULTY.replace("Oh.", long).replace("All is", "[All is"))

    result = run("check", "long.srt", "--fix", "-o", f"once.{suffix}")
    run("check", f"once.{suffix}", "--fix", "-o", f"twice.{suffix}")

    assert (result.exit_code, result.stdout.split()[3]) == (1, "brackets")
    assert (tmp_path / f"once.{suffix}").read_bytes() == (tmp_path / f"twice.{suffix}").read_bytes()
    cue = wordcue.check(f"once.{suffix}").track.cues[1]
    assert (cue.text, cue.placement.vertical) == ("When the morning came,\nthe whole village had gone.", "top")
    assert [word.text for word in cue.words if word.runs[0].style.bold] == ["village"]
    assert all(run.style.italic for word in cue.words for run in word.runs)


@pytest.mark.parametrize("suffix", ["itt", "stl", "avid.txt"])
def test_a_fix_into_a_format_that_counts_frames_keeps_the_rules_in_those_frames(run, suffix):
    assert run("check", "faulty.srt", "--fix", "-o", f"fixed.{suffix}").exit_code == 0


def test_a_fix_replaces_nothing_unasked_and_loses_no_cue(run, tmp_path):
    (tmp_path / "typo.srt").write_text(FAULTY.replace("00:00:02,500", "00:00:02;x"))

    for wrong in (["--fix"], ["-o", "a.srt"], ["--fix", "-d", ".", "--force"], ["--fix", "-o", "a.txt"]):
        assert run("check", "faulty.srt", *wrong).exit_code == 2
    assert "--force" in run("check", "faulty.srt", "--fix", "-o", "faulty.srt").stderr
    assert "line 6" in run("check", "typo.srt", "--fix", "-o", "a.srt").stderr
    assert ((tmp_path / "faulty.srt").read_text(), (tmp_path / "a.srt").exists()) == (FAULTY, False)
    assert run("check", "faulty.srt", "clean.srt", "--fix", "-d", "out").exit_code == 0
    assert run("check", "clean.srt", "--fix", "-o", "-").stdout == (tmp_path / "out/clean.srt").read_text() == CLEAN


def test_python_checks_and_fixes_a_file_or_a_track(run):
    report = wordcue.check("faulty.srt", preset="netflix", fps=25)

    assert [(breach.cue, breach.rule) for breach in report.breaches] == [(2, "min-duration"), (2, "overlap")]
    assert wordcue.check(report.track, fps=25).breaches == report.breaches
    fixed = wordcue.fix(report.track, fps=25)
    assert (fixed.breaches_before, fixed.breaches) == (2, ())


def test_presets_are_listed_and_shown(run):
    assert [line.split()[0] for line in run("presets").stdout.splitlines()] == preset_names()
    assert tomllib.loads(run("presets", "netflix").stdout)["extends"] == "default"
    assert run("presets", "nonesuch").exit_code == 2


def test_a_resolved_preset_is_itself_a_preset(run, tmp_path):
    (tmp_path / "copy.toml").write_text(run("presets", "netflix", "--language", "ja").stdout)

    assert load_preset("copy.toml").rules == load_preset("netflix", language="ja").rules


@pytest.mark.parametrize(
    ("name", "head", "untouched"),
    [
        ("a.srt", "", "I <3 it, as 3 < 5 {a note}"),
        (
            "a.vtt",
            "WEBVTT\n\n00:00:00.000 --> 00:00:02.000\nOne <00:00:01.000>two\n\n",
            "<ruby>漢<rt>kan</rt></ruby> is it",
        ),
        ("a.vtt", "WEBVTT\n\n00:00:00.000 --> 00:00:02.000\nOne <00:00:01.000>two\n\n", "No word times here"),
    ],
)
def test_fix_leaves_the_text_of_other_cues_as_it_was_typed(tmp_path, name, head, untouched):
    from wordcue import fix

    too_long = "This line is a good deal longer than any line may be."
    cues = f"00:00:03.000 --> 00:00:06.000\n{untouched}\n\n00:00:07.000 --> 00:00:12.000\n{too_long}\n"
    (tmp_path / name).write_text(head + cues, "utf-8")

    fix(tmp_path / name, tmp_path / f"fixed-{name}")

    written = (tmp_path / f"fixed-{name}").read_text("utf-8")
    assert f"\n{untouched}\n" in written
    assert too_long not in written


@pytest.mark.parametrize("suffix", ["scc", "stl", "itt", "fcpxml", "lrc"])
def test_fix_repeats_no_word_in_a_format_that_shows_one_cue_at_a_time(tmp_path, suffix):
    from wordcue import fix

    lower, upper = "Where were you last night,\nwhen we all waited?", "I wonder what she wants\nfrom me at this hour."
    given, once, twice = (tmp_path / name for name in ("a.srt", f"b.{suffix}", f"c.{suffix}"))
    given.write_text(f"00:00:03,000 --> 00:00:08,000\n{lower}\n\n00:00:06,000 --> 00:00:10,000\n{{\\an8}}{upper}\n")

    report = fix(given, once)
    fix(once, twice)

    assert " ".join(cue.text for cue in report.track.cues).split() == f"{lower} {upper}".split()
    assert twice.read_bytes() == once.read_bytes()
