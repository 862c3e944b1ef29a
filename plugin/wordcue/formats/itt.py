"""iTunes Timed Text, which Final Cut imports as captions: TTML with SMPTE timecodes and Apple's fixed layout."""

from dataclasses import replace

from wordcue.core.track import Cue
from wordcue.formats.document import Document
from wordcue.formats.overlaps import single_cues
from wordcue.formats.timecode import DROP_FRAME_RATES
from wordcue.formats.ttml import NAMESPACES, frame_rate_attributes, styled_content
from wordcue.formats.ttml_times import APPLE_NTSC


def write(document: Document) -> str:
    timeline = document.timeline
    # TTML's drop-frame drops two labels a minute at any rate, where 59.94 needs four. So those frames are just counted.
    labels = replace(timeline, drop_frame=False) if timeline.rate == DROP_FRAME_RATES[1] else timeline
    rate = frame_rate_attributes(timeline).replace("1000 1001", APPLE_NTSC)
    paragraphs = "".join(
        f'      <p begin="{labels.label(start)}" end="{labels.label(end)}" '
        f'region="{edge_of(document, cue)}">{styled_content(cue.lines)}</p>\n'
        for cue, start, end in timeline.frames_of(single_cues(document.track))
    )
    return f"""\
<?xml version="1.0" encoding="UTF-8"?>
<tt {NAMESPACES}
    xml:lang="{document.language}" ttp:timeBase="smpte" {rate}
    ttp:dropMode="{"dropNTSC" if labels.drop_frame else "nonDrop"}">
  <head>
    <styling>
      <style xml:id="normal" tts:fontFamily="sansSerif" tts:fontWeight="normal" tts:fontStyle="normal" \
tts:color="white" tts:fontSize="100%"/>
    </styling>
    <layout>
      <region xml:id="top" tts:origin="0% 0%" tts:extent="100% 15%" tts:textAlign="center" tts:displayAlign="before"/>
      <region xml:id="bottom" tts:origin="0% 85%" tts:extent="100% 15%" tts:textAlign="center" \
tts:displayAlign="after"/>
    </layout>
  </head>
  <body style="normal">
    <div>
{paragraphs}    </div>
  </body>
</tt>
"""


def edge_of(document: Document, cue: Cue) -> str:
    """Apple's captions stand at the top or at the bottom."""
    return "top" if document.placement_of(cue).vertical == "top" else "bottom"
