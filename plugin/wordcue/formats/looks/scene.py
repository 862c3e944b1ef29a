"""One cue on the picture: where it stands, how it comes and goes, and the parts that any look is made of."""

import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace
from typing import NamedTuple

from wordcue.captions.style import Style, rgba
from wordcue.formats.ass_tags import colour_code
from wordcue.formats.escapes import escape_ass
from wordcue.formats.looks.sprites import Colour, Curve, Pose, Sprite, faded, rounded_box, times_of, value_at
from wordcue.formats.looks.typesetting import EM, EMOJI_EM, Block, Token
from wordcue.text.fonts import BOLD

PANEL, HALO, BOX, EDGE, TEXT = range(5)
PANEL_PADDING_EM = (0.42, 0.26)  # at the sides, and above and below
SHADOW = "#000000B8"
WHOLE: Curve = ((0, 1.0),)
NOTHING: Curve = ((0, 0.0),)
_MARKS = {True: "\u200f", False: "\u200e"}


class Motion(NamedTuple):
    """Of a whole cue."""

    scale: Curve = WHOLE
    drop_px: Curve = NOTHING
    opacity: Curve = WHOLE


class State(NamedTuple):
    """Of one token at a moment. Lengths are in ems."""

    colour: Colour
    opacity: float = 1.0
    edge: float = 1.0  # the opacity of its outline and shadow
    scale: float = 1.0
    shift: float = 0.0
    drop: float = 0.0


@dataclass(frozen=True, slots=True)
class Scene:
    block: Block
    style: Style
    x_px: float  # of the block's middle
    y_px: float
    start_ms: int
    end_ms: int
    motion: Motion
    lean: int = 0  # rows are flush left at -1, and flush right at 1

    def row_x(self, row: int) -> float:
        return self.lean * (max(widths := self.block.widths) - widths[row]) / 2 if self.lean else 0.0

    def pose(self, time_ms: int, x: float, y: float, scale: float, colour: Colour, edge: float = 1) -> Pose:
        """From ems off the block's middle."""
        zoom, drop_px, opacity = (value_at(curve, time_ms) for curve in self.motion)
        em_px = self.block.em_px * zoom
        return Pose(
            self.x_px + x * em_px, self.y_px + y * em_px + drop_px, scale * zoom, faded(colour, opacity), edge * opacity
        )

    def sprite(
        self, depth: int, body: str, pose: Callable[[int], Pose], turns_ms: Iterable[int], channel: int = 1
    ) -> Sprite:
        return Sprite(depth, self.start_ms, self.end_ms, body, pose, [*turns_ms, *times_of(*self.motion)], channel)

    def shape(self, depth: int, drawing: str, colour: Colour, x: float = 0, y: float = 0) -> Sprite:
        return self.sprite(depth, drawn(drawing), lambda time_ms: self.pose(time_ms, x, y, 1, colour), ())

    def panel(self) -> Iterator[Sprite]:
        block, style, (side, end) = self.block, self.style, PANEL_PADDING_EM
        if not style.has_background:
            return
        radius, widths = style.corner_percent / 100 / EM, [width + 2 * side for width in block.widths]
        boxes = [(0.0, 0.0, max(widths), block.height + 2 * end, radius)]
        if style.background_shape == "lines":
            # Rows of nearly one width would meet in a notch, so they share the greater.
            widths = [max(other for other in widths if other <= width + 3 * radius) for width in widths]
            height, widest = max(block.above + block.below + 2 * end, block.pitch), max(widths)
            middles = [self.lean * (widest - width) / 2 for width in widths]
            boxes = [(middles[row], block.y(row), width, height, radius) for row, width in enumerate(widths)]
            for row in range(1, len(widths)):  # the narrower of two runs square into the other
                narrow = min(row - 1, row, key=widths.__getitem__)
                boxes.append((middles[narrow], block.y(row) - block.pitch / 2, widths[narrow], block.pitch, 0))
        drawing = " ".join(rounded_box(*(length * block.em_px for length in box)) for box in boxes)
        yield self.shape(PANEL, drawing, faded(style.background_colour, 1))

    def token(self, row: int, token: Token, state: Callable[[int], State], turns_ms: list[int]) -> Iterator[Sprite]:
        """Its fill comes last."""
        style, line_px = self.style, self.block.em_px / EM
        if token.emoji:
            size = EMOJI_EM * self.block.em_px / token.emoji.side
            for colour, drawing in token.emoji.layers:
                pose = self.poser(row, token, state, lambda now, c=colour: faded(c, 1), size=size)  # type: ignore[misc]
                yield self.sprite(TEXT, drawn(drawing, rf"\blur{0.6 * size:.1f}"), pose, turns_ms)
            return
        outline_px, shadow_px = (line_px * percent / 100 for percent in (style.outline_percent, style.shadow_percent))
        edge, edges = "", []
        if outline_px:
            edge += rf"\bord{outline_px:.1f}\3c&H{colour_code(style.outline_colour)}&"
            edges.append((3, rgba(style.outline_colour)[3]))
        if shadow_px > outline_px:  # a soft halo; the other kind is the outline again, lower down
            halo = rf"\1a&HFF&\bord{outline_px + 0.6 * shadow_px:.1f}\blur{1.3 * shadow_px:.1f}"
            pose = self.poser(row, token, state, lambda now: faded(SHADOW, now.edge))
            yield self.sprite(HALO, self.text(token, halo), pose, turns_ms, 3)
        elif shadow_px:
            edge += rf"\yshad{shadow_px:.1f}"
            edges.append((4, rgba(SHADOW)[3]))
        if edge and self.block.is_tight:  # under every fill, or an outline would bite the word before it
            pose = self.poser(row, token, state, lambda now: faded(style.outline_colour, now.edge))
            under = self.sprite(EDGE, self.text(token, rf"\1a&HFF&{edge}"), pose, turns_ms, 3)
            yield replace(under, edges=tuple(edges[1:]))
            edge, edges = "", []
        fill = self.sprite(
            TEXT, self.text(token, edge), self.poser(row, token, state, lambda now: now.colour), turns_ms
        )
        yield replace(fill, edges=tuple(edges))

    def poser(
        self,
        row: int,
        token: Token,
        state: Callable[[int], State],
        colour: Callable[[State], Colour],
        size: float = 1.0,
    ) -> Callable[[int], Pose]:
        """A token grows around the middle of its letters, but libass places it by the middle of its font's extent."""
        block, x, y = self.block, self.row_x(row) + token.x, self.block.y(row)
        if token.stretches:
            above, below = map(max, zip(*(each.font.extent_em for each in token.stretches), strict=True))
            offset = (block.above - block.below - token.size * (above - below)) / 2
        else:
            offset = 0.0

        def pose(time_ms: int) -> Pose:
            now = state(time_ms)
            shown = faded(colour(now), now.opacity)
            return self.pose(
                time_ms,
                x + now.shift,
                y + now.drop + offset * now.scale,
                now.scale * size,
                shown,
                now.edge * now.opacity,
            )

        return pose

    def text(self, token: Token, tags: str = "") -> str:
        parts: list[str] = []
        for text, font, own in token.stretches:
            size_px = self.block.em_px * token.size * sum(font.extent_em)
            weight = max(font.weight, BOLD) if own.bold else font.weight
            switches = rf"\i{own.italic:d}" + r"\u1" * own.underline + r"\s1" * own.strikeout
            undone = r"\u0\s0" if parts else ""
            name = re.sub(r"[\\{}\x00-\x1f]", "", font.family)
            mark = "" if parts or (text.isascii() and not token.right_to_left) else _MARKS[token.right_to_left]
            parts.append(rf"{undone}\fn{name}\fs{size_px:.2f}\b{weight}{switches}}}{mark}{escape_ass(text)}")
        return "{" + tags + "{".join(parts)


def drawn(drawing: str, tags: str = "") -> str:
    """Aligned by its top left, a drawing has its origin at the event's position."""
    return rf"{{{tags}\an7\p1}}{drawing}"
