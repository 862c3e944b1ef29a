"""Reading anyone's caption file. The content tells the format, whatever the name.

pysubs2 is not used: it takes WebVTT's identifiers and notes for text, loses text that looks like ASS markup, ignores an
ASS file's column order, and passes over a cue that it can't read without a word.
"""

from dataclasses import replace
from fractions import Fraction
from pathlib import Path

from wordcue.core.errors import WordcueError
from wordcue.core.files import read_bytes
from wordcue.core.track import Track
from wordcue.formats import FORMATS, ass, avid, fcpxml, lrc, sbv, scc, stl, ttml_reading, vtt
from wordcue.formats.blocks import TIMING, is_meant_as_timing
from wordcue.formats.caption_file import CaptionFile, Flaw, Input

LIMIT_MB = 100
_LINE_FORMATS = {"ass": ass, "avid": avid, "sbv": sbv, "lrc": lrc}


def read_track(path: str | Path, *, encoding: str | None = None, frame_rate: Fraction | None = None) -> Track:
    """The cues of a subtitle file, with their style, places and speakers. One that can't be read whole is refused.

    `encoding` is for a file that isn't Unicode, and `frame_rate` for timecodes whose file doesn't give one.
    Where the file has no word times, each cue's time is spread over its words.
    """
    return whole(read_caption_file(Path(path), encoding=encoding, frame_rate=frame_rate)).track


def whole(file: CaptionFile) -> CaptionFile:
    """The file, unless some of its text couldn't be read."""
    if flaw := next((flaw for flaw in file.flaws if flaw.loses_text), None):
        raise WordcueError(f"{file.source.name}, line {flaw.line}: {flaw.message}. Correct that line.")
    return file


def read_caption_file(path: Path, *, encoding: str | None = None, frame_rate: Fraction | None = None) -> CaptionFile:
    """All that can be read, and what could not."""
    return parse_captions(read_bytes(path, LIMIT_MB), str(path), encoding=encoding, frame_rate=frame_rate)


def parse_captions(
    data: bytes, name: str, *, encoding: str | None = None, frame_rate: Fraction | None = None
) -> CaptionFile:
    """`name` is what messages call the source."""
    return read_input(Input(data, name, encoding, frame_rate))


def read_input(source: Input) -> CaptionFile:
    format = format_inside(source)
    if format is None and (source.text.strip() or not source.name.lower().endswith(".srt")):  # no speech, no SRT
        readable = ", ".join(name.upper() for name, each in FORMATS.items() if each.read)
        raise WordcueError(f"{source.name}: no cues found. Give a subtitle file in one of: {readable}.")
    read = FORMATS[format or "srt"].read
    assert read
    file = read(source)
    return file if file.cues or file.flaws else replace(file, flaws=(Flaw(1, 0, "the file has no cues"),))


def format_inside(source: Input) -> str | None:
    if stl.SIGNATURE.match(source.data):
        return "stl"
    for name, module in (("vtt", vtt), ("scc", scc), ("ttml", ttml_reading), ("fcpxml", fcpxml)):
        if module.SIGNATURE.match(source.text):
            return name
    # Any of these may quote another in its text, so the first to show itself is the one.
    found = {name: module.SIGNATURE.search(source.text) for name, module in _LINE_FORMATS.items()}
    lines = {name: source.text.count("\n", 0, match.start()) for name, match in found.items() if match}
    lines["srt"] = next((n for n, line in enumerate(source.lines) if TIMING.match(line)), len(source.lines))
    if lines[first := min(lines, key=lines.__getitem__)] < len(source.lines):
        return first
    return "srt" if any(is_meant_as_timing(source.lines, number) for number in range(len(source.lines))) else None
