"""Style, places and speakers from each format into the others, through --edits and through the JSON."""

import re
from fractions import Fraction
from xml.etree import ElementTree

import pysubs2
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from ttconv.imsc import reader as imsc_reader
from ttconv.srt import writer as srt_writer

import wordcue
from tests.formats.samples import MARKUP, captions, cue, parsed, shown, written
from wordcue.core.model import Speaker, Transcript, Word
from wordcue.core.styling import TextStyle, runs_of
from wordcue.core.track import Cue, Placement, Track
from wordcue.formats import FORMATS
from wordcue.formats.document import Document
from wordcue.formats.reading import read_caption_file
from wordcue.formats.retiming import retime

FILES = {
    "srt": """\
1
00:00:01,000 --> 00:00:03,000
{\\an8}<i>Good morning,
my friend.</i>

2
00:00:04,000 --> 00:00:06,000 X1:40 X2:600
<font color="#FFFF00" face="Georgia">Light</font> the <b>ov</b>en <u>now</u>.

""",
    "vtt": """\
WEBVTT - A title

STYLE
::cue(.loud) { color: yellow; }

first
00:00:01.000 --> 00:00:03.000 line:0 size:50%
<v Anna><i>Good morning,
my friend.</i></v>

NOTE Check this

00:00:04.000 --> 00:00:06.000
<v Ben & Co><c.loud>Light</c> the <b>ov</b>en <u>now</u>.
""",
    "ass": """\
[Script Info]
Title: Bakery
ScriptType: v4.00+
PlayResX: 640
PlayResY: 360

[V4+ Styles]
Format: Name, Fontname, Fontsize, PrimaryColour, Bold, Italic, Alignment
Style: Default,Georgia,20,&H00FFFFFF,0,0,2
Style: Thought,Georgia,20,&H00FFFFFF,0,-1,8

[Events]
Format: Layer, Start, End, Style, Name, MarginL, MarginR, MarginV, Effect, Text
Dialogue: 1,0:00:01.00,0:00:03.00,Thought,Anna,0,0,0,,{\\fad(100,100)}Good morning,\\Nmy friend.
Comment: 0,0:00:03.00,0:00:04.00,Default,,0,0,0,,Check this
Dialogue: 0,0:00:04.00,0:00:06.00,Default,Ben & Co,0,0,30,,{\\c&H00FFFF&}Light{\\c} \
the {\\b1}ov{\\b0}en {\\u1}now{\\u0}.
Dialogue: 0,0:00:04.00,0:00:06.00,Default,,0,0,0,,{\\p1}m 0 0 l 9 9
""",
}
SAID = ["good", "morning", "my", "friend", "light", "the", "oven", "now"]
HEARD = Transcript(
    tuple(Word(t, 1100 + 400 * n + 1500 * (n > 3), 1400 + 400 * n + 1500 * (n > 3)) for n, t in enumerate(SAID)), "en"
)
READABLE = [name for name, format in FORMATS.items() if format.read]


def edited(tmp_path, format):
    (path := tmp_path / f"edits.{format}").write_text(FILES[format])
    return wordcue.render(HEARD, edits=path)


@pytest.mark.parametrize("format", FILES)
def test_edits_come_out_in_their_own_format_as_they_went_in_and_so_does_their_json(tmp_path, format):
    result = edited(tmp_path, format)
    assert result.save(tmp_path / "saved.json") == result.save(tmp_path / f"saved.{format}") == ()
    again = wordcue.render(tmp_path / "saved.json")

    assert result.text(format) == again.text(format) == FILES[format]
    assert (again.track, again.transcript) == (result.track, result.transcript)
    assert [word.start_ms for word in result.transcript.words] == [word.start_ms for word in HEARD.words]
    assert all(word.supplied for word in again.transcript.words)


@pytest.mark.parametrize("source", FILES)
@pytest.mark.parametrize("target", FILES)
def test_edits_go_into_each_format_with_all_that_it_holds(tmp_path, source, target):
    text = edited(tmp_path, source).text(target)
    expected = shown(parsed(FILES[source]).track)
    if target == "srt" and source != "srt":
        assert "ANNA: Good" in text and "BEN & CO: Light" in text
        text, expected = re.sub("ANNA: |BEN & CO: ", "", text), shown(parsed(FILES["srt"]).track)

    assert shown(parsed(text).track) == expected


@pytest.mark.parametrize(
    ("source", "target", "lost"),
    [
        ("ass", "srt", ["effects (1 cue)", "margins", "fonts", "comments", "drawings"]),
        ("vtt", "ass", ["cue names", "cue widths", "classes", "style sheets", "notes"]),
        ("srt", "sbv", ["italics", "positions", "colours", "bold", "underlining", "fonts"]),
    ],
)
def test_what_is_left_out_is_named(tmp_path, source, target, lost):
    (notice,) = edited(tmp_path, source).save(tmp_path / f"out.{target}")
    assert [name for name in lost if name not in notice] == []


def test_karaoke_takes_the_presets_look_and_says_so(tmp_path):
    (notice,) = edited(tmp_path, "ass").save(tmp_path / "out.ass", karaoke=True)
    text = (tmp_path / "out.ass").read_text()
    assert "give way" in notice and "Georgia" not in text and r"{\an8}" in text and r"{\i1}Good" in text


def test_another_preset_makes_cues_afresh_from_the_saved_words(tmp_path):
    edited(tmp_path, "srt").save(tmp_path / "saved.json")
    assert len(wordcue.render(tmp_path / "saved.json", preset="one-word").cues) == len(SAID)


def test_other_readers_see_the_style_place_and_actor():
    first, second = pysubs2.SSAFile.from_string(written(FILES["vtt"], "ass").decode())
    assert (first.name, first.text) == ("Anna", r"{\an8}{\i1}Good morning,\Nmy friend.{\i0}")
    assert second.text.startswith(r"{\c&H00FFFF&}Light")
    ttml = ElementTree.ElementTree(ElementTree.fromstring(written(FILES["vtt"], "ttml")))
    assert all(part in srt_writer.from_model(imsc_reader.to_model(ttml)) for part in ("<i>Good", "<b>ov</b>", "ffff00"))


def test_an_exact_position_goes_between_ass_and_webvtt():
    source = FILES["ass"].replace(r"\fad(100,100)", r"\an7\pos(160,90)")
    assert b"line:25% position:25% align:left" in (vtt := written(source, "vtt"))
    assert rb"{\an7\pos(480,270)}" in written(vtt, "ass")


def test_speakers_in_each_formats_own_means():
    assert [speaker.name for speaker in parsed(written(FILES["vtt"], "ttml")).track.speakers] == ["Anna", "Ben & Co"]
    assert written(FILES["vtt"], "csv").decode().splitlines()[1].endswith(',1,"Anna"')
    premiere = written(FILES["vtt"], "premiere").decode()
    ids = re.findall(r'"id": "([^"]+)", "name": "(?:Anna|Ben & Co)"', premiere)
    assert re.findall(r'"speaker": "([^"]+)"', premiere) == ids and len(set(ids)) == 2


STYLES = st.builds(
    TextStyle,
    st.booleans(),
    st.booleans(),
    st.booleans(),
    st.booleans(),
    colour=st.sampled_from([None, "#FFFF00", "#12AB34"]),
)
LETTERS = st.lists(st.tuples(st.sampled_from("aé<&{\u00a0"), STYLES), max_size=3)
LINES = st.tuples(st.sampled_from(["1", "2"]), st.lists(LETTERS, min_size=1, max_size=3))
PLACES = st.sampled_from([None, Placement("top"), Placement("middle", "left"), Placement("bottom", "right")])


@settings(max_examples=60, deadline=None)
@given(st.lists(LINES, min_size=1, max_size=2), PLACES, st.sampled_from(["srt", "vtt", "ass", "ttml"]))
def test_any_style_comes_back(rows, place, format):
    def word(letters, speaker):
        letters = [("x", TextStyle()), *letters][::-1]
        return Word("".join(c for c, _ in letters), 0, 0, speaker=speaker, runs=runs_of(style for _, style in letters))

    lines = tuple(tuple(word(letters, speaker) for letters in words) for speaker, words in rows)
    speakers = () if format == "srt" else (Speaker("1", "Anna"), Speaker("2", "Ben"))
    track = Track((Cue(0, 1000, lines, placement=place),), speakers=speakers)

    assert shown(parsed(FORMATS[format].write(Document.of_track(track))).track) == shown(track)


@pytest.mark.parametrize("format", [name for name in READABLE if name not in ("scc", "stl")])
@pytest.mark.parametrize(
    "text", [MARKUP, "00:00:01,000 -- 00:00:02,000", "0:00:01.000,0:00:02.000", "[00:01.00] <0:02> [br]"]
)
def test_text_stays_text_in_every_format(format, text):
    data = captions(cue(text, 1000), cue("b", 9000)).text(format)
    assert [each.text for each in parsed(data, frame_rate=Fraction(24)).cues] == [text, "b"]


@pytest.mark.parametrize("format", ["vtt", "ass", "ttml", "lrc"])
def test_word_times_come_back(format):
    result = captions(cue("Hello there, my friend.", 1000), cue("Good _ night.", 5000))
    track = parsed(result.text(format, karaoke=True)).track

    assert track.word_times
    assert [word.start_ms for each in track.cues for word in each.words] == [
        w.start_ms for w in result.transcript.words
    ]


@pytest.mark.parametrize(
    ("format", "highlight"), [("srt", "sweep"), ("ass", "sweep"), ("ass", "colour"), ("ass", "pop")]
)
def test_our_own_highlight_is_no_style(format, highlight):
    text = captions(cue("Hello there"), cue("Yes", 2000), highlight=highlight, bold=True).text(format, karaoke=True)
    assert written(text, "srt").decode() == captions(cue("Hello there"), cue("Yes", 2000)).text("srt")


@pytest.mark.parametrize("format", READABLE)
def test_retiming_moves_every_cue(format):
    file = parsed(written(FILES["vtt"], format), frame_rate=Fraction(24))
    back = parsed(retime(file, [(61_000, 63_000), (3_604_000, 3_607_000)]), frame_rate=Fraction(24))

    times_ms = [time_ms for each in back.cues for time_ms in (each.start_ms, each.end_ms)]
    assert times_ms == pytest.approx([61_000, 63_000, 3_604_000, 3_607_000], abs=21)
    assert shown(back.track, times=False) == shown(file.track, times=False)


@pytest.mark.parametrize("format", FILES)
@pytest.mark.parametrize(
    ("mark", "encoding"), [("\ufeff", "utf-8"), ("\ufeff", "utf-16-be"), ("\ufeff", "utf-16-le"), ("", "cp1252")]
)
def test_retiming_changes_no_other_byte(format, mark, encoding):
    text = mark + FILES[format].replace("friend", "café  ").replace("\n", "\r\n")
    later = re.sub(r"(?<=0:00:)0(?=\d)", "2", text)
    file = parsed(text.encode(encoding), encoding="cp1252")

    assert retime(file, [(21_000, 23_000), (24_000, 26_000)]) == later.encode(encoding)


def test_published_and_messy_files_survive_being_written_afresh(shared):
    for path in sorted((shared / "captions").glob("[fm]*/[a-z]*")):
        if path.name != "broken-1-in.vtt":
            file = read_caption_file(path)
            back = parsed(FORMATS[file.format].write(Document.of_track(file.track)))
            assert shown(back.track, times=False) == shown(file.track, times=False), path.name
            for one, other in zip(file.cues, back.cues, strict=True):  # one SSA file has milliseconds
                assert max(abs(one.start_ms - other.start_ms), abs(one.end_ms - other.end_ms)) < file.precision_ms
