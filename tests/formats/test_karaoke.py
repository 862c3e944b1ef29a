"""Highlighting, judged on the frames that libass draws."""

import re
from itertools import pairwise

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.formats.samples import captions, cue, drawn, extent, ink, lit
from wordcue.captions.presets import load_preset, preset_names
from wordcue.captions.segmenter import segment
from wordcue.captions.style import Style
from wordcue.core.model import Picture, Transcript, Word
from wordcue.core.track import Cue
from wordcue.formats.karaoke import lit_spans
from wordcue.pipeline.result import Captions

HOUR_S = 3600
# For each frame at 25 a second, which word of "one two _ three" is spoken, and then the cue lingers.
SPOKEN = [0] * 10 + [1] * 10 + [None] * 10 + [2] * 10 + [None] * 5


@st.composite
def cues(draw):
    """Words that may be empty, overlap, or lie outside a cue that the user re-timed."""
    times = draw(st.lists(st.tuples(st.integers(0, 9000), st.integers(0, 900)), min_size=1, max_size=12))
    start_ms = draw(st.integers(0, 5000))
    words = tuple(Word("word", start, start + length) for start, length in sorted(times))
    return Cue(start_ms, start_ms + draw(st.integers(12, 7000)), (words,))


@given(cues())
def test_every_word_is_lit_in_turn_inside_its_cue(each):
    spans = lit_spans(each)
    edges = [each.start_ms, *(edge for span in spans for edge in span), each.end_ms]
    assert edges == sorted(edges)
    assert len(spans) == len(each.words)
    assert all(start < end for start, end in spans)


@given(cues())
def test_webvtt_timestamps_rise_strictly(each):
    start, end, *inner = re.findall(r"\d\d:\d\d:\d\d\.\d+", captions(each).text("vtt", karaoke=True))
    assert all(one < other for one, other in pairwise([start, *inner, end]))


def test_rounding_does_not_accumulate():
    words = tuple(Word("a", 7 + index * 105, 7 + (index + 1) * 105) for index in range(200))
    text = captions(Cue(7, words[-1].end_ms, (words,))).text("ass", karaoke=True)
    reached_ms = 10 * np.cumsum([int(length) for length in re.findall(r"\\kf(\d+)", text)])
    assert np.abs(reached_ms - [word.end_ms for word in words]).max() < 10


def last_cue_of_an_hour(tmp_path, text, format="ass", joined=False, **style):
    earlier = [cue("so it goes on and on", start_ms) for start_ms in range(3, HOUR_S * 1000 - 3000, 29_999)]
    result = captions(*earlier, cue(text, HOUR_S * 1000, joined=joined, linger_ms=200), size_percent=14, **style)
    result.save(tmp_path / f"hour.{format}", karaoke=True)
    return drawn(tmp_path / f"hour.{format}", HOUR_S, len(SPOKEN))


def thirds(frame, right_to_left):
    """Where each of three words of about one width lies."""
    left, right, _, _ = extent(ink(frame))
    edges = np.linspace(left, right, 4)
    return list(pairwise(edges))[:: -1 if right_to_left else 1]


@pytest.mark.parametrize("highlight", ["colour", "box", "pop"])
@pytest.mark.parametrize(
    ("text", "right_to_left"),
    [
        ("noon noon _ noon", False),
        ("שלום שלום _ שלום", True),
        ("مرحبا مرحبا _ مرحبا", True),
        ("天気 天気 _ 天気", False),
    ],
)
def test_the_lit_word_is_the_spoken_one_in_every_frame(ffmpeg, tmp_path, highlight, text, right_to_left):
    frames = last_cue_of_an_hour(tmp_path, text, joined="天" in text, highlight=highlight)
    places = thirds(frames[-1], right_to_left)

    def lit_word(frame):
        if lit(frame).any():
            middle = np.mean(extent(lit(frame))[:2])
            return next(index for index, (left, right) in enumerate(places) if left <= middle <= right)

    assert [lit_word(frame) for frame in frames] == SPOKEN


def test_srt_karaoke_lights_the_spoken_word(ffmpeg, tmp_path):
    frames = last_cue_of_an_hour(tmp_path, "noon noon _ noon", "srt")
    assert [lit(frame).any() for frame in frames] == [word is not None for word in SPOKEN]
    assert all(ink(frame).any() for frame in frames)


def test_the_sweep_crosses_each_word_in_its_time_and_waits_in_a_pause(ffmpeg, tmp_path):
    frames = last_cue_of_an_hour(tmp_path, "noon noon _ noon")
    shares = [lit(frame).sum() / lit(frames[-1]).sum() for frame in frames]
    assert shares == pytest.approx(np.interp(range(45), [0, 20, 30, 40], [0, 2 / 3, 2 / 3, 1]).tolist(), abs=0.06)
    assert shares[0] == 0 and shares[18] < shares[20] == shares[30] < shares[31] and shares[38] < shares[40] == 1


@pytest.mark.parametrize("text", ["שלום שלום _ שלום", "مرحبا مرحبا _ مرحبا"])
def test_the_sweep_runs_from_the_right_in_hebrew_and_arabic(ffmpeg, tmp_path, text):
    frames = last_cue_of_an_hour(tmp_path, text)
    left, right, _, _ = extent(lit(frames[-1]))
    reach = [round(3 * (right - extent(lit(frame))[0]) / (right - left)) for frame in frames]
    assert reach == [1] * 10 + [2] * 20 + [3] * 15


def test_a_hebrew_line_that_opens_with_a_latin_word_starts_on_the_right(ffmpeg, tmp_path):
    frame = last_cue_of_an_hour(tmp_path, "iPad שלום _ שלום", highlight="colour")[0]
    assert extent(lit(frame))[1] == pytest.approx(extent(ink(frame))[1], abs=2)


@pytest.mark.parametrize("highlight", ["sweep", "colour", "box", "underline"])
def test_the_line_never_shifts(ffmpeg, tmp_path, highlight):
    frames = last_cue_of_an_hour(tmp_path, "noon noon _ noon", highlight=highlight)
    last_word = slice(int(thirds(frames[-1], False)[2][0]) + 12, None)
    assert ink(frames[0][:, last_word]).any()
    columns = np.array([frame[:, last_word].sum(axis=(0, 2)) for frame in frames[:30]])
    centres_px = columns @ np.arange(columns.shape[1]) / columns.sum(axis=1)
    assert np.ptp(centres_px) < 0.25  # libass places each run of glyphs to an eighth of a pixel


@pytest.mark.parametrize("name", preset_names())
def test_every_preset_keeps_clear_of_a_tall_pictures_interface(ffmpeg, tmp_path, name):
    text = "We measured Donaudampfschifffahrtsgesellschaft's WORLDWIDE MOMENTUM and wondered how much more would come."
    transcript, preset = Transcript(cue(text).words, "en", picture=Picture(1080, 1920, None)), load_preset(name)
    Captions(transcript, segment(transcript, preset.rules), preset).save(tmp_path / "tall.ass")
    left, right, top, bottom = extent(ink(drawn(tmp_path / "tall.ass", 0.2, 12, size=(270, 480), rate=2.5)).any(axis=0))
    assert 0.11 * 270 < left < right < 0.89 * 270
    assert 0.14 * 480 < top < bottom < 0.75 * 480


def test_size_follows_the_picture(ffmpeg, tmp_path):
    widths = []
    for height in (360, 2160):
        path = tmp_path / f"{height}.ass"
        captions(cue("Hello there"), picture=Picture(height * 16 // 9, height, None)).save(path)
        widths.append(np.diff(extent(ink(drawn(path, 0, 1)[0]))[:2])[0])
    assert widths[0] == pytest.approx(widths[1], abs=1)


@pytest.mark.parametrize(
    "field",
    [
        {"font": "Arial,99"},
        {"font": 'a"}'},
        {"colour": "white"},
        {"highlight_colour": 0xFFFFFF},
        {"size_percent": float("nan")},
        {"size_percent": True},
        {"bold": "yes"},
        {"highlight": "sparkle"},
        {"emphasise": "word"},
        {"position": ["top"]},
    ],
)
def test_a_bad_style_names_its_field(field):
    with pytest.raises(ValueError, match=f"^{next(iter(field))} must be"):
        Style(**field)
