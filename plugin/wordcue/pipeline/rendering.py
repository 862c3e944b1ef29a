"""The second half of the pipeline: from a transcript to captions, with no model."""

from dataclasses import replace

from wordcue.captions.presets import STYLE_KEYS
from wordcue.captions.speakers import name_speakers, speakers_of
from wordcue.captions.track import make_track
from wordcue.core.model import Transcript
from wordcue.core.notices import Notice
from wordcue.core.progress import OnProgress, ignore_progress
from wordcue.core.track import Track
from wordcue.formats.document import STAND_IN_PICTURE
from wordcue.formats.timecode import standard_rate
from wordcue.media.source import Source
from wordcue.pipeline.cache import MediaCache
from wordcue.pipeline.options import CaptionOptions
from wordcue.pipeline.result import Captions
from wordcue.text.style import Wording, restyle

OWN_TEXT = "Words from your own script or edits are kept as they are: nothing in them was replaced or masked."
NO_SOUNDS = "The transcript was made without --sounds, so there are no tags. Caption the media with --sounds."
NO_SHOTS = "The transcript has no shot changes, so cues aren't timed to them. Give the video with --media."


def make_captions(
    transcript: Transcript,
    options: CaptionOptions,
    style: Wording,
    media: Source | None = None,
    *,
    saved: Track | None = None,
    cache: bool = True,
    on_progress: OnProgress = ignore_progress,
) -> Captions:
    """`media` supplies the picture's size, frame rate and cuts where the transcript lacks them.

    `saved` are the edited cues that its file held. They stand, unless an option asks for other cues.
    """
    preset = options.load_preset(transcript.language)
    rules = {key: value for key, value in options.overrides.items() if key not in (*STYLE_KEYS, "style", "karaoke")}
    saved = (
        saved
        if replace(options, overrides=rules, speakers=None, sounds=False, verbatim=False, replacements=None, mask=None)
        == CaptionOptions()
        else None
    )
    if cast := options.cast:
        transcript = name_speakers(transcript, cast)
    wants_shots = preset.rules.shot_changes and options.edits is None and saved is None
    if media is not None:
        transcript = _with_picture(transcript, media, wants_shots)
        if wants_shots and transcript.picture and transcript.shots_ms is None:
            transcript = replace(transcript, shots_ms=shots_of(media, cache, on_progress))
    if options.edits is not None:
        from wordcue.formats.reading import read_track
        from wordcue.pipeline.editing import edited

        rate = options.frame_rate or (transcript.picture and transcript.picture.frame_rate)
        track = read_track(options.edits, encoding=options.encoding, frame_rate=standard_rate(rate) if rate else None)
        transcript, saved = edited(transcript, track, str(options.edits))
    if (style.replacements or style.masked) and (saved or any(word.supplied for word in transcript.words)):
        transcript = replace(transcript, notices=(*transcript.notices, Notice(OWN_TEXT, "wording")))
    if saved is not None:
        saved = replace(saved, speakers=speakers_of(transcript)) if cast else saved
        return replace(Captions.of(transcript, saved, preset, edited=True), frame_rate=options.frame_rate)
    if wants_shots and transcript.picture and transcript.shots_ms is None:
        transcript = replace(transcript, notices=(*transcript.notices, Notice(NO_SHOTS, "shots")))
    if options.sounds and transcript.sounds is None:
        transcript = replace(transcript, notices=(*transcript.notices, Notice(NO_SOUNDS, "sounds")))
    written = replace(transcript, words=tuple(restyle(transcript.words, transcript.language, style)))
    if options.frame_rate and not (written.picture and written.picture.frame_rate):
        written = replace(written, picture=replace(written.picture or STAND_IN_PICTURE, frame_rate=options.frame_rate))
    track = make_track(written, preset, labels=cast is not None, sounds=options.sounds)
    return replace(Captions.of(transcript, track, preset), frame_rate=options.frame_rate)


def _with_picture(transcript: Transcript, source: Source, wants_shots: bool) -> Transcript:
    # Our own transcripts know their length, and whether there is a picture.
    if transcript.picture or (transcript.backend and transcript.duration_ms and not wants_shots):
        return transcript
    from wordcue.media.probe import probe

    info = probe(source)
    return replace(transcript, picture=info.picture, duration_ms=transcript.duration_ms or info.duration_ms)


def shots_of(source: Source, cache: bool, on_progress: OnProgress) -> tuple[int, ...]:
    def find() -> tuple[int, ...]:
        from wordcue.media.shots import find_shots

        return find_shots(source, on_progress)

    return tuple(MediaCache(source).fact("shots", find) if cache else find())
