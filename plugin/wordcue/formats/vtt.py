"""WebVTT. Karaoke is a timestamp before each word, and each word in an element, since bare text can't be styled."""

import html
import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from functools import partial
from itertools import groupby, pairwise

from wordcue.captions.speakers import speaker_names
from wordcue.captions.style import Style
from wordcue.core.model import Word
from wordcue.core.track import Cue, Native, Track
from wordcue.formats.blocks import (
    TIMING,
    Block,
    arrow_flaws,
    bad_timing,
    caption_file,
    is_meant_as_timing,
    text_after_times,
    times_ms,
)
from wordcue.formats.caption_file import CaptionFile, Flaw, Input
from wordcue.formats.clock import LOOSE_TIME, timestamp
from wordcue.formats.colours import BROADCAST
from wordcue.formats.document import Document
from wordcue.formats.escapes import escape_vtt, one_line
from wordcue.formats.html_tags import VTT_MARKUP, Look, Tag, css_look, read_tags, switch_tags, with_tags
from wordcue.formats.karaoke import is_lit, lit_spans
from wordcue.formats.pieces import Piece, pieces_of, say_the_same
from wordcue.formats.vtt_settings import read_settings, write_settings

SIGNATURE = re.compile(r"\s*WEBVTT", re.IGNORECASE)
# LF then CR is a blank line by the standard, but not to FFmpeg 5, which reads no cue after a style block of its own.
_BLANK_LINE_BEFORE_STYLE = "\n\r"
_TIME = r"((?:\d{1,9}:)?[0-5]\d:[0-5]\d\.\d{3})"
_STANDARD_TIMING = re.compile(rf"^[ \t\f]*{_TIME}[ \t\f]*-->[ \t\f]*{_TIME}(?!\d)", re.ASCII)
_ANY_TIMING = re.compile(rf"^\s*({LOOSE_TIME})(?!\d)\D+({LOOSE_TIME})")
_NOT_TEXT = re.compile(r"(?:NOTE|STYLE|REGION)\b|(?i:note|style|region)\s*$|Region:")
_CLASS_RULE = re.compile(r"::cue\(c?\.([\w-]+)\)\s*\{([^{}]*)\}")
_LANGUAGE = re.compile(r"^Language: *([\w-]+)", re.MULTILINE)
_COLOUR_CLASSES = {colour: name for name, colour in BROADCAST.items()}
_OWN_RULE = re.compile(r"::cue\(\.(?:color[0-9A-F]{6,8}|strikeout|" + "|".join(BROADCAST) + r")\) \{ [^{};]*; \}\n?")
_OWN_KARAOKE = "::cue(c:future) {"


def read(source: Input) -> CaptionFile:
    """As the standard says, but that no text is lost to a slip of the hand: each is read, and reported."""
    lines = source.lines
    heads = [n for n in range(1, len(lines)) if "-->" in lines[n] or _is_mistyped_head(lines, n)]
    flaws: list[Flaw] = []
    timings = _timings(lines, heads, flaws)
    first = heads[0] if heads else len(lines)
    header = "\n".join(lines[: first - (_identifier(lines, first) is not None)]).strip()
    classes = {name: css_look(rules) for name, rules in _CLASS_RULE.findall(header)}
    blocks: list[Block] = []
    notes: list[tuple[str, str]] = []
    for head, following in pairwise([*heads, len(lines)]):
        if not (timing := timings.get(head)):
            if is_meant_as_timing(lines, head):
                flaws.append(bad_timing(head, len(blocks), lines[head]))
            continue
        rows, strays, comments = _rows(lines, head, following)
        written = "\n".join(lines[number] for number in rows + strays)
        settings = " ".join(lines[head][timing.end() :].split())
        if settings and not written and ":" not in settings:
            written, settings = settings, ""
            flaws.append(text_after_times(head, len(blocks)))
        block = Block(*times_ms(timing), head, written, read_tags(written, VTT_MARKUP, html.unescape, classes))
        block.id, block.row_lines = _identifier(lines, head), rows + strays
        if settings:
            block.placement, features = read_settings(settings)
            block.fields["settings"] = settings
            block.marked.features |= dict.fromkeys(features)
        flaws += arrow_flaws(head, len(blocks), timing)
        flaws += [Flaw(n + 1, len(blocks), "players drop text that follows a blank line") for n in strays[:1]]
        if "<" in written and "<" in VTT_MARKUP.sub("", written):
            flaws.append(Flaw(head + 1, len(blocks), "browsers hide the text after a <. Write it as &lt;", kind="tag"))
        notes += [(f"after {block.start_ms}", comment) for comment in comments]
        blocks.append(block)
    file = caption_file(source, "vtt", blocks, flaws, _ANY_TIMING)
    language = tag[1] if (tag := _LANGUAGE.search(header.partition("\n\n")[0])) else None
    return replace(file, track=replace(file.track, language=language, native=_native(header, notes)))


def _is_mistyped_head(lines: Sequence[str], number: int) -> bool:
    opens_block = not lines[number - 1].strip() or _identifier(lines, number) is not None
    return opens_block and is_meant_as_timing(lines, number)


def _timings(lines: Sequence[str], heads: Sequence[int], flaws: list[Flaw]) -> dict[int, re.Match[str]]:
    """A file with no standard times at all is read as SRT's would be."""
    standard = {n: timing for n in heads if (timing := _STANDARD_TIMING.match(lines[n]))}
    loose = {n: timing for n in heads if n not in standard and (timing := TIMING.match(lines[n]))}
    if not standard and 2 * len(loose) > len(heads):
        flaws.append(Flaw(min(loose) + 1, 0, "browsers skip every cue, as times must be like 00:01:02.500"))
        return loose
    return standard | {n: timing for n, timing in loose.items() if arrow_flaws(n, 0, timing)}


def _identifier(lines: Sequence[str], head: int) -> str | None:
    if 2 < head < len(lines) and lines[head - 1].strip() and not lines[head - 2].strip():
        is_text = lines[head - 2] and "-->" in lines[head - 3]  # YouTube opens a cue with a line of one space
        return None if is_text or "-->" in lines[head - 1] else lines[head - 1].strip()
    return None


def _rows(lines: Sequence[str], head: int, following: int) -> tuple[list[int], list[int], list[str]]:
    """The lines of a cue's text, those that a stray blank line cut off from it, and the notes that follow."""
    numbers = range(head + 1, following - (_identifier(lines, following) is not None))
    rows: list[int] = []
    strays: list[int] = []
    notes: list[str] = []
    in_style = False  # style sheets are often saved with blank lines in them
    for filled, group in groupby(numbers, lambda number: bool(lines[number])):
        paragraph = [number for number in group if filled]
        text = "\n".join(lines[number] for number in paragraph)
        if paragraph[:1] == [head + 1]:
            rows = paragraph
        elif in_style or _NOT_TEXT.match(text.partition("\n")[0]):
            in_style = in_style or text.startswith("STYLE")
            notes += [text] if text.startswith("NOTE") else []
        elif text.strip() and not (text.strip().isdigit() and (rows or strays)):  # that is the next cue's number
            strays += paragraph
    return rows, strays, notes


def _native(header: str, notes: list[tuple[str, str]]) -> Native | None:
    """What we write for colours and karaoke is made afresh each time."""
    blocks = [block for block in _OWN_RULE.sub("", header).split("\n\n") if _OWN_KARAOKE not in block]
    header = "\n\n".join(block.strip("\n") for block in blocks if block.strip() not in ("", "STYLE"))
    header = SIGNATURE.sub("WEBVTT", header, count=1)
    if header == "WEBVTT" and not notes:
        return None
    found = {"style sheets": "\nSTYLE" in header, "notes": bool(notes) or "\nNOTE" in header}
    return Native("vtt", (("header", header), *notes), tuple(name for name, is_there in found.items() if is_there))


def write(document: Document) -> str:
    track, offset_ms = document.track, document.offset_ms
    native = track.native if track.native and track.native.format == "vtt" else Native("vtt")
    header, names = native.get("header") or "WEBVTT", speaker_names(track.speakers)
    classes = {name: css_look(rules) for name, rules in _CLASS_RULE.findall(header)}
    notes = [(int(key[6:]), note) for key, note in reversed(native.fields) if re.fullmatch(r"after \d{1,12}", key)]
    blocks = []
    for cue in document.cues:
        while notes and notes[-1][0] < cue.start_ms:
            blocks.append(notes.pop()[1])
        had_word_times = track.word_times and not (cue.native and cue.native.get("markup"))
        if (document.karaoke or had_word_times) and is_lit(cue):
            text = _with_word_times(cue, names, offset_ms)
        else:
            text = _text(cue, names, classes)
        times = f"{timestamp(offset_ms + cue.start_ms)} --> {timestamp(offset_ms + cue.end_ms)}"
        name = one_line(cue.id or "").replace("-->", "->").strip()
        blocks.append("\n".join(filter(None, [name, f"{times} {_settings(cue, document.style)}".strip(), text])))
    rules = [*(_karaoke_rules(document.style) if document.karaoke else ()), *_class_rules(track, "".join(blocks))]
    sheet = _BLANK_LINE_BEFORE_STYLE + "\n".join(["STYLE", *rules]) if rules else ""
    return "\n\n".join([header + sheet, *blocks, *(note for _, note in reversed(notes))]) + "\n"


def _text(cue: Cue, names: Mapping[str, str], classes: Mapping[str, Look]) -> str:
    if cue.native and cue.native.format == "vtt" and (written := cue.native.get("markup")):
        marked = read_tags(written, VTT_MARKUP, html.unescape, classes)
        if say_the_same(marked.pieces, cue, names) and not marked.faults and "<" not in VTT_MARKUP.sub("", written):
            return written
    return with_tags(pieces_of(cue.lines), partial(_tags, names), escape_vtt)


def _settings(cue: Cue, style: Style) -> str:
    own = cue.native.get("settings") if cue.native and cue.native.format == "vtt" else None
    if own and read_settings(own)[0] == cue.placement:
        return own
    if cue.placement:
        return write_settings(cue.placement)
    return {"bottom": "", "middle": "line:45%", "top": f"line:{style.margin_percent:.0f}%"}[style.position]


def _tags(names: Mapping[str, str], piece: Piece) -> list[Tag]:
    style = piece.style
    voice = [(f"<v {escape_vtt(names[piece.speaker])}>", "</v>")] if piece.speaker and piece.speaker in names else []
    colour = [(f"<c.{_colour_class(style.colour)}>", "</c>")] if style.colour else []
    return [*voice, *colour, *(("<c.strikeout>", "</c>") if tag[0] == "<s>" else tag for tag in switch_tags(style))]


def _colour_class(colour: str) -> str:
    return _COLOUR_CLASSES.get(colour.upper(), f"color{colour[1:].upper()}")


def _class_rules(track: Track, cues_text: str) -> Iterator[str]:
    """Browsers give even the standard's colour classes no colour of their own."""
    styles = dict.fromkeys(run.style for cue in track.cues for word in cue.words for run in word.runs)
    for colour in dict.fromkeys(style.colour.upper() for style in styles if style.colour):
        if f".{_colour_class(colour)}" in cues_text:
            yield f"::cue(.{_colour_class(colour)}) {{ color: {colour}; }}"
    if "<c.strikeout>" in cues_text:
        yield "::cue(.strikeout) { text-decoration: line-through; }"


def _karaoke_rules(style: Style) -> list[str]:
    rules = [f"color: {style.colour}", f'font-family: "{style.font}", sans-serif']
    if style.bold:
        rules.append("font-weight: bold")
    if style.has_background:
        rules.append(f"background-color: {style.background_colour}")
    return [
        f"::cue {{ {'; '.join(rules)}; }}",
        f"{_OWN_KARAOKE} color: {style.colour}; }}",
        f"::cue(c:past) {{ color: {style.highlight_colour}; }}",
    ]


def _with_word_times(cue: Cue, names: Mapping[str, str], offset_ms: int) -> str:
    starts_ms = [start_ms for start_ms, _ in lit_spans(cue)]
    # Inner timestamps must rise strictly from the cue's start.
    stamps = iter(
        f"<{timestamp(offset_ms + now)}>" * (now > before) for before, now in pairwise([cue.start_ms, *starts_ms])
    )

    def element(word: Word) -> str:
        return f"{next(stamps)}<c>{with_tags(pieces_of([[word]]), partial(_tags, {}), escape_vtt)}</c>"

    pieces = [
        Piece(("\n" * bool(row) if not column else " " * (not word.joined)) + element(word), speaker=word.speaker)
        for row, line in enumerate(filter(None, cue.lines))
        for column, word in enumerate(line)
    ]
    return with_tags(pieces, partial(_tags, names), str)
