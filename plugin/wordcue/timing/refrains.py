"""A line that can't be made out is looked for by its sound, if it is sung clearly somewhere else."""

from collections.abc import Sequence

import numpy as np

from wordcue.core.model import Word
from wordcue.inference.audio import SAMPLES_PER_MS, Audio, Floats
from wordcue.inference.mel import HOP_SAMPLES, mel_power
from wordcue.timing.forced import Alignable, Found
from wordcue.timing.placing import runs_of
from wordcue.timing.units import fold

WINDOW, BANDS = np.hanning(1024).astype(np.float32), 128  # long enough to tell notes apart
STEADY_FRAMES = 13  # what lasts longer is the room and the mix
LEAD_FRAMES, TAIL_FRAMES = 6, 8  # of the tune around a line
CHANCE, WEIGHT = 1.5, 3.0  # in standard deviations of likeness, and log-probability for each one more
LONGEST_RUN_WORDS, LONGEST_RUN_FRAMES, LONGEST_LINE_FRAMES = 600, 7500, 375


def spectra_of(audio: Audio, frame_ms: int) -> Floats:
    """Rows of unit length that show how the sound changes, one for each frame that begins in the audio."""
    count, pool = -(-len(audio) // (frame_ms * SAMPLES_PER_MS)), frame_ms * SAMPLES_PER_MS // HOP_SAMPLES
    padded = np.pad(audio, (len(WINDOW) // 2, len(WINDOW) + pool * HOP_SAMPLES))
    mel = np.log(mel_power(padded, WINDOW, BANDS)[: count * pool].reshape(count, pool, BANDS).mean(axis=1) + 1e-6)
    sums = np.pad(mel, ((STEADY_FRAMES // 2 + 1, STEADY_FRAMES // 2), (0, 0)), "edge").cumsum(axis=0)
    mel -= (sums[STEADY_FRAMES:] - sums[:-STEADY_FRAMES]) / STEADY_FRAMES
    mel -= mel.mean(axis=1, keepdims=True)
    mel /= mel.std(axis=0) + 1e-3
    return np.asarray(mel / (np.linalg.norm(mel, axis=1, keepdims=True) + 1e-6))


def by_refrains(
    words: Sequence[Word],
    lines: Sequence[range],
    unclear: Sequence[bool],
    found: Sequence[Found | None],
    audio: Alignable,
    language: str | None,
) -> list[Found | None]:
    """`found`, with each run of `unclear` lines aligned again, and drawn to where their clear twins' sound recurs."""
    texts = [tuple(fold(words[index].text) for index in line) for line in lines]
    twins: dict[tuple[str, ...], list[int]] = {}  # the start of each word
    for text, line, is_unclear in zip(texts, lines, unclear, strict=True):
        if not is_unclear and all(own := found[line.start : line.stop]):
            frames = np.searchsorted(audio.times_ms, [each.start_ms for each in own if each]).tolist()
            if frames[-1] - frames[0] < LONGEST_LINE_FRAMES:
                twins.setdefault(text, frames)
    placed = list(found)
    for run in runs_of(unclear):
        first, stop = lines[run.start].start, lines[run[-1]].stop
        before, after = found[first - 1] if first else None, found[stop] if stop < len(found) else None
        span_ms = before.start_ms + 1 if before else 0, after.start_ms if after else int(audio.times_ms[-1]) + 1
        frames_between = range(*np.searchsorted(audio.times_ms, span_ms))
        known = [number for number in run if texts[number] in twins]
        if not known or stop - first > LONGEST_RUN_WORDS or not 0 < len(frames_between) <= LONGEST_RUN_FRAMES:
            continue
        pulls = np.zeros((len(frames_between), stop - first), np.float32)
        for number in known:
            line = lines[number]
            pulls[:, line.start - first : line.stop - first] = _pulls(audio, twins[texts[number]], frames_between)
        placed[first:stop] = audio.find(words[first:stop], language, span_ms, pulls=pulls)
    return placed


def _pulls(audio: Alignable, starts: Sequence[int], frames: range) -> Floats:
    """For each frame and word: how like its twin the line would sound, were that word to start there."""
    assert audio.spectra
    spectra, first = audio.spectra(), max(starts[0] - LEAD_FRAMES, 0)
    twin = spectra[first : starts[-1] + TAIL_FRAMES]
    low = max(frames.start - LONGEST_LINE_FRAMES, 0)
    around = np.pad(spectra[low : frames.stop + LONGEST_LINE_FRAMES], ((len(twin), len(twin)), (0, 0)))
    pairs, count = twin @ around.T, len(around) - len(twin)
    likeness = np.mean([row[shift : shift + count] for shift, row in enumerate(pairs)], axis=0)
    usual = np.median(likeness)
    deviations = (likeness - usual) / (1.48 * np.median(np.abs(likeness - usual)) + 1e-6)
    places = np.array(frames)[:, None] - (np.array(starts) - first) - low + len(twin)
    return np.asarray(WEIGHT * (deviations[places] - CHANCE).clip(0, 6))
