"""SCC and EBU STL, as ttconv and FFmpeg read them and as we do."""

import io
import re
from itertools import pairwise

import pysrt
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from ttconv.scc import reader as scc_reader
from ttconv.srt import writer as srt_writer
from ttconv.stl import reader as stl_reader

from tests.formats.samples import parsed, shown, written
from wordcue.core.errors import WordcueError
from wordcue.formats import FORMATS
from wordcue.formats.document import Document

SRT = """\
00:00:05,000 --> 00:00:07,600
{\\an8}<i>The bakery opens
before the sun comes up.</i>

00:00:08,100 --> 00:00:12,000
- ¿Qué tal, señor Müller?
- ♪ Ça va, déjà là ♪

00:01:00,050 --> 00:01:02,000
We have <i>forty</i> loaves

01:10:00,000 --> 01:10:02,000
<font color="#FFFF00">Then fetch</font> the <u>flour</u>
"""
FRAME_MS = {"scc": 17, "stl": 20}


def by_ttconv(data, format):
    document = scc_reader.to_model(data.decode()) if format == "scc" else stl_reader.to_model(io.BytesIO(data))
    return pysrt.from_string(srt_writer.from_model(document))


def rows(text):
    return [" ".join(row.split()) for row in text.splitlines()]


@pytest.mark.parametrize("format", ["scc", "stl"])
def test_ttconv_reads_the_text_italics_and_times(format):
    cues = parsed(SRT).cues
    items = by_ttconv(written(SRT, format), format)

    assert [rows(item.text_without_tags) for item in items] == [rows(cue.text) for cue in cues]
    italics = [" ".join(re.findall(r"(?s)<i>(.*?)</i>", item.text)).split() for item in items]
    assert italics == [cues[0].text.split(), [], ["forty"], []]
    for item, cue in zip(items, cues, strict=True):
        assert (item.start.ordinal, item.end.ordinal) == pytest.approx((cue.start_ms, cue.end_ms), abs=FRAME_MS[format])


@pytest.mark.parametrize("format", ["scc", "stl"])
def test_style_and_place_come_back(format):
    assert shown(parsed(written(SRT, format)).track, times=False) == shown(parsed(SRT).track, times=False)


def test_ffmpeg_decodes_the_scc_and_its_parity(ffmpeg, tmp_path):
    (tmp_path / "a.scc").write_bytes(written(SRT, "scc"))
    ffmpeg("-i", tmp_path / "a.scc", "-c:s", "text", tmp_path / "a.srt")

    text = " ".join(item.text.replace("\\h", " ") for item in pysrt.open(tmp_path / "a.srt"))
    assert text.split() == " ".join(cue.text for cue in parsed(SRT).cues).split()


@settings(max_examples=25, deadline=None)
@given(st.lists(st.tuples(st.integers(0, 1500), st.integers(40, 3000), st.integers(1, 30)), min_size=1, max_size=5))
def test_no_word_is_lost_however_dense_the_cues(plan):
    blocks, time_ms = [], 0
    for gap_ms, length_ms, count in plan:
        start_ms, time_ms = time_ms + gap_ms, time_ms + gap_ms + length_ms
        words = " ".join(f"wÖrd{start_ms}x{n}" for n in range(count))
        blocks.append(f"00:00:{start_ms / 1000:06.3f} --> 00:00:{time_ms / 1000:06.3f}\n{words}\n\n")
    source = "".join(blocks)
    back = parsed(written(source, "scc")).cues

    assert [word.text for cue in back for word in cue.words] == re.findall(r"wÖ\w+", source)
    assert all(len(cue.lines) <= 4 and max(map(len, cue.text.split("\n"))) <= 32 for cue in back)
    assert all(one.start_ms < one.end_ms <= other.start_ms for one, other in pairwise(back))


def test_what_scc_had_to_change_is_named():
    file = parsed("00:00:00,000 --> 00:00:03,000\nDvořák wrote far more than thirty-two <b>columns</b>…")
    notices = " ".join(FORMATS["scc"].losses(Document.of_track(file.track)))

    assert all(part in notices for part in ("bold", "ř …", "32 columns", "come late"))
    assert parsed(FORMATS["scc"].write(Document.of_track(file.track))).cues[0].text.split()[::6] == [
        "Dvorák",
        "columns...",
    ]


@pytest.mark.parametrize(("format", "text"), [("scc", "Привет"), ("stl", "今日は")])
def test_another_script_is_refused(format, text):
    with pytest.raises(WordcueError, match=f"no characters for {text[0]}"):
        written(f"00:00:01,000 --> 00:00:02,000\n{text}", format)


@pytest.mark.parametrize("format", ["scc", "stl"])
def test_a_stray_letter_of_another_script_is_respelt(format):
    text = "00:00:09,000 --> 00:00:12,000\n\u041cein schöner Garten ist grün,\nund seine Tür ist für alle offen"
    assert parsed(written(text, format)).cues[0].text.startswith("Mein schöner")


@pytest.mark.parametrize("text", ["Привет, мир", "Γειά σου", "שלום", "Dvořák's źdźbło", "long " * 40 + "end"])
def test_stl_has_a_table_for_the_script_and_blocks_for_long_text(text):
    data = written(f"00:00:01,000 --> 00:00:02,000\n{text}", "stl")

    assert by_ttconv(data, "stl")[0].text_without_tags == parsed(data).cues[0].text == text
    assert int(data[238:243]) == (len(data) - 1024) / 128


def test_stl_counts_from_the_start_of_the_programme_and_keeps_it():
    data = written(SRT, "stl", start_timecode="10:00:00:00")

    assert by_ttconv(data, "stl")[0].start.ordinal == 36_005_000
    assert parsed(data).cues[0].start_ms == 5000
    assert written(data, "stl") == data


def test_stl_is_teletext_where_it_can_be():
    assert written('00:00:01,000 --> 00:00:02,000\n<font color="cyan">Hello</font>', "stl")[11:12] == b"1"
    assert written("00:00:01,000 --> 00:00:02,000\n<i>Hello</i>", "stl")[11:12] == b"0"


def test_roll_up_scc_gives_each_line_once():
    lines = ["ef6e e580", "f4f7 ef80", "f468 f2e5 e580"]
    text = "".join(f"00:00:0{n + 1};00\t9425 9425 94ad 94ad 9470 9470 {line}\n\n" for n, line in enumerate(lines))

    assert [cue.text for cue in parsed(f"Scenarist_SCC V1.0\n\n{text}").cues] == ["one", "two", "three"]


@pytest.mark.parametrize(("format", "message"), [("stl", "cut short"), ("scc", "not a timecode and pairs")])
def test_a_file_that_is_cut_short_is_refused(format, message):
    with pytest.raises(WordcueError, match=message):
        parsed(written(SRT, format)[:-4])
