"""Whose microphone each word is on, where a recording has a track or a channel for each person."""

from collections.abc import Sequence

import numpy as np

from wordcue.core.model import Word
from wordcue.inference.audio import Floats
from wordcue.media.audio import LEVEL_FRAME_MS
from wordcue.speech.speakers.head import span_means
from wordcue.speech.speakers.linkage import Labels, Table, renumbered, sum_by
from wordcue.speech.speakers.turns import best_path, change_costs

APART_DB = 6  # a person is at least this much louder on their own microphone than others are on it
PLAUSIBLE_DB = 30  # a channel that never comes this near the loudest has nobody on it
STRAY_SHARE = 0.002  # of words, on which a knock or a cough may fall
FEWEST_WORDS = 3
CLEAR_SHARE = 0.7  # of all words, that must be on one microphone alone
CHANGE_COST_DB = 8
SHARING_WORDS, SHARING_SHARE = 12, 0.9  # a second person on a microphone says this much, and keeps to it


class Microphones:
    """Keeps each word's level on each channel."""

    def __init__(self) -> None:
        self._held: list[Floats] = []
        self._first_frame = 0
        self._middles_ms: list[int] = []
        self._levels_db: list[Floats] = []

    def take_levels(self, levels: Floats) -> None:
        """The next block: RMS, as channels by frames."""
        self._held.append(np.square(levels.T))

    def add(self, words: Sequence[Word]) -> None:
        """The next words, once the levels under them have come."""
        if not words or not self._held:
            return
        power = np.concatenate(self._held)
        spans_ms = np.array([(word.start_ms, word.end_ms) for word in words]) - self._first_frame * LEVEL_FRAME_MS
        self._levels_db.append(10 * np.log10(span_means(power, spans_ms, LEVEL_FRAME_MS).clip(1e-10)))
        self._middles_ms += [word.middle_ms for word in words]
        passed = min(max(int(spans_ms[-1, 0]) // LEVEL_FRAME_MS, 0), len(power) - 1)
        self._held, self._first_frame = [power[passed:]], self._first_frame + passed

    def of_words(self, words: Sequence[Word]) -> Labels | None:
        """None unless the channels take turns as people's own microphones do."""
        if not self._levels_db or len(words) < 2 * FEWEST_WORDS:
            return None
        levels = _distinct(np.concatenate(self._levels_db)[nearest(self._middles_ms, words)].astype(float))
        leads = _personal(levels - _loud(levels))  # gains differ
        if leads.shape[1] < 2:
            return None
        second, first = np.sort(leads, axis=1)[:, -2:].T
        is_clear, owners = first - second >= APART_DB, leads.argmax(axis=1)
        owned = [is_clear & (owners == channel) for channel in range(leads.shape[1])]
        live = [
            channel
            for channel, own in enumerate(owned)
            if FEWEST_WORDS <= own.sum() <= is_clear.sum() - FEWEST_WORDS
            and np.median(leads[own, channel]) - np.median(leads[is_clear & ~own, channel]) >= APART_DB
        ]
        if len(live) < 2 or sum(owned[channel].sum() for channel in live) < CLEAR_SHARE * len(words):
            return None
        fits = np.maximum(leads - first[:, None], -2 * APART_DB)[:, live]
        return renumbered(best_path(fits, CHANGE_COST_DB * change_costs(words)))


def nearest(middles_ms: Sequence[int], words: Sequence[Word]) -> Labels:
    """Which of these rising times lies nearest to each word."""
    known_ms = np.array(middles_ms)
    return np.searchsorted((known_ms[1:] + known_ms[:-1]) / 2, [word.middle_ms for word in words])


def on_microphones(people: Labels, microphones: Labels, count: int | None) -> Labels:
    """Each microphone is a person, or several where their voices say so. `people` are as the voices alone tell."""
    if count == microphones.max() + 1:
        return microphones
    words = sum_by(people, np.eye(microphones.max() + 1)[microphones])
    is_sharing = (words >= SHARING_WORDS) & (words >= SHARING_SHARE * words.sum(axis=1, keepdims=True))
    joint = np.where(is_sharing[people, microphones], people, words.argmax(axis=0)[microphones])
    joint = renumbered(joint * words.shape[1] + microphones)
    return joint if count in (None, joint.max() + 1) else people


def _loud(levels: Table) -> Table:
    """The top of each column, but for a few strays."""
    loud: Table = np.sort(levels, axis=0)[-max(FEWEST_WORDS, int(len(levels) * STRAY_SHARE))]
    return loud


def _personal(leads: Table) -> Table:
    """Without the channels that never fall behind another, such as a mix of all, or a track of hiss."""
    while leads.size and not (falls := _loud(leads.max(axis=1, keepdims=True) - leads) >= APART_DB).all():
        leads = leads[:, falls]
    return leads


def _distinct(levels: Table) -> Table:
    """Without the channels that are empty, or that repeat another, as the two sides of a stereo track do."""
    loud, kept = _loud(levels), list[int]()
    for channel in np.argsort(-loud):
        is_new = (_loud(gaps := levels[:, kept] - levels[:, [channel]]) + _loud(-gaps) > APART_DB).all()
        if is_new and loud[channel] > loud.max() - PLAUSIBLE_DB:
            kept.append(channel)
    return levels[:, kept]
