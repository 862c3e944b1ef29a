"""Forced alignment by pocketsphinx: which pronunciation was used, where the pauses are, and roughly when."""

import re
from collections.abc import Sequence

import numpy as np
from anyascii import anyascii
from pocketsphinx import Decoder

from training.boundary import festival
from training.boundary.clips import PHONES, SILENCE, Clip, Phone, with_phones

FRAME_MS = 10
# Frame n is the 25.6 ms from 10n on, so the midpoint between two frames' centres lies this much after 10n.
FRAME_OFFSET_MS = (25.6 - FRAME_MS) / 2


def align(clips: Sequence[Clip]) -> list[Clip]:
    """Each clip that can be aligned, with its words and phones timed."""
    decoder = Decoder(lm=None, bestpath=False, beam=1e-80, wbeam=1e-60, pbeam=1e-80, loglevel="FATAL")
    spellings = {_spelling(word.text) for clip in clips for word in clip.words}
    unknown = sorted(spelling for spelling in spellings if spelling and not decoder.lookup_word(spelling))
    for spelling, phones in zip(unknown, festival.pronounce(unknown), strict=True):
        if phones:
            decoder.add_word(spelling, " ".join(phones), update=False)
    return [with_phones(clip, phones) for clip in clips if (phones := _phones(decoder, clip))]


def _phones(decoder: Decoder, clip: Clip) -> list[Phone]:
    pcm = (clip.audio * (20_000 / np.abs(clip.audio).max())).astype(np.int16).tobytes()
    try:
        decoder.set_align_text(" ".join(_spelling(word.text) for word in clip.words))
        _decode(decoder, pcm)
        decoder.set_alignment()
        _decode(decoder, pcm)
    except RuntimeError:  # the text doesn't fit the sound
        return []
    phones, count = [], 0
    for word in decoder.get_alignment():
        spoken = word.name[0] not in "<[("
        for phone in word:
            start_ms = phone.start * FRAME_MS + FRAME_OFFSET_MS
            name = phone.name if phone.name in PHONES else SILENCE
            phones.append(Phone(name, start_ms, start_ms + phone.duration * FRAME_MS, count if spoken else None))
        count += spoken
    return phones if count == len(clip.words) else []


def _decode(decoder: Decoder, pcm: bytes) -> None:
    decoder.start_utt()
    decoder.process_raw(pcm, full_utt=True)
    decoder.end_utt()


def _spelling(text: str) -> str:
    return re.sub(r"^[^\w$]+|[^\w%]+$|\s", "", anyascii(text).lower())
