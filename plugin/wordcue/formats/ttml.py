"""TTML in the IMSC 1 text profile."""

from wordcue.core.model import join_words
from wordcue.core.track import Cue
from wordcue.formats.clock import timestamp
from wordcue.formats.document import Document
from wordcue.formats.escapes import escape_xml
from wordcue.formats.karaoke import is_lit, lit_spans, marked_lines
from wordcue.formats.layout import line_heights_px, margins
from wordcue.formats.timecode import Timeline

NAMESPACES = (
    'xmlns="http://www.w3.org/ns/ttml" xmlns:ttp="http://www.w3.org/ns/ttml#parameter" '
    'xmlns:tts="http://www.w3.org/ns/ttml#styling"'
)
CELL_ROWS = 15  # TTML's default grid, on which a font size of 100% is one row
LINE_HEIGHT = 1.2  # in font sizes
_DISPLAY_ALIGN = {"bottom": "after", "middle": "center", "top": "before"}


def write(document: Document) -> str:
    edges, offset_ms = margins(document.style, document.picture), document.offset_ms
    origin = f"{edges.side:.1%} {edges.vertical:.1%}"
    extent = f"{1 - 2 * edges.side:.1%} {1 - 2 * edges.vertical:.1%}"
    paragraphs = "".join(
        f'      <p begin="{timestamp(offset_ms + cue.start_ms)}" end="{timestamp(offset_ms + cue.end_ms)}">'
        f"{_content(cue, document)}</p>\n"
        for cue in document.cues
    )
    return f"""\
<?xml version="1.0" encoding="UTF-8"?>
<tt {NAMESPACES}
    xml:lang="{document.language}" ttp:profile="http://www.w3.org/ns/ttml/profile/imsc1/text"
    ttp:timeBase="media" {frame_rate_attributes(document.timeline)}>
  <head>
    <styling>
{_styles(document)}
    </styling>
    <layout>
      <region xml:id="captions" tts:origin="{origin}" tts:extent="{extent}" \
tts:displayAlign="{_DISPLAY_ALIGN[document.style.position]}"/>
    </layout>
  </head>
  <body region="captions" style="cue">
    <div>
{paragraphs}    </div>
  </body>
</tt>
"""


def frame_rate_attributes(timeline: Timeline) -> str:
    whole = round(timeline.rate)
    multiplier = timeline.rate / whole
    return f'ttp:frameRate="{whole}" ttp:frameRateMultiplier="{multiplier.numerator} {multiplier.denominator}"'


def plain_content(cue: Cue) -> str:
    return "<br/>".join(escape_xml(join_words(line)) for line in cue.lines)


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


def _content(cue: Cue, document: Document) -> str:
    if not (document.karaoke and is_lit(cue)):
        return f'<span style="text">{plain_content(cue)}</span>'
    colour = document.style.highlight_colour
    marks = [
        (
            f'<span><set begin="{start_ms - cue.start_ms}ms" end="{end_ms - cue.start_ms}ms" tts:color="{colour}"/>',
            "</span>",
        )
        for start_ms, end_ms in lit_spans(cue)
    ]
    return f'<span style="text">{"<br/>".join(marked_lines(cue, lambda word: escape_xml(word.text), marks))}</span>'
