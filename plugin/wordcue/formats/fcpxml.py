"""FCPXML 1.10: a Final Cut project that holds the captions, anchored to a gap as long as the media."""

from wordcue.core.model import join_words
from wordcue.formats.document import Document
from wordcue.formats.escapes import escape_xml
from wordcue.formats.timecode import Timeline


def write(document: Document) -> str:
    timeline, picture = document.timeline, document.picture
    placement = "top" if document.style.position == "top" else "bottom"
    captions = []
    last_frame = max(timeline.frame_at(document.transcript.duration_ms or 0), timeline.start_frame + 1)
    for number, (cue, start, end) in enumerate(timeline.frames_of(document.cues), 1):
        lines = [escape_xml(join_words(line)) for line in cue.lines]
        last_frame = max(last_frame, end)
        captions.append(f"""\
              <caption lane="1" name="{" ".join(lines)}" offset="{_time(start, timeline)}" \
duration="{_time(end - start, timeline)}" role="iTT?captionFormat=ITT.{document.language}">
                <text placement="{placement}"><text-style ref="ts{number}">{"&#10;".join(lines)}</text-style></text>
                <text-style-def id="ts{number}"><text-style font=".AppleSystemUIFont" fontSize="13" \
fontFace="Regular" fontColor="1 1 1 1" backgroundColor="0 0 0 1"/></text-style-def>
              </caption>
""")
    origin, duration = _time(timeline.start_frame, timeline), _time(last_frame - timeline.start_frame, timeline)
    return f"""\
<?xml version="1.0" encoding="UTF-8"?>
<!DOCTYPE fcpxml>
<fcpxml version="1.10">
  <resources>
    <format id="r1" frameDuration="{_time(1, timeline)}" width="{picture.width_px}" height="{picture.height_px}"/>
  </resources>
  <library>
    <event name="wordcue">
      <project name="Captions">
        <sequence format="r1" duration="{duration}" tcStart="{origin}" \
tcFormat="{"DF" if timeline.drop_frame else "NDF"}">
          <spine>
            <gap name="Gap" offset="{origin}" start="{origin}" duration="{duration}">
{"".join(captions)}            </gap>
          </spine>
        </sequence>
      </project>
    </event>
  </library>
</fcpxml>
"""


def _time(frames: int, timeline: Timeline) -> str:
    return f"{frames * timeline.rate.denominator}/{timeline.rate.numerator}s"
