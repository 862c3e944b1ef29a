"""The language of each phrase, by a linear-chain conditional random field over the window's evidence."""

import json
from collections.abc import Callable, Mapping, Sequence
from functools import cache
from importlib.resources import files
from itertools import groupby

import numpy as np

from wordcue.backends.auto.evidence import ACOUSTIC, IS_ENGLISH, IS_NATIVE, WRITTEN
from wordcue.backends.auto.spans import Span
from wordcue.backends.whisper.tokens import LANGUAGES
from wordcue.inference.audio import Floats

WEIGHTS_FILE = "language_id.json"  # made by training/language_id
FEATURES = (*ACOUSTIC, *WRITTEN)
TRANSITIONS = ("change", "enter_foreign", "enter_english")
FOREIGN_ENOUGH = 0.3  # a miss ends in gibberish, while the large model corrects a false alarm
SURE_ENOUGH = 0.9  # of a window, not to ask about the rest of the media
MAIN_LANGUAGE_LOG_ODDS = 2.5  # over English, which is otherwise the likeliest
RARER_CHANGE_LOG_ODDS = -2.0  # real media changes language far less often than the mixes of the fit

Weights = Mapping[str, float]
Run = tuple[Span, str]


@cache
def fitted_weights() -> Weights:
    return dict(json.loads(files(__package__).joinpath(WEIGHTS_FILE).read_bytes()))


def identify(features: Floats, main_language: Callable[[], str | None], weights: Weights | None = None) -> list[str]:
    """`main_language` may cost a window's work, so it is asked only when the whole window is in doubt."""
    weights = weights or fitted_weights()
    scores, entries = phrase_scores(features, weights), entry_scores(weights)
    change = weights["change"] + RARER_CHANGE_LOG_ODDS
    languages, certainty = _decide(scores, entries, change)
    if certainty < SURE_ENOUGH and (main := main_language()):
        favoured = np.where(np.array(LANGUAGES) == main, entries.max() + MAIN_LANGUAGE_LOG_ODDS, entries)
        languages, _ = _decide(scores, favoured, change)
    return languages


def phrase_scores(features: Floats, weights: Weights) -> Floats:
    return np.asarray(features @ np.array([weights[name] for name in FEATURES]))


def entry_scores(weights: Weights) -> Floats:
    """For each language, whenever a run of it begins."""
    return np.asarray(weights["enter_foreign"] * ~IS_NATIVE + weights["enter_english"] * IS_ENGLISH)


def forward(scores: Floats, entries: Floats, change: float) -> Floats:
    """For each phrase and language, the log of the summed weight of all the ways to get there."""
    reached = [scores[0] + entries]
    for row in scores[1:]:
        reached.append(np.logaddexp(reached[-1], log_sum(reached[-1]) + change + entries) + row)
    return np.array(reached)


def log_sum(values: Floats) -> Floats:
    peak = values.max(axis=-1, keepdims=True)
    return np.asarray(peak + np.log(np.exp(values - peak).sum(axis=-1, keepdims=True)))


def _decide(scores: Floats, entries: Floats, change: float) -> tuple[list[str], float]:
    """With the mean probability of the choices. One foreign language is as good as another: Whisper will tell."""
    # Each run is entered once whichever way the window is read, so the backward pass is the forward one in reverse.
    through = forward(scores, entries, change) + forward(scores[::-1], entries, change)[::-1] - scores - entries
    probabilities = np.exp(through - log_sum(through))
    foreignness = probabilities[:, ~IS_NATIVE].sum(axis=1)
    is_foreign = foreignness >= FOREIGN_ENOUGH
    allowed = probabilities * (is_foreign[:, None] != IS_NATIVE)
    certainty = np.where(is_foreign, foreignness, allowed.max(axis=1)).mean()
    return [LANGUAGES[index] for index in allowed.argmax(axis=1)], float(certainty)


def runs_of(phrases: Sequence[Span], languages: Sequence[str]) -> list[Run]:
    groups = (list(group) for _, group in groupby(zip(phrases, languages, strict=True), key=lambda pair: pair[1]))
    return [(Span(group[0][0].start_ms, group[-1][0].end_ms), group[0][1]) for group in groups]
