"""Where cues break the rules."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction

from wordcue.captions.frames import ASSUMED_RATE, SLOWEST_GRID, USUAL_RATES, Frames
from wordcue.captions.rules import Rules
from wordcue.core.model import join_words
from wordcue.core.notices import clock
from wordcue.core.track import Cue
from wordcue.text.width import width

Found = Iterator[tuple[str, str]]  # the rule and the message


@dataclass(frozen=True, slots=True)
class Breach:
    cue: int  # from 1
    time_ms: int
    rule: str
    message: str


def check(
    cues: Sequence[Cue],
    rules: Rules,
    *,
    frame_rate: Fraction | None = None,
    shots_ms: Sequence[int] | None = None,
    precision_ms: int = 1,
) -> list[Breach]:
    """Every breach, in the cues' order. `precision_ms` is the step in which their file states times."""
    frames = Frames(rules, frame_rate if frame_rate or shots_ms else _likely_rate(cues, precision_ms), shots_ms)
    gap_ms = frames.gap / frames.per_ms
    # Without the video, a gap that would be closed at any rate counts as closed.
    closed_ms = gap_ms if frame_rate else max(gap_ms, 1000 * rules.min_gap_frames / SLOWEST_GRID)
    slack_ms = precision_ms - 1
    breaches = []
    last_to_end = 0
    for index, cue in enumerate(cues):
        found = [*_check_text(cue, rules), *_check_duration(cue, rules, slack_ms)]
        if index and cue.start_ms < cues[index - 1].start_ms:
            found.append(("order", f"starts before cue {index}"))
            last_to_end = index
        elif index:
            found += _check_gap(cues[last_to_end], last_to_end + 1, cue, rules, (gap_ms, closed_ms), precision_ms)
        if frames.cuts:
            runs_on = index + 1 < len(cues) and cues[index + 1].start_ms - cue.end_ms < closed_ms + precision_ms
            found += _check_cuts(cue, frames, slack_ms, runs_on=runs_on)
        breaches += [Breach(index + 1, cue.start_ms, rule, message) for rule, message in found]
        if cue.end_ms >= cues[last_to_end].end_ms:
            last_to_end = index
    return breaches


def _likely_rate(cues: Sequence[Cue], precision_ms: int) -> Fraction:
    """The first usual rate whose frames all the times fall on."""
    under_ms, over_ms = max(precision_ms - 0.4, 1), precision_ms / 2 + 0.5  # writers round, or round down
    for rate in USUAL_RATES:
        frame_ms = float(1000 / rate)
        times_ms = (time_ms for cue in cues for time_ms in (cue.start_ms, cue.end_ms))
        if all((time_ms + under_ms) % frame_ms <= under_ms + over_ms for time_ms in times_ms):
            return rate
    return Fraction(ASSUMED_RATE)


def _count_words(cue: Cue) -> int:
    return sum(any(map(str.isalnum, text)) for text in cue.text.split())


def _check_text(cue: Cue, rules: Rules) -> Found:
    if not cue.lines:
        yield "empty", "has no text"
    if len(cue.lines) > rules.max_lines:
        yield "lines", f"{len(cue.lines)} lines; the limit is {rules.max_lines}"
    for number, line in enumerate(map(join_words, cue.lines), 1):
        if (length := width(line)) > rules.max_line_length:
            unit = "characters long" if length <= len(line) else "columns wide"
            yield "line-length", f"line {number} is {length} {unit}; the limit is {rules.max_line_length}"
    if rules.max_words and (words := _count_words(cue)) > rules.max_words:
        yield "words", f"{words} words; the limit is {rules.max_words}"


def _check_duration(cue: Cue, rules: Rules, slack_ms: int) -> Found:
    shown_ms = cue.end_ms - cue.start_ms
    if shown_ms <= 0:
        yield "order", "ends before it starts" if shown_ms else "ends as it starts"
        return
    if shown_ms + slack_ms < rules.min_duration_ms:
        yield "min-duration", f"shown for {shown_ms / 1000:.3f} s; the minimum is {rules.min_duration_ms / 1000:g} s"
    if shown_ms - slack_ms > rules.max_duration_ms:
        yield "max-duration", f"shown for {shown_ms / 1000:.3f} s; the limit is {rules.max_duration_ms / 1000:g} s"
    seconds = (shown_ms + slack_ms + 1) / 1000  # both ends were rounded
    length = sum(width(join_words(line)) for line in cue.lines)
    if rules.max_cps and length > rules.max_cps * seconds:
        unit = "characters" if length <= len(cue.text) else "columns"
        yield "reading-speed", f"{1000 * length / shown_ms:.1f} {unit} a second; the limit is {rules.max_cps:g}"
    elif rules.max_wpm and 60 * (words := _count_words(cue)) > rules.max_wpm * seconds:
        yield "reading-speed", f"{60_000 * words / shown_ms:.0f} words a minute; the limit is {rules.max_wpm:g}"


def _check_gap(
    before: Cue, number: int, cue: Cue, rules: Rules, closed_range_ms: tuple[float, float], precision_ms: int
) -> Found:
    gap_ms = cue.start_ms - before.end_ms
    least_ms, closed_ms = closed_range_ms
    if gap_ms < 0:
        yield "overlap", f"overlaps cue {number} by {min(-gap_ms, max(cue.end_ms - cue.start_ms, 0))} ms"
    elif gap_ms + precision_ms <= least_ms:
        yield "gap", f"{gap_ms} ms after cue {number}; the minimum is {rules.min_gap_frames} frames ({least_ms:.0f} ms)"
    elif rules.report_short_gaps and closed_ms + precision_ms <= gap_ms <= rules.close_gaps_ms - precision_ms:
        can_close = cue.start_ms - least_ms - before.start_ms + precision_ms <= rules.max_duration_ms
        if can_close:
            advice = f"close it to {rules.min_gap_frames} frames or leave {rules.close_gaps_ms} ms"
            yield "short-gap", f"{gap_ms} ms after cue {number}; {advice}"


def _check_cuts(cue: Cue, frames: Frames, slack_ms: int, *, runs_on: bool) -> Found:
    for verb, time_ms, allowed in (("starts", cue.start_ms, frames.may_start), ("ends", cue.end_ms, frames.may_end)):
        if verb == "ends" and runs_on:  # then the next cue's start decides
            continue
        if not any(allowed(frames.nearest(time_ms + error_ms)) for error_ms in (0, -slack_ms / 2, slack_ms)):
            frame = frames.nearest(time_ms)
            cut_ms = frames.to_ms(min(frames.cuts_near(frame), key=lambda cut: abs(cut - frame)))
            offset_ms = frames.to_ms(frame) - cut_ms
            where = f"{abs(offset_ms)} ms {'before' if offset_ms < 0 else 'after'}" if offset_ms else "on"
            place = "on it" if verb == "starts" else f"{frames.to_ms(frames.gap)} ms before it"
            yield "shot-change", f"{verb} {where} the cut at {clock(cut_ms)}; put it {place}, or half a second clear"
