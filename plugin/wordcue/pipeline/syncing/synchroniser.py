"""One reference, and any number of subtitle files put on its clock."""

from collections.abc import Sequence
from contextlib import ExitStack
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from wordcue.backends.protocol import Hints
from wordcue.core.errors import WordcueError
from wordcue.core.files import write_bytes
from wordcue.core.notices import Notice, Span
from wordcue.core.progress import OnProgress
from wordcue.formats import FORMATS
from wordcue.formats.caption_file import CaptionFile
from wordcue.formats.reading import read_caption_file, whole
from wordcue.formats.retiming import retime
from wordcue.formats.timecode import parse_rate
from wordcue.media.source import MEDIA_SUFFIXES, Source
from wordcue.pipeline.embedded import read_embedded
from wordcue.pipeline.options import Options, SpeechOptions
from wordcue.pipeline.result import check_not_media
from wordcue.pipeline.transcriber import Transcriber
from wordcue.timing.sync.evidence import Line, line_of, speech_of_cues
from wordcue.timing.sync.findings import Findings
from wordcue.timing.sync.fitting import Fit, fit_lines
from wordcue.timing.sync.placing import place_lines

if TYPE_CHECKING:
    from wordcue.pipeline.syncing.soundtrack import Soundtrack

SUBTITLE_SUFFIXES = frozenset(suffix for each in FORMATS.values() if each.read for suffix in each.suffixes)
MAX_SPOKEN_CUES = 20_000  # some fifteen hours of dialogue
FEW_CUES = 15  # for their pattern alone to be told from chance


@dataclass(frozen=True, slots=True)
class SyncOptions(Options):
    track: int | str | None = None
    reference_track: int | str | None = None
    language: str | None = None
    audio_track: int | str | None = None
    words: bool = True
    encoding: str | None = None
    fps: str | None = None

    def read(self, path: Path, track: int | str | None = None) -> CaptionFile:
        """A subtitle file, or a text track of a video."""
        if path.suffix.lower() in MEDIA_SUFFIXES or track is not None:
            return whole(read_embedded(Source(path), track, encoding=self.encoding))
        frame_rate = parse_rate(self.fps) if self.fps else None
        try:
            return whole(read_caption_file(path, encoding=self.encoding, frame_rate=frame_rate))
        except WordcueError as error:
            if self.encoding or not isinstance(error.__cause__, UnicodeDecodeError):
                raise
        # The text is written back byte for byte, so an encoding that can't be told only costs a few matched words.
        return whole(read_caption_file(path, encoding="latin-1", frame_rate=frame_rate))


@dataclass(frozen=True, slots=True)
class Synced:
    """Subtitles on time.

    Attributes:
        data: The whole file, in its own format and encoding, with only its times changed.
        format: That format's name, such as "srt".
        spans_ms: The new start and end of each cue.
        findings: What was wrong.
        notices: What else the user should hear about, such as cues of a scene that the media lacks.
    """

    data: bytes
    format: str
    spans_ms: tuple[Span, ...]
    findings: Findings
    notices: tuple[Notice, ...]

    def save(self, path: str | Path, *, force: bool = False) -> Path:
        """Write `data` whole or not at all. A file that exists is replaced only with `force`."""
        check_not_media(Path(path))
        write_bytes(Path(path), self.data, force=force)
        return Path(path)


class Synchroniser(ExitStack):
    """A context manager. The reference is read when the first subtitles need it."""

    def __init__(self, reference: Source, options: SyncOptions, transcriber: Transcriber, on_progress: OnProgress):
        super().__init__()
        self._reference, self._options = reference, options
        self._transcriber, self._on_progress = transcriber, on_progress
        self._soundtrack: Soundtrack | None = None

    def sync(self, file: CaptionFile) -> Synced:
        language = file.track.language or SpeechOptions(self._options.language).spoken_language
        own = [line_of(cue, language) for cue in file.cues]
        lines = sorted(dict.fromkeys(own), key=lambda line: line.start_ms)  # layers of one cue are one line
        spoken = sum(bool(line.keys) for line in lines)
        if not spoken:
            raise WordcueError(f"{file.source.name}: has no spoken cues to go by. Is it the right file?")
        if spoken > MAX_SPOKEN_CUES:
            raise WordcueError(f"{file.source.name}: over the limit of {MAX_SPOKEN_CUES:,} cues. Sync it in parts.")
        fit = self._fit(lines, language)
        if not fit.is_sound:
            raise WordcueError(f"{file.source.name}: {self._misfit(fit, spoken)}")
        placed = place_lines(fit)
        spans_ms = tuple(map(dict(zip(lines, placed.spans_ms, strict=True)).__getitem__, own))
        damage = self._soundtrack.notices if self._soundtrack else ()
        return Synced(retime(file, spans_ms), file.format, spans_ms, placed.findings, (*damage, *placed.notices))

    def _fit(self, lines: Sequence[Line], language: str | None) -> Fit:
        options, path = self._options, self._reference.path
        if path.suffix.lower() in SUBTITLE_SUFFIXES or options.reference_track is not None:
            return fit_lines(lines, speech_of_cues(options.read(path, options.reference_track).cues, language))
        if self._soundtrack is None:
            from wordcue.media.recording import from_file
            from wordcue.pipeline.syncing.soundtrack import Soundtrack

            recording = from_file(self._reference, options.audio_track, self._on_progress)
            hints = Hints(SpeechOptions(options.language).spoken_language)
            engine = self._transcriber.engine(hints, self._on_progress) if options.words else None
            self._soundtrack = Soundtrack(recording, engine, hints, self._on_progress, self)
        return self._soundtrack.fit(lines, language)

    def _misfit(self, fit: Fit, spoken: int) -> str:
        reference = self._reference.path
        if not fit.speech.phrases_ms:
            return f"{reference} has no speech to time it by. Give another reference, or another track of it."
        if spoken < FEW_CUES:
            cause = f"its words aren't those of {reference}, and it has too few cues to be placed by their pattern"
            return f"{cause}. If it is the right file, shift it with wordcue convert."
        return f"fits {reference} neither by its words nor by the pattern of speech. Is it for another film or episode?"
