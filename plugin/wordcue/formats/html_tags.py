"""The tags that SRT and WebVTT share. Each is read in both, as people rename files without converting them."""

import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple

from wordcue.core.styling import PLAIN, TextStyle
from wordcue.formats.ass_tags import FONTS, Overrides
from wordcue.formats.clock import parse_clock
from wordcue.formats.colours import BROADCAST, parse_colour
from wordcue.formats.escapes import restore
from wordcue.formats.pieces import Piece

Tag = tuple[str, str]  # opening and closing
Look = Mapping[str, Any]  # some of a TextStyle's fields

INNER_TIME = re.compile(r"<((?:\d{1,9}:)?\d\d:\d\d\.\d{3})>")
DEEPEST_SPAN = 32
SWITCHES = {"i": "italic", "b": "bold", "u": "underline", "s": "strikeout"}
_LOOKS: dict[str, Look] = {tag: {name: True} for tag, name in (SWITCHES | {"em": "italic", "strong": "bold"}).items()}
_ANGLED = (
    r"<(?P<closes>/)?(?P<name>[ibus]|em|strong|ruby|rt|c|(?P<annotated>font|span|v|lang))(?P<classes>\.[^<>\s]*)?"
    r"(?(annotated)(?P<note>\s[^<>]*)?| ?)>|<(?P<time>(?:\d{1,9}:)?\d\d:\d\d\.\d{3})>|(?P<break><br ?/?>"
)
VTT_MARKUP = re.compile(_ANGLED + ")", re.IGNORECASE)
SRT_MARKUP = re.compile(
    _ANGLED + r"|(?-i:\\N))|\{(?P<overrides>\\[^{}]*)\}|\{(?P<brace_closes>/)?(?P<brace>[ibu])\}", re.IGNORECASE
)
_ATTRIBUTE = re.compile(r"""\b(\w{1,20})\s*=\s*(?:"([^"]*)"|'([^']*)'|([^\s"']+))""")


class _Span(NamedTuple):
    name: str
    look: Look
    speaker: str | None = None


@dataclass
class Marked:
    """A cue's text, as read."""

    pieces: list[Piece] = field(default_factory=list)
    overrides: Overrides = field(default_factory=Overrides)
    features: dict[str, None] = field(default_factory=dict)  # that the pieces don't hold
    faults: list[str] = field(default_factory=list)
    spans: list[_Span] = field(default_factory=list)  # still open

    @property
    def text(self) -> str:
        return "".join(piece.text for piece in self.pieces)

    @property
    def has_word_times(self) -> bool:
        return any(piece.start_ms is not None for piece in self.pieces)

    def add(self, text: str) -> None:
        style, speaker = self.overrides.style, None
        for span in self.spans:
            if span.name == "rt":  # a reading stands above the line
                return
            style, speaker = replace(style, **span.look) if span.look else style, span.speaker or speaker
        self.pieces.append(Piece(text.replace("\0", "\ufffd"), style, speaker))

    def close(self, name: str) -> None:
        names = [span.name for span in self.spans]
        if name in names:
            index = len(names) - 1 - names[::-1].index(name)
            if names[index + 1 :] not in ([], ["rt"]):
                self.faults.append(f"</{name}> comes before </{names[-1]}>")
            del self.spans[index : len(names) if name == "ruby" else index + 1]
        elif name != "rt":
            self.faults.append(f"</{name}> closes nothing")


def read_tags(
    written: str, markup: re.Pattern[str], unescape: Callable[[str], str], classes: Mapping[str, Look] = {}
) -> Marked:
    """Whatever is no known tag is text, such as <3 or <laughs>."""
    marked, reached = Marked(), 0
    for tag in markup.finditer(written):
        marked.add(restore(unescape(written[reached : tag.start()])))
        reached = tag.end()
        found = tag.groupdict()
        name = (found["name"] or found.get("brace") or "").lower()
        if found["time"]:
            marked.pieces.append(Piece("", start_ms=parse_clock(found["time"])))
        elif found["break"]:
            marked.add("\n")
        elif not name:
            marked.overrides.read(found["overrides"])
        elif found["closes"] or found.get("brace_closes"):
            marked.close(name)
        elif len(marked.spans) < DEEPEST_SPAN and (name != "rt" or [s.name for s in marked.spans[-1:]] == ["ruby"]):
            marked.spans.append(_span(marked, name, found["classes"] or "", unescape(found["note"] or ""), classes))
    marked.add(restore(unescape(written[reached:])))
    marked.faults += [f"<{span.name}> is never closed" for span in marked.spans if span.name != "v"]
    marked.features |= dict.fromkeys(marked.overrides.features)
    return marked


def _span(marked: Marked, name: str, class_names: str, note: str, classes: Mapping[str, Look]) -> _Span:
    look = dict(_LOOKS.get(name, {}))
    for each in filter(None, class_names.split(".")):
        colour = BROADCAST.get(each) or (parse_colour(each[5:]) if re.fullmatch(r"color\w{6,8}", each) else None)
        look |= classes.get(each) or ({"colour": colour} if colour else {})
        if not colour and each not in SWITCHES.values():
            marked.features["classes"] = None
    if name in ("font", "span"):
        attributes = {key.lower(): "".join(values) for key, *values in _ATTRIBUTE.findall(note)}
        if colour := parse_colour(attributes.get("color", "")) if "color" in attributes else None:
            look["colour"] = colour
        look |= css_look(attributes.get("style", ""))
        if len(attributes) > bool(colour):
            marked.features[FONTS] = None
    elif name in ("ruby", "lang"):
        marked.features["ruby readings" if name == "ruby" else "language tags"] = None
    return _Span(name, look, (" ".join(restore(note).split()) or None) if name == "v" else None)


def css_look(declarations: str) -> Look:
    rules = {
        key.strip(): value.strip() for key, _, value in (d.partition(":") for d in declarations.lower().split(";"))
    }
    look = {
        "italic": rules.get("font-style") in ("italic", "oblique"),
        "bold": rules.get("font-weight") in ("bold", "bolder", "600", "700", "800", "900"),
        "underline": "underline" in rules.get("text-decoration", ""),
        "strikeout": "line-through" in rules.get("text-decoration", ""),
        "colour": "color" in rules and parse_colour(rules["color"]),
    }
    return {name: value for name, value in look.items() if value}


def switch_tags(style: TextStyle) -> list[Tag]:
    if style is PLAIN:
        return []
    return [(f"<{tag}>", f"</{tag}>") for tag, name in SWITCHES.items() if getattr(style, name)]


def with_tags(pieces: Iterable[Piece], tags_of: Callable[[Piece], Sequence[Tag]], escape: Callable[[str], str]) -> str:
    """The text, properly nested. A tag stays open for as long as it is wanted."""
    parts: list[str] = []
    opened: list[Tag] = []
    for piece in pieces:
        wanted = tags_of(piece)
        kept = next((index for index, tag in enumerate(opened) if tag not in wanted), len(opened))
        parts += [closing for _, closing in reversed(opened[kept:])]
        del opened[kept:]
        opened += [tag for tag in wanted if tag not in opened]
        parts += [opening for opening, _ in opened[kept:]]
        parts.append("\n".join(map(escape, piece.text.split("\n"))))
    return "".join([*parts, *(closing for _, closing in reversed(opened))])
