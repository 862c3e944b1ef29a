"""From a recording and its words to its sounds."""

import json
from bisect import bisect_left
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import cache
from pathlib import Path
from typing import NamedTuple

import numpy as np

from wordcue.backends.whisper.network import Network
from wordcue.backends.whisper.onnx_network import OnnxNetwork
from wordcue.core.model import SINGING, Sound, Word
from wordcue.core.progress import OnProgress, Progress
from wordcue.inference.audio import SAMPLES_PER_MS, Audio
from wordcue.inference.vad import FRAME_MS, FRAME_SAMPLES
from wordcue.media.level import even_out
from wordcue.speech.singing import Span, sung_spans
from wordcue.speech.sounds.events import WORD_MARGIN_FRAMES, Contour, contour_of, events, pieces
from wordcue.speech.sounds.labels import OTHER
from wordcue.speech.sounds.naming import LONGEST_SAMPLE_MS, NAMING_MODEL, label_shares

STAGE = "Naming sounds"
THRESHOLDS_FILE = Path(__file__).with_name("thresholds.json")
LEAD_OVER_NEXT = 1.5  # how much likelier than any other a label must be
SHORTEST_MUSIC_MS = 2000  # less is a bell, a horn or a beep
SAME_SOUND_MS = 2 * LONGEST_SAMPLE_MS  # so a long sound stays one, though a piece of it went unnamed
MARGIN_FRAMES = WORD_MARGIN_FRAMES // 2  # of audio around a sound, for its attack


class Guess(NamedTuple):
    """The likeliest label for a piece of sound, and how likely it is."""

    label: str
    probability: float


def find_sounds(
    read: Callable[[], Iterable[Audio]], words: Sequence[Word], duration_ms: int | None, on_progress: OnProgress
) -> tuple[Sound, ...]:
    """`read` gives the audio from its start, each time. Whisper is loaded only if there is something to name."""

    def reported() -> Iterator[Audio]:
        for chunk in read():
            on_progress(Progress(STAGE, 0, duration_ms))
            yield chunk

    contour = contour_of(reported())
    network = cache(lambda: OnnxNetwork(NAMING_MODEL, on_progress))
    thresholds = json.loads(THRESHOLDS_FILE.read_bytes())
    middles_ms = [word.middle_ms for word in words]
    found: list[Sound] = []
    for (first, stop), (label, probability) in guesses(network, read(), contour, words):
        on_progress(Progress(STAGE, stop * FRAME_MS, duration_ms))
        if label == OTHER or probability < thresholds[label]:
            continue
        sound = Sound(label, first * FRAME_MS, stop * FRAME_MS, round(probability, 3))
        if found and _goes_on(found[-1], sound, middles_ms):
            found[-1] = replace(found[-1], end_ms=sound.end_ms, confidence=max(found[-1].confidence, sound.confidence))
        else:
            found.append(sound)
    found += [
        Sound(SINGING, first * FRAME_MS, stop * FRAME_MS) for first, stop in sung_spans(contour.voice, contour.singing)
    ]
    return tuple(sorted(found, key=lambda sound: sound.start_ms))


def guesses(
    network: Callable[[], Network], chunks: Iterable[Audio], contour: Contour, words: Sequence[Word]
) -> Iterator[tuple[Span, Guess]]:
    longest_frames = LONGEST_SAMPLE_MS // FRAME_MS
    stands_out = {piece: out for span, out in events(contour, words) for piece in pieces(span, longest_frames)}
    for (first, stop), audio in zip(stands_out, _excerpts(chunks, list(stands_out)), strict=True):
        is_music = len(audio) >= SHORTEST_MUSIC_MS * SAMPLES_PER_MS and contour.music[first:stop].mean() > 0.5
        guess = _choose(label_shares(network(), np.concatenate(list(even_out([audio])))), is_music)
        if stands_out[first, stop] or guess.label == "music":
            yield (first, stop), guess


def _choose(shares: Mapping[str, float], is_music: bool) -> Guess:
    """Whisper writes "music" for whatever it can't place, so the voice detector must hear some too."""
    ranked = sorted((share, label) for label, share in shares.items() if is_music or label != "music")
    (runner_up, _), (best, label) = [(0.0, OTHER), (0.0, OTHER), *ranked][-2:]
    return Guess(label if best >= LEAD_OVER_NEXT * runner_up else OTHER, best)


def _goes_on(earlier: Sound, later: Sound, middles_ms: Sequence[int]) -> bool:
    """A sound that comes again before another word is said is not tagged again."""
    has_words = bisect_left(middles_ms, earlier.end_ms) < bisect_left(middles_ms, later.start_ms)
    return earlier.label == later.label and later.start_ms - earlier.end_ms <= SAME_SOUND_MS and not has_words


def _excerpts(chunks: Iterable[Audio], spans: Sequence[Span]) -> Iterator[Audio]:
    """The audio of each span, holding no more than one at a time."""
    source, held, held_from = iter(chunks), np.zeros(0, np.float32), 0
    for first, stop in spans:
        start, end = max(first - MARGIN_FRAMES, 0) * FRAME_SAMPLES, (stop + MARGIN_FRAMES) * FRAME_SAMPLES
        while held_from + len(held) < end and (chunk := next(source, None)) is not None:
            passed = min(start - held_from, len(held))
            held, held_from = np.concatenate([held[passed:], chunk]), held_from + passed
        yield held[start - held_from : end - held_from]
