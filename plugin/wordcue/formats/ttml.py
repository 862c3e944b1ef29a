"""TTML in the IMSC 1 text profile."""

import re
from collections.abc import Mapping, Sequence
from functools import partial

from wordcue.captions.speakers import speaker_names
from wordcue.core.model import Word
from wordcue.core.track import Cue, Placement
from wordcue.formats.clock import timestamp
from wordcue.formats.document import Document
from wordcue.formats.escapes import escape_xml
from wordcue.formats.html_tags import Tag, with_tags
from wordcue.formats.karaoke import is_lit, lit_spans, marked_lines
from wordcue.formats.layout import line_heights_px, margins
from wordcue.formats.pieces import Piece, pieces_of
from wordcue.formats.timecode import Timeline

NAMESPACES = (
    'xmlns="http://www.w3.org/ns/ttml" xmlns:ttp="http://www.w3.org/ns/ttml#parameter" '
    'xmlns:tts="http://www.w3.org/ns/ttml#styling"'
)
_METADATA_NAMESPACE = ' xmlns:ttm="http://www.w3.org/ns/ttml#metadata"'
CELL_ROWS = 15  # TTML's default grid, on which a font size of 100% is one row
LINE_HEIGHT = 1.2  # in font sizes
_DISPLAY_ALIGN = {"bottom": "after", "middle": "center", "top": "before"}
_NAME = re.compile(r"(?!(?:cue|text|captions|top|middle|bottom|speaker\d+)$)[A-Za-z_][\w.-]*", re.ASCII)


def write(document: Document) -> str:
    edges, offset_ms = margins(document.style, document.picture), document.offset_ms
    origin = f"{edges.side:.1%} {edges.vertical:.1%}"
    extent = f"{1 - 2 * edges.side:.1%} {1 - 2 * edges.vertical:.1%}"
    names = speaker_names(document.track.speakers)
    agents = {voice: f"speaker{number}" for number, voice in enumerate(names, 1)}
    sides = dict.fromkeys(cue.placement.vertical for cue in document.cues if cue.placement)
    regions = "\n".join(
        f'      <region xml:id="{name}" tts:origin="{origin}" tts:extent="{extent}" '
        f'tts:displayAlign="{_DISPLAY_ALIGN[side]}"/>'
        for name, side in [("captions", document.style.position), *zip(sides, sides, strict=True)]
    )
    first_with_id = {cue.id: index for index, cue in reversed(list(enumerate(document.cues)))}
    paragraphs = "".join(
        f'      <p begin="{timestamp(offset_ms + cue.start_ms)}" end="{timestamp(offset_ms + cue.end_ms)}"'
        f"{_attributes(cue, first_with_id[cue.id] == index, bool(sides), agents)}>"
        f"{_content(cue, document, agents)}</p>\n"
        for index, cue in enumerate(document.cues)
    )
    # A paragraph is shown only if its region is that of every ancestor that names one.
    body = '<body style="cue">' if sides else '<body region="captions" style="cue">'
    return f"""\
<?xml version="1.0" encoding="UTF-8"?>
<tt {NAMESPACES}{_METADATA_NAMESPACE * bool(names)}
    xml:lang="{document.language}" ttp:profile="http://www.w3.org/ns/ttml/profile/imsc1/text"
    ttp:timeBase="media" {frame_rate_attributes(document.timeline)}>
  <head>
{_agents(names, agents)}    <styling>
{_styles(document)}
    </styling>
    <layout>
{regions}
    </layout>
  </head>
  {body}
    <div>
{paragraphs}    </div>
  </body>
</tt>
"""


def frame_rate_attributes(timeline: Timeline) -> str:
    whole = round(timeline.rate)
    multiplier = timeline.rate / whole
    return f'ttp:frameRate="{whole}" ttp:frameRateMultiplier="{multiplier.numerator} {multiplier.denominator}"'


def styled_content(lines: Sequence[Sequence[Word]], agents: Mapping[str, str] = {}) -> str:
    return with_tags(pieces_of(lines), partial(_spans, agents), escape_xml).replace("\n", "<br/>")


def _spans(agents: Mapping[str, str], piece: Piece) -> list[Tag]:
    style = piece.style
    decoration = " ".join(["underline"] * style.underline + ["lineThrough"] * style.strikeout)
    attributes = {
        "ttm:agent": agents.get(piece.speaker or ""),
        "tts:color": style.colour,
        "tts:fontStyle": "italic" * style.italic,
        "tts:fontWeight": "bold" * style.bold,
        "tts:textDecoration": decoration,
    }
    written = "".join(f' {name}="{value}"' for name, value in attributes.items() if value)
    return [(f"<span{written}>", "</span>")] if written else []


def _agents(names: Mapping[str, str], agents: Mapping[str, str]) -> str:
    listed = "".join(
        f'      <ttm:agent xml:id="{agents[voice]}" type="person"><ttm:name type="full">{escape_xml(name)}</ttm:name>'
        "</ttm:agent>\n"
        for voice, name in names.items()
    )
    return listed and f"    <metadata>\n{listed}    </metadata>\n"


def _only_speaker(cue: Cue) -> str | None:
    speakers = {word.speaker for word in cue.words}
    return speakers.pop() if len(speakers) == 1 else None


def _attributes(cue: Cue, is_first_with_id: bool, names_region: bool, agents: Mapping[str, str]) -> str:
    horizontal = (cue.placement or Placement()).horizontal
    attributes = {
        "xml:id": cue.id if is_first_with_id and _NAME.fullmatch(cue.id or "") else None,
        "region": cue.placement.vertical if cue.placement else "captions" * names_region,
        "tts:textAlign": None if horizontal == "centre" else horizontal,
        "ttm:agent": agents.get(_only_speaker(cue) or ""),
    }
    return "".join(f' {name}="{value}"' for name, value in attributes.items() if value)


def _styles(document: Document) -> str:
    style, picture = document.style, document.picture
    height_px, _ = line_heights_px(style, picture, document.cues)
    size = height_px / LINE_HEIGHT / (picture.height_px / CELL_ROWS)
    outline_percent = min(style.outline_percent, 10)  # the profile's limit
    outline = f"{style.outline_colour} {outline_percent:.1f}%" if outline_percent else "none"
    return (
        f'      <style xml:id="cue" tts:fontFamily="\'{style.font}\', proportionalSansSerif" tts:fontSize="{size:.0%}" '
        f'tts:lineHeight="{LINE_HEIGHT:.0%}" tts:fontWeight="{"bold" if style.bold else "normal"}" '
        f'tts:color="{style.colour}" tts:textAlign="center"/>\n'
        f'      <style xml:id="text" tts:textOutline="{outline}" tts:backgroundColor="{style.background_colour}"/>'
    )


def _content(cue: Cue, document: Document, agents: Mapping[str, str]) -> str:
    agents = {} if _only_speaker(cue) else agents
    if not (document.karaoke and is_lit(cue)):
        return f'<span style="text">{styled_content(cue.lines, agents)}</span>'
    colour = document.style.highlight_colour
    marks = [
        (
            f'<span><set begin="{start_ms - cue.start_ms}ms" end="{end_ms - cue.start_ms}ms" tts:color="{colour}"/>',
            "</span>",
        )
        for start_ms, end_ms in lit_spans(cue)
    ]
    lines = marked_lines(cue, lambda word: styled_content([[word]], agents), marks)
    return f'<span style="text">{"<br/>".join(lines)}</span>'
