"""Choosing a window's language so that it doesn't waver from one window to the next."""

from collections.abc import Callable, Mapping

MAIN_LANGUAGE_ODDS = 10
# Whisper can't tell these apart by ear, however sure it seems. The first of each has more speakers.
TWINS = (("hi", "ur"), ("id", "ms"), ("no", "nn"))
FIRST_TWIN_ODDS = 3


def choose_language(probabilities: Mapping[str, float], main_language: Callable[[], str | None]) -> str:
    """`main_language` may cost a window's work, so it is asked only when its answer could matter."""
    firsts = {twins[0] for twins in TWINS}
    odds = {code: share * (FIRST_TWIN_ODDS if code in firsts else 1) for code, share in probabilities.items()}
    best = max(odds, key=odds.__getitem__)
    rivals = {code for code in odds if odds[code] * MAIN_LANGUAGE_ODDS > odds[best]}
    rivals.update(code for twins in TWINS if best in twins for code in twins if code in odds)
    main = main_language() if len(rivals) > 1 else None
    return main if main and main in rivals else best
