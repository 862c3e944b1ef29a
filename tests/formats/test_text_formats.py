"""What holds for every format, and SRT and WebVTT as other readers see them."""

import csv
import io
import re
from itertools import pairwise

import pysrt
import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.formats.samples import MARKUP, captions, cue, drawn, extent, ink
from wordcue.core.errors import UsageError, WordcueError
from wordcue.formats import FORMATS, format_of
from wordcue.formats.reading import read_track

TALK = captions(cue("Hello there,|my _ friend.", 1000, linger_ms=500), cue("Good night.", 3_599_900))
AWKWARD_WORDS = st.lists(
    st.lists(st.sampled_from([*"<>{}\\&;/Nnhb1#é", "-->", "amp;", "<i>", "</i>", "{\\an8}"]), min_size=1).map("".join),
    min_size=1,
    max_size=4,
)


def test_no_two_formats_share_a_file_name():
    assert [format_of(f"a.b{format.suffix.upper()}") for format in FORMATS.values()] == list(FORMATS)


def test_unknown_formats_are_refused_with_the_choices(tmp_path):
    with pytest.raises(UsageError, match=r"talk\.doc.*\.srt"):
        TALK.save(tmp_path / "talk.doc")
    with pytest.raises(UsageError, match="srt, vtt"):
        TALK.text("doc")


def test_saving_replaces_a_file_only_when_forced(tmp_path):
    (path := tmp_path / "talk.vtt").write_text("mine")
    with pytest.raises(WordcueError, match="already exists"):
        TALK.save(path)
    assert path.read_text() == "mine"
    TALK.save(path, force=True)
    assert path.read_bytes().startswith(b"WEBVTT\n\n00:00:01.000 --> 00:00:03.500\nHello there,\nmy friend.\n\n")


@pytest.mark.parametrize("format", [name for name, each in FORMATS.items() if name != "premiere" and not each.binary])
def test_silence_can_be_written(format):
    assert "-->" not in captions().text(format, karaoke=True)


def test_pysrt_reads_the_srt():
    items = pysrt.from_string(TALK.text("srt"), error_handling=pysrt.ERROR_RAISE)
    assert [(item.index, item.start.ordinal, item.end.ordinal, item.text) for item in items] == [
        (1, 1000, 3500, "Hello there,\nmy friend."),
        (2, 3_599_900, 3_600_700, "Good night."),
    ]


def test_srt_karaoke_has_no_holes_and_marks_nothing_in_a_pause():
    items = pysrt.from_string(captions(TALK.cues[0]).text("srt", karaoke=True))
    marked = [(item.start.ordinal, re.findall(">(.*)</font>", item.text)) for item in items]
    assert marked == [
        (1000, ["Hello"]),
        (1400, ["there,"]),
        (1800, ["my"]),
        (2200, []),
        (2600, ["friend."]),
        (3000, []),
    ]
    assert all(one.end == other.start for one, other in pairwise(items))
    assert {item.text_without_tags for item in items} == {"Hello there,\nmy friend."}


@pytest.mark.parametrize(("format", "karaoke"), [("srt", False), ("vtt", False), ("vtt", True), ("ass", True)])
def test_ffmpeg_reads_the_cues(ffmpeg, tmp_path, format, karaoke):
    TALK.save(tmp_path / f"talk.{format}", karaoke=karaoke)
    ffmpeg("-i", tmp_path / f"talk.{format}", "-c:s", "text", tmp_path / "back.srt")
    items = pysrt.open(tmp_path / "back.srt")
    assert [(item.start.ordinal, item.end.ordinal, item.text) for item in items] == [
        (each.start_ms, each.end_ms, each.text) for each in TALK.cues
    ]


@pytest.mark.parametrize("format", ["srt", "vtt", "ass"])
@pytest.mark.parametrize("markup", [r"{\b1}", r"\N", "<script>", "<b>", "{note}"])
def test_a_player_draws_markup_as_text(ffmpeg, tmp_path, format, markup):
    captions(cue("ab cd"), cue(f"ab {markup} cd", 800)).save(path := tmp_path / f"talk.{format}")
    plain, marked = (extent(ink(frame)) for frame in drawn(path, 0, 2, rate=1))
    height = plain[3] - plain[2]
    assert marked[1] - marked[0] > plain[1] - plain[0] + 0.5 * height * len(markup)
    assert marked[3] - marked[2] < 1.6 * height  # still one line


@pytest.mark.parametrize(
    ("format", "highlight"), [("srt", "sweep"), ("vtt", "sweep"), ("ass", "sweep"), ("ass", "box"), ("ass", "pop")]
)
@pytest.mark.parametrize("karaoke", [False, True])
def test_what_is_written_comes_back_for_edits(tmp_path, format, highlight, karaoke):
    result = captions(
        cue(MARKUP),
        cue("00:00:01,000 --> 00:00:02,000|1999", 6000),
        cue("iPhone הוא טלפון", 8000),
        cue("今日は いい 天気", 10_000, joined=True),
        cue("no", 12_000),
        cue("no", 12_400),
        cue("It was|1999", 14_000),
        highlight=highlight,
        background_colour="#000000C0",
    )
    result.save(tmp_path / f"talk.{format}", karaoke=karaoke)
    cues = read_track(tmp_path / f"talk.{format}").cues
    assert [(each.start_ms, each.end_ms, each.text.strip("\u200f\u202b\u202c")) for each in cues] == [
        (each.start_ms, each.end_ms, each.text) for each in result.cues
    ]


@given(AWKWARD_WORDS, st.sampled_from(["srt", "vtt", "ass"]), st.booleans())
def test_any_markup_comes_back(tmp_path_factory, words, format, karaoke):
    path = tmp_path_factory.getbasetemp() / f"awkward.{format}"
    captions(cue(" ".join(words))).save(path, karaoke=karaoke, force=True)
    assert [each.text for each in read_track(path).cues] == [" ".join(words)]


@pytest.mark.parametrize(("format", "delimiter"), [("csv", ","), ("tsv", "\t")])
def test_the_table_holds_no_formula(format, delimiter):
    text = captions(cue('=1+1 @a -2 +3 "a,b" x;=1')).text(format)
    rows = list(csv.DictReader(io.StringIO(text), delimiter=delimiter))
    assert [row["text"] for row in rows] == ["'=1+1", "'@a", "'-2", "'+3", '"a,b"', "x;=1"]
    assert rows[1] == {"start": "0.4", "end": "0.8", "text": "'@a", "confidence": "1.0", "cue": "1"}


def test_plain_text_has_a_paragraph_after_a_sentence_and_a_pause():
    result = captions(cue("Ask Dr. _ _ _ _ Lee. Now."), cue(MARKUP, 5000))
    assert result.text("txt") == f"Ask Dr. Lee. Now.\n\n{MARKUP}\n"
