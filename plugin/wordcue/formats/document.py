"""What every writer is given."""

from dataclasses import dataclass, field
from fractions import Fraction

from wordcue.captions.style import Style
from wordcue.core.model import Picture, Transcript
from wordcue.core.track import Cue, Track
from wordcue.formats.timecode import Timeline, timeline_of

# Where there is no video, captions are laid out for this one.
STAND_IN_PICTURE = Picture(1920, 1080, Fraction(24))


@dataclass(frozen=True, slots=True)
class Document:
    transcript: Transcript
    track: Track
    style: Style = field(default_factory=Style)
    karaoke: bool = False
    start_timecode: str | None = None  # a timecode, or "file" for the media's own

    @property
    def cues(self) -> tuple[Cue, ...]:
        return self.track.cues

    @property
    def picture(self) -> Picture:
        return self.transcript.picture or STAND_IN_PICTURE

    @property
    def timeline(self) -> Timeline:
        """For formats that count frames, which start at the file's own timecode unless told another."""
        return timeline_of(self.transcript.picture, self.start_timecode)

    @property
    def offset_ms(self) -> int:
        """For formats that tell the time, which start at zero unless told otherwise."""
        return 0 if self.start_timecode is None else self.timeline.start_ms

    @property
    def language(self) -> str:
        """A language tag that is safe anywhere in a file."""
        tag = (self.track.language or self.transcript.language or "").replace("_", "-")
        return tag if tag.isascii() and tag.replace("-", "").isalnum() else "und"
