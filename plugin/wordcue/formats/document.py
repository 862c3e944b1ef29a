"""What every writer is given."""

from dataclasses import dataclass, field

from wordcue.captions.style import Style
from wordcue.model import Cue, Transcript


@dataclass(frozen=True, slots=True)
class Document:
    transcript: Transcript
    cues: tuple[Cue, ...]
    style: Style = field(default_factory=Style)
    karaoke: bool = False
    start_timecode: str | None = None  # a timecode, or "file" for the media's own
