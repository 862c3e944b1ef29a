"""Cues for lyrics: a line is one cue however long it is held, as far as it fits on screen."""

from dataclasses import replace

from wordcue.captions.rules import Rules
from wordcue.core.model import Transcript

LONGEST_LINE_MS = 30_000


def is_lyrics(transcript: Transcript) -> bool:
    return transcript.origin is not None and transcript.origin.task == "lyrics"


def for_lyrics(rules: Rules) -> Rules:
    return replace(rules, max_duration_ms=max(rules.max_duration_ms, LONGEST_LINE_MS))
