"""Words into cues: one shortest-path search weighs sense, line shape, pauses, reading speed, duration and cuts.

Every run of words that could be a cue gets a cost, in NumPy tables a block at a time. A cue holds a bounded number of
words, so time and memory are linear in the transcript.
"""

from collections.abc import Sequence
from itertools import pairwise

import numpy as np

from wordcue.captions.cue_times import ENDLESS, Spoken, time_cues
from wordcue.captions.frames import Frames
from wordcue.captions.layout import Integers, Layout, ahead
from wordcue.captions.rules import Rules
from wordcue.captions.sense import read_sense
from wordcue.captions.speech_times import ordered_times, single_words
from wordcue.captions.weights import Costs
from wordcue.core.model import Transcript, Word
from wordcue.core.track import Cue
from wordcue.text.width import width

BLOCK_WORDS = 2048

# Costs, in the units of the learned ones.
PER_CUE = -1.1
PER_LINE = 0.45
PAUSE_MS = (80, 300, 1000)
PAUSE_COSTS = (0.0, -2.0, -6.0)  # for a cue break; a line break gets a share
PAUSE_LINE_SHARE = 0.3
FLASH = 60.0
TOO_FAST = 0.7
TOO_FAST_IF_STRICT = 6.0  # any more, and cues end inside phrases
TOO_FAST_PER_S = 1.5
AT_CUT = -2.5
OUT_OF_STEP_PER_S = 8.0  # a cut moves the cue break away from the speech
SCRIPT_LINE_SPLIT = 10_000.0


def segment(transcript: Transcript, rules: Rules) -> tuple[Cue, ...]:
    """Every word once and in order, in cues that never overlap and that keep to `rules` wherever they can."""
    words = single_words(transcript.words, transcript.language, rules.max_line_length)
    if not words:
        return ()
    frames = Frames(rules, transcript.picture.frame_rate if transcript.picture else None, transcript.shots_ms)
    search = _Search(words, transcript, rules, frames)
    chosen = search.best_cues()
    spoken = search.spoken([places[0] for places in chosen], [places[-1] for places in chosen])
    times = time_cues(spoken, frames, frames.nearest(rules.linger_ms), search.media_end)
    return tuple(
        Cue(frames.to_ms(start), frames.to_ms(end), tuple([tuple(words[a:b]) for a, b in pairwise(places)]))
        for places, (start, end) in zip(chosen, times, strict=True)
    )


class _Search:
    """Arrays with one entry more than there are words are indexed by place: place n is just before word n."""

    def __init__(self, words: Sequence[Word], transcript: Transcript, rules: Rules, frames: Frames) -> None:
        self.rules, self.frames = rules, frames
        self.sense = read_sense(words, transcript.language)
        self.spaces = np.array([not word.joined for word in words], np.int64)
        # A word wider than a line gets a line to itself.
        widths = np.clip([width(word.text) for word in words], 1, rules.max_line_length)
        self.columns = _running(widths + self.spaces)
        self.counted = _running(self.sense.counts)

        starts_ms, ends_ms = ordered_times(words)
        self.starts = np.floor(starts_ms * frames.per_ms + frames.per_ms / 2).astype(np.int64)
        self.ends = np.ceil(ends_ms * frames.per_ms - frames.per_ms / 2).astype(np.int64)
        self.media_end = ENDLESS
        if transcript.duration_ms is not None and transcript.duration_ms > starts_ms[-1]:
            self.media_end = int((transcript.duration_ms + 0.5) * frames.per_ms)
        self.ins = self.starts
        if frames.cuts:
            self.ins = np.array([[*frames.starts_for(start), start][0] for start in self.starts.tolist()])
        self.deadlines = np.append(self.ins - frames.gap, self.media_end)

        pauses_ms = np.append(starts_ms[1:] - ends_ms[:-1], 0)
        marked = np.array([word.ends_cue for word in words])
        scripted = bool(marked.any())
        silence = (pauses_ms > rules.max_pause_ms) & (self.sense.cue_break < FLASH)  # never before a closing mark
        self.reach = self._reach(marked if scripted else silence)
        pauses = np.interp(pauses_ms, PAUSE_MS, PAUSE_COSTS)
        cue_break = self.sense.cue_break + pauses + self._cut_costs() + (SCRIPT_LINE_SPLIT if scripted else PER_CUE)
        self.cue_break = _by_place(cue_break)
        self.line_break = _by_place(self.sense.line_break + PAUSE_LINE_SHARE * pauses + PER_LINE)

    def best_cues(self) -> list[list[int]]:
        """For each cue, the place where it starts and where each of its lines ends."""
        total = len(self.starts)
        best = np.zeros(total + 1 + self.reach.max())  # the cost of all from each place on
        cues: list[list[int]] = []
        blocks = []
        counts = [0] * total
        for first in reversed(range(0, total, BLOCK_WORDS)):
            size = min(BLOCK_WORDS, total - first)
            layout, costs = self._costs(first, size)
            reach = costs.shape[1]
            for start, row in zip(range(first + size - 1, first - 1, -1), costs[::-1], strict=True):
                options = row + best[start + 1 : start + 1 + reach]
                choice = options.argmin()
                best[start] = options[choice]
                counts[start] = choice + 1
            blocks.append(layout.line_ends(np.array(counts[first : first + size])))
        line_ends = np.concatenate(blocks[::-1])
        place = 0
        while place < total:
            cues.append([place, *(place + end for end in line_ends[place].tolist() if end)])
            place = cues[-1][-1]
        return cues

    def spoken(self, firsts: list[int], lasts: list[int]) -> list[Spoken]:
        first, last = np.array(firsts), np.array(lasts)
        columns = self.columns[last] - self.columns[first] - self.spaces[first]
        reading = np.ceil(self._reading(columns, self.counted[last] - self.counted[first])).astype(np.int64)
        return list(map(Spoken, self.starts[first].tolist(), self.ends[last - 1].tolist(), reading.tolist()))

    def _reach(self, must_end: np.ndarray) -> Integers:
        """The most words that a cue starting at each word can hold."""
        rules, frames = self.rules, self.frames
        places = np.arange(len(self.starts))
        stops = np.append(np.flatnonzero(must_end) + 1, len(places))
        last = stops[np.searchsorted(stops, places, "right")]
        room = rules.max_lines * (rules.max_line_length + 1)
        last = np.minimum(last, np.searchsorted(self.columns, self.columns[:-1] + room, "right") - 1)
        if rules.max_words:
            most = self.counted[1:] + rules.max_words - (self.sense.counts | (self.spaces == 0))
            last = np.minimum(last, np.searchsorted(self.counted, most, "right") - 1)
        closes = self.deadlines[1:] + frames.gap - self.ends < frames.close_gaps
        closes[-1] = False
        stays_until = np.maximum.accumulate(np.where(closes, self.deadlines[1:], self.ends))
        last = np.minimum(last, np.searchsorted(stays_until, self.ins + frames.max_duration, "right"))
        reach: Integers = np.maximum(last - places, 1)
        return reach

    def _cut_costs(self) -> np.ndarray:
        """A cue break at a cut is welcome, unless it parts the text from the speech."""
        costs = np.zeros(len(self.starts))
        if self.frames.cuts:
            ins, spoken_until = self.ins[1:], self.ends[:-1]
            cuts = np.array(self.frames.cuts)
            at_cut = np.searchsorted(cuts, ins, "right") > np.searchsorted(cuts, np.minimum(ins, spoken_until))
            out_of_step = np.maximum(ins - self.starts[1:], 0) + np.maximum(spoken_until - 1 - ins, 0)
            costs[:-1] = AT_CUT * at_cut + OUT_OF_STEP_PER_S * out_of_step / self.frames.per_ms / 1000
        return costs

    def _reading(self, columns: Integers, words: Integers) -> np.ndarray:
        rules, per_s = self.rules, self.frames.per_ms * 1000
        frames = columns * (per_s / rules.max_cps if rules.max_cps else 0.0)
        return np.maximum(frames, words * (60 * per_s / rules.max_wpm)) if rules.max_wpm else frames

    def _costs(self, first: int, size: int) -> tuple[Layout, np.ndarray]:
        """The cost of each cue that starts in a block, indexed [start, number of words - 1]."""
        block, frames = slice(first, first + size), self.frames
        reach = int(self.reach[block].max())
        columns = ahead(self.columns, first, size + reach, reach)  # later lines start past the block
        widths = np.maximum(columns - (columns[0] + ahead(self.spaces, first, size + reach, 0)[0]), 0)
        layout = Layout(widths, size, ahead(self.line_break, first, size, reach), self.sense, self.rules)

        room = np.minimum(ahead(self.deadlines, first, size, reach) - self.ins[block], frames.max_duration)
        counted = ahead(self.counted, first, size, reach) - self.counted[block]
        unread_s = (self._reading(widths[:, :size], counted) - room) / (frames.per_ms * 1000)
        costs = layout.costs + ahead(self.cue_break, first, size, reach)
        too_fast = TOO_FAST_IF_STRICT if self.rules.strict_speed else TOO_FAST
        costs = costs + np.where(unread_s > 0, too_fast + TOO_FAST_PER_S * unread_s, 0)
        if self.rules.min_duration_ms:
            costs += FLASH * (room < frames.min_duration)
        costs[np.arange(reach + 1)[:, None] > self.reach[block]] = np.inf
        return layout, np.ascontiguousarray(costs[1:].T)


def _running(amounts: np.ndarray) -> Integers:
    return np.concatenate([[0], np.cumsum(amounts, dtype=np.int64)])


def _by_place(after_words: np.ndarray) -> Costs:
    return np.concatenate([[0], after_words]).astype(np.float32)
