"""FCPXML 1.10: a Final Cut project that holds the captions, anchored to a gap as long as the media."""

import re
from collections.abc import Iterator
from fractions import Fraction
from xml.etree.ElementTree import Element

from wordcue.captions.style import rgba
from wordcue.core.errors import WordcueError
from wordcue.core.styling import PLAIN, TextStyle
from wordcue.core.track import Cue, Placement, Track
from wordcue.formats.caption_file import CaptionFile, Input
from wordcue.formats.colours import WHITE
from wordcue.formats.document import Document
from wordcue.formats.escapes import escape_xml
from wordcue.formats.itt import edge_of
from wordcue.formats.overlaps import single_cues
from wordcue.formats.pieces import Piece, lines_of, pieces_of
from wordcue.formats.timecode import Timeline
from wordcue.formats.xml_tree import parse_xml

SIGNATURE = re.compile(r"\s*(?:<[?!][^>]*>\s*){0,8}<fcpxml[\s>]")
_SECONDS = re.compile(r"(-?\d{1,20}(?:\.\d{1,20}|/[1-9]\d{0,19})?)s")


def read(source: Input) -> CaptionFile:
    """The captions of the first project, in its first language."""
    root = parse_xml(source)
    sequence = root.find(".//project/sequence")
    styles = {each.get("id"): _read_style(style) for each in root.iter("text-style-def") for style in each}
    try:
        found = [] if sequence is None else list(_captions(sequence, -_seconds(sequence, "tcStart")))
        frame = next((_seconds(each, "frameDuration") for each in root.iter("format")), None)
    except ValueError as error:
        raise WordcueError(f"{source.name}: {error}. Export it again.") from error
    roles = list(dict.fromkeys(caption.get("role", "") for caption, _, _ in found))
    if len(roles) > 1:
        raise WordcueError(f"{source.name}: has captions in several roles. Export the one that you want as iTT.")
    cues = []
    for caption, start_ms, end_ms in sorted(found, key=lambda each: each[1]):
        pieces = [piece for text in caption.findall("text") for piece in _read_text(text, styles)]
        place = Placement("top") if caption.find("text[@placement='top']") is not None else None
        cues.append(Cue(start_ms, end_ms, lines_of(pieces, start_ms, end_ms), placement=place))
    language = roles[0].rpartition(".")[2] if roles and not roles[0].endswith(".und") else None
    precision_ms = max(round(1000 * (frame or 0)), 1)
    return CaptionFile(source, "fcpxml", Track(tuple(cues), language), (), precision_ms, frame_rate=frame and 1 / frame)


def _captions(parent: Element, origin: Fraction) -> Iterator[tuple[Element, int, int]]:
    """An offset is in its parent's own time, which begins at the parent's `start`."""
    for child in parent:
        at = origin + _seconds(child, "offset")
        if child.tag == "caption":
            yield child, max(round(1000 * at), 0), max(round(1000 * (at + _seconds(child, "duration"))), 0)
        else:
            yield from _captions(child, at - _seconds(child, "start"))


def _seconds(element: Element, name: str) -> Fraction:
    if not (time := _SECONDS.fullmatch(element.get(name, "0s"))):
        raise ValueError(f"{element.get(name)!r:.40} is not a time")
    return Fraction(time[1])


def _read_text(text: Element, styles: dict[str | None, TextStyle]) -> Iterator[Piece]:
    yield Piece(f"\n{(text.text or '').strip()}")
    yield from (Piece(run.text or "", styles.get(run.get("ref"), PLAIN)) for run in text)


def _read_style(style: Element) -> TextStyle:
    levels = re.findall(r"[01](?:\.\d+)?", style.get("fontColor", ""))[:3]
    colour = (
        "#" + "".join(f"{min(round(255 * float(level)), 255):02X}" for level in levels) if len(levels) == 3 else WHITE
    )
    italic, bold, underline = (style.get(name) == "1" for name in ("italic", "bold", "underline"))
    return TextStyle(italic, bold, underline, colour=None if colour == WHITE else colour)


def write(document: Document) -> str:
    timeline, picture = document.timeline, document.picture
    captions = []
    last_frame = max(timeline.frame_at(document.transcript.duration_ms or 0), timeline.start_frame + 1)
    cues = single_cues(document.track)
    for number, (cue, start, end) in enumerate(timeline.frames_of(cues), 1):
        runs = {f"ts{number}{f'-{n}' * bool(n)}": piece for n, piece in enumerate(pieces_of(cue.lines))}
        text = "".join(f'<text-style ref="{name}">{_write_text(run.text)}</text-style>' for name, run in runs.items())
        last_frame = max(last_frame, end)
        captions.append(f"""\
              <caption lane="1" name="{escape_xml(cue.text)}" offset="{_time(start, timeline)}" \
duration="{_time(end - start, timeline)}" role="iTT?captionFormat=ITT.{document.language}">
                <text placement="{edge_of(document, cue)}">{text}</text>
{"".join(_write_style(name, run.style) for name, run in runs.items())}              </caption>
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


def _write_text(text: str) -> str:
    return "&#10;".join(map(escape_xml, text.split("\n")))


def _write_style(name: str, style: TextStyle) -> str:
    colour = " ".join(f"{level / 255:.3g}" for level in rgba(style.colour or WHITE))
    switches = "".join(f' {switch}="1"' for switch in ("bold", "italic", "underline") if getattr(style, switch))
    return (
        f'                <text-style-def id="{name}"><text-style font=".AppleSystemUIFont" fontSize="13" '
        f'fontFace="Regular" fontColor="{colour}" backgroundColor="0 0 0 1"{switches}/></text-style-def>\n'
    )


def _time(frames: int, timeline: Timeline) -> str:
    return f"{frames * timeline.rate.denominator}/{timeline.rate.numerator}s"
