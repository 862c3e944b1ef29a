"""Packing speech into windows for a backend: long pauses taken out, cuts made where nobody speaks."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray

from wordcue.core.model import Word
from wordcue.inference.audio import Audio, Floats
from wordcue.inference.vad import FRAME_MS, FRAME_SAMPLES, SHORTEST_SPEECH_FRAMES, VOICED, detect_voice
from wordcue.speech.singing import SingingWatch

FAINTLY_VOICED = 0.15  # enough to keep audio that lies near clear speech
NEAR_FRAMES = 5000 // FRAME_MS  # under loud music, the detector is sure of only a word here and there
AUDIBLE = 1e-3  # the peak of a frame, once the level has been evened out
LEAD_FRAMES = 256 // FRAME_MS  # real audio kept before and after a voice
TAIL_FRAMES = 192 // FRAME_MS
REACH_FRAMES = NEAR_FRAMES + LEAD_FRAMES + SHORTEST_SPEECH_FRAMES
CLEAN_PAUSE_FRAMES = 256 // FRAME_MS
OVERLAP_FRAMES = 1000 // FRAME_MS  # heard by both windows when there is no clean pause to cut at

FRAME = np.dtype([("number", np.int64), ("voice", np.float32), ("samples", np.float32, FRAME_SAMPLES)])
Frames = NDArray[np.void]


@dataclass(frozen=True, slots=True)
class Window:
    """Frames that needn't be neighbours in the media. Words from `hand_over_ms` on belong to the next window."""

    frames: Frames
    hand_over_ms: int

    @property
    def audio(self) -> Audio:
        return np.ravel(self.frames["samples"])

    @property
    def voice(self) -> Floats:
        return np.asarray(self.frames["voice"])

    @property
    def start_ms(self) -> int:
        return int(self.frames["number"][0]) * FRAME_MS

    def span_in_media(self, start_ms: int, end_ms: int) -> tuple[int, int]:
        last = len(self.frames) - 1
        first_frame, last_frame = (min(max(time_ms // FRAME_MS, 0), last) for time_ms in (start_ms, end_ms - 1))
        removed_ms = [(int(self.frames["number"][frame]) - frame) * FRAME_MS for frame in (first_frame, last_frame)]
        return start_ms + removed_ms[0], end_ms + removed_ms[1]

    def place(self, words: Sequence[Word]) -> list[Word]:
        """Words moved onto the media's clock. None may reach across a pause that was taken out."""
        splices_ms = (np.flatnonzero(np.diff(self.frames["number"]) > 1) + 1) * FRAME_MS
        placed = []
        for word in words:
            inside = splices_ms[(splices_ms > word.start_ms) & (splices_ms < word.end_ms)].tolist()
            edges_ms = [word.start_ms, *inside, word.end_ms]
            longest = int(np.diff(edges_ms).argmax())
            start_ms, end_ms = self.span_in_media(edges_ms[longest], edges_ms[longest + 1])
            placed.append(replace(word, start_ms=start_ms, end_ms=end_ms))
        return placed


def speech_windows(
    chunks: Iterable[Audio],
    max_window_ms: int,
    min_window_ms: int | None = None,
    *,
    all_sound: bool = False,
    watch: SingingWatch | None = None,
) -> Iterator[Window]:
    """Only the last may be shorter than `min_window_ms`. `all_sound` keeps singing, which the detector may miss."""
    rated = detect_voice(chunks)
    kept = near_speech(watch.watching(rated) if watch else rated, all_sound=all_sound)
    return pack(kept, max_window_ms, min_window_ms or max_window_ms * 2 // 5)


def near_speech(rated: Iterable[tuple[Floats, Floats]], *, all_sound: bool = False) -> Iterator[Frames]:
    """The frames worth listening to."""
    margin = np.zeros(REACH_FRAMES, FRAME)
    held, count = margin, 0
    for samples, voice in rated:
        fresh = np.empty(len(voice), FRAME)
        fresh["number"], fresh["voice"], fresh["samples"] = np.arange(count, count + len(voice)), voice, samples
        held, count = np.concatenate([held, fresh]), count + len(voice)
        if len(held) > 2 * REACH_FRAMES:
            yield _keep_middle(held, all_sound)
            held = held[-2 * REACH_FRAMES :]
    yield _keep_middle(np.concatenate([held, margin]), all_sound)


def _keep_middle(frames: Frames, all_sound: bool) -> Frames:
    def count_near(marks: NDArray[np.bool_], before: int, after: int) -> NDArray[np.int_]:
        counts: NDArray[np.int_] = sliding_window_view(np.pad(marks, (before, after)), before + after + 1).sum(axis=1)
        return counts

    clear = count_near(frames["voice"] > VOICED, 0, SHORTEST_SPEECH_FRAMES - 1) == SHORTEST_SPEECH_FRAMES
    voiced = (frames["voice"] > FAINTLY_VOICED) & (count_near(clear, NEAR_FRAMES, NEAR_FRAMES) > 0)
    if all_sound:
        voiced |= np.abs(frames["samples"]).max(axis=1) > AUDIBLE
    middle = slice(REACH_FRAMES, -REACH_FRAMES)
    kept: Frames = frames[middle][count_near(voiced, TAIL_FRAMES, LEAD_FRAMES)[middle] > 0]
    return kept


def pack(kept: Iterable[Frames], max_window_ms: int, min_window_ms: int) -> Iterator[Window]:
    limit = max_window_ms // FRAME_MS
    held = np.zeros(0, FRAME)
    for frames in kept:
        held = np.concatenate([held, frames])
        while len(held) > limit:
            cut, overlap = _choose_cut(held[: limit + 1], min_window_ms // FRAME_MS)
            yield Window(held[: cut + overlap], (int(held["number"][cut - 1]) + 1) * FRAME_MS)
            held = held[cut - overlap :]
    if len(held):
        yield Window(held, (int(held["number"][-1]) + 1) * FRAME_MS)


def _choose_cut(frames: Frames, shortest: int) -> tuple[int, int]:
    """Where to end a window, and how far it overlaps the next. The longest pause is likeliest to end a sentence."""
    last = len(frames) - 1 - OVERLAP_FRAMES
    first = max(min(shortest, last - OVERLAP_FRAMES), OVERLAP_FRAMES)
    voiced = np.flatnonzero(frames["voice"] > VOICED)
    pauses = [
        (int(frames["number"][after] - frames["number"][before]) - 1, int(before), int(after))
        for before, after in pairwise(voiced)
        if before >= first and after - before > 1
    ]
    length, before, after = max(pauses, default=(0, first, last))
    if length >= CLEAN_PAUSE_FRAMES:
        splices = np.diff(frames["number"][before : after + 1])
        return (before + 1 + int(splices.argmax()) if splices.max() > 1 else (before + after + 1) // 2), 0
    return first + quietest_frame(frames[first:last]), OVERLAP_FRAMES


def quietest_frame(frames: Frames) -> int:
    loudness = np.log(np.square(frames["samples"]).mean(axis=1) + 1e-9)
    return int(np.convolve(loudness + 4 * frames["voice"], np.ones(3), "valid").argmin()) + 1
