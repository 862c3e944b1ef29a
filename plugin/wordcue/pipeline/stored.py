"""Finding the transcript that a user means when they name media that was captioned before."""

import json
from pathlib import Path

from wordcue.core.files import read_text
from wordcue.core.model import Origin, Transcript
from wordcue.formats.transcript_json import LIMIT_MB
from wordcue.media.source import Source
from wordcue.pipeline.cache import MediaCache
from wordcue.pipeline.options import CaptionOptions, SpeechOptions


def cached_transcripts(source: Source, wanted: SpeechOptions) -> list[Transcript]:
    """Those that fit the track, language and task asked for, the likeliest first.

    That is the spoken language before a translation, the usual tracks before others, and then the latest.
    """
    found = [
        (transcript.origin, transcript)
        for transcript in MediaCache(source).transcripts()
        if transcript.origin
        and (transcript.origin.task == "translate" or not wanted.translate)
        and wanted.written_language in (None, transcript.language)
    ]
    tracks: tuple[int, ...] = ()
    if wanted.audio_track is not None or len({origin.audio_tracks for origin, _ in found}) > 1:
        from wordcue.media.recording import from_file

        tracks = from_file(source, wanted.audio_track).audio_tracks
    if wanted.audio_track is not None:
        found = [entry for entry in found if entry[0].audio_tracks == tracks]

    def remoteness(origin: Origin, transcript: Transcript) -> tuple[bool, bool, bool]:
        return origin.task == "translate", origin.audio_tracks != tracks, wanted.sounds and transcript.sounds is None

    return [transcript for _, transcript in sorted(found, key=lambda entry: remoteness(*entry))]


def editor_preset(path: Path, encoding: str | None) -> CaptionOptions | None:
    """The preset and overrides with which a transcript's JSON was last edited in `wordcue review`."""
    match json.loads(read_text(path, LIMIT_MB, encoding).removeprefix("\ufeff")):
        case {"editor": {"preset": str(preset), "overrides": dict(overrides)}}:
            return CaptionOptions(preset, overrides)
    return None
