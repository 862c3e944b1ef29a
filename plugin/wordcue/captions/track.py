"""A transcript and a preset into a track."""

from dataclasses import replace

from wordcue.captions.presets import Preset
from wordcue.captions.segmenter import segment
from wordcue.captions.sound_cues import with_sounds
from wordcue.captions.speakers import speakers_of, with_colours
from wordcue.core.model import Transcript
from wordcue.core.track import Track


def make_track(transcript: Transcript, preset: Preset, *, labels: bool = False, sounds: bool = False) -> Track:
    """Cues with turns, dashes and speakers' colours. With `labels` the track names its speakers, and so will a file."""
    speakers = speakers_of(transcript) if labels else ()
    if colours := preset.style.speaker_colours:
        transcript = replace(transcript, words=with_colours(transcript.words, colours, preset.style.colour))
    cues = segment(transcript, preset.rules, labelled=speakers)
    if sounds:
        cues = with_sounds(cues, transcript, preset.rules, speakers)
    return Track(cues, transcript.language, speakers)
