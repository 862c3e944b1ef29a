"""The output formats, a file each. Writers import little, so that rendering starts at once."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from wordcue.core.errors import UsageError
from wordcue.core.notices import Notice
from wordcue.formats import (
    ass,
    avid,
    docx,
    fcpxml,
    itt,
    markdown,
    plain_text,
    premiere,
    rttm,
    srt,
    transcript_json,
    ttml,
    vtt,
    word_table,
)
from wordcue.formats.caption_file import CaptionFile, Input
from wordcue.formats.document import Document
from wordcue.formats.features import SIDES, STYLES, Feature, losses


@dataclass(frozen=True, slots=True)
class Format:
    suffix: str  # no two formats share one
    write: Callable[[Document], bytes]
    holds: Feature | None = None  # None: it is a transcript, of which nobody expects a cue's look
    binary: bool = False
    read: Callable[[Input], CaptionFile] | None = None
    other_suffixes: tuple[str, ...] = ()
    lacks: Callable[[str], str] = lambda text: ""  # the characters of a text that it can't carry

    @property
    def suffixes(self) -> tuple[str, ...]:
        return self.suffix, *self.other_suffixes

    @property
    def karaoke(self) -> bool:
        return self.holds is not None and Feature.KARAOKE in self.holds

    def losses(self, document: Document) -> tuple[Notice, ...]:
        """What the document has and this format can't hold, to tell the user."""
        return () if self.holds is None else losses(document, self.suffix, self.holds)


def _utf8(write: Callable[[Document], str]) -> Callable[[Document], bytes]:
    return lambda document: write(document).encode()


FORMATS: dict[str, Format] = {
    "srt": Format(".srt", _utf8(srt.write), STYLES | SIDES | Feature.SPEAKERS | Feature.KARAOKE, read=srt.read),
    "vtt": Format(".vtt", _utf8(vtt.write), ~Feature.NONE, read=vtt.read),
    "ass": Format(
        ".ass", _utf8(ass.write), ~(Feature.CUE_NAMES | Feature.WORD_TIMES), read=ass.read, other_suffixes=(".ssa",)
    ),
    "json": Format(".json", _utf8(transcript_json.write)),
    "ttml": Format(".ttml", _utf8(ttml.write), Feature.KARAOKE),
    "itt": Format(".itt", _utf8(itt.write)),
    "fcpxml": Format(".fcpxml", _utf8(fcpxml.write)),
    "premiere": Format(".premiere.json", _utf8(premiere.write)),
    "avid": Format(".avid.txt", _utf8(avid.write)),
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
