"""Advanced SubStation Alpha: the styled format, and the one that burn-in draws."""

import re
from collections.abc import Mapping
from dataclasses import replace
from functools import partial

from wordcue.captions.speakers import speaker_names
from wordcue.captions.style import Style, rgba
from wordcue.core.notices import Notice, Span
from wordcue.core.styling import PLAIN
from wordcue.core.track import Cue, Native, Placement, Track
from wordcue.formats import ass_highlights
from wordcue.formats.ass_highlights import SHADOW_COLOUR, centiseconds
from wordcue.formats.ass_script import Script, kind_of, read_script_head, with_speakers
from wordcue.formats.ass_tags import alignment_of, colour_code, with_overrides
from wordcue.formats.caption_file import CaptionFile, Flaw, Input
from wordcue.formats.clock import LOOSE_TIME, parse_clock, restamp_lines, restamped
from wordcue.formats.direction import has_right_to_left
from wordcue.formats.document import Document
from wordcue.formats.escapes import one_line
from wordcue.formats.layout import line_heights_px, margins
from wordcue.formats.looks.script import Drawing, fonts_section
from wordcue.formats.pieces import lines_of, pieces_of, say_the_same, speakers_in

SIGNATURE = re.compile(r"^[ \t]*\[(?:Script Info|Events)\]", re.IGNORECASE | re.MULTILINE)
# The actor of events that only decorate another event's text.
EFFECT_NAME = "wordcue-effect"
TRANSPARENT = "#00000000"
PANEL_PADDING = 0.15  # of a line's height
_ALIGNMENTS = {"bottom": 2, "middle": 5, "top": 8}
_OUTLINED, _ON_PANEL = 1, 4  # border styles; the last is libass's own
# With this "encoding", libass orders right-to-left text across override tags, not afresh between each pair.
_WHOLE_LINE_DIRECTION = -1
_DEFAULT_ENCODING = 1
_LOOK_STYLE = "Style: Look,Arial,20,&H00FFFFFF,&H00FFFFFF,&H00000000,&H00000000,0,0,0,0,100,100,0,0,1,0,0,5,0,0,0,-1"
_TIME = re.compile(rf"\s*({LOOSE_TIME})\s*")
_OWN_HIGHLIGHT = re.compile(r"\\(?:kf?\d|t\()")
_SET_BY_CUE = ("start", "end", "name", "text")
_EDGE_PERCENT = {"left": 5, "centre": 50, "right": 95, "top": 6, "middle": 50, "bottom": 94}

_HEAD = """\
[Script Info]
ScriptType: v4.00+
PlayResX: {width}
PlayResY: {height}
WrapStyle: {wrapping}
Kerning: yes
ScaledBorderAndShadow: yes
YCbCr Matrix: None
Language: {language}

[V4+ Styles]
Format: Name, Fontname, Fontsize, PrimaryColour, SecondaryColour, OutlineColour, BackColour, Bold, Italic, Underline, \
StrikeOut, ScaleX, ScaleY, Spacing, Angle, BorderStyle, Outline, Shadow, Alignment, MarginL, MarginR, MarginV, Encoding
{styles}

{fonts}[Events]
Format: Layer, Start, End, Style, Name, MarginL, MarginR, MarginV, Effect, Text
"""


def read(source: Input) -> CaptionFile:
    lines, script = source.lines, read_script_head(source.lines)
    events = [number for number, line in enumerate(lines) if kind_of(line)[0] in ("dialogue", "comment")]
    found: dict[int, Cue] = {}
    timed, flaws, word_times, decorated = [], [], False, False
    for number in events:
        kind, rest = kind_of(lines[number])
        fields = dict(zip(script.columns, rest.lstrip().split(",", len(script.columns) - 1), strict=False))
        start, end = (_TIME.fullmatch(fields.get(key, "")) for key in ("start", "end"))
        if not (start and end and "text" in fields):
            message = f"{lines[number][:60]!r} does not have the columns {', '.join(script.columns)}"
            flaws += [Flaw(number + 1, len(found), message, loses_text=True)] if kind == "dialogue" else []
            continue
        timed.append(number)
        decorated |= fields.get("name") == EFFECT_NAME or (script.is_ours and bool(_OWN_HIGHLIGHT.search(rest)))
        if kind == "dialogue" and fields.get("name") != EFFECT_NAME:
            cue, is_sung = _read_cue(script, fields, parse_clock(start[1]), parse_clock(end[1]), number)
            found |= {number: cue} if cue.lines or r"\p" not in rest else {}  # a drawing is no cue
            word_times |= is_sung
    order = sorted(found, key=lambda number: found[number].start_ms)  # their order in the file means nothing
    # Our own highlights and panels are made afresh from the preset.
    cues = tuple(replace(found[number], native=None) if decorated else found[number] for number in order)
    native = None if decorated else _native(script, lines, events, found)
    track = Track(cues, script.info.get("language"), speakers_in(cues), word_times, native)
    spans = {(cue.start_ms, cue.end_ms): index for index, cue in enumerate(cues)}
    pattern = _times_pattern(script)
    owners = {number: spans.get(_span(pattern, lines[number])) for number in timed}
    owners |= {number: index for index, number in enumerate(order)}
    restamp = partial(restamp_lines, lines, owners, lambda _: pattern, partial(restamped, digits=2))
    return CaptionFile(
        source, "ass", replace(track, language=None) if track.language == "und" else track, tuple(flaws), 10, restamp
    )


def _read_cue(script: Script, fields: Mapping[str, str], start_ms: int, end_ms: int, number: int) -> tuple[Cue, bool]:
    style = fields.get("style", "")
    pieces, state = script.read_text(fields["text"], style, start_ms)
    lines = lines_of(list(with_speakers(pieces, fields.get("name", ""))), start_ms, end_ms)
    kept = [*((key, value) for key, value in fields.items() if key not in _SET_BY_CUE), ("markup", fields["text"])]
    features = [name for name in state.features if not (script.is_ours and name == "fonts")]
    features += ["margins"] if any(fields.get(f"margin{side}", "").strip(" 0") for side in "lrv") else []
    native = Native("ass", (*kept, ("line", str(number))), tuple(features))
    placement = state.placement(script.sides.get(script.style_name(style)))
    return Cue(start_ms, end_ms, lines, placement=placement, native=native), state.sung_ms is not None


def _native(script: Script, lines: list[str], events: list[int], cues: Mapping[int, Cue]) -> Native | None:
    if not script.styles or not events:
        return None
    others = [(str(n), lines[n]) for n in range(events[0], events[-1] + 1) if n not in cues and lines[n].strip()]
    features = [] if script.is_ours else ["the styles' fonts, sizes and outlines"]
    kinds = {kind_of(line)[0] for _, line in others}
    features += [name for kind, name in (("comment", "comments"), ("dialogue", "drawings")) if kind in kinds]
    head, tail = "\n".join(lines[: events[0]]), "\n".join(lines[events[-1] + 1 :])
    return Native("ass", (("head", head), ("tail", tail), *others), tuple(features))


def _times_pattern(script: Script) -> re.Pattern[str]:
    last = max((index for index, name in enumerate(script.columns) if name in ("start", "end")), default=0)
    columns = (_TIME.pattern if name in ("start", "end") else "[^,]*" for name in script.columns[: last + 1])
    return re.compile("^[^:]*:" + ",".join(columns))


def _span(pattern: re.Pattern[str], line: str) -> tuple[int, int]:
    times_ms = list(map(parse_clock, times.groups())) if (times := pattern.match(line)) else [0]
    return min(times_ms), max(times_ms)


def write(document: Document) -> str:
    """A track from an ASS file keeps that file's styles, unless karaoke or a preset asks for another look."""
    if (native := _own_styles(document)) and not _is_restyled(document):
        return _in_own_styles(document, native)
    if not ass_highlights.can_draw(document.style, document.karaoke, document.cues):
        return _staged(document, is_handed_on=True).script
    style, picture, offset_ms = document.style, document.picture, document.offset_ms
    usual_px, heights_px = line_heights_px(style, picture, document.cues)
    names, events = speaker_names(document.track.speakers), []
    for cue, height_px in zip(document.cues, heights_px, strict=True):
        times = f"{_time(offset_ms, cue.start_ms)},{_time(offset_ms, cue.end_ms)}"
        tags = _place_tags(
            cue.placement, Placement(), (picture.width_px, picture.height_px), style.position != "bottom"
        )
        tags += f"\\fs{height_px:.1f}" if height_px < usual_px else ""
        for layer in ass_highlights.layers(cue, style, document.karaoke):
            text = f"{{{tags}}}" * bool(tags) + r"\N".join(layer.lines)
            name = EFFECT_NAME if layer.decorates else _actor(cue, names)
            events.append(f"Dialogue: {layer.depth},{times},{layer.style_name},{name},0,0,0,,{text}\n")
    mixed = any(has_right_to_left(cue.text) for cue in document.cues)
    styles = _styles(document, usual_px, _WHOLE_LINE_DIRECTION if mixed else _DEFAULT_ENCODING)
    return _head(document, styles) + "".join(events)


def drawing(document: Document, span: Span | None = None) -> Drawing:
    """For drawing on this machine, with its fonts. With a `span`, cues that don't show in it are left out."""
    if (native := _own_styles(document)) and not _is_restyled(document):
        return replace(_staged(document, span), script=_in_own_styles(document, native), is_foreign=True)
    return _staged(document, span)


def _staged(document: Document, span: Span | None = None, *, is_handed_on: bool = False) -> Drawing:
    """Every word is an event of its own. A file that is handed on also holds each cue whole, unseen, for readers."""
    from wordcue.formats.looks.staging import Stage  # it loads the fonts

    stage, names, lines = Stage(document), speaker_names(document.track.speakers), []

    def add(depth: int, start_ms: int, end_ms: int, style: str, name: str, text: str) -> None:
        times = f"{_time(document.offset_ms, start_ms)},{_time(document.offset_ms, end_ms)}"
        lines.append(f"Dialogue: {depth},{times},{style},{name},0,0,0,,{text}\n")

    for index, cue in enumerate(document.cues):
        if is_handed_on:
            tags = _place_tags(cue.placement, Placement(), stage.size_px, document.style.position != "bottom")
            text = rf"{{{tags}\alpha&HFF&}}{with_overrides(pieces_of(cue.lines))}"
            add(0, cue.start_ms, cue.end_ms, "Default", _actor(cue, names), text)
        for event in stage.events(index) if span is None or stage.shows(index, span) else ():
            add(event.depth, event.start_ms, event.end_ms, "Look", EFFECT_NAME, event.text)
    setter = stage.setter
    styles = _styles(document, stage.line_px, _DEFAULT_ENCODING) + "\n" + _LOOK_STYLE
    head = _head(document, styles, fonts_section(setter, is_handed_on=is_handed_on))
    return Drawing(
        head + "".join(lines), setter.font.wider_family, frozenset(setter.missing), frozenset(setter.left_out)
    )


def _head(document: Document, styles: str, fonts: str = "") -> str:
    size = {"width": document.picture.width_px, "height": document.picture.height_px}
    return _HEAD.format(**size, language=document.language, styles=styles, fonts=fonts, wrapping=2 if fonts else 0)


def changes(document: Document) -> list[Notice]:
    if (native := _own_styles(document)) and native.features and _is_restyled(document):
        return [Notice("The file's own styles and effects give way to the preset's look.", "format")]
    return []


def _own_styles(document: Document) -> Native | None:
    native = document.track.native
    return native if native and native.format == "ass" else None


def _is_restyled(document: Document) -> bool:
    return document.karaoke or document.style != Style()


def _in_own_styles(document: Document, native: Native) -> str:
    head = native.get("head") or ""
    script, names = read_script_head(head.split("\n")), speaker_names(document.track.speakers)
    events = [(int(key), line) for key, line in native.fields if key.isdecimal()]
    number = 0  # events that overlap are drawn in the file's order
    for cue in document.cues:
        fields = dict(cue.native.fields) if cue.native and cue.native.format == "ass" else {}
        fields.setdefault("style", "Default" if "Default" in script.styles else next(iter(script.styles), ""))
        fields |= {"name": _actor(cue, names), "text": _text(cue, script, fields["style"], fields.get("markup", ""))}
        fields |= {"start": _time(document.offset_ms, cue.start_ms), "end": _time(document.offset_ms, cue.end_ms)}
        number = int(fields["line"]) if fields.get("line", "").isdecimal() else number
        values = (fields.get(name, "" if name == "effect" else "0") for name in script.columns)
        events.append((number, "Dialogue: " + ",".join(values)))
    events.sort(key=lambda event: event[0])
    return "\n".join([head, *(line for _, line in events), native.get("tail") or ""])


def _text(cue: Cue, script: Script, style: str, written: str) -> str:
    name = script.style_name(style)
    pieces, state = script.read_text(written, style, cue.start_ms)
    if say_the_same(pieces, cue) and state.placement(script.sides.get(name)) == cue.placement:
        return written
    # The tags that opened the line, such as a fade, hold for the new text too.
    _, opening = script.read_text(re.sub(r"^((?:\{[^{}]*\})*).*", r"\1", written), style, 0)
    tags = _place_tags(cue.placement, script.sides.get(name) or Placement(), script.size_px) + "".join(opening.unknown)
    return f"{{{tags}}}" * bool(tags) + with_overrides(pieces_of(cue.lines), script.styles.get(name, PLAIN))


def _place_tags(place: Placement | None, usual: Placement, size_px: tuple[float, float], always: bool = False) -> str:
    if place is None:
        return ""
    tags = f"\\an{alignment_of(place)}" if always or alignment_of(place) != alignment_of(usual) else ""
    if (place.x_percent, place.y_percent) == (None, None):
        return tags
    x = _EDGE_PERCENT[place.horizontal] if place.x_percent is None else place.x_percent
    y = _EDGE_PERCENT[place.vertical] if place.y_percent is None else place.y_percent
    return f"{tags}\\pos({round(x * size_px[0] / 100, 1):g},{round(y * size_px[1] / 100, 1):g})"


def _actor(cue: Cue, names: Mapping[str, str]) -> str:
    """A comma would end the field."""
    speakers = [names.get(line[0].speaker or "", "") for line in cue.lines if line]
    return one_line(" / ".join(speakers if len(set(speakers)) > 1 else speakers[:1])).replace(",", ";")


def _styles(document: Document, height_px: float, encoding: int) -> str:
    style, picture = document.style, document.picture
    edges = margins(style, picture)
    side_px, vertical_px = round(edges.side * picture.width_px), round(edges.vertical * picture.height_px)

    def line(name: str, primary: str, edge_colour: str, back: str, border: int, edge: float, shadow: float) -> str:
        colours = ",".join(map(_colour, (primary, style.colour, edge_colour, back)))
        return (
            f"Style: {name},{style.font},{height_px:.1f},{colours},{-style.bold},{-style.italic},0,0,100,100,0,0,"
            f"{border},{edge * height_px:.1f},{shadow * height_px:.1f},"
            f"{_ALIGNMENTS[style.position]},{side_px},{side_px},{vertical_px},{encoding}"
        )

    # A sweep turns text from the secondary colour to the primary.
    primary = style.highlight_colour if document.karaoke and style.highlight == "sweep" else style.colour
    outline, shadow = style.outline_percent / 100, style.shadow_percent / 100
    lines = [line("Default", primary, style.outline_colour, SHADOW_COLOUR, _OUTLINED, outline, shadow)]
    if style.has_background:
        lines.append(line("Panel", TRANSPARENT, TRANSPARENT, style.background_colour, _ON_PANEL, 0, PANEL_PADDING))
    return "\n".join(lines)


def _colour(colour: str) -> str:
    return f"&H{255 - rgba(colour)[3]:02X}{colour_code(colour)}"


def _time(offset_ms: int, time_ms: int) -> str:
    seconds, hundredths = divmod(centiseconds(offset_ms) + centiseconds(time_ms), 100)
    return f"{seconds // 3600}:{seconds // 60 % 60:02}:{seconds % 60:02}.{hundredths:02}"
