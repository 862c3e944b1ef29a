"""Moving an aligner's word boundaries to where the sound changes.

A model of phones in context is free to draw each boundary early or late, as long as it does so consistently. A
classifier that has seen only the steady middles of phones has no such freedom: it changes its mind where the sound
stops resembling one phone and starts resembling the next.
"""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import torch
from torch import nn

from training.boundary.clips import PHONES, SILENCE, SONORANTS, STOPS, VOWELS, Clip, Phone, with_phones
from wordcue.inference.audio import Audio, Floats
from wordcue.inference.mel import HOP_SAMPLES, mel_power

STEP_MS = 5
WINDOW = np.hanning(256).astype(np.float32)
BANDS = 32
TWO_PART = (*STOPS, "AW", "AY", "EY", "OW", "OY")  # closure and release, or two vowels
UNITS = (*PHONES, *(f"{name}2" for name in TWO_PART))
EVIDENCE_PER_STEP = 0.6  # neighbouring frames overlap, so each counts for less than one
PLOSIVES = ("P", "T", "K", "B", "D", "G")
OPEN = (*VOWELS, "L", "R", "W", "Y")
FORMANT_BANDS = slice(3, 21)  # 300 Hz to 2.5 kHz
LANDMARK_WEIGHT = 6
TRUST_MS = 20  # the aligner's usual error


def sharpen(clips: Sequence[Clip]) -> list[Clip]:
    spectra = [_spectra(clip.audio) for clip in clips]
    classifier = _fit(spectra, clips)
    with torch.no_grad():
        scores = [classifier(torch.from_numpy(frames)).log_softmax(-1).numpy() for frames in spectra]
    return [with_phones(clip, _moved(clip.phones, *seen)) for clip, *seen in zip(clips, spectra, scores, strict=True)]


def _spectra(audio: Audio) -> Floats:
    """A frame each 5 ms, with its two neighbours."""
    padded = np.pad(audio, len(WINDOW) // 2)
    late = mel_power(padded[HOP_SAMPLES // 2 :], WINDOW, BANDS)
    power = np.stack([mel_power(padded, WINDOW, BANDS)[: len(late)], late], 1).reshape(-1, BANDS)
    mel = np.log(power / power.mean() + 1e-7)
    mel = (mel - mel[mel.mean(1) > np.median(mel.mean(1))].mean(0)) / 3
    return np.hstack([np.roll(mel, shift, 0) for shift in (1, 0, -1)])


def _steps(phone: Phone, start: float, end: float) -> slice:
    """The frames between two fractions of a phone's length."""
    first, last = (round((phone.start_ms + part * (phone.end_ms - phone.start_ms)) / STEP_MS) for part in (start, end))
    return slice(first, max(last, first + 1))


def _middles(phones: Sequence[Phone], frames: Floats) -> list[tuple[str, int]]:
    middles = []
    for phone in phones:
        if phone.name in STOPS:
            span = _steps(phone, 0.1, 0.9)
            closure = span.start + int(frames[span].mean(1).argmin()) if len(frames[span]) else span.start
            parts = [
                (phone.name, slice(closure - 2, closure + 2)),
                (f"{phone.name}2", _release(phone, closure, frames)),
            ]
        elif phone.name in TWO_PART:
            parts = [(phone.name, _steps(phone, 0.15, 0.4)), (f"{phone.name}2", _steps(phone, 0.6, 0.85))]
        else:
            parts = [(phone.name, _steps(phone, 0.25, 0.75))]
        middles += [(unit, step) for unit, span in parts for step in range(*span.indices(len(frames)))]
    return middles


def _release(stop: Phone, closure: int, frames: Floats) -> slice:
    """The burst and aspiration: from the steepest rise after the closure, for as long as such a stop's lasts."""
    rise = np.diff(frames[closure : _steps(stop, 0, 1).stop + 2, BANDS + BANDS // 3 : 2 * BANDS].mean(1))
    if not len(rise) or rise.max() < 0.3:  # never released
        return slice(0, 0)
    burst = closure + int(rise.argmax()) + 1
    return slice(burst, max(burst + 1, _steps(stop, 0, 1).stop - 3))


def _fit(spectra: Sequence[Floats], clips: Sequence[Clip], steps: int = 3000) -> nn.Module:
    rows = [
        (frames[step], UNITS.index(unit))
        for frames, clip in zip(spectra, clips, strict=True)
        for unit, step in _middles(clip.phones, frames)
    ]
    frames, units = torch.from_numpy(np.stack([row for row, _ in rows])), torch.tensor([unit for _, unit in rows])
    log_prior = (torch.bincount(units, minlength=len(UNITS)) + 100).log()
    torch.manual_seed(0)
    net = nn.Sequential(
        nn.Linear(3 * BANDS, 192), nn.ReLU(), nn.Linear(192, 192), nn.ReLU(), nn.Linear(192, len(UNITS))
    )
    optimiser = torch.optim.AdamW(net.parameters())
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimiser, 4e-3, total_steps=steps)
    for batch in torch.randint(len(units), (steps, 512)):
        optimiser.zero_grad()
        # With the prior added here, the outputs are likelihoods: a common phone doesn't encroach on a rare one.
        nn.functional.cross_entropy(net(frames[batch]) + log_prior, units[batch]).backward()
        optimiser.step()
        schedule.step()
    return net


def _moved(phones: Sequence[Phone], frames: Floats, scores: Floats) -> list[Phone]:
    moved = list(phones)
    for index in range(1, len(moved)):
        before, after = moved[index - 1], moved[index]
        # Two stops share one closure, in which there is nothing to find.
        if before.word != after.word and not (before.name in PLOSIVES and after.name in STOPS):
            at_ms = _change_ms(before, after, frames, scores)
            moved[index - 1 : index + 1] = replace(before, end_ms=at_ms), replace(after, start_ms=at_ms)
    return moved


def _change_ms(before: Phone, after: Phone, frames: Floats, scores: Floats) -> float:
    """The expected time of the change, given the classifier, any landmark and the aligner."""
    to_burst = before.name == SILENCE and after.name in (*STOPS, "DH")
    first_ms = max((2 * before.start_ms + before.end_ms) / 3, before.end_ms - 100)
    last_ms = after.end_ms - STEP_MS if to_burst else min((after.start_ms + 2 * after.end_ms) / 3, after.start_ms + 100)
    steps = np.arange(round(first_ms / STEP_MS), min(round(last_ms / STEP_MS) + 1, len(frames) - 1))
    if not len(steps):
        return after.start_ms
    leaving, entering = (
        np.logaddexp.reduce(scores[steps][:, [UNITS.index(unit) for unit in units]], 1)
        for units in _units(before, after)
    )
    times_ms = (steps + 0.5) * STEP_MS
    belief = EVIDENCE_PER_STEP * np.cumsum((leaving - entering).clip(-4, 4))
    landmark = _landmark(before, after, frames)
    if landmark is not None:
        abrupt = before.name in (SILENCE, *PLOSIVES) and after.name not in STOPS
        belief = belief / (5 if abrupt else 2) + LANDMARK_WEIGHT * landmark[steps] / max(landmark[steps].max(), 1e-3)
    belief -= np.abs(times_ms - after.start_ms) / TRUST_MS
    return float(np.average(times_ms, weights=np.exp(belief - belief.max())))


def _units(before: Phone, after: Phone) -> tuple[list[str], list[str]]:
    """What may be heard just before the boundary, and just after."""
    leaving = [before.name, f"{before.name}2"] if before.name in TWO_PART else [before.name]
    if before.name == SILENCE and after.name in STOPS:  # a closure after a pause is part of the pause
        return [SILENCE, after.name], [f"{after.name}2"]
    if before.name not in (SILENCE, *STOPS) and after.name in VOWELS:  # a glottal stop opens the vowel's word
        return leaving, [after.name, SILENCE]
    if before.name in ("CH", "JH"):  # always released
        return leaving[1:], [after.name]
    return leaving, [after.name]


def _landmark(before: Phone, after: Phone, frames: Floats) -> Floats | None:
    """For each step, the rise or fall by which a phonetician would place this boundary, if there is one."""
    mel = frames[:, BANDS : 2 * BANDS]
    if before.name == SILENCE and after.name in (*STOPS, "DH", *VOWELS, *SONORANTS):
        level = mel.mean(1)  # a logarithm leaps as soon as the window's edge meets the sound, so look one step back
        return np.roll(level, -1) / 2 + level / 2 - np.roll(level, 1)
    opening = before.name not in (SILENCE, *OPEN) and after.name in OPEN
    closing = before.name in OPEN and after.name not in (SILENCE, *OPEN)
    if not (opening or closing):
        return None
    loudness = np.exp(mel[:, FORMANT_BANDS]).mean(1)  # the cube root of power
    rise: Floats = np.roll(loudness, -2) + np.roll(loudness, -1) - loudness - np.roll(loudness, 1)
    return rise if opening else -rise
