"""Finished captions, and the ways to get them out."""

from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from wordcue.files import write_text
from wordcue.formats import format_named, format_of
from wordcue.formats.document import Document
from wordcue.model import Cue, Transcript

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
        return format_named(format).write(self._document(karaoke, start_timecode))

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

    def _document(self, karaoke: bool | None, start_timecode: str | None = None) -> Document:
        karaoke = self.preset.karaoke if karaoke is None else karaoke
        return Document(self.transcript, self.cues, self.preset.style, karaoke, start_timecode)
