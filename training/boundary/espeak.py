"""Speech in many languages from eSpeak NG, whose library reports the sample at which each word begins."""

import ctypes
import ctypes.util
import re
from functools import cache

import numpy as np
import soxr

from training.boundary.clips import Clip
from wordcue.core.model import Word
from wordcue.inference.audio import SAMPLE_RATE_HZ

SYNCHRONOUS, UTF8 = 2, 1
LIST_END, WORD_EVENT = 0, 1
RATE, PITCH = 1, 3
SHORTEST_PAUSE_MS = 70  # a shorter silence is a stop's closure
MARGIN_MS = 250


class Event(ctypes.Structure):
    _fields_ = (
        *((name, ctypes.c_int) for name in ("type", "identifier", "text_position", "length", "time_ms", "sample")),
        ("user_data", ctypes.c_void_p),
        ("id", ctypes.c_char * 8),
    )


Callback = ctypes.CFUNCTYPE(ctypes.c_int, ctypes.POINTER(ctypes.c_short), ctypes.c_int, ctypes.POINTER(Event))


def speak(text: str, voice: str, words_per_minute: int = 165, pitch: int = 50) -> Clip | None:
    """None if eSpeak ran two of the words into one. `voice` is a language and a variant: "de+m3"."""
    samples, rate_hz, onsets_ms = _synthesise(text, voice, words_per_minute, pitch)
    spans = list(re.finditer(r"\S+", text))
    starts_ms = [min((ms for at, ms in onsets_ms if span.start() <= at < span.end()), default=-1) for span in spans]
    if -1 in starts_ms:
        return None
    sounding_ms = np.unique(np.flatnonzero(np.abs(samples) > np.abs(samples).max() / 200) * 1000 // rate_hz)
    words: list[Word] = []
    for span, start_ms, next_ms in zip(spans, starts_ms, [*starts_ms[1:], 10**9], strict=True):
        inside_ms = sounding_ms[(sounding_ms >= start_ms) & (sounding_ms < next_ms)]
        if len(inside_ms) < 15:
            return None
        first_ms, last_ms = int(inside_ms[0]) + MARGIN_MS, int(inside_ms[-1]) + 1 + MARGIN_MS
        if (
            words
            and start_ms + MARGIN_MS - words[-1].end_ms < SHORTEST_PAUSE_MS / 2
            and first_ms - words[-1].end_ms < 2 * SHORTEST_PAUSE_MS
        ):
            first_ms = words[-1].end_ms
        words.append(Word(span.group(), first_ms, last_ms))
    audio = np.pad(soxr.resample(samples, rate_hz, SAMPLE_RATE_HZ), MARGIN_MS * SAMPLE_RATE_HZ // 1000)
    return Clip(voice, audio, tuple(words))


@cache
def _library() -> tuple[ctypes.CDLL, int]:
    library = ctypes.CDLL(ctypes.util.find_library("espeak-ng") or "libespeak-ng.so.1")
    return library, library.espeak_Initialize(SYNCHRONOUS, 0, None, 0)


def _synthesise(
    text: str, voice: str, words_per_minute: int, pitch: int
) -> tuple[np.ndarray, int, list[tuple[int, int]]]:
    """The samples, their rate, and each word's place in the text with its time."""
    library, rate_hz = _library()
    chunks, onsets_ms = [], []

    def receive(samples: "ctypes._Pointer[ctypes.c_short]", count: int, events: "ctypes._Pointer[Event]") -> int:
        if count:
            chunks.append(np.ctypeslib.as_array(samples, (count,)) / 32768)
        index = 0
        while (event := events[index]).type != LIST_END:
            if event.type == WORD_EVENT and event.length:
                onsets_ms.append((event.text_position - 1, event.time_ms))
            index += 1
        return 0

    library.espeak_SetSynthCallback(callback := Callback(receive))
    if library.espeak_SetVoiceByName(voice.encode()):
        raise ValueError(f"eSpeak NG has no voice '{voice}'")
    library.espeak_SetParameter(RATE, words_per_minute, 0)
    library.espeak_SetParameter(PITCH, pitch, 0)
    data = text.encode()
    library.espeak_Synth(data, ctypes.c_size_t(len(data) + 1), 0, 1, 0, UTF8, None, None)
    del callback
    return np.concatenate(chunks).astype(np.float32), rate_hz, onsets_ms
