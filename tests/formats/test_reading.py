import json
import re

import pytest

from wordcue.core.errors import WordcueError
from wordcue.formats.reading import read_caption_file, read_track

SRT = "1\n00:00:01,000 --> 00:00:02,500\nUn café, c'est déjà prêt.\n\n2\n00:00:03,000 --> 00:00:04,000\nIt was\n1999\n"
EXPECTED = [(1000, 2500, "Un café, c'est déjà prêt."), (3000, 4000, "It was\n1999")]


def shown(path):
    return [(cue.start_ms, cue.end_ms, cue.text) for cue in read_track(path).cues]


@pytest.fixture
def read(tmp_path):
    def read(text, encoding="utf-8"):
        (tmp_path / "a.srt").write_bytes(text.encode(encoding))
        return [(cue.start_ms, cue.end_ms, cue.text) for cue in read_track(tmp_path / "a.srt", encoding="cp1252").cues]

    return read


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
def test_encodings_and_line_ends(read, encoding, line_end):
    assert read(SRT.replace("\n", line_end), encoding) == EXPECTED


@pytest.mark.parametrize(
    "text",
    [
        re.sub(r"(?m)^\d\n", "", SRT),
        SRT.replace("\n\n", "\n"),
        SRT.replace("\n", "\n\n"),
        SRT.replace("\n", " \n"),
        "My film\n\n" + SRT,
        SRT.replace(",000", "").replace(",500", ".5 X1:40 X2:600").replace(" --> ", "->"),
        "WEBVTT\n\nNOTE hello\n\n" + re.sub(r",(\d{3})", r".\1", SRT).replace("2\n00:", "second\n"),
        "WEBVTT\n\n" + SRT,
        "[Events]\nFormat: End, Start, Text\nDialogue: 0:00:04.00,0:00:03.00,It was\\N{\\i1}1999\n"
        "Comment: 0:00:04.00,0:00:03.00,no\nDialogue: 0:00:04.00,0:00:03.00,{\\p1}m 0 0 l 1 1\n"
        "Dialogue: 0:00:02.50,0:00:01.00,Un café, c'est déjà prêt.",
    ],
)
def test_the_same_cues_however_they_are_typed(read, text):
    assert read(text) == EXPECTED


@pytest.mark.parametrize(
    ("written", "shown"),
    [
        ('{\\an8}<i>a</i> <font color="red">b</font><br>c', "a b\nc"),
        ("1 < 2 > 0 <laughs> {sic}", "1 < 2 > 0 <laughs> {sic}"),
        ("AT&T &copy &amp; go --> on", "AT&T &copy & go --> on"),
        ("♪", "♪"),
        ("42", "42"),
    ],
)
def test_srt_loses_its_markup_and_nothing_else(read, written, shown):
    assert read(f"00:00:01,000 --> 00:00:02,000\n{written}\n\n00:00:03,000 --> 00:00:04,000\nb")[0][2] == shown


def test_a_moving_highlight_is_one_cue_and_words_said_twice_are_two(read):
    rows = ["<font>no</font> way", "no way", "no <font>way</font>", "<font>no</font> way", "yes", "yes"]
    text = "".join(f"00:00:0{n},000 --> 00:00:0{n + 1},000\n{row}\n\n" for n, row in enumerate(rows))

    assert read(text) == [(0, 3000, "no way"), (3000, 4000, "no way"), (4000, 5000, "yes"), (5000, 6000, "yes")]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (SRT.replace("00:00:03,000", "00:00:O3,000"), "line 6: .* is not a start and an end time"),
        (SRT.replace("00:00:03,000 --> 00:00:04,000", "00:00:03,000"), "line 6: .* is not a start and an end time"),
        ("[Events]\nDialogue: 0,soon,later,,,0,0,0,,a", "line 2"),
        ("Dear diary", "no cues found"),
    ],
)
def test_text_is_never_lost_in_silence(read, text, message):
    with pytest.raises(WordcueError, match=f"a.srt.*{message}"):
        read(text)


def test_published_films_are_read_whole(shared):
    paths = sorted((shared / "captions" / "films").glob("*.*.*"))

    assert sum(len(read_track(path).cues) for path in paths) == 2613


def test_the_messy_files_agree_with_their_clean_twins(shared):
    folder = shared / "captions" / "messy"
    for pattern in ("example-in.*", "example-in-non-utf8.*", "missing-*", "*carriage*", "*entities*"):
        twin = (
            next(folder.glob(pattern)) if "carriage" in pattern or "entities" in pattern else folder / "example-in.srt"
        )
        assert [path for path in folder.glob(pattern) if shown(path) != shown(twin)] == []
    with pytest.raises(WordcueError):
        read_track(folder / "broken-1-in.vtt")


def test_webvtt_conformance_cue_counts(shared):
    folder = shared / "captions" / "webvtt-conformance" / "file-parsing"
    expected = json.loads((folder / "expected-cue-counts.json").read_text())

    assert {name: len(read_caption_file(folder / name).cues) for name in expected} == expected


@pytest.mark.parametrize("name", ["entities", "tags", "text", "timestamps", "tree-building"])
def test_webvtt_conformance_cue_text(shared, name):
    folder = shared / "captions" / "webvtt-conformance" / "cue-text"
    trees = [case["expectedTree"] for case in json.loads((folder / f"{name}.json").read_text())]
    file = read_caption_file(folder / f"{name}.vtt")
    flawed = {flaw.cues_before for flaw in file.flaws}

    for index, (cue, tree) in enumerate(zip(file.cues, trees, strict=True)):
        without_readings = re.sub(r"(?m)^\|( +)<rt>\n(\|\1 .*\n)*", "", tree)
        nodes = re.findall(r'(?ms)^\| +"(.*?)"$', without_readings)
        text = "".join(nodes).encode("ascii", "backslashreplace").decode("unicode_escape")
        if index in flawed:  # we keep text that a browser hides, and report it
            letters = iter(cue.text)
            assert all(letter in letters for letter in "".join(text.split()))
        else:
            assert cue.text.split() == text.split()
