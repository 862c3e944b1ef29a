"""When each cue comes and goes, in frames."""

from collections.abc import Iterator, Sequence

from wordcue.captions.borrowing import Leeway, Spoken, borrow_time
from wordcue.captions.frames import Frames
from wordcue.captions.rules import Rules

# A cue that would otherwise flash may come this much before its speech, or keep the next one waiting this long.
MAX_LEAD_MS = 500
MAX_LAG_MS = 250
# So may one that is too fast, where reading speed is strict. Elsewhere it may move by as little as nobody notices.
STRICT_LEEWAY = Leeway(MAX_LEAD_MS, MAX_LAG_MS)
USUAL_LEEWAY = Leeway(85, 85)
ENDLESS = 1 << 60


def leeway(rules: Rules) -> Leeway:
    return STRICT_LEEWAY if rules.strict_speed else USUAL_LEEWAY


def time_cues(cues: Sequence[Spoken], frames: Frames, rules: Rules, media_end: int) -> Iterator[tuple[int, int]]:
    starts = _starts(cues, frames)
    # The media's end stands in for the cue after the last.
    starts.append(max(media_end, starts[-1] + frames.shortest) + frames.gap)
    for index in range(len(cues)):
        if starts[index + 1] - frames.gap - starts[index] < frames.min_duration:
            _make_room(index, starts, cues, frames)
    if rules.max_cps or rules.max_wpm:
        borrow_time(starts, cues, frames, leeway(rules))
    linger = frames.nearest(rules.linger_ms)
    for index, cue in enumerate(cues):
        start, latest = starts[index], starts[index + 1] - frames.gap
        end = max(cue.end + linger, start + max(cue.reading, frames.min_duration))
        is_last = index == len(cues) - 1
        if is_last:
            latest = max(latest, start + frames.min_duration)
        window = _Window(start, latest, 0 if is_last else frames.close_gaps, frames)
        end = window.settle(end, cue.end)
        yield start, _clear_of_cuts(end, cue, window, frames) if frames.cuts else end


class _Window:
    """The ends that a cue may have. None leaves a gap so short that it flickers."""

    def __init__(self, start: int, latest: int, close_gaps: int, frames: Frames) -> None:
        self.start = start
        self.earliest = min(start + frames.min_duration, latest)
        self.latest = min(latest, start + frames.max_duration)
        self.closed = latest if close_gaps else None
        self.last_open = latest + frames.gap - close_gaps

    def allows(self, end: int) -> bool:
        return self.earliest <= end <= self.latest and (end <= self.last_open or end == self.closed)

    def settle(self, wanted: int, speech_end: int) -> int:
        end = min(wanted, self.latest)
        if self.allows(end):
            return end
        if self.closed != self.latest and self.last_open >= max(self.earliest, min(speech_end, end)):
            return self.last_open  # closing the gap would keep the cue up too long
        return self.latest


def _starts(cues: Sequence[Spoken], frames: Frames) -> list[int]:
    starts: list[int] = []
    room = frames.min_duration + frames.gap
    previous = -ENDLESS
    for index, cue in enumerate(cues):
        start = cue.start
        if frames.cuts and not frames.may_start(start):
            following = [*frames.starts_for(cues[index + 1].start), ENDLESS][0] if index + 1 < len(cues) else ENDLESS
            options = (frame for frame in frames.starts_for(start) if previous + room <= frame <= following - room)
            start = next(options, start)
        previous = max(start, previous + frames.shortest + frames.gap)
        starts.append(previous)
    return starts


def _make_room(index: int, starts: list[int], cues: Sequence[Spoken], frames: Frames) -> None:
    """Start a brief cue in the silence before it, or else the next one a little late, if that saves it."""
    room = frames.min_duration + frames.gap
    earliest = max(cues[index].start - frames.nearest(MAX_LEAD_MS), 0)
    if index:
        earliest = max(earliest, cues[index - 1].end + frames.gap, starts[index - 1] + room)
    latest = starts[index + 1]
    if index + 1 < len(cues):
        latest = max(latest, min(cues[index + 1].start + frames.nearest(MAX_LAG_MS), starts[index + 2] - room))
    earliest = min(earliest, starts[index])
    for start in range(max(starts[index + 1] - room, earliest), min(latest - room, starts[index]) + 1):
        following = max(start + room, starts[index + 1])
        if frames.may_start(start) and (following == starts[index + 1] or frames.may_start(following)):
            starts[index : index + 2] = start, following
            return


def _clear_of_cuts(end: int, cue: Spoken, window: _Window, frames: Frames) -> int:
    """The end nearest to `end` that the cuts allow. A cue doesn't linger over a cut once it has been read."""
    zone = frames.cut_zone
    cuts = frames.cuts_between(min(cue.end, end) - 2 * zone, end + 2 * zone)
    if not cuts:
        return end
    before_cuts = [cut - frames.gap for cut in cuts]
    options = [end, window.latest, *before_cuts, *(cut + side for cut in cuts for side in (-zone, zone))]
    read = min(window.start + cue.reading, window.latest)

    def cost(option: int) -> tuple[bool, bool, float]:
        cuts_speech = cue.end - option > 2 * zone // 3 + frames.gap and option < window.latest
        lingers = any(cue.end <= cut <= option - frames.gap for cut in cuts)
        on_cut = option in before_cuts and abs(option - min(max(option, cue.end), end)) <= zone
        return option < read, cuts_speech, abs(option - end) + zone * (2 * lingers - 2 * on_cut)

    allowed = [
        option for option in options if window.allows(option) and (option == window.closed or frames.may_end(option))
    ]
    return min(allowed, key=cost, default=end)
