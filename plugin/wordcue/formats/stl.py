"""EBU STL (Tech 3264): a header of 1024 bytes, then blocks of 128 with a subtitle's times, place and text.

ttconv gives the character and language tables. Its reader is not used: it shows comments as subtitles, passes over a
cue with wrong times without a word, and loses the space beside a change of style.
"""

import re
import struct
import unicodedata
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from datetime import date
from fractions import Fraction
from functools import cache
from itertools import groupby

from wordcue.captions.speakers import with_labels
from wordcue.core.errors import WordcueError
from wordcue.core.model import Word, join_words
from wordcue.core.notices import Notice
from wordcue.core.styling import PLAIN, TextStyle
from wordcue.core.track import Cue, Horizontal, Native, Placement, Track
from wordcue.formats.caption_file import CaptionFile, Flaw, Input
from wordcue.formats.colours import BROADCAST, WHITE, nearest
from wordcue.formats.document import Document
from wordcue.formats.overlaps import single_cues
from wordcue.formats.pieces import Piece, lines_of, pieces_of
from wordcue.formats.repertoire import lacking, respelling_notices, respelt
from wordcue.formats.timecode import DROP_FRAME_RATES, NTSC, Timeline
from wordcue.text.languages import base_language

SIGNATURE = re.compile(rb"(?s)...STL\d\d\.01")
HEADER_BYTES, TEXT_BYTES = 1024, 112
ROWS, TELETEXT_COLUMNS = 23, 40
MAX_SUBTITLES, MAX_BLOCKS = 65535, 99999
_BLOCK = struct.Struct(f"<BHBB4s4sBBB{TEXT_BYTES}s")
# The standard has 25 and 30. The others are what editors make of it.
_RATES = {b"25": Fraction(25), b"30": DROP_FRAME_RATES[0], b"24": Fraction(24), b"23": 24 * NTSC, b"50": Fraction(50)}
_CODECS = {b"01": "iso8859_5", b"02": "iso8859_6", b"03": "iso8859_7", b"04": "iso8859_8"}
_JUSTIFIED: dict[int, Horizontal] = {1: "left", 2: "centre", 3: "right"}
_COLOURS = list(BROADCAST.values())
_ITALICS, _UNDERLINE, _NEW_ROW, _UNUSED, _LAST_BLOCK, _FIRST_RESERVED = 0x80, 0x82, 0x8A, b"\x8f", 0xFF, 0xF0
_DOUBLE_HEIGHT, _START_BOX, _END_BOX, _HARD_SPACE = b"\x0d", b"\x0b\x0b", b"\x0a\x0a", b"\xa0"
_TEXT_OR_CODE = re.compile(rb"[\x20-\x7e\xa0-\xff]+|.", re.DOTALL)
# The header's fields.
_RATE, _STANDARD, _TABLE, _LANGUAGE = slice(6, 8), slice(11, 12), slice(12, 14), slice(14, 16)
_DATES, _COUNTS, _START, _FIRST_CUE = slice(224, 236), slice(238, 255), slice(256, 264), slice(264, 272)


def read(source: Input) -> CaptionFile:
    from ttconv.stl.datafile import _LC_BCP47_MAP

    header, body = source.data[:HEADER_BYTES], source.data[HEADER_BYTES:]
    if len(header) < HEADER_BYTES or len(body.rstrip(b"\r\n\x1a")) > len(body) - len(body) % _BLOCK.size:
        raise WordcueError(f"{source.name}: is cut short, in the middle of a subtitle. Copy or export it again.")
    rate = _RATES.get(header[_RATE]) or Fraction(max(int(header[_RATE]), 1))
    if source.frame_rate in _RATES.values() and source.frame_rate and round(source.frame_rate) == round(rate):
        rate = source.frame_rate  # never a whole 30, for which the writer counts 29.97
    timeline = Timeline(rate, rate in DROP_FRAME_RATES)
    table = {code: character for character, code in reversed(_characters(header[_TABLE]).items())}
    cues: list[Cue] = []
    flaws, text = [], b""
    for number, block in enumerate(_BLOCK.iter_unpack(body[: len(body) - len(body) % _BLOCK.size]), 1):
        _, _, extension, _, time_in, time_out, row, justified, is_comment, field = block
        if is_comment or _FIRST_RESERVED <= extension < _LAST_BLOCK:
            continue
        text += field.rstrip(_UNUSED)
        if extension == _LAST_BLOCK:
            start_ms, end_ms = (timeline.ms_at(*parts) for parts in (time_in, time_out))
            lines = lines_of(list(_read_text(text, table)), start_ms, end_ms)
            if "\ufffd" in "".join(word.text for line in lines for word in line):
                flaws.append(Flaw(number, len(cues), "the block has a byte that its character table lacks"))
            cues.append(Cue(start_ms, end_ms, lines, placement=_placement(row, justified, header)))
            text = b""
    # Programmes often start at 10:00:00:00, and the first subtitle may be a title card at zero.
    start = bytes(int(header[_START][n : n + 2]) for n in range(0, 8, 2)) if header[_START].isdigit() else bytes(4)
    start_ms = timeline.ms_at(*start)
    if all(cue.start_ms >= start_ms for cue in cues[len(cues) > 1 :]):
        cues = [
            cue.moved(cue.start_ms - start_ms, cue.end_ms - start_ms) if cue.start_ms >= start_ms else cue
            for cue in cues
        ]
    else:
        start = bytes(4)
    label = ":".join(f"{part:02}" for part in start)
    native = Native("stl", (("header", header.hex()), ("start", label), ("rate", str(rate))))
    track = Track(tuple(cues), _LC_BCP47_MAP.get(header[_LANGUAGE]) or None, native=native)
    return CaptionFile(source, "stl", track, tuple(flaws), round(1000 / rate), frame_rate=rate)


def _placement(row: int, justified: int, header: bytes) -> Placement | None:
    rows = int(header[253:255]) if header[253:255].isdigit() and header[_STANDARD] not in b"12" else ROWS
    share = row / max(rows, 1)
    place = Placement(
        "top" if share < 0.25 else "middle" if share < 0.6 else "bottom", _JUSTIFIED.get(justified, "centre")
    )
    return None if place == Placement() else place


def _read_text(text: bytes, table: Mapping[bytes, str]) -> Iterator[Piece]:
    style = PLAIN
    for part in _TEXT_OR_CODE.findall(re.sub(rb"\xa0(?=[\x00-\x07\x80-\x83])", b" ", text)):
        code = part[0]
        if code == _NEW_ROW:
            style = replace(style, colour=None)
            yield Piece("\n")
        elif code < 0x20:  # teletext's codes take a column
            style = replace(style, colour=None if _COLOURS[code] == WHITE else _COLOURS[code]) if code < 8 else style
            yield Piece(" ")
        elif code & ~1 == _ITALICS:
            style = replace(style, italic=code == _ITALICS)
        elif code & ~1 == _UNDERLINE:
            style = replace(style, underline=code == _UNDERLINE)
        elif code < 0x7F or code >= 0xA0:
            codes = re.findall(rb"(?s)[\xc1-\xcf].|." if b"\xc2a" in table else rb"(?s).", part)  # accents come first
            yield Piece("".join(table.get(each, "\ufffd") for each in codes), style)


@cache
def _characters(table: bytes) -> dict[str, bytes]:
    from ttconv.stl.iso6937 import _CCT0_DECODE_MAP

    plain = {chr(code): bytes([code]) for code in range(0x20, 0x7F)}
    if table not in _CODECS:
        return {character: code for code, character in _CCT0_DECODE_MAP.items()} | plain
    upper = {bytes([code]).decode(_CODECS[table], "ignore"): bytes([code]) for code in range(0xA0, 0x100)}
    return {character: code for character, code in upper.items() if character} | plain


def _table_for(text: str) -> bytes:
    """Latin, Cyrillic, Arabic, Greek or Hebrew: the one that lacks the fewest of its letters."""
    letters = Counter(filter(str.isalpha, unicodedata.normalize("NFC", text)))
    return min((b"00", *_CODECS), key=lambda table: sum(n for c, n in letters.items() if c not in _characters(table)))


def lacks(text: str) -> str:
    return lacking(text, _characters(_table_for(text)))


def changes(document: Document) -> list[Notice]:
    cues = with_labels(document.track).cues
    return respelling_notices(cues, _characters(_table_for("".join(cue.text for cue in cues))), "STL")


def write(document: Document) -> bytes:
    """Teletext where the cues allow it, which is within 40 columns and without italics. Otherwise open subtitles."""
    labelled = single_cues(document.track)
    table = _table_for("".join(cue.text for cue in labelled))
    characters, timeline = _characters(table), _timeline(document)
    cues = respelt(labelled, characters, "STL")
    styles = {run.style for cue in cues for word in cue.words for run in word.runs}
    coloured = any(style.colour for style in styles)
    columns = max((len(join_words(line)) for cue in cues for line in cue.lines), default=0)
    codes = len(_DOUBLE_HEIGHT + _START_BOX) + coloured
    teletext = columns + codes <= TELETEXT_COLUMNS and not any(style.italic or style.underline for style in styles)
    blocks: list[bytes] = []
    for number, (cue, start, end) in enumerate(timeline.frames_of(cues), 1):
        rows = [_write_row(line, characters, teletext) for line in cue.lines]
        text, place = bytes([_NEW_ROW] * (1 + teletext)).join(rows), document.placement_of(cue)
        spare = max(ROWS - len(rows) * (1 + teletext), 0)
        row = {"top": 1, "middle": spare // 2 + 1, "bottom": spare + teletext}[place.vertical]
        justified = next(code for code, side in _JUSTIFIED.items() if side == place.horizontal)
        # The last block must end in an unused byte.
        fields = [text[first : first + TEXT_BYTES] for first in range(0, len(text) + 1, TEXT_BYTES)]
        if (
            number > MAX_SUBTITLES
            or len(blocks) + len(fields) > MAX_BLOCKS
            or len(fields) > _FIRST_RESERVED
            or end / timeline.rate > 99 * 3600
        ):
            raise WordcueError(
                f"STL holds at most {MAX_SUBTITLES:,} subtitles of usual length, in 99 hours. Split the file."
            )
        times = [bytes(map(int, timeline.label(frame).split(":"))) for frame in (start, end)]
        for index, field in enumerate(fields):
            extension = _LAST_BLOCK if index == len(fields) - 1 else index
            blocks.append(
                _BLOCK.pack(0, number, extension, 0, *times, row, justified, 0, field.ljust(TEXT_BYTES, _UNUSED))
            )
    header = _header(document, timeline, table)
    header[_STANDARD] = b"1" if teletext else b" " if coloured else b"0"
    header[_COUNTS] = b"%05d%05d001%02d%02d" % (len(blocks), len(cues), min(max(columns, TELETEXT_COLUMNS), 99), ROWS)
    header[_FIRST_CUE] = b"%02d%02d%02d%02d" % tuple(blocks[0][5:9]) if blocks else header[_START]
    return bytes(header) + b"".join(blocks)


def _own(document: Document, name: str, pattern: str) -> str | None:
    """From the STL file that the track was read from."""
    native = document.track.native
    value = native.get(name) if native and native.format == "stl" else None
    return value if value and re.fullmatch(pattern, value) else None


def _timeline(document: Document) -> Timeline:
    """At the rate asked for, or else the standard's rate that suits the video."""
    own_rate = next((rate for rate in _RATES.values() if str(rate) == _own(document, "rate", ".*")), None)
    picture = document.transcript.picture
    video_rate = document.frame_rate or (picture and picture.frame_rate)
    suited = _RATES[b"30" if video_rate and round(video_rate) % 30 == 0 else b"25"]
    rate = document.frame_rate if document.frame_rate in _RATES.values() else None if document.frame_rate else own_rate
    timeline = document.timeline_at(rate or suited)
    start = _own(document, "start", r"\d\d(:\d\d){3}")
    return replace(timeline, start=start) if start and not document.start_timecode else timeline


def _header(document: Document, timeline: Timeline, table: bytes) -> bytearray:
    from ttconv.stl.datafile import _LC_BCP47_MAP

    own = _own(document, "header", f"[0-9a-f]{{{2 * HEADER_BYTES}}}")
    header = bytearray.fromhex(own) if own else bytearray(b"850STL25.01".ljust(HEADER_BYTES))
    if not own:
        header[_DATES], header[236:238], header[255:256], header[272:274] = (
            2 * f"{date.today():%y%m%d}".encode(),
            b"00",
            b"1",
            b"11",
        )
    header[_RATE], header[_TABLE] = next(code for code, rate in _RATES.items() if rate == timeline.rate), table
    language = base_language(document.language)
    header[_LANGUAGE] = next((code for code, tag in _LC_BCP47_MAP.items() if tag == language), b"00")
    header[_START] = timeline.start.replace(":", "").encode()
    return header


def _write_row(line: Sequence[Word], characters: Mapping[str, bytes], teletext: bool) -> bytes:
    """A code stands for a space to some readers, and to others a space beside it is lost. A no-break space before a
    doubled code is one space to all."""
    row, style = b"", PLAIN
    letters = [(letter, piece.style) for piece in pieces_of([line]) for letter in piece.text]
    for is_space, group in groupby(letters, lambda letter: letter[0] == " "):
        gap = b" " if row and not is_space else b""
        for index, (letter, wanted) in enumerate([] if is_space else group):
            colour = style.colour if index else wanted.colour and nearest(wanted.colour, _COLOURS[1:])
            wanted = TextStyle(wanted.italic, underline=wanted.underline, colour=None if colour == WHITE else colour)
            codes = _style_codes(style, wanted)
            row += (codes if teletext else _HARD_SPACE * bool(gap) + 2 * codes) if codes else gap
            row, style, gap = row + characters[letter], wanted, b""
    if teletext:
        opening = int(row[0] < 8)
        return _DOUBLE_HEIGHT + row[:opening] + _START_BOX + row[opening:] + _END_BOX
    return row + _style_codes(style, PLAIN)


def _style_codes(old: TextStyle, new: TextStyle) -> bytes:
    codes = [_COLOURS.index(new.colour or WHITE)] if old.colour != new.colour else []
    codes += [_ITALICS + (not new.italic)] if old.italic != new.italic else []
    return bytes(codes + ([_UNDERLINE + (not new.underline)] if old.underline != new.underline else []))
