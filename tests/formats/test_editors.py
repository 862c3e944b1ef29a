"""Timecode, and the formats that editors import."""

import io
import json
import re
from fractions import Fraction
from itertools import pairwise
from xml.etree import ElementTree

import jsonschema
import pytest
import ttconv.imsc.reader
import ttconv.srt.writer
from hypothesis import given
from hypothesis import strategies as st
from lxml import etree
from ttconv.time_code import SmpteTimeCode

from tests.formats.samples import MARKUP, captions, cue
from wordcue.core.errors import UsageError, WordcueError
from wordcue.core.model import Picture, Word
from wordcue.core.track import Cue
from wordcue.formats.timecode import standard_rate, timeline_of

FILM, NTSC, NTSC_DOUBLE = Fraction(24000, 1001), Fraction(30000, 1001), Fraction(60000, 1001)
TEN_HOURS_MS = 36_000_000
TT = "{http://www.w3.org/ns/ttml}"


def picture(rate, timecode=None):
    return Picture(1920, 1080, Fraction(rate), timecode)


def seconds(text):
    return Fraction(text.removesuffix("s"))


@pytest.mark.parametrize(
    ("rate", "start", "frame", "label"),
    [
        (NTSC, None, 1_078_921, "10:00:00;01"),
        (NTSC, "01:00:00;00", 1_186_813, "11:00:00;01"),
        (NTSC, "01:00:00:00", 1_186_921, "10:59:24:01"),
        (FILM, None, 863_137, "09:59:24:01"),
        (FILM, "01:00:00:00", 949_537, "10:59:24:01"),
        (NTSC_DOUBLE, None, 2_157_842, "10:00:00;02"),
        (25, "23:00:00:00", 2_970_000, "33:00:00:00"),
    ],
)
def test_timecodes_after_ten_hours(rate, start, frame, label):
    result = captions(cue("Late", TEN_HOURS_MS), picture=picture(rate, start))
    assert f"\n{label} " in result.text("avid")
    assert seconds(ElementTree.fromstring(result.text("fcpxml")).find(".//caption").get("offset")) * rate == frame


@pytest.mark.parametrize("rate", [FILM, 25, NTSC, NTSC_DOUBLE])
def test_itt_keeps_time_by_ttmls_own_rules(rate):
    root = ElementTree.fromstring(captions(cue("Late", 3_600_000), picture=picture(rate)).text("itt"))
    stated = {name.rpartition("}")[2]: value for name, value in root.attrib.items()}
    hours, minutes, seconds, frames = map(int, root.find(".//{*}p").get("begin").split(":"))
    minutes += 60 * hours
    dropped = 2 * (minutes - minutes // 10) * (stated["dropMode"] == "dropNTSC")
    counted = (60 * minutes + seconds) * int(stated["frameRate"]) + frames - dropped

    multiplier = Fraction(stated["frameRateMultiplier"].replace(" ", "/"))
    assert float(counted / (int(stated["frameRate"]) * multiplier)) == pytest.approx(3600, abs=0.025)


@given(st.sampled_from([NTSC, NTSC_DOUBLE]), st.integers(0, 2_500_000))
def test_drop_frame_labels_agree_with_ttconv(rate, frame):
    expected = str(SmpteTimeCode.from_frames(frame, rate)).replace(";", ":")
    assert timeline_of(picture(rate), None).label(frame) == expected


@given(st.lists(st.tuples(st.integers(0, 3000), st.integers(0, 200)), max_size=20), st.sampled_from([FILM, 25, NTSC]))
def test_cues_on_frames_are_never_empty_and_never_overlap(times, rate):
    cues = [Cue(start, start + length, ((Word("a", start, start),),)) for start, length in sorted(times)]
    spans = [(start, end) for _, start, end in timeline_of(picture(rate), None).frames_of(cues)]
    assert all(start < end for start, end in spans)
    assert all(one[1] <= other[0] for one, other in pairwise(spans))


@pytest.mark.parametrize(
    ("measured", "rate"), [("2997/100", NTSC), ("23.98", FILM), ("29.7", NTSC), ("30", 30), ("15", 15), ("0.2", 1)]
)
def test_measured_rates_become_timeline_rates(measured, rate):
    assert standard_rate(Fraction(measured)) == rate


@pytest.mark.parametrize(
    ("rate", "start", "cause"),
    [
        (25, "1 hour", "not a timecode"),
        (25, "01:60:00:00", "not a timecode"),
        (25, "01:00:00:25", "names no frame"),
        (NTSC, "00:01:00;01", "names no frame"),
        (FILM, "01:00:00;00", "drop-frame, which 23.976"),
    ],
)
def test_impossible_starts_are_refused(rate, start, cause):
    with pytest.raises(UsageError, match=cause):
        timeline_of(picture(rate), start)


@pytest.mark.parametrize(
    ("format", "zero", "hour"),
    [
        ("srt", "00:00:02,000", "01:00:05,600"),
        ("vtt", "<00:00:02.400>", "<01:00:06.000>"),
        ("ass", ",0:00:02.00,", ",1:00:05.60,"),
        ("ttml", '"00:00:02.000"', '"01:00:05.600"'),
    ],
)
def test_clock_formats_start_at_zero_unless_told(format, zero, hour):
    result = captions(cue("Hello there", 2000), picture=picture(FILM, "01:00:00:00"))
    assert zero in result.text(format, karaoke=True)
    assert hour in result.text(format, karaoke=True, start_timecode="file")
    assert zero in result.text(format, karaoke=True, start_timecode="0:00:00:00")


@pytest.mark.parametrize("cues", [(), (cue(f'"{MARKUP}"|two', 500), cue("שלום", 9000))])
def test_fcpxml_is_valid(shared, cues):
    tree = etree.fromstring(captions(*cues, picture=picture(NTSC, "01:00:00;00")).text("fcpxml").encode())
    etree.DTD(shared / "schemas" / "FCPXMLv1_10.dtd").assertValid(tree)


def test_fcpxml_captions_lie_on_frames_inside_their_gap():
    result = captions(cue(f"{MARKUP}|two", 517), picture=picture(NTSC, "01:00:00;00"), language="de")
    tree = ElementTree.fromstring(result.text("fcpxml"))
    sequence, gap, caption = (tree.find(f".//{tag}") for tag in ("sequence", "gap", "caption"))
    assert (sequence.get("tcFormat"), seconds(sequence.get("tcStart")) * NTSC) == ("DF", 107_892)
    assert (seconds(caption.get("offset")) - seconds(gap.get("start"))) * NTSC == 15
    assert seconds(gap.get("duration")) == 15 / NTSC + seconds(caption.get("duration"))
    assert caption.get("role") == "iTT?captionFormat=ITT.de"
    assert caption.find("text/text-style").text == f"{MARKUP}\ntwo"


@pytest.mark.parametrize(("language", "code"), [("en", "en-us"), ("zh", "cmn-hans"), ("uk", "??-??"), (None, "??-??")])
def test_premiere_transcript_is_valid(shared, language, code):
    data = json.loads(captions(cue(MARKUP), cue("Later.", 20_000), language=language).text("premiere"))
    schema = json.loads((shared / "schemas" / "premiere-transcript.schema.json").read_text("utf-8"))
    jsonschema.validate(data, schema, format_checker=jsonschema.FormatChecker(["uuid"]))
    assert data["language"] == code


def test_premiere_transcript_has_word_times_and_sentence_ends():
    result = captions(cue("Ask Dr. Lee.", 1500), picture=picture(25, "01:00:00:00"))
    (segment,) = json.loads(result.text("premiere", start_timecode="file"))["segments"]
    words = [(word["text"], word["start"], word["duration"], word["eos"]) for word in segment["words"]]
    assert words == [("Ask", 1.5, 0.4, False), ("Dr.", 1.9, 0.4, False), ("Lee.", 2.3, 0.4, True)]
    with pytest.raises(WordcueError, match="can't be empty"):
        captions().text("premiere")


def through_ttconv(text):
    document = ttconv.imsc.reader.to_model(ElementTree.parse(io.StringIO(text)))
    return ttconv.srt.writer.from_model(document)


def test_ttconv_reads_the_ttml(caplog):
    srt = through_ttconv(captions(cue(f"{MARKUP}|two", TEN_HOURS_MS), picture=picture(FILM)).text("ttml"))
    assert srt == f"1\n10:00:00,000 --> 10:00:04,800\n{MARKUP}\ntwo\n"
    assert not caplog.records


def test_ttml_karaoke_colours_the_spoken_word():
    srt = through_ttconv(captions(cue("one _ two", 1000)).text("ttml", karaoke=True))
    assert re.findall(r"(\d,\d+) --> .*(\d,\d+)\n.*#ffd60a.*?>(\w+)", srt) == [
        ("1,000", "1,400", "one"),
        ("1,800", "2,200", "two"),
    ]


def test_itt_states_its_time_base_and_keeps_text():
    tree = ElementTree.fromstring(captions(cue(f"{MARKUP}|two"), picture=picture(NTSC)).text("itt"))
    parameters = {key.partition("}")[2]: value for key, value in tree.attrib.items()}
    assert parameters == {
        "lang": "en",
        "timeBase": "smpte",
        "frameRate": "30",
        "frameRateMultiplier": "999 1000",
        "dropMode": "dropNTSC",
    }
    assert list(tree.find(f".//{TT}p").itertext()) == [MARKUP, "two"]


def test_avid_text_cannot_end_the_file_and_avoids_refused_frames():
    text = captions(cue("<end subtitles>|@home", 2292 - 1200), cue("Bye", 3000), picture=picture(24)).text("avid")
    assert text.splitlines()[2:] == [
        "<begin subtitles>",
        "00:00:01:02 00:00:02:06",
        "\u2060<end subtitles>",
        "\u2060@home",
        "",
        "00:00:03:00 00:00:03:10",
        "Bye",
        "",
        "<end subtitles>",
    ]
