"""Where cues break the rules."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction

from wordcue.captions import text_rules
from wordcue.captions.rules import Rules, count_words
from wordcue.captions.speakers import with_labels
from wordcue.captions.text_rules import Found
from wordcue.captions.time_rules import TimeRules, columns, lanes
from wordcue.core.notices import Notice, clock
from wordcue.core.track import Cue, Track

TIMES_NAMED = 3


@dataclass(frozen=True, slots=True)
class Breach:
    cue: int  # from 1
    time_ms: int
    rule: str  # such as "line-length"; docs/subtitles.md lists them
    message: str


def check(
    cues: Sequence[Cue],
    rules: Rules,
    *,
    frame_rate: Fraction | None = None,
    shots_ms: Sequence[int] | None = None,
    precision_ms: int = 1,
    lacks: Callable[[str], str] | None = None,
) -> list[Breach]:
    """Every breach, in the cues' order. A cue is judged with its neighbours alone, so a few can be checked at a time.

    `precision_ms` is the step in which their file states times. `lacks` gives the characters of a text that the
    format to be delivered can't carry.
    """
    times = TimeRules(cues, rules, frame_rate, shots_ms, precision_ms)
    breaches = [
        Breach(number, cue.start_ms, rule, message)
        for number, cue in enumerate(cues, 1)
        for rule, message in (*text_rules.size_breaches(cue, rules), *text_rules.character_breaches(cue.text, lacks))
    ]
    for lane in lanes(cues):
        texts = ["", *(cues[index].text for index in lane), ""]
        for place, (index, in_time) in enumerate(zip(lane, _check_times(cues, lane, times), strict=True)):
            cue = cues[index]
            neighbours = [cues[other] for other in lane[max(place - 1, 0) : place + 2] if other != index]
            found = [
                *text_rules.turn_breaches(cue, rules),
                *text_rules.dash_breaches(cue, neighbours, rules),
                *text_rules.pair_breaches(*texts[place : place + 3]),
                *in_time,
            ]
            breaches += [Breach(index + 1, cue.start_ms, rule, message) for rule, message in found]
    return sorted(breaches, key=lambda breach: breach.cue)


def speed_notices(track: Track, rules: Rules) -> tuple[Notice, ...]:
    """For cues that have had all the time there is: how many are still too fast to read, with their labels."""
    times = TimeRules((), rules)
    spans_ms = [
        (cue.start_ms, cue.end_ms)
        for cue in (with_labels(track).cues if rules.max_cps or rules.max_wpm else ())
        if "reading-speed" in times.duration_rules(cue.end_ms - cue.start_ms, times.reading_ms(cue))
    ]
    if not spans_ms:
        return ()
    limits = {"characters a second": rules.max_cps, "words a minute": rules.max_wpm}
    limit = " or ".join(f"{most:g} {unit}" for unit, most in limits.items() if most)
    places = ", ".join(clock(start_ms) for start_ms, _ in spans_ms[:TIMES_NAMED])
    message = (
        f"{len(spans_ms)} of {len(track.cues)} cues {'needs' if len(spans_ms) == 1 else 'need'} condensing: the speech "
        f"is over {limit} at {places}{' and later. `wordcue check` lists them' * (len(spans_ms) > TIMES_NAMED)}."
    )
    return (Notice(message, "speed", spans_ms),)


def _check_times(cues: Sequence[Cue], lane: list[int], times: TimeRules) -> Iterator[list[tuple[str, str]]]:
    last_to_end = lane[0]
    for place, index in enumerate(lane):
        cue = cues[index]
        found = list(_check_duration(cue, times))
        if place and cue.start_ms < cues[lane[place - 1]].start_ms:
            found.append(("order", f"starts before cue {lane[place - 1] + 1}"))
            last_to_end = index
        elif place:
            found += _check_gap(cues[last_to_end], last_to_end + 1, cue, times)
        if not times.may_start(cue.start_ms):
            found.append(_near_cut("starts", cue.start_ms, times))
        if not times.may_end(cue.end_ms, cues[lane[place + 1]].start_ms if place + 1 < len(lane) else None):
            found.append(_near_cut("ends", cue.end_ms, times))
        yield found
        if cue.end_ms >= cues[last_to_end].end_ms:
            last_to_end = index


def _check_duration(cue: Cue, times: TimeRules) -> Found:
    shown_ms, rules = cue.end_ms - cue.start_ms, times.rules
    for rule in times.duration_rules(shown_ms, times.reading_ms(cue)):
        if rule == "order":
            yield rule, "ends before it starts" if shown_ms else "ends as it starts"
        elif rule == "min-duration":
            yield rule, f"shown for {shown_ms / 1000:.3f} s; the minimum is {rules.min_duration_ms / 1000:g} s"
        elif rule == "max-duration":
            yield rule, f"shown for {shown_ms / 1000:.3f} s; the limit is {rules.max_duration_ms / 1000:g} s"
        elif rules.max_cps and (speed := 1000 * columns(cue) / shown_ms) > rules.max_cps:
            unit = "characters" if columns(cue) <= len(cue.text) else "columns"
            yield rule, f"{speed:.1f} {unit} a second; the limit is {rules.max_cps:g}"
        else:
            yield (
                rule,
                f"{60_000 * count_words(cue.text) / shown_ms:.0f} words a minute; the limit is {rules.max_wpm:g}",
            )


def _check_gap(before: Cue, number: int, cue: Cue, times: TimeRules) -> Found:
    gap_ms, rules = cue.start_ms - before.end_ms, times.rules
    rule = times.gap_rule(before.start_ms, before.end_ms, cue.start_ms)
    if rule == "overlap":
        yield rule, f"overlaps cue {number} by {min(-gap_ms, max(cue.end_ms - cue.start_ms, 0))} ms"
    elif rule == "gap":
        least = f"{rules.min_gap_frames} frames ({times.gap_ms:.0f} ms)"
        yield rule, f"{gap_ms} ms after cue {number}; the minimum is {least}"
    elif rule:
        advice = f"close it to {rules.min_gap_frames} frames or leave {rules.close_gaps_ms} ms"
        yield rule, f"{gap_ms} ms after cue {number}; {advice}"


def _near_cut(verb: str, time_ms: int, times: TimeRules) -> tuple[str, str]:
    frames = times.frames
    frame = frames.nearest(time_ms)
    cut_ms = frames.to_ms(min(frames.cuts_near(frame), key=lambda cut: abs(cut - frame)))
    offset_ms = frames.to_ms(frame) - cut_ms
    where = f"{abs(offset_ms)} ms {'before' if offset_ms < 0 else 'after'}" if offset_ms else "on"
    place = "on it" if verb == "starts" else f"{frames.to_ms(frames.gap)} ms before it"
    return "shot-change", f"{verb} {where} the cut at {clock(cut_ms)}; put it {place}, or half a second clear"
