from fractions import Fraction

import pytest

from wordcue.captions.rules import Rules
from wordcue.captions.segmenter import segment
from wordcue.core.model import Picture, Transcript, Word

CUT = 240  # at 24 frames a second


def times(*cues, duration_ms=None, **rules):
    words = tuple(Word(text, start_ms, end_ms, ends_cue=True) for text, start_ms, end_ms in cues)
    return [(cue.start_ms, cue.end_ms) for cue in segment(Transcript(words, "en", duration_ms), Rules(**rules))]


def frames(*spans, cuts=(CUT,)):
    words = tuple(Word("Yes.", round(start * 1000 / 24), round(end * 1000 / 24), ends_cue=True) for start, end in spans)
    shots_ms = tuple(round(cut * 1000 / 24) for cut in cuts)
    cues = segment(Transcript(words, "en", None, Picture(16, 9, Fraction(24)), shots_ms), Rules(shot_changes=True))
    return [(round(cue.start_ms * 24 / 1000), round(cue.end_ms * 24 / 1000)) for cue in cues]


def test_a_cue_comes_with_its_first_word_and_lingers():
    assert times(("Hello.", 1000, 2000)) == [(1000, 2500)]


def test_a_cue_is_held_for_the_minimum_duration_and_for_reading():
    assert times(("No.", 1000, 1100), ("x" * 40, 5000, 5500)) == [(1000, 1833), (5000, 7000)]


def test_words_a_minute_hold_a_cue_too():
    assert times(("a b c d e f", 0, 600), max_wpm=180) == [(0, 2000)]


def test_a_short_gap_is_closed_and_a_long_one_is_left():
    shown = times(("One.", 0, 1000), ("Two.", 1900, 3000), ("Three.", 4000, 5000))

    assert shown == [(0, 1816), (1900, 3500), (4000, 5500)]


def test_a_gap_that_cannot_be_closed_is_left_wide_enough():
    assert times(("Looong.", 0, 6600), ("Next.", 7300, 8300))[0] == (0, 6800)


def test_a_very_long_word_is_shown_for_the_maximum():
    assert times(("Aaah.", 0, 30_000)) == [(0, 7000)]


def test_the_last_cue_stops_with_the_media():
    assert times(("Goodbye.", 1000, 2000), duration_ms=2100) == [(1000, 2100)]


def test_a_last_cue_that_would_flash_comes_early_rather_than_outlast_the_media():
    assert times(("Bye.", 1500, 2000), duration_ms=2100) == [(1267, 2100)]


def test_a_brief_script_line_borrows_a_little_from_the_next():
    shown = times(("First.", 0, 1916), ("Go.", 2000, 2750), ("Third.", 2750, 5000))

    assert shown[1:] == [(2000, 2833), (2917, 5500)]


@pytest.mark.parametrize(("speech", "start"), [(-13, -13), (-11, -12), (-9, -12), (-8, 0), (-1, 0), (11, 0), (13, 13)])
def test_a_start_near_a_cut(speech, start):
    assert frames((CUT + speech, CUT + 60))[0][0] == CUT + start


@pytest.mark.parametrize(("speech", "end"), [(-40, -28), (-20, -2), (-10, -2), (0, -2), (5, -2), (11, 23), (30, 42)])
def test_an_end_near_a_cut(speech, end):
    assert frames((CUT - 100, CUT + speech))[0][1] == CUT + end


def test_cues_either_side_of_a_cut_meet_there():
    assert frames((CUT - 60, CUT - 5), (CUT + 4, CUT + 60)) == [(CUT - 60, CUT - 2), (CUT, CUT + 72)]


def test_a_cue_does_not_flash_to_end_at_a_cut():
    start, end = frames((CUT - 14, CUT - 4))[0]

    assert (start, end) == (CUT - 14, CUT + 12)
