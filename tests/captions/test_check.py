from fractions import Fraction

import pytest

from wordcue.captions.check import check
from wordcue.captions.rules import Rules
from wordcue.core.model import Word
from wordcue.core.track import Cue


def cue(start_ms, end_ms, text="Hello."):
    lines = tuple(tuple(Word(word, start_ms, end_ms) for word in line.split()) for line in text.splitlines())
    return Cue(start_ms, end_ms, lines)


def broken(*cues, rules=None, **video):
    return [(breach.cue, breach.rule) for breach in check(cues, rules or Rules(), **video)]


@pytest.mark.parametrize(
    ("at_the_limit", "past_it", "rule"),
    [
        (cue(0, 5000, "x" * 42), cue(0, 5000, "x" * 43), "line-length"),
        (cue(0, 5000, "日" * 21), cue(0, 5000, "日" * 22), "line-length"),
        (cue(0, 5000, "ที่" * 42), cue(0, 5000, "ที่" * 43), "line-length"),
        (cue(0, 5000, "a\nb"), cue(0, 5000, "a\nb\nc"), "lines"),
        (cue(0, 833), cue(0, 832), "min-duration"),
        (cue(0, 7000), cue(0, 7001), "max-duration"),
        (cue(0, 1000, "x" * 20), cue(0, 1000, "x" * 21), "reading-speed"),
        (cue(0, 1000), cue(1000, 0), "order"),
        (cue(0, 1000), cue(0, 1000, ""), "empty"),
    ],
)
def test_each_limit_on_one_cue(at_the_limit, past_it, rule):
    assert broken(at_the_limit) == []
    assert broken(past_it) == [(1, rule)]


def test_limits_on_words():
    assert broken(cue(0, 1000, "a b c !"), rules=Rules(max_words=3, max_wpm=180)) == []
    assert broken(cue(0, 1000, "a b c d"), rules=Rules(max_words=3, max_wpm=180)) == [
        (1, "words"),
        (1, "reading-speed"),
    ]


def test_a_long_cue_overlaps_all_that_it_covers():
    assert broken(cue(0, 6000), cue(1000, 2000), cue(3000, 4000)) == [(2, "overlap"), (3, "overlap")]


def test_a_cue_out_of_order_is_reported_once():
    assert broken(cue(60_000, 61_000), cue(0, 1000), cue(2000, 3000)) == [(2, "order")]


def test_the_gap_is_in_frames_of_the_video_or_of_the_rate_that_the_times_show():
    at_50 = cue(20, 1000), cue(1040, 2060)

    assert broken(*at_50) == []
    assert broken(*at_50, frame_rate=Fraction(25)) == [(2, "gap")]
    assert broken(cue(3, 1001), cue(1041, 2007)) == [(2, "gap")]


def test_a_gap_left_open_matters_only_where_the_preset_says_so():
    cues = cue(0, 1000), cue(1300, 3000), cue(3500, 5000)

    assert broken(*cues) == []
    assert broken(*cues, rules=Rules(report_short_gaps=True)) == [(2, "short-gap")]


def test_times_in_hundredths_get_their_rounding():
    assert broken(cue(0, 830), precision_ms=10) == []
    assert broken(cue(0, 820), precision_ms=10) == [(1, "min-duration")]


@pytest.mark.parametrize(
    ("start_ms", "end_ms", "passes"),
    [(10_000, 12_000, True), (10_200, 12_000, False), (9800, 12_000, False), (9400, 12_000, True),
     (8000, 9920, True), (8000, 10_000, False), (8000, 9700, False), (8000, 10_600, True)],
)  # fmt: skip
def test_shot_rules(start_ms, end_ms, passes):
    found = broken(cue(start_ms, end_ms), rules=Rules(shot_changes=True), frame_rate=Fraction(25), shots_ms=[10_000])

    assert found == ([] if passes else [(1, "shot-change")])
