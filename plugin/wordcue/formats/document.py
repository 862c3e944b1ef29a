"""What every writer is given."""

from dataclasses import dataclass, field
from fractions import Fraction
from typing import NamedTuple, cast

from wordcue.captions.style import Style
from wordcue.core.model import Picture, Transcript
from wordcue.core.track import Cue, Placement, Track, Vertical
from wordcue.formats.timecode import Timeline, at_rate, timeline_of

# Where there is no video, captions are laid out for this one.
STAND_IN_PICTURE = Picture(1920, 1080, Fraction(24))


class AsRead(NamedTuple):
    """A file's own text with only its times changed, to stand for these very cues in that format."""

    suffix: str
    cues: tuple[Cue, ...]
    data: bytes


@dataclass(frozen=True, slots=True)
class Document:
    transcript: Transcript
    track: Track
    style: Style = field(default_factory=Style)
    karaoke: bool = False
    start_timecode: str | None = None  # a timecode, or "file" for the media's own
    frame_rate: Fraction | None = None  # of the timeline, where there is no video
    saves_track: bool = False  # someone made these cues, so the JSON holds them beside the words
    name: str = ""  # of the recording
    timestamps: bool = False  # each paragraph of a transcript shows its time
    as_read: AsRead | None = None
    karaoke_by_preset: bool = False  # nobody asked for it in so many words

    @classmethod
    def of_track(cls, track: Track, *, frame_rate: Fraction | None = None) -> "Document":
        """For a track that was heard by no model."""
        return cls(transcript_of(track), track, frame_rate=frame_rate, saves_track=True)

    @property
    def cues(self) -> tuple[Cue, ...]:
        return self.track.cues

    @property
    def picture(self) -> Picture:
        return self.transcript.picture or STAND_IN_PICTURE

    @property
    def timeline(self) -> Timeline:
        """For formats that count frames, which start at the file's own timecode unless told another."""
        return timeline_of(self.transcript.picture, self.start_timecode, self.frame_rate)

    def timeline_at(self, rate: Fraction) -> Timeline:
        """For a format that has a frame rate of its own."""
        if self.transcript.picture or self.frame_rate:
            return at_rate(self.timeline, rate)
        return timeline_of(None, self.start_timecode, rate)

    def placement_of(self, cue: Cue) -> Placement:
        return cue.placement or Placement(cast(Vertical, self.style.position))

    @property
    def offset_ms(self) -> int:
        """For formats that tell the time, which start at zero unless told otherwise."""
        return 0 if self.start_timecode is None else self.timeline.start_ms

    @property
    def language(self) -> str:
        """A language tag that is safe anywhere in a file."""
        tag = (self.track.language or self.transcript.language or "").replace("_", "-")
        return tag if tag.isascii() and tag.replace("-", "").isalnum() else "und"


def transcript_of(track: Track) -> Transcript:
    words = tuple(word for cue in sorted(track.cues, key=lambda cue: cue.start_ms) for word in cue.words)
    return Transcript(words, track.language, speakers=track.speakers)
