"""Mending the breaches that need no rewriting. Only times and breaks change, and only where a rule is broken."""

from collections.abc import Sequence
from dataclasses import replace
from fractions import Fraction

from wordcue.captions.fix_breaks import rebroken
from wordcue.captions.fix_times import Retimer
from wordcue.captions.rules import Rules
from wordcue.captions.time_rules import TimeRules, lanes
from wordcue.core.track import Cue, Track

MOST_PASSES = 12  # each change mends a breach, so two or three settle it


def fix(
    track: Track,
    rules: Rules,
    *,
    frame_rate: Fraction | None = None,
    shots_ms: Sequence[int] | None = None,
    precision_ms: int = 1,
    one_at_a_time: bool = False,
) -> Track:
    """The same words in the same order, with their styles. The arguments are those of `check`.

    A cue that needed nothing is the same object as before. Fixing the result again changes nothing. With
    `one_at_a_time`, cues take turns even where they stand in different parts of the picture.
    """
    cues = track.cues
    for _ in range(MOST_PASSES):
        times = TimeRules(cues, rules, frame_rate, shots_ms, precision_ms)
        pieces: list[Sequence[Cue]] = [(cue,) for cue in cues]
        for lane in [list(range(len(cues)))] if one_at_a_time and cues else lanes(cues):
            lane.sort(key=lambda index: cues[index].start_ms)  # the file's order stays: it may show a mistyped time
            mended = _mend_lane([cues[index] for index in lane], track.language, times)
            for index, made in zip(lane, mended, strict=True):
                pieces[index] = made
        before, cues = cues, tuple(cue for made in pieces for cue in made)
        if cues == before:
            break
    return replace(track, cues=cues)


def _mend_lane(cues: list[Cue], language: str | None, times: TimeRules) -> list[list[Cue]]:
    """What becomes of each cue."""
    retimer = Retimer(times)
    pieces = rebroken(retimer.in_turn(cues), language, retimer)
    retimed = iter(retimer.retimed([cue for made in pieces for cue in made]))
    return [[next(retimed) for _ in made] for made in pieces]
