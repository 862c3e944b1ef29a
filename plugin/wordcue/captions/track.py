"""A transcript and a preset into a track."""

from dataclasses import replace

from wordcue.captions.presets import Preset
from wordcue.captions.rules import Rules
from wordcue.captions.segmenter import segment
from wordcue.captions.sound_cues import with_sounds
from wordcue.captions.speakers import speakers_of, with_colours
from wordcue.core.model import Transcript
from wordcue.core.track import Track

LONGEST_LYRIC_MS = 30_000  # a line is one cue however long it is held


def make_track(transcript: Transcript, preset: Preset, *, labels: bool = False, sounds: bool = False) -> Track:
    """Cues with turns, dashes and speakers' colours. With `labels` the track names its speakers, and so will a file."""
    speakers = speakers_of(transcript) if labels else ()
    if colours := preset.style.speaker_colours:
        transcript = replace(transcript, words=with_colours(transcript.words, colours, preset.style.colour))
    rules = rules_for(transcript, preset.rules)
    cues = segment(transcript, rules, labelled=speakers)
    if _is_lyrics(transcript):
        cues = tuple(replace(cue, kind="lyric") for cue in cues)
    if sounds:
        cues = with_sounds(cues, transcript, rules, speakers)
    return Track(cues, transcript.language, speakers)


def rules_for(transcript: Transcript, rules: Rules) -> Rules:
    longest_ms = max(rules.max_duration_ms, LONGEST_LYRIC_MS)
    return replace(rules, max_duration_ms=longest_ms) if _is_lyrics(transcript) else rules


def _is_lyrics(transcript: Transcript) -> bool:
    return transcript.origin is not None and transcript.origin.task == "lyrics"
