"""Words into cues: one shortest-path search weighs sense, line shape, pauses, reading speed, duration and cuts.

Every run of words that could be a cue gets a cost, in NumPy tables a block at a time. A cue holds a bounded number of
words, so time and memory are linear in the transcript.
"""

from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from wordcue.captions.borrowing import Spoken
from wordcue.captions.break_costs import break_costs
from wordcue.captions.cue_times import ENDLESS, leeway, time_cues
from wordcue.captions.dialogue import with_dashes
from wordcue.captions.frames import Frames
from wordcue.captions.layout import Integers, Layout, ahead
from wordcue.captions.rules import Rules, count_words
from wordcue.captions.speakers import label_texts
from wordcue.captions.speech_times import ordered_times, single_words
from wordcue.captions.turns import Turns
from wordcue.captions.weights import Costs
from wordcue.core.model import Speaker, Transcript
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
BORROWED_SHARE = 0.5  # of its leeway, that a fast cue can usually get from its neighbours
AT_CUT = -2.5
OUT_OF_STEP_PER_S = 8.0  # a cut moves the cue break away from the speech
AT_TURN = -8.0
WHOLE_LINE = -10_000.0  # the user's own line is one cue, if it can be
IN_A_LINE = 4.0  # and otherwise few
LONGEST_LINE_WORDS = 50  # with more words between two marks, they are no line of a script


def segment(transcript: Transcript, rules: Rules, *, labelled: Sequence[Speaker] = ()) -> tuple[Cue, ...]:
    """Every word once and in order, in cues that never overlap and that keep to `rules` wherever they can.

    Two speakers never share a line. Room is left for the labels of `labelled`, which a writer puts in.
    """
    words = single_words(transcript.words, transcript.language, rules.max_line_length)
    if not words:
        return ()
    frames = Frames(rules, transcript.picture.frame_rate if transcript.picture else None, transcript.shots_ms)
    search = Search(replace(transcript, words=tuple(words)), rules, frames, labelled)
    chosen = search.best_cues()
    times = time_cues(search.spoken(chosen), frames, rules, search.media_end)
    cues = []
    for places, (start, end) in zip(chosen, times, strict=True):
        lines = tuple([tuple(words[a:b]) for a, b in pairwise(places)])
        shared = search.turns.ends[places[0]] < places[-1]
        cues.append(Cue(frames.to_ms(start), frames.to_ms(end), with_dashes(lines, rules) if shared else lines))
    return tuple(cues)


class Search:
    """Arrays with one entry more than there are words are indexed by place: place n is just before word n."""

    def __init__(self, transcript: Transcript, rules: Rules, frames: Frames, labelled: Sequence[Speaker] = ()) -> None:
        words = transcript.words
        self.rules, self.frames = rules, frames
        self.breaks = break_costs(words, transcript.language)
        self.spaces = np.array([not word.joined for word in words], np.int64)
        widths = [width(word.text) for word in words]
        for index, label in label_texts(words, labelled).items():
            widths[index] += width(label)
        # A word wider than a line gets a line to itself.
        self.columns = _running(np.clip(widths, 1, rules.max_line_length) + self.spaces)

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
        self.turns = Turns(words, self.breaks, starts_ms, ends_ms, rules)
        self.breaks.counts[self.turns.places] = True  # even where it seems to go on with a phrase
        parts = [count_words(word.text) if " " in word.text else 1 for word in words]
        self.counted = _running(self.breaks.counts * parts)
        marked = np.array([word.ends_cue for word in words])
        silence = (pauses_ms > rules.max_pause_ms) & (self.breaks.cue_break < FLASH)  # never before a closing mark
        self.whole_lines = self._whole_lines(marked)
        self.reach = np.maximum(self._reach(marked | silence), self.whole_lines)
        pauses = np.interp(pauses_ms, PAUSE_MS, PAUSE_COSTS)
        self.cue_break = _by_place(self.breaks.cue_break + pauses + self._cut_costs() + _line_costs(marked) + PER_CUE)
        self.cue_break[self.turns.places] = np.minimum(self.cue_break[self.turns.places], AT_TURN)
        self.line_break = _by_place(self.breaks.line_break + PAUSE_LINE_SHARE * pauses + PER_LINE)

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
            turn, last = int(self.turns.ends[place]), place + int(counts[place])
            ends = [turn, last] if turn < last else [place + end for end in line_ends[place].tolist() if end]
            cues.append([place, *ends])
            place = cues[-1][-1]
        return cues

    def spoken(self, cues: list[list[int]]) -> list[Spoken]:
        first, last = np.array([(places[0], places[-1]) for places in cues]).T
        turn = self.turns.ends[first]
        dashes = (turn < last) * (self.turns.dashes[0, first] + self.turns.dashes[1, turn])
        at_line_ends = [sum(self.spaces[place] for place in places[1:-1]) for places in cues]
        columns = self._width(first, last) + dashes - at_line_ends
        reading = np.ceil(self._reading(columns, self.counted[last] - self.counted[first])).astype(np.int64)
        return list(map(Spoken, self.starts[first].tolist(), self.ends[last - 1].tolist(), reading.tolist()))

    def _whole_lines(self, marked: NDArray[np.bool_]) -> Integers:
        """At the first word of each of the user's lines that could be one cue, its number of words; elsewhere 0."""
        counts = np.zeros(len(marked), np.int64)
        if marked.any():
            edges = np.append(0, np.flatnonzero(marked) + 1)
            counts[edges[:-1]] = np.diff(edges)
            counts[counts > self._reach(marked)] = 0
        return counts

    def _reach(self, must_end: NDArray[np.bool_]) -> Integers:
        """The most words that a cue starting at each word can hold."""
        rules, frames = self.rules, self.frames
        places = np.arange(len(self.starts))
        stops = np.append(np.flatnonzero(must_end) + 1, len(places))
        last = np.minimum(stops[np.searchsorted(stops, places, "right")], self.turns.limits)
        room = rules.max_lines * (rules.max_line_length + 1)
        last = np.minimum(last, np.searchsorted(self.columns, self.columns[:-1] + room, "right") - 1)
        if rules.max_words:
            most = self.counted[:-1] + rules.max_words - (~self.breaks.counts & (self.spaces == 0))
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
        layout = Layout(widths, size, ahead(self.line_break, first, size, reach), self.breaks, self.rules)

        room = np.minimum(ahead(self.deadlines, first, size, reach) - self.ins[block], frames.max_duration)
        counted = ahead(self.counted, first, size, reach) - self.counted[block]
        costs = layout.costs + ahead(self.cue_break, first, size, reach)
        shown = widths[:, :size].copy()
        if self.turns.may_share:
            self._share(costs, shown, first)
        borrowed = BORROWED_SHARE * leeway(self.rules).in_speech * frames.per_ms
        unread_s = (self._reading(shown, counted) - np.minimum(room + borrowed, frames.max_duration)) / (
            frames.per_ms * 1000
        )
        too_fast = TOO_FAST_IF_STRICT if self.rules.strict_speed else TOO_FAST
        costs = costs + np.where(unread_s > 0, too_fast + TOO_FAST_PER_S * unread_s, 0)
        if self.rules.min_duration_ms:
            costs += FLASH * (room < frames.min_duration)
        starts = np.flatnonzero(self.whole_lines[block])
        costs[self.whole_lines[block][starts], starts] += WHOLE_LINE
        costs[np.arange(reach + 1)[:, None] > self.reach[block]] = np.inf
        return layout, np.ascontiguousarray(costs[1:].T)

    def _share(self, costs: Costs, shown: Integers, first: int) -> None:
        """Give the cues that hold a change of speaker their cost and columns, as a line for each speaker."""
        block = slice(first, first + costs.shape[1])
        counts = np.arange(len(costs))[:, None]
        alone = self.turns.ends[block] - np.arange(block.start, block.stop)
        cells = np.nonzero((counts > alone) & (counts <= self.reach[block]))
        firsts = first + cells[1]
        turns, lasts = self.turns.ends[firsts], firsts + cells[0]
        lines = np.stack([self._width(firsts, turns), self._width(turns, lasts)])
        lines += [self.turns.dashes[0, firsts], self.turns.dashes[1, turns]]
        apart = self.breaks.weights.length_costs(lines / self.rules.max_line_length).sum(0) + self.cue_break[turns]
        together = apart + self.turns.sharing_costs(firsts, lasts) + self.cue_break[lasts]
        costs[cells] = np.where(lines.max(0) <= self.rules.max_line_length, together, np.inf)
        shown[cells] = lines.sum(0)

    def _width(self, firsts: Integers, lasts: Integers) -> Integers:
        return self.columns[lasts] - self.columns[firsts] - self.spaces[firsts]


def _line_costs(marked: NDArray[np.bool_]) -> np.ndarray:
    lengths = np.diff(np.flatnonzero(marked), prepend=-1)
    costs = np.repeat(IN_A_LINE * (lengths <= LONGEST_LINE_WORDS), lengths)
    return np.pad(costs, (0, len(marked) - len(costs)))


def _running(amounts: np.ndarray) -> Integers:
    return np.concatenate([[0], np.cumsum(amounts, dtype=np.int64)])


def _by_place(after_words: np.ndarray) -> Costs:
    return np.concatenate([[0], after_words]).astype(np.float32)
