from wordcue.captions.borrowing import Leeway, Spoken, borrow_time
from wordcue.captions.frames import Frames
from wordcue.captions.rules import Rules

RULES = Rules(min_gap_frames=0, shot_changes=True)


def starts_for(*cues, shots_ms=()):
    """Each cue is the start and end of its speech, and its reading time."""
    starts = [cue[0] for cue in cues] + [cues[-1][1]]
    borrow_time(starts, [Spoken(*cue) for cue in cues], Frames(RULES, None, shots_ms), Leeway(500, 250))
    return starts[:-1]


def test_a_fast_cue_takes_the_silence_before_it_first():
    assert starts_for((1000, 3000, 2400), (3000, 6000, 1000)) == [600, 3000]


def test_time_is_passed_along_from_a_cue_that_can_spare_it():
    assert starts_for((0, 2000, 2200), (2000, 4000, 2000), (4000, 7000, 1000)) == [0, 2200, 4200]


def test_nothing_moves_where_it_would_not_be_enough_or_would_cost_another_cue():
    assert starts_for((0, 2000, 2300), (2000, 5000, 1000)) == [0, 2000]
    assert starts_for((0, 2000, 2200), (2000, 4000, 2000)) == [0, 2000]


def test_a_cue_on_a_cut_stays_there():
    assert starts_for((1000, 3000, 2200), (3000, 6000, 1000), shots_ms=[1000]) == [1000, 3200]
