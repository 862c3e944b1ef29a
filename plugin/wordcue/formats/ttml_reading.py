"""Reading TTML, which iTT, DFXP, EBU-TT and IMSC all are.

ttconv is not used: it knows neither iTT's drop-frame timecode nor DFXP's namespaces.
"""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import partial
from xml.etree.ElementTree import Element

from wordcue.core.errors import WordcueError
from wordcue.core.notices import Span
from wordcue.core.styling import TextStyle
from wordcue.core.track import Cue, Horizontal, Native, Placement, Track
from wordcue.formats.caption_file import CaptionFile, Input, Move
from wordcue.formats.colours import WHITE, parse_colour
from wordcue.formats.pieces import OPEN_END_MS, Piece, lines_of, speakers_in
from wordcue.formats.ttml_times import TimeBase
from wordcue.formats.vtt_settings import side_at
from wordcue.formats.xml_tree import parse_xml

SIGNATURE = re.compile(r"\s*(?:<[?!][^>]*>\s*|<!--(?s:.*?)-->\s*){0,8}<(?:\w+:)?tt[\s>]")
OWN_STYLES = {"cue", "text", "normal"}  # they hold a preset's look
_PARAGRAPH = re.compile(r"""<!--(?s:.*?)-->|(<(?:\w+:)?p(?:\s(?:[^<>"']|"[^"]*"|'[^']*')*)?/?>)""")
_TIME_ATTRIBUTE = re.compile(r"""(\s(begin|end|dur)\s*=\s*["']\s*)([^"'\s]*)""")
_ALIGNS: dict[str, Horizontal] = {"left": "left", "start": "left", "right": "right", "end": "right"}
_NOT_HELD = {"fontFamily": "fonts", "fontSize": "fonts", "ruby": "ruby readings", "textOutline": "outlines"}
_LENGTH = re.compile(r"(\d{1,9}(?:\.\d*)?)(%|px|c|rh)")

Attributes = dict[str, str]


@dataclass
class _Reader:
    root: Element
    base: TimeBase
    named: dict[str, Element] = field(default_factory=dict)
    features: dict[str, None] = field(default_factory=dict)
    resolved: dict[str, Attributes] = field(default_factory=dict)

    def own(self, element: Element, depth: int = 0) -> Attributes:
        """Its attributes, over those of the styles that it names or holds."""
        found: Attributes = {}
        for name in element.get("style", "").split():
            if name in self.named and name not in self.resolved and depth < 16:
                self.resolved[name] = {}  # styles may name each other in a circle
                self.resolved[name] = self.own(self.named[name], depth + 1)
            found |= self.resolved.get(name, {})
        for style in element.findall("style") if element.tag == "region" else ():
            found |= self.own(style, depth + 1)
        return found | element.attrib

    def paragraphs(
        self, element: Element, inherited: Attributes, outer: Span | tuple[int, None]
    ) -> Iterator[tuple[Element, Attributes, int, int | None]]:
        attributes, (start_ms, end_ms) = inherited | self.own(element), self.span(element, *outer)
        if element.tag == "p":
            yield element, attributes, start_ms, end_ms
        for child in element if element.tag in ("body", "div") else ():
            yield from self.paragraphs(child, attributes, (start_ms, end_ms))  # type: ignore[arg-type]

    def span(self, element: Element, from_ms: int, until_ms: int | None) -> tuple[int, int | None]:
        """Times count from the parent's start, but for timecodes."""
        origin_ms = 0 if self.base.timecode else from_ms
        begin, end, length = (element.get(name) for name in ("begin", "end", "dur"))
        start_ms = origin_ms + self.base.time_ms(begin) if begin else from_ms
        ends_ms = [
            until_ms,
            origin_ms + self.base.time_ms(end) if end else None,
            start_ms + self.base.time_ms(length) if length else None,
        ]
        return start_ms, min((ms for ms in ends_ms if ms is not None), default=None)

    def pieces(self, element: Element, attributes: Attributes, start_ms: int, spans: list[Span]) -> Iterator[Piece]:
        """`spans` gains the times of each part that has its own."""
        self.features |= {_NOT_HELD[name]: None for name in attributes if name in _NOT_HELD}
        agent = self.named.get(attributes.get("agent", "").partition(" ")[0])
        speaker = None if agent is None else " ".join("".join(agent.itertext()).split()) or agent.get("id")
        kept = attributes.get("space") == "preserve"

        def piece(text: str | None) -> Piece:
            return Piece((text or "") if kept else re.sub(r"[ \t\n]+", " ", text or ""), _style(attributes), speaker)

        yield piece(element.text)
        for child in element:
            if child.tag == "br":
                yield Piece("\n")
            elif child.tag == "span" and (own := attributes | self.own(child)).get("ruby") not in ("text", "delimiter"):
                timed = child if "begin" in child.attrib else child.find("set[@begin]")
                from_ms, to_ms = (start_ms, None) if timed is None else self.span(timed, start_ms, None)
                spans += [(from_ms, to_ms or from_ms)] if timed is not None else []
                yield from [Piece("", start_ms=from_ms)] if timed is not None else ()
                yield from self.pieces(child, own, from_ms if timed is child else start_ms, spans)
                yield from [Piece("", start_ms=to_ms)] if to_ms is not None else ()
            yield piece(child.tail)

    def placement(self, attributes: Attributes) -> Placement | None:
        top, height = (self._percent(attributes.get(name, "")) for name in ("origin", "extent"))
        y_percent = 100.0
        if top is not None or "displayAlign" in attributes:
            share = {"after": 1, "center": 0.5}.get(attributes.get("displayAlign", ""), 0)
            y_percent = (top or 0) + share * (100 - (top or 0) if height is None else height)
        place = Placement(side_at(y_percent), _ALIGNS.get(attributes.get("textAlign", ""), "centre"))
        return None if place == Placement() else place

    def _percent(self, pair: str) -> float | None:
        """The second of two lengths, as a share of the picture's height."""
        if not (length := _LENGTH.fullmatch(pair.strip().rpartition(" ")[2])):
            return None
        whole = {"px": self.root.get("extent", ""), "c": self.root.get("cellResolution", "15")}.get(length[2], "100")
        size = re.search(r"([1-9]\d{0,8})(?:px)?\s*$", whole)
        return 100 * float(length[1]) / int(size[1]) if size else None


def read(source: Input) -> CaptionFile:
    root = parse_xml(source)
    try:
        return _read(source, _Reader(root, TimeBase.of(root.attrib, source.frame_rate)))
    except ValueError as error:
        raise WordcueError(f"{source.name}: {error}. Correct it.") from error


def _read(source: Input, reader: _Reader) -> CaptionFile:
    root, base = reader.root, reader.base
    reader.named = {name: each for head in root.findall("head") for each in head.iter() if (name := each.get("id"))}
    if {each.get("id") for each in root.iterfind("head/styling/style")} <= OWN_STYLES and _is_ours(source.text):
        reader.resolved = {name: {} for name in OWN_STYLES}
    found = [each for body in root.findall("body") for each in reader.paragraphs(body, {}, (0, None))]
    cues, word_times = [], False
    for index, (paragraph, attributes, start_ms, end_ms) in enumerate(found):
        region = reader.named.get(attributes.get("region", ""))
        attributes = ({} if region is None else reader.own(region)) | attributes
        spans: list[Span] = []
        pieces = list(reader.pieces(paragraph, attributes, start_ms, spans))
        if spans and "begin" not in paragraph.attrib:
            start_ms, end_ms = min(spans)[0], max(end for _, end in spans)
        if end_ms is None:
            following_ms = found[index + 1][2] if index + 1 < len(found) else start_ms
            end_ms = following_ms if following_ms > start_ms else start_ms + OPEN_END_MS
        lines = lines_of(pieces, start_ms, end_ms)
        cues.append(Cue(start_ms, end_ms, lines, paragraph.get("id"), placement=reader.placement(attributes)))
        word_times |= len(spans) > 1
    format = "itt" if base.timecode else "ttml"
    native = Native("", features=tuple(reader.features)) if reader.features else None
    language = root.get("lang") if root.get("lang") not in ("", "und") else None
    track = Track(tuple(cues), language, speakers_in(cues), word_times, native)
    tags = [tag for tag in _PARAGRAPH.finditer(source.text) if tag[1]]
    is_simple = len(tags) == len(cues) and all("begin" in each[0].attrib for each in found)
    restamp = partial(_restamp, source.text, tags, cues, base) if is_simple else None
    rate = base.rate if base.timecode or "frameRate" in root.attrib else None
    return CaptionFile(source, format, track, (), round(1000 / base.rate) if base.timecode else 1, restamp, False, rate)


def _is_ours(text: str) -> bool:
    return '<region xml:id="captions" tts:origin=' in text or '<body style="normal">' in text


def _style(attributes: Mapping[str, str]) -> TextStyle:
    colour, decoration = (
        parse_colour(attributes["color"]) if "color" in attributes else None,
        attributes.get("textDecoration", "").split(),
    )
    colour = colour and colour[:7] + colour[7:].replace("FF", "")
    italic, bold = attributes.get("fontStyle") in ("italic", "oblique"), attributes.get("fontWeight") == "bold"
    return TextStyle(
        italic, bold, "underline" in decoration, "lineThrough" in decoration, colour=None if colour == WHITE else colour
    )


def _restamp(text: str, tags: Sequence[re.Match[str]], cues: Sequence[Cue], base: TimeBase, move: Move) -> str:
    parts, reached = [], 0
    for index, (tag, cue) in enumerate(zip(tags, cues, strict=True)):
        start_ms, end_ms = (move(index, time_ms) - time_ms for time_ms in (cue.start_ms, cue.end_ms))
        shifts_ms = {"begin": start_ms, "end": end_ms, "dur": end_ms - start_ms}
        parts += [text[reached : tag.start()], _TIME_ATTRIBUTE.sub(partial(_shifted, base, shifts_ms), tag[0])]
        reached = tag.end()
    return "".join([*parts, text[reached:]])


def _shifted(base: TimeBase, shifts_ms: Mapping[str, int], attribute: re.Match[str]) -> str:
    old = attribute[3]
    return attribute[1] + (old and base.restamped(old, base.time_ms(old) + shifts_ms[attribute[2]]))
