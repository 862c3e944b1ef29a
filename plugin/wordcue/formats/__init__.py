"""The output formats, a file each. Writers import little, so that rendering starts at once."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from wordcue.core.errors import UsageError
from wordcue.formats import ass, avid, fcpxml, itt, plain_text, premiere, srt, transcript_json, ttml, vtt, word_table
from wordcue.formats.document import Document


@dataclass(frozen=True, slots=True)
class Format:
    suffix: str  # no two formats share one
    write: Callable[[Document], str]
    karaoke: bool = False  # can highlight words


FORMATS: dict[str, Format] = {
    "srt": Format(".srt", srt.write, karaoke=True),
    "vtt": Format(".vtt", vtt.write, karaoke=True),
    "ass": Format(".ass", ass.write, karaoke=True),
    "json": Format(".json", transcript_json.write),
    "ttml": Format(".ttml", ttml.write, karaoke=True),
    "itt": Format(".itt", itt.write),
    "fcpxml": Format(".fcpxml", fcpxml.write),
    "premiere": Format(".premiere.json", premiere.write),
    "avid": Format(".avid.txt", avid.write),
    "txt": Format(".txt", plain_text.write),
    "csv": Format(".csv", word_table.write_csv),
    "tsv": Format(".tsv", word_table.write_tsv),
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
    names = [name for name, format in FORMATS.items() if Path(path).name.lower().endswith(format.suffix)]
    if not names:
        suffixes = ", ".join(format.suffix for format in FORMATS.values())
        raise UsageError(f"{path}: the name doesn't say which format to write. End it in one of: {suffixes}.")
    return max(names, key=lambda name: len(FORMATS[name].suffix))
