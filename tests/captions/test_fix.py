from dataclasses import replace
from fractions import Fraction
from itertools import islice
from random import Random

import pytest

from tests.captions.test_properties import VOCABULARY
from wordcue.captions.check import check
from wordcue.captions.fix import fix
from wordcue.captions.presets import load_preset, preset_names
from wordcue.captions.rules import Rules
from wordcue.core.styling import Run, TextStyle
from wordcue.core.track import Cue, Placement, Track
from wordcue.text.words import split_words
from wordcue.timing.spreading import spread

LONG = "When the morning came, the whole village had gone, and nobody knew where."


def cue(start_ms, end_ms, text="Hello.", **fields):
    rows = [split_words(line) for line in text.splitlines()]
    words = iter(spread([word for row in rows for word in row], start_ms, end_ms))
    return Cue(start_ms, end_ms, tuple(tuple(islice(words, len(row))) for row in rows), **fields)


def fixed(*cues, rules=None, **video):
    return [(each.start_ms, each.end_ms, each.text) for each in fix(Track(cues, "en"), rules or Rules(), **video).cues]


def spans(*cues, **options):
    return [(start_ms, end_ms) for start_ms, end_ms, _ in fixed(*cues, **options)]


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ([(1007, 3500), (3003, 5000)], [(1007, 2920), (3003, 5000)]),  # an overlap
        ([(1007, 3003), (3003, 5000)], [(1007, 2920), (3003, 5000)]),  # no gap
        ([(1007, 1200)], [(1007, 1840)]),  # a flash
        ([(1007, 20_000)], [(1007, 8007)]),
        ([(1007, 900)], [(1007, 1840)]),
        ([(1007, 1400), (1503, 4000)], [(587, 1420), (1503, 4000)]),  # a flash starts in the silence before it
        ([(1000, 3000), (3000, 5040)], [(1000, 2920), (3000, 5040)]),  # times on 25 frames a second stay on them
    ],
)
def test_times_change_as_little_as_they_can(before, after):
    assert spans(*(cue(*span) for span in before)) == after


def test_a_fast_cue_takes_the_time_that_is_free():
    assert spans(cue(1007, 2000, "x" * 40), cue(9000, 10_000))[0] == (1007, 3007)
    assert spans(cue(1007, 2000, "x" * 42), cue(2303, 3136), cue(3220, 4053))[0] == (1007, 2220)


def test_a_short_gap_is_closed_where_the_preset_minds_it():
    cues = cue(1000, 3000), cue(3250, 5000)

    assert spans(*cues) == [(1000, 3000), (3250, 5000)]
    assert spans(*cues, rules=Rules(report_short_gaps=True))[0] == (1000, 3167)


def test_cues_move_to_the_cuts():
    video = {"rules": Rules(shot_changes=True), "frame_rate": Fraction(25), "shots_ms": [10_000, 13_000]}

    assert spans(cue(10_200, 12_800), **video) == [(10_000, 12_920)]


def test_cues_that_come_together_take_turns_unless_they_stand_apart():
    assert spans(cue(1007, 5001, "Who is it?"), cue(1007, 5001, "Only me...")) == [(1007, 2920), (3003, 5001)]
    for apart in ({"placement": Placement("top")}, {"kind": "sign"}):
        assert spans(cue(1000, 5000), cue(1000, 5000, **apart)) == [(1000, 5000)] * 2


@pytest.mark.parametrize(
    ("text", "lines"),
    [
        (LONG[:49] + ".", "When the morning came,\nthe whole village had gone."),
        ("One,\ntwo\nand three.", "One, two and three."),
        ("- Tea? - Yes, please.", "- Tea?\n- Yes, please."),
        ("-Will you\nhave tea?\n-Yes.", "-Will you have tea?\n-Yes."),
        ("今日は\n天気が\n良い。", "今日は天気が良い。"),
        ("It is\nfine as it is.", "It is\nfine as it is."),
    ],
)
def test_lines_are_broken_again(text, lines):
    assert fixed(cue(1000, 5000, text)) == [(1000, 5000, lines)]


def test_a_cue_that_holds_too_much_is_split_and_keeps_its_look():
    italic = TextStyle(italic=True)
    whole = cue(1000, 8000, f"The river rose all night. {LONG}", id="intro", placement=Placement("top"))
    words = tuple(replace(word, runs=(Run(0, len(word.text), italic),)) for word in whole.words)

    pieces = fix(Track((replace(whole, lines=(words,)),), "en"), Rules()).cues

    assert tuple(word for piece in pieces for word in piece.words) == words
    assert [(piece.id, piece.placement) for piece in pieces] == [("intro", Placement("top")), (None, Placement("top"))]
    assert (pieces[0].start_ms, pieces[1].end_ms, check(pieces, Rules())) == (1000, 8000, [])


@pytest.mark.parametrize("dash", ["-", "- ", "– "])
@pytest.mark.parametrize("reply", ["Fine.", "20 of them, or so I was told by the man at the gate."])
def test_an_exchange_that_is_split_leaves_no_lone_dash(dash, reply):
    pieces = fix(Track((cue(1000, 11_000, f"{dash}{LONG}\n{dash}{reply}"),), "en"), Rules()).cues

    assert len(pieces) > 1
    assert [breach for breach in check(pieces, Rules()) if breach.rule == "dialogue"] == []
    assert all(piece.text.count(dash) in (0, 2) for piece in pieces)
    assert " ".join(piece.text for piece in pieces).replace(dash, "").split() == f"{LONG} {reply}".split()


def test_a_cue_that_stays_too_long_is_split_if_its_words_could_fill_the_time():
    text = "When the morning came, the village\nhad gone, and nobody knew where."

    assert len(fixed(cue(1000, 11_000, text))) == 2
    assert fixed(cue(1000, 8500, text)) == [(1000, 8000, text)]


def careless_track(random):
    step_ms = random.choice([1, 10, 40])
    cues, now_ms = [], random.randrange(2000)
    for _ in range(random.randrange(1, 25)):
        lines = [
            " ".join(random.choices([*VOCABULARY, "-Well", "-Yes."], k=random.randint(1, 9)))
            for _ in range(random.choice([1, 1, 2, 3]))
        ]
        end_ms = (
            now_ms + random.choice([-300, 0, 200, 700, 1500, 2500, 2500, 4000, 4000, 12_000]) + random.randrange(99)
        )
        cues.append(cue(now_ms // step_ms * step_ms, max(end_ms, 0) // step_ms * step_ms, "\n".join(lines)))
        now_ms = max(now_ms, end_ms + random.choice([-4000, -300, 0, 0, 30, 84, 300, 700, 3000]))
    video = {"precision_ms": 10 if step_ms == 10 else 1}
    if random.random() < 0.5:
        shots_ms = sorted(random.sample(range(now_ms + 1), now_ms // 4000))
        video |= {"frame_rate": random.choice([Fraction(25), Fraction(30000, 1001)]), "shots_ms": shots_ms}
    return Track(tuple(cues), "en"), video


def without_dashes(track):
    return [replace(word, text=word.text.removeprefix("-")) for each in track.cues for word in each.words]


@pytest.mark.parametrize("preset", preset_names())
def test_no_word_changes_and_a_second_run_changes_nothing(preset):
    rules = load_preset(preset).rules
    for seed in range(12):
        track, video = careless_track(Random(f"{preset} {seed}"))

        once = fix(track, rules, **video)
        read_again = replace(once, cues=tuple(cue(each.start_ms, each.end_ms, each.text) for each in once.cues))

        assert without_dashes(once) == without_dashes(track)
        assert fix(read_again, rules, **video) == read_again
