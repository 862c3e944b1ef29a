"""Advanced SubStation Alpha: the styled format, and the one that burn-in draws."""

from wordcue.captions.style import rgba
from wordcue.formats import ass_highlights
from wordcue.formats.ass_highlights import SHADOW_COLOUR, centiseconds, colour_code
from wordcue.formats.document import Document
from wordcue.formats.layout import line_heights_px, margins

# The actor of events that only decorate another event's text.
EFFECT_NAME = "wordcue-effect"
TRANSPARENT = "#00000000"
BOX_PADDING = 0.1  # of a line's height
PANEL_PADDING = 0.15
_ALIGNMENTS = {"bottom": 2, "middle": 5, "top": 8}
_OUTLINED, _BOXED, _ON_PANEL = 1, 3, 4  # border styles; the last is libass's own
# With this "encoding", libass orders right-to-left text across override tags, not afresh between each pair.
_WHOLE_LINE_DIRECTION = -1
_DEFAULT_ENCODING = 1

_HEAD = """\
[Script Info]
ScriptType: v4.00+
PlayResX: {width}
PlayResY: {height}
WrapStyle: 0
ScaledBorderAndShadow: yes
YCbCr Matrix: None
Language: {language}

[V4+ Styles]
Format: Name, Fontname, Fontsize, PrimaryColour, SecondaryColour, OutlineColour, BackColour, Bold, Italic, Underline, \
StrikeOut, ScaleX, ScaleY, Spacing, Angle, BorderStyle, Outline, Shadow, Alignment, MarginL, MarginR, MarginV, Encoding
{styles}

[Events]
Format: Layer, Start, End, Style, Name, MarginL, MarginR, MarginV, Effect, Text
"""


def write(document: Document) -> str:
    style, picture, offset_ms = document.style, document.picture, document.offset_ms
    usual_px, heights_px = line_heights_px(style, picture, document.cues)
    events = []
    for cue, height_px in zip(document.cues, heights_px, strict=True):
        times = f"{_time(offset_ms, cue.start_ms)},{_time(offset_ms, cue.end_ms)}"
        size = f"{{\\fs{height_px:.1f}}}" if height_px < usual_px else ""
        for layer in ass_highlights.layers(cue, style, document.karaoke):
            text = size + r"\N".join(layer.lines)
            name = EFFECT_NAME if layer.decorates else ""
            events.append(f"Dialogue: {layer.depth},{times},{layer.style_name},{name},0,0,0,,{text}\n")
    mixed = any(ass_highlights.has_right_to_left(cue.text) for cue in document.cues)
    styles = _styles(document, usual_px, _WHOLE_LINE_DIRECTION if mixed else _DEFAULT_ENCODING)
    head = _HEAD.format(width=picture.width_px, height=picture.height_px, language=document.language, styles=styles)
    return head + "".join(events)


def _styles(document: Document, height_px: float, encoding: int) -> str:
    style, picture = document.style, document.picture
    edges = margins(style, picture)
    side_px, vertical_px = round(edges.side * picture.width_px), round(edges.vertical * picture.height_px)

    def line(name: str, primary: str, edge_colour: str, back: str, border: int, edge: float, shadow: float) -> str:
        colours = ",".join(map(_colour, (primary, style.colour, edge_colour, back)))
        return (
            f"Style: {name},{style.font},{height_px:.1f},{colours},{-style.bold},0,0,0,100,100,0,0,"
            f"{border},{edge * height_px:.1f},{shadow * height_px:.1f},"
            f"{_ALIGNMENTS[style.position]},{side_px},{side_px},{vertical_px},{encoding}"
        )

    # A sweep turns text from the secondary colour to the primary.
    primary = style.highlight_colour if document.karaoke and style.highlight == "sweep" else style.colour
    outline, shadow = style.outline_percent / 100, style.shadow_percent / 100
    lines = [line("Default", primary, style.outline_colour, SHADOW_COLOUR, _OUTLINED, outline, shadow)]
    if style.has_background:
        lines.append(line("Panel", TRANSPARENT, TRANSPARENT, style.background_colour, _ON_PANEL, 0, PANEL_PADDING))
    if document.karaoke and style.highlight == "box":
        lines.append(line("Box", TRANSPARENT, style.highlight_colour, TRANSPARENT, _BOXED, BOX_PADDING, 0))
    return "\n".join(lines)


def _colour(colour: str) -> str:
    return f"&H{255 - rgba(colour)[3]:02X}{colour_code(colour)}"


def _time(offset_ms: int, time_ms: int) -> str:
    seconds, hundredths = divmod(centiseconds(offset_ms) + centiseconds(time_ms), 100)
    return f"{seconds // 3600}:{seconds // 60 % 60:02}:{seconds % 60:02}.{hundredths:02}"
