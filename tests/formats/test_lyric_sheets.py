"""Lyrics as people write them down."""

import pytest

from wordcue import WordcueError
from wordcue.formats.lyric_sheets import read_lyrics
from wordcue.formats.script_text import read_script


@pytest.fixture
def sung(tmp_path):
    def read(text, name="song.txt", encoding="utf-8"):
        (path := tmp_path / name).write_bytes(text.encode(encoding))
        return "|".join(read_lyrics(path).lines)

    return read


@pytest.mark.parametrize(
    "heading",
    ["[Chorus]", "[Verse 1: Ann & Bo]", "Verse 2:", "VERSE II", "(Bridge)", "**Pre-Chorus**", "## Intro", "[Anything]",
     "Estribillo:", "2nd Verse", "{Refrain}", "【サビ】", "Chorus (Ann):", "[ar:Someone]", "(Guitar solo)",
     "Couplet\u00a01\u202f:"],
)  # fmt: skip
def test_a_heading_is_not_sung(sung, heading):
    assert sung(f"one\n{heading}\ntwo") == "one|two"


@pytest.mark.parametrize(
    "line",
    ["Bridge over the river", "(ooh ooh)", "solo", "break", "play it on repeat", "Anna: come home", "my ex 2", "4x4",
     "I told you 2 times", "think twice"],
)  # fmt: skip
def test_what_only_looks_like_a_mark_is_sung(sung, line):
    assert sung(f"one\n{line}\ntwo") == f"one|{line}|two"


@pytest.mark.parametrize(
    ("sheet", "lines"),
    [
        ("a\nb x2\nc", "a|b|b|c"),
        ("a (3x)\nb [X2]\nc ×2\nd (bis)", "a|a|a|b|b|c|c|d|d"),
        ("z\n\na\nb\n(x2)\n\nc", "z|a|b|a|b|c"),
        ("[Chorus x2]\na\nb\n\nc", "a|b|a|b|c"),
        ("Chorus (x2):\na\n\nc", "a|a|c"),
        ("[Chorus]\na\nb\n[Verse]\nc\n[Chorus]\n[Outro]\nd", "a|b|c|a|b|d"),
        ("Chorus:\na\nb\n\nc\n\nChorus\n\nd\n\n[Chorus] x2", "a|b|c|a|b|d|a|b|a|b"),
        ("[Chorus]\n\na\n\n[Verse]\n\nb\n\n[Chorus]\n\na", "a|b|a"),
        ("Chorus: a\nb\n\nc\n(Repeat chorus)\nd", "a|b|c|a|b|d"),
        ("[Verse 1]\na\n[Verse 2]\n[Solo]\n[Verse 3]\nb", "a|b"),
        ("[Am]sing [G7]a[C/E]long\n---\n♪", "sing along"),
    ],
)
def test_repeats_are_written_out(sung, sheet, lines):
    assert sung(sheet) == lines


def test_lrc_rtf_and_other_savings_give_the_same_lines(sung, tmp_path):
    lrc = "[ti:Song]\n[00:01.00][00:09.00]é <00:01.50>b\n[00:04.00][Chorus]\n[00:05.00]c\n"
    rtf = "{\\rtf1\\ansi{\\fonttbl\\f0 Helvetica;}\\f0 [Verse]\\par \\'e9 {\\b b}\\par c\\par \\'e9 b}"
    assert sung(lrc, "song.lrc") == sung(lrc) == sung(rtf, "song.rtf") == "é b|c|é b"
    assert read_script(tmp_path / "song.rtf").lines == ("[Verse]", "é b", "c", "é b")
    assert read_script(tmp_path / "song.lrc").lines == ("é b", "[Chorus]", "c", "é b")
    assert sung("[Verse]\r\né  b \r\n\r\nc\r\né b", encoding="utf-16") == "é b|c|é b"


@pytest.mark.parametrize(
    ("sheet", "cause"),
    [("[Chorus]\n", "only headings"), ("\n", "leave out --lyrics"), ("[Hook] (x99)\n" + "a b (x99)\n" * 9, "limit")],
)
def test_a_sheet_that_cannot_be_sung_is_refused(sung, sheet, cause):
    with pytest.raises(WordcueError, match=cause):
        sung(sheet)
