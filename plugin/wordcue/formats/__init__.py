"""The output formats, a file each. Writers import little, so that rendering starts at once."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

from wordcue.captions.style import Style
from wordcue.core.errors import UsageError
from wordcue.core.notices import Notice
from wordcue.formats import (
    ass,
    avid,
    docx,
    fcpxml,
    itt,
    lrc,
    markdown,
    plain_text,
    premiere,
    rttm,
    sbv,
    scc,
    srt,
    stl,
    transcript_json,
    ttml,
    ttml_reading,
    vtt,
    word_table,
)
from wordcue.formats.caption_file import CaptionFile, Input
from wordcue.formats.document import Document
from wordcue.formats.features import PLAIN_TEXT, SIDES, STYLES, TYPEFACES, Feature, losses


@dataclass(frozen=True, slots=True)
class Format:
    suffix: str  # no two formats share one
    writer: Callable[[Document], bytes]
    holds: Feature | None = None  # None: it is a transcript, of which nobody expects a cue's look
    binary: bool = False
    one_at_a_time: bool = False  # cues that overlap are stacked into one
    read: Callable[[Input], CaptionFile] | None = None
    other_suffixes: tuple[str, ...] = ()
    lacks: Callable[[str], str] = lambda text: ""  # the characters of a text that it can't carry
    changes: Callable[[Document], Sequence[Notice]] = lambda document: ()  # what it must do to text and times

    @property
    def suffixes(self) -> tuple[str, ...]:
        return self.suffix, *self.other_suffixes

    @property
    def karaoke(self) -> bool:
        return self.holds is not None and Feature.KARAOKE in self.holds

    def write(self, document: Document) -> bytes:
        return self._as_read(document) or self.writer(document)

    def losses(self, document: Document) -> tuple[Notice, ...]:
        """What the document has and this format can't hold, to tell the user."""
        if self.holds is None or self._as_read(document):
            return ()
        return *losses(document, self.suffix, self.holds), *self.changes(document)

    def _as_read(self, document: Document) -> bytes | None:
        own = document.as_read
        is_restyled = document.karaoke or document.start_timecode or document.style != Style()
        return own.data if own and own.suffix == self.suffix and own.cues is document.cues and not is_restyled else None


def _utf8(write: Callable[[Document], str]) -> Callable[[Document], bytes]:
    return lambda document: write(document).encode()


_BROADCAST = PLAIN_TEXT | SIDES | Feature.ITALICS | Feature.UNDERLINING | Feature.COLOURS
_APPLE = PLAIN_TEXT | TYPEFACES | Feature.COLOURS | Feature.POSITIONS
_TTML = ~(Feature.EXACT_POSITIONS | Feature.WORD_TIMES)
FORMATS: dict[str, Format] = {
    "srt": Format(".srt", _utf8(srt.write), PLAIN_TEXT | STYLES | SIDES | Feature.KARAOKE, read=srt.read),
    "vtt": Format(".vtt", _utf8(vtt.write), ~Feature.NONE, read=vtt.read),
    "ass": Format(
        ".ass",
        _utf8(ass.write),
        ~(Feature.CUE_NAMES | Feature.WORD_TIMES),
        read=ass.read,
        changes=ass.changes,
        other_suffixes=(".ssa",),
    ),
    "json": Format(".json", _utf8(transcript_json.write)),
    "ttml": Format(".ttml", _utf8(ttml.write), _TTML, read=ttml_reading.read, other_suffixes=(".dfxp",)),
    "itt": Format(".itt", _utf8(itt.write), _APPLE, read=ttml_reading.read, one_at_a_time=True),
    "scc": Format(
        ".scc", _utf8(scc.write), _BROADCAST, read=scc.read, lacks=scc.lacks, changes=scc.changes, one_at_a_time=True
    ),
    "stl": Format(
        ".stl",
        stl.write,
        _BROADCAST,
        binary=True,
        read=stl.read,
        lacks=stl.lacks,
        changes=stl.changes,
        one_at_a_time=True,
    ),
    "lrc": Format(
        ".lrc",
        _utf8(lrc.write),
        Feature.SPEAKERS | Feature.WORD_TIMES | Feature.KARAOKE,
        read=lrc.read,
        one_at_a_time=True,
    ),
    "sbv": Format(".sbv", _utf8(sbv.write), PLAIN_TEXT, read=sbv.read),
    "fcpxml": Format(".fcpxml", _utf8(fcpxml.write), _APPLE, read=fcpxml.read, one_at_a_time=True),
    "premiere": Format(".premiere.json", _utf8(premiere.write)),
    "avid": Format(".avid.txt", _utf8(avid.write), PLAIN_TEXT, read=avid.read, one_at_a_time=True),
    "txt": Format(".txt", _utf8(plain_text.write)),
    "md": Format(".md", _utf8(markdown.write)),
    "docx": Format(".docx", docx.write, binary=True),
    "rttm": Format(".rttm", _utf8(rttm.write)),
    "csv": Format(".csv", _utf8(word_table.write_csv)),
    "tsv": Format(".tsv", _utf8(word_table.write_tsv)),
}


def split_formats(text: str) -> tuple[str, ...]:
    """The names in a list such as "SRT, vtt", each once."""
    return tuple(dict.fromkeys(text.lower().replace(",", " ").split()))


def format_named(name: str) -> Format:
    if name.lower() not in FORMATS:
        raise UsageError(f"There is no format '{name}'. Choose from: {', '.join(FORMATS)}.")
    return FORMATS[name.lower()]


def format_of(path: str | Path) -> str:
    """The format that a file's name asks for. The longest suffix wins: talk.premiere.json is Premiere's."""
    names = [name for name, format in FORMATS.items() if Path(path).name.lower().endswith(format.suffixes)]
    if not names:
        suffixes = ", ".join(format.suffix for format in FORMATS.values())
        raise UsageError(f"{path}: the name doesn't say which format to write. End it in one of: {suffixes}.")
    return max(names, key=lambda name: len(FORMATS[name].suffix))
