"""--speakers, and the transcripts to read, from a saved transcript."""

import json
from pathlib import Path

import docx
import pytest
from click.testing import CliRunner
from markdown_it import MarkdownIt

from wordcue_cli.caption import command as caption
from wordcue_cli.main import main

TURNS = [("a", "Hildy!"), ("b", "How are you?"), ("a", "Tell me, is the lord of the universe in?")]


def save(turns, name="talk.json"):
    words, now = [], 61.0
    for speaker, text in turns:
        for piece in text.split():
            words.append({"text": piece, "start": now, "end": (now := now + 0.4), "speaker": speaker})
    Path(name).write_text(json.dumps({"language": "en", "words": words}))


@pytest.fixture
def render(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    save(TURNS)
    return lambda *args: CliRunner().invoke(main, ["render", *args], catch_exceptions=False)


def test_turns_are_the_default_and_the_words_in_json_get_no_dash(render):
    assert "-Hildy!\n-How are you?\n" in render("talk.json", "-o", "-").stdout
    assert render("talk.json", "-f", "txt", "-o", "-").stdout == "\n".join(f"{text}\n" for _, text in TURNS)
    words = json.loads(render("talk.json", "-f", "json", "-o", "-").stdout)["words"]
    assert [word["text"] for word in words[:2]] == ["Hildy!", "How"]


@pytest.mark.parametrize(
    ("args", "label"),
    [
        (["--speakers", "talk.json"], "SPEAKER 1"),
        (["talk.json", "--speakers"], "SPEAKER 1"),
        (["--speakers", "2", "talk.json"], "SPEAKER 1"),
        (["--speakers", "Anna,Bob", "talk.json"], "ANNA"),
    ],
)
def test_speakers_bare_counted_or_named(render, args, label):
    assert f"-{label}: Hildy!\n" in render(*args, "-o", "-").stdout


def test_names_are_saved_in_the_json(render):
    render("talk.json", "--speakers", "Anna,Bob", "-o", "named.json")

    assert "<v Bob>" in render("named.json", "--speakers", "-f", "vtt", "-o", "-").stdout


@pytest.mark.parametrize(("names", "voice"), [("--speakers", "Speaker 2"), ("--speakers=Anna,Bob", "BOB")])
def test_labels_in_corrected_captions_are_speakers_again(render, names, voice):
    render("talk.json", "-o", "ours.srt", names)
    render("talk.json", "--edits", "ours.srt", "-f", "srt,vtt,json", "-d", "out")

    assert Path("out/talk.srt").read_text() == Path("ours.srt").read_text()
    assert f"<v {voice}>-How are you?" in Path("out/talk.vtt").read_text()
    words = json.loads(Path("out/talk.json").read_text())["words"]
    assert " ".join(word["text"] for word in words) == " ".join(text for _, text in TURNS)


def test_a_bare_option_does_not_take_a_file_or_a_folder_for_a_name(render):
    def parsed(*args):
        given = caption.make_context("caption", list(args)).params
        return given["speakers"], [path.name for path in given["inputs"]]

    for name in ("Anna", "2"):
        Path(name).mkdir()

    assert parsed("--speakers", "a.MP4", "b.wav") == ("", ["a.MP4", "b.wav"])
    assert parsed("--speakers", "Anna") == ("", ["Anna"])
    assert parsed("--speakers", "./Anna", "a.mp4") == ("", ["Anna", "a.mp4"])
    assert parsed("--speakers", "2", "a.mp4") == ("2", ["a.mp4"])
    assert parsed("--speakers=Anna", "a.mp4") == ("Anna", ["a.mp4"])
    assert "--speakers=Anna" in CliRunner().invoke(main, ["--speakers", "Anna", "a.mp4"]).stderr


def test_transcripts_have_names_paragraphs_and_times(render):
    render("talk.json", "--speakers", "Anna,Bob", "--timestamps", "-f", "txt,md,docx")
    lines = ["[00:01:01] Anna: Hildy!", "[00:01:01] Bob: How are you?", f"[00:01:02] Anna: {TURNS[2][1]}"]

    assert Path("talk.txt").read_text() == "\n\n".join(lines) + "\n"
    assert Path("talk.md").read_text().startswith("[00:01:01] **Anna:** Hildy!\n\n")
    paragraphs = docx.Document("talk.docx").paragraphs
    assert [paragraph.text for paragraph in paragraphs] == lines
    assert [run.text for run in paragraphs[1].runs if run.bold] == ["Bob: "]
    assert render("talk.json", "--timestamps").exit_code == 2


def test_text_stays_text_in_markdown_and_docx(render):
    texts = ["# a *b* <i>c</i> &amp; [d](e) `f` \\", "1. g_h_ ~~i~~", "> j", "+ k", "=== l"]
    save(zip("ababa", texts, strict=True))
    render("talk.json", "-f", "md,docx", "--verbatim")

    inline = [token.children for token in MarkdownIt().parse(Path("talk.md").read_text()) if token.type == "inline"]
    assert [[(part.type, part.content) for part in parts] for parts in inline] == [[("text", text)] for text in texts]
    assert [paragraph.text for paragraph in docx.Document("talk.docx").paragraphs] == texts


def test_rttm_has_a_row_for_each_stretch_of_one_voice(render):
    save(TURNS, "my talk.json")

    assert render("my talk.json", "--speakers", "Anna Lee", "-f", "rttm", "-o", "-").stdout.splitlines() == [
        "SPEAKER my_talk 1 61.000 0.400 <NA> <NA> Anna_Lee <NA> <NA>",
        "SPEAKER my_talk 1 61.400 1.200 <NA> <NA> Speaker_2 <NA> <NA>",
        "SPEAKER my_talk 1 62.600 3.600 <NA> <NA> Anna_Lee <NA> <NA>",
    ]


def test_cues_that_are_too_fast_are_counted_only_for_caption_formats(render):
    assert "cues need condensing" in render("talk.json", "--max-cps", "3", "-o", "-").stderr
    assert "condensing" not in render("talk.json", "--max-cps", "3", "-f", "txt", "-o", "-").stderr
