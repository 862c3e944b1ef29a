"""Files with slips of the hand, and text that readers used to lose or invent."""

import pytest

import wordcue
from tests.formats.samples import captions, cue, drawn, extent, ink, parsed, written
from wordcue.core.errors import WordcueError
from wordcue.core.files import read_text
from wordcue.core.model import Transcript, Word
from wordcue.formats.retiming import retime
from wordcue.formats.script_text import read_script

SRT = "1\n00:00:01,000 --> 00:00:02,500\nOne\n\n2\n00:00:03,000 ARROW 00:00:04,500\nTwo\n"
VTT = "WEBVTT\n\n" + SRT.replace(",", ".")
ROLLING = """\
WEBVTT

00:00:00.000 --> 00:00:02.000 align:start position:0%
\x20
one<00:00:01.000><c> two</c>

00:00:02.000 --> 00:00:02.010 align:start position:0%
one two
\x20

00:00:02.010 --> 00:00:04.000 align:start position:0%
one two
one<00:00:03.000><c> two</c>

00:00:04.000 --> 00:00:04.010 align:start position:0%
one two
\x20

00:00:04.010 --> 00:00:06.000 align:start position:0%
one two
three
"""


def texts(content):
    return [each.text for each in parsed(content).cues]


def syntax_breaches(tmp_path, text):
    (tmp_path / "a.srt").write_text(text, "utf-8")
    return [each for each in wordcue.check(tmp_path / "a.srt").breaches if each.rule in ("syntax", "tag", "tags")]


@pytest.mark.parametrize("arrow", ["--", "->", "→", "–>", "- ->", "=>", "-", ">"])
@pytest.mark.parametrize("text", [SRT, VTT])
def test_a_mistyped_arrow_is_read_and_reported(tmp_path, text, arrow):
    text = text.replace("ARROW", arrow)
    assert [(each.start_ms, each.text) for each in parsed(text).cues] == [(1000, "One"), (3000, "Two")]
    assert [each.cue for each in syntax_breaches(tmp_path, text)] == [2]


def test_what_comes_along_with_pasted_captions_is_no_text():
    assert texts("```srt\n" + SRT.replace("ARROW", "-->").replace("One", "\x1b[32mOne\x1b[0m") + "```\n") == [
        "One",
        "Two",
    ]


@pytest.mark.parametrize("line", ["9:30 - 10:15", "From 00:00:01,000", "3 -> 4"])
def test_text_with_times_in_it_is_text(line):
    assert texts(SRT.replace("ARROW", "-->").replace("One", line)) == [line, "Two"]


@pytest.mark.parametrize(("typed", "text"), [("I <3 you > all", "I <3 you > all"), ("One\n\nmore", "One\nmore")])
def test_webvtt_text_that_browsers_lose_is_kept_and_reported(tmp_path, typed, text):
    content = VTT.replace("ARROW", "-->").replace("One", typed)
    assert texts(content) == [text, "Two"] and syntax_breaches(tmp_path, content)
    assert read_script(tmp_path / "a.srt").lines == (text.replace("\n", " "), "Two")


@pytest.mark.parametrize("text", ["", "\n", "WEBVTT\n"])
def test_an_empty_file_does_not_pass(tmp_path, text):
    assert syntax_breaches(tmp_path, text)


def test_one_stray_byte_is_named_and_garbles_nothing(tmp_path):
    (tmp_path / "a.txt").write_bytes(("Grüße, schöne Müllerin\n" * 50).encode() + b"caf\xe9\n")
    with pytest.raises(WordcueError, match=r"a\.txt, line 51: byte E9.*--encoding"):
        read_text(tmp_path / "a.txt", 1)


@pytest.mark.parametrize("line", ["It’s the same old story, and there is nothing that they can do", "Für die Müllerin"])
def test_a_stray_byte_in_running_text_garbles_nothing(tmp_path, line):
    prose = "In the morning the people of the town were standing at the station, waiting for the train.\n" * 20
    (tmp_path / "a.txt").write_bytes(f"{line}\n{prose}".encode() + b"caf\xe9 and so on\n")
    with pytest.raises(WordcueError, match="line 22: byte E9"):
        read_text(tmp_path / "a.txt", 1)


def test_short_cues_in_a_cyrillic_code_page_need_no_option(tmp_path):
    lines = ["Привет.", "Что это?", "Не знаю.", "Пойдём.", "Стой!", "Нет.", "Почему?", "Он там."]
    text = "".join(f"{n}\n00:01:{n:02},120 --> 00:01:{n:02},980\n{lines[n % 8]}\n\n" for n in range(1, 60))
    (tmp_path / "a.srt").write_text(text, "cp1251")
    assert read_text(tmp_path / "a.srt", 1) == text


def test_a_word_document_or_a_folder_is_not_blamed_on_its_encoding(tmp_path):
    wordcue.render(Transcript((Word("Hello.", 0, 500),))).save(tmp_path / "a.docx")
    with pytest.raises(WordcueError, match=r"a\.docx: is not a text file"):
        read_text(tmp_path / "a.docx", 1)
    with pytest.raises(WordcueError, match="is a folder"):
        read_text(tmp_path, 1)


def test_an_encoding_is_for_the_files_that_need_it(tmp_path):
    for encoding in ("utf-8", "utf-16", "cp1252"):
        (tmp_path / "a.txt").write_text("Tromsø", encoding)
        assert read_text(tmp_path / "a.txt", 1, "cp1252") == "Tromsø"


def test_lines_that_roll_up_are_read_once_with_their_word_times():
    file = parsed(ROLLING)
    assert [each.text for each in file.cues] == ["one two", "one two", "three"]
    assert [word.start_ms for each in file.cues for word in each.words] == [0, 1000, 2010, 3000, 4010]
    later = retime(file, [(each.start_ms + 60_000, each.end_ms + 60_000) for each in file.cues])
    assert later.decode() == ROLLING.replace("00:00:0", "00:01:0")


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.lrc", "[ti:Bread]\n[00:01.00]Good <00:01.50>day\n[00:02.00]\n[00:04.10]Café"),
        ("a.txt", "[00:01.00]Good day\nCafé"),
        ("a.rtf", r"{\rtf1\ansi{\fonttbl\f0 Helvetica;}\f0 Good \b day\b0\par Caf\'e9}"),
        ("a.txt", r"{\rtf1\ansi Good day\par Caf\'e9}"),
    ],
)
def test_a_scripts_markup_is_no_word(tmp_path, name, text):
    (tmp_path / name).write_text(text, "utf-8")
    assert read_script(tmp_path / name).lines == ("Good day", "Café")


def test_lrc_repeats_a_chorus_and_takes_its_offset():
    cues = parsed("[offset:500]\n[00:01.00][00:09]Chorus\n[00:05.5]Verse\n[00:07.00]\n").cues
    assert [(each.start_ms, each.text) for each in cues] == [(500, "Chorus"), (5000, "Verse"), (8500, "Chorus")]
    assert cues[1].end_ms == 6500


@pytest.mark.parametrize("format", ["srt", "vtt", "ass", "json"])
def test_no_break_spaces_and_direction_marks_stay(tmp_path, format):
    lines = ["«\u00a0Oui\u202f!\u00a0» 10\u00a0000 fois", "\u200fשלום עולם.\u200f"]
    (tmp_path / "a.srt").write_text("00:00:01,000 --> 00:00:03,000\n" + "\n".join(lines), "utf-8")
    text = wordcue.render(Transcript((Word("oui", 1000, 1500),)), edits=tmp_path / "a.srt").text(format)
    assert all(word in text for line in lines for word in line.split(" "))


def test_a_player_draws_right_to_left_srt_with_its_stop_at_the_left(ffmpeg, tmp_path):
    captions(cue("שלום שלום....."), language="he").save(tmp_path / "a.srt")
    pixels = ink(drawn(tmp_path / "a.srt", 0, 1, size=(960, 540))[0])
    left, right, _, _ = extent(pixels)
    assert 2 * pixels[:, left : left + 25].sum() < pixels[:, right - 25 : right].sum()


def test_right_to_left_srt_that_was_typed_backwards_is_left_alone():
    assert "\u202b" not in written("00:00:01,000 --> 00:00:02,000\n.שלום עולם\n", "srt").decode()


@pytest.mark.parametrize(
    ("attributes", "times"),
    [
        ("", 'begin="00:01:01.5" dur="1500ms"'),
        ('ttp:tickRate="10000000"', 'begin="615000000t" end="630000000t"'),
        ('ttp:frameRate="50"', 'begin="00:01:01:25" end="63s"'),
    ],
)
def test_others_ttml(attributes, times):
    file = parsed(f"""<tt xmlns="http://www.w3.org/2006/10/ttaf1" xmlns:tts="s" xmlns:ttp="p" {attributes}>
        <head><styling><style xml:id="a" tts:fontStyle="italic"/><style xml:id="b" style="a"/></styling>
        <layout><region xml:id="up" tts:origin="10% 10%" tts:extent="80% 20%"/></layout></head>
        <body><div begin="1s" region="up"><p {times}>Un
            <span style="b">deux</span><br/>trois</p></div></body></tt>""")

    assert written(file.source.data, "srt") == b"1\n00:01:02,500 --> 00:01:04,000\n{\\an8}Un <i>deux</i>\ntrois\n\n"
    assert [(each.start_ms, each.end_ms) for each in parsed(retime(file, [(5000, 9000)])).cues] == [(5000, 9000)]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("<tt><body><p>a</body></tt>", "not valid XML.*line 1"),
        ('<tt><body><p begin="soon">a</p></body></tt>', "'soon' is not a time"),
        ("<tt>" + "<div>" * 99 + "</div>" * 99 + "</tt>", "nested"),
    ],
)
def test_bad_ttml_is_one_clear_line(text, message):
    with pytest.raises(WordcueError, match=message):
        parsed(text)


THREE_CUES = "1\n00:00:01,000 --> 00:00:03,000\nHello.\n\n2\n00:00:04,000 --> 00:00:06,500\n1984\n\n"
THREE_CUES += "3\n00:00:07,000 --> 00:00:09,000\nBye.\n"


def as_format(text, format):
    return text if format == "srt" else "WEBVTT\n\n" + text.replace(",", ".")


@pytest.mark.parametrize("format", ["srt", "vtt"])
@pytest.mark.parametrize(
    ("old", "new"), [("06,500\n", "06,500 "), ("\n2\n", "\n2.\n"), ("\n2\n", "\n#2\n"), ("\n", "\n\n")]
)
def test_text_and_cue_numbers_are_told_apart(format, old, new):
    assert [each.text for each in parsed(as_format(THREE_CUES.replace(old, new), format)).cues] == [
        "Hello.",
        "1984",
        "Bye.",
    ]


@pytest.mark.parametrize("padding", ["\x1a", "\0\0\0"])
def test_padding_after_the_last_cue_is_no_text(padding):
    assert parsed(THREE_CUES + padding).cues[-1].text == "Bye."


@pytest.mark.parametrize("format", ["srt", "vtt"])
@pytest.mark.parametrize(
    ("old", "new"), [("00:00:04,000 --> 00:00:06", "00.00.04,000 --> 00.00.06"), ("Bye.\n", "Bye.\n\n4\n00:00:1")]
)
def test_times_with_dots_or_cut_short_are_named(format, old, new):
    with pytest.raises(WordcueError, match="is not a start and an end time"):
        parsed(as_format(THREE_CUES.replace(old, new), format))
