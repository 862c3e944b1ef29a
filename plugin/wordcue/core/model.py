"""What was heard: the transcript. All times are integer milliseconds on the player's clock."""

from collections.abc import Iterable
from dataclasses import dataclass
from fractions import Fraction
from typing import Literal

from wordcue.core.notices import Notice
from wordcue.core.styling import Run

Task = Literal["transcribe", "translate", "script", "lyrics"]
SINGING = "singing"  # the label of a `Sound` whose words are sung


@dataclass(frozen=True, slots=True)
class Word:
    """One word with its punctuation. `text` is plain text, never markup. Change one with `dataclasses.replace`."""

    text: str
    start_ms: int
    end_ms: int
    confidence: float = 1.0
    joined: bool = False  # no space before it, as in Chinese, Japanese and Thai
    ends_cue: bool = False  # the user's script ends a cue here
    speaker: str | None = None  # the `id` of a `Speaker`
    language: str | None = None  # only where it isn't the transcript's
    supplied: bool = False  # the user wrote it, so nothing may reword it
    runs: tuple[Run, ...] = ()  # the styled parts of `text`

    @property
    def middle_ms(self) -> int:
        return (self.start_ms + self.end_ms) // 2


@dataclass(frozen=True, slots=True)
class Speaker:
    id: str
    name: str | None = None


@dataclass(frozen=True, slots=True)
class Sound:
    """Something heard that isn't speech, or that is sung."""

    label: str  # from a closed list, such as "applause"
    start_ms: int
    end_ms: int
    confidence: float = 1.0


@dataclass(frozen=True, slots=True)
class Picture:
    """A video's picture as the viewer sees it, after rotation and pixel aspect."""

    width_px: int
    height_px: int
    frame_rate: Fraction | None
    timecode: str | None = None  # the file's own start, such as "01:00:00;00"


@dataclass(frozen=True, slots=True)
class Origin:
    """What a transcript was made from."""

    media_key: str  # the same for the same content, under any name
    audio_tracks: tuple[int, ...]  # counted from 1
    task: Task = "transcribe"


@dataclass(frozen=True, slots=True)
class Transcript:
    """Timed words, and all else that captions need to be made without the media or a model."""

    words: tuple[Word, ...]
    language: str | None = None  # ISO 639-1 where there is such a code
    duration_ms: int | None = None
    picture: Picture | None = None
    shots_ms: tuple[int, ...] | None = None  # None: nobody looked
    backend: str | None = None  # for people to read
    notices: tuple[Notice, ...] = ()
    speakers: tuple[Speaker, ...] = ()  # in order of appearance
    sounds: tuple[Sound, ...] | None = None  # None: nobody listened for them
    origin: Origin | None = None  # None: made elsewhere

    @property
    def text(self) -> str:
        return join_words(self.words)


def join_words(words: Iterable[Word]) -> str:
    return "".join(word.text if word.joined else f" {word.text}" for word in words).removeprefix(" ")
