"""iTunes Timed Text, which Final Cut imports as captions: TTML with SMPTE timecodes and Apple's fixed layout."""

from wordcue.formats.document import Document
from wordcue.formats.ttml import NAMESPACES, frame_rate_attributes, plain_content


def write(document: Document) -> str:
    timeline = document.timeline
    region = "top" if document.style.position == "top" else "bottom"
    paragraphs = "".join(
        f'      <p begin="{timeline.label(start)}" end="{timeline.label(end)}" region="{region}">'
        f"{plain_content(cue)}</p>\n"
        for cue, start, end in timeline.frames_of(document.cues)
    )
    return f"""\
<?xml version="1.0" encoding="UTF-8"?>
<tt {NAMESPACES}
    xml:lang="{document.language}" ttp:timeBase="smpte" {frame_rate_attributes(timeline)}
    ttp:dropMode="{"dropNTSC" if timeline.drop_frame else "nonDrop"}">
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
