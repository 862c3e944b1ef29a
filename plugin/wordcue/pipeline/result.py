"""Finished captions, and the ways to get them out."""

from dataclasses import asdict, dataclass, field, replace
from fractions import Fraction
from pathlib import Path
from typing import TYPE_CHECKING

from wordcue.captions.style import Style
from wordcue.core.errors import UsageError
from wordcue.core.files import write_bytes
from wordcue.core.model import Picture, Transcript
from wordcue.core.notices import Notice
from wordcue.core.progress import OnProgress
from wordcue.core.track import Cue, Track
from wordcue.formats import format_named, format_of
from wordcue.formats.document import AsRead, Document
from wordcue.media.identity import media_key
from wordcue.media.source import MEDIA_SUFFIXES, Source

if TYPE_CHECKING:
    from wordcue.captions.presets import Preset


@dataclass(frozen=True, slots=True)
class Captions:
    """What was heard and what is shown. Wherever `karaoke` is None, the preset decides."""

    transcript: Transcript
    cues: tuple[Cue, ...]
    preset: "Preset"
    header: Track = field(default=Track(()), repr=False)  # the track without its cues
    edited: bool = False  # someone made the cues, so the JSON saves them too
    frame_rate: Fraction | None = None  # to count timecodes in, if not the video's
    as_read: AsRead | None = field(default=None, repr=False)

    @staticmethod
    def of(transcript: Transcript, track: Track, preset: "Preset", *, edited: bool = False) -> "Captions":
        return Captions(transcript, track.cues, preset, replace(track, cues=()), edited)

    @property
    def track(self) -> Track:
        return replace(self.header, cues=self.cues)

    @property
    def notices(self) -> tuple[Notice, ...]:
        """All that the user should know: the transcript's notices, and how many cues are too fast to read."""
        from wordcue.captions.check import speed_notices

        was_heard = not self.edited or self.transcript.backend  # others' subtitles are for `check` to judge
        return (*self.transcript.notices, *(speed_notices(self.track, self.preset.rules) if was_heard else ()))

    def text(
        self,
        format: str = "srt",
        *,
        karaoke: bool | None = None,
        start_timecode: str | None = None,
        timestamps: bool = False,
    ) -> str:
        """`start_timecode` is where the timeline starts: a timecode, or "file" for the media's own.

        `timestamps` gives each paragraph of TXT, Markdown or DOCX its time.
        """
        if format_named(format).binary:
            raise UsageError(f"The format '{format}' is not text. Use save.")
        return (
            format_named(format).write(replace(self.document(karaoke, start_timecode), timestamps=timestamps)).decode()
        )

    def save(
        self,
        path: str | Path,
        *,
        format: str | None = None,
        force: bool = False,
        karaoke: bool | None = None,
        start_timecode: str | None = None,
        timestamps: bool = False,
    ) -> tuple[str, ...]:
        """Write one file, in the format of its suffix unless told another. Returns what that format couldn't hold."""
        chosen, document = format_named(format or format_of(path)), self.document(karaoke, start_timecode)
        document = replace(document, name=Path(path).stem, timestamps=timestamps)
        check_not_media(Path(path))
        write_bytes(Path(path), chosen.write(document), force=force)
        return chosen.losses(document)

    def burn(
        self,
        media: str | Path,
        output: str | Path,
        *,
        force: bool = False,
        karaoke: bool | None = None,
        audio_track: int | str | None = None,
        background: str | Path | None = None,
        on_progress: OnProgress | None = None,
    ) -> tuple[str, ...]:
        """Write a new video with the captions drawn in. Returns notices for the user, a line each.

        It plays the tracks that were heard, unless `audio_track` names others. `background` is a picture or a video
        to show in place of the media's own, if it has one.
        """
        from wordcue.video.burn import burn

        document, origin = self.drawn(karaoke), self.transcript.origin
        Source(Path(media)).check_exists()
        if origin and origin.media_key != media_key(Source(Path(media))):  # another export has other tracks
            document = replace(document, transcript=replace(self.transcript, origin=None))
        backdrop = None if background is None else Path(background)
        return burn(
            document,
            Path(media),
            Path(output),
            force=force,
            audio_track=audio_track,
            background=backdrop,
            on_progress=on_progress,
        )

    def overlay(
        self,
        media: str | Path,
        output: str | Path,
        *,
        force: bool = False,
        karaoke: bool | None = None,
        on_progress: OnProgress | None = None,
    ) -> tuple[str, ...]:
        """Write the captions alone, as a transparent .mov or .webm of the media's size, rate and length."""
        from wordcue.video.overlay import overlay

        return overlay(self.drawn(karaoke), Path(media), Path(output), force=force, on_progress=on_progress)

    def frame(self, time_ms: int, *, size_px: tuple[int, int] | None = None, karaoke: bool | None = None) -> bytes:
        """The captions at one moment, as a transparent PNG of the picture's size, or of another width and height."""
        from wordcue.video.overlay import transparent_frame

        document = self.drawn(karaoke)
        return transparent_frame(document, Picture(*size_px, None) if size_px else document.picture, time_ms)

    def preview(
        self,
        media: str | Path,
        output: str | Path,
        *,
        at: str | float | None = None,
        looks: bool = False,
        force: bool = False,
        karaoke: bool | None = None,
        background: str | Path | None = None,
    ) -> tuple[str, ...]:
        """Write a PNG of the frame `at` some second or clock time. With `looks`, it is a sheet of the built-in ones."""
        from wordcue.pipeline.previewing import preview_png

        png, notices = preview_png(self, Path(media), at, looks, karaoke, Path(background) if background else None)
        write_bytes(Path(output), png, force=force)
        return notices

    def embed(
        self, media: str | Path, output: str | Path, *, force: bool = False, karaoke: bool | None = None
    ) -> tuple[str, ...]:
        """Write a copy of the media with a subtitle track added. Returns notices for the user, a line each."""
        from wordcue.video.embed import embed

        return embed(replace(self.document(karaoke), as_read=None), Path(media), Path(output), force=force)

    def drawn(self, karaoke: bool | None = None) -> Document:
        """What a video is drawn from. Lyrics with no picture make a lyric video, unless a preset says otherwise."""
        document = self.document(karaoke)
        is_song = not self.transcript.picture and 2 * sum(cue.kind == "lyric" for cue in self.cues) > len(self.cues)
        if not is_song or self.preset.name != "default" or karaoke is False:
            return document
        from wordcue.captions.presets import load_preset

        usual = asdict(Style())
        chosen = {key: value for key, value in asdict(document.style).items() if value != usual[key]}
        return replace(document, style=replace(load_preset("lyrics").style, **chosen), karaoke=True)

    def document(self, karaoke: bool | None = None, start_timecode: str | None = None) -> Document:
        """What writers are given."""
        return Document(
            self.transcript,
            self.track,
            self.preset.style,
            self.preset.karaoke if karaoke is None else karaoke,
            start_timecode,
            self.frame_rate,
            self.edited,
            as_read=self.as_read,
            karaoke_by_preset=karaoke is None,
        )


def check_not_media(path: Path) -> None:
    if path.suffix.lower() in MEDIA_SUFFIXES:
        raise UsageError(f"{path}: is a name for audio or video, not for captions. Choose another, or use --embed.")
