from dataclasses import replace
from fractions import Fraction

import pytest

from wordcue.captions.check import check, speed_notices
from wordcue.captions.rules import Rules
from wordcue.core.model import Speaker, Word
from wordcue.core.track import Cue, Placement, Track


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


def test_cues_in_other_parts_of_the_picture_and_signs_may_overlap():
    for apart in ({"placement": Placement("top")}, {"kind": "sign"}):
        assert broken(cue(0, 3000), replace(cue(1000, 2000), **apart), cue(2900, 4000)) == [(3, "overlap")]


@pytest.mark.parametrize(
    ("text", "rule"),
    [
        ("-Tea?\n-Yes.", None),
        ("- When?\n- 2019.", None),
        ("-When?\n-2019.", None),
        ("-5 at night.", None),
        ("He's in - in a bad mood\n– as ever.", None),
        ("ANNA: Tea?\nBOB: Yes.", None),
        ("-Tea? -Yes.", "dialogue"),
        ("Tea? - Yes.", "dialogue"),
        ("-Tea?", "dialogue"),
        ("Tea?\n-Yes.", "dialogue"),
        ("-Tea?\n-Yes.\n-No.", "speakers"),
        ("[door (far off) slams]", None),
        ("a) this :) or （that)", None),
        ("[door slams", "brackets"),
        ("door slams)", "brackets"),
        ("♪ La la\nla la ♪", None),
        ("♪", None),
        ("♪ [jazz]", None),
        ("♪ La la", "music-note"),
        ("caf\ufffd", "characters"),
    ],
)
def test_dialogue_and_marks(text, rule):
    assert broken(cue(0, 3000, text), rules=Rules(max_lines=3)) == ([(1, rule)] if rule else [])


def test_a_pair_of_marks_may_close_in_the_next_cue():
    assert broken(cue(0, 1000, "♪ La (la"), cue(2000, 3000, "la) la ♪")) == []


def test_the_style_of_dash_matters_only_where_the_preset_says_so():
    spaced, second_only = cue(0, 3000, "- Tea?\n- Yes."), cue(0, 3000, "Tea?\n-Yes.")

    assert broken(spaced, rules=Rules(report_dash_style=True)) == [(1, "dialogue")]
    assert broken(spaced, rules=Rules(report_dash_style=True, dialogue_dash="- ")) == []
    assert broken(second_only, rules=Rules(report_dash_style=True, dash_first_line=False)) == []
    assert broken(spaced, rules=Rules(dialogue_dash="")) == [(1, "speakers")]


def test_two_voices_need_a_line_each_and_a_dash():
    anna, bob = Word("Tea?", 0, 1, speaker="a"), Word("Yes.", 1, 2, speaker="b")

    for lines in (((anna, bob),), ((anna,), (bob,))):
        assert broken(Cue(0, 2000, lines)) == [(1, "dialogue")]


def test_characters_that_the_format_lacks_are_named():
    (breach,) = check([cue(0, 2000, "5 € or 5 €")], Rules(), lacks=lambda text: "".join(c for c in text if c == "€"))

    assert (breach.rule, breach.message) == ("characters", "the format can't carry €")


def test_a_label_and_a_figure_do_not_break_the_word_limit():
    assert broken(cue(0, 1000, "SPEAKER 1: Hi."), cue(2000, 3000, "$4.5 million"), rules=Rules(max_words=1)) == []


def test_a_label_counts_towards_the_need_to_condense():
    cues = (Cue(0, 1000, ((Word("x" * 18, 0, 1000, speaker="1"),),)),)

    assert not speed_notices(Track(cues), Rules())
    assert speed_notices(Track(cues, speakers=(Speaker("1", "Anna"),)), Rules())


def test_cues_that_need_condensing_are_counted():
    track = Track((cue(0, 1000, "x" * 20), cue(2000, 3000, "x" * 21)))

    (notice,) = speed_notices(track, Rules())

    assert notice.startswith("1 of 2 cues needs condensing") and notice.spans_ms == ((2000, 3000),)
    assert speed_notices(track, Rules(max_cps=21)) == ()
