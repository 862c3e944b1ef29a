"""Finished captions, and the ways to get them out."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from wordcue.core.files import write_text
from wordcue.core.model import Transcript
from wordcue.core.progress import Progress
from wordcue.core.track import Cue, Track
from wordcue.formats import format_named, format_of
from wordcue.formats.document import Document

if TYPE_CHECKING:
    from wordcue.captions.presets import Preset


@dataclass(frozen=True, slots=True)
class Captions:
    """Wherever `karaoke` is None, the preset decides."""

    transcript: Transcript
    cues: tuple[Cue, ...]
    preset: "Preset"

    def text(self, format: str = "srt", *, karaoke: bool | None = None, start_timecode: str | None = None) -> str:
        """`start_timecode` is where the timeline starts: a timecode, or "file" for the media's own."""
        return format_named(format).write(self._document(karaoke, start_timecode)).decode()

    def save(
        self,
        path: str | Path,
        *,
        format: str | None = None,
        force: bool = False,
        karaoke: bool | None = None,
        start_timecode: str | None = None,
    ) -> None:
        """Write one file, in the format of its suffix unless told another."""
        text = self.text(format or format_of(path), karaoke=karaoke, start_timecode=start_timecode)
        write_text(Path(path), text, force=force)

    def burn(
        self,
        media: str | Path,
        output: str | Path,
        *,
        force: bool = False,
        karaoke: bool | None = None,
        audio_track: int | str | None = None,
        on_progress: Callable[[Progress], None] | None = None,
    ) -> tuple[str, ...]:
        """Write a new video with the captions drawn in. Returns notices for the user, a line each."""
        from wordcue.video.burn import burn

        document = self._document(karaoke)
        return burn(document, Path(media), Path(output), force=force, audio_track=audio_track, on_progress=on_progress)

    def embed(
        self, media: str | Path, output: str | Path, *, force: bool = False, karaoke: bool | None = None
    ) -> tuple[str, ...]:
        """Write a copy of the media with a subtitle track added. Returns notices for the user, a line each."""
        from wordcue.video.embed import embed

        return embed(self._document(karaoke), Path(media), Path(output), force=force)

    def _document(self, karaoke: bool | None, start_timecode: str | None = None) -> Document:
        karaoke = self.preset.karaoke if karaoke is None else karaoke
        return Document(self.transcript, Track(self.cues), self.preset.style, karaoke, start_timecode)
