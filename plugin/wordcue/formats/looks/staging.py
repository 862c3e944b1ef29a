"""A whole track on the picture: when and where each cue shows, the next line of a song, and the count-in."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import pairwise

from wordcue.core.notices import Span
from wordcue.core.track import Cue
from wordcue.formats.document import Document
from wordcue.formats.karaoke import is_lit, lit_spans
from wordcue.formats.layout import margins
from wordcue.formats.looks import highlights
from wordcue.formats.looks.scene import PANEL_PADDING_EM, TEXT, Motion, Scene
from wordcue.formats.looks.sprites import Curve, Event, Sprite, events, faded, rounded_box, tick
from wordcue.formats.looks.typesetting import EM, ENTRANCE_GROWTH, Block, Typesetter
from wordcue.text.languages import base_language

LONG_BREAK_MS = 4000
COUNT_IN_MS = 3000
COUNT_DOTS = 3
DOT_EM = 0.34
AHEAD_SCALE, AHEAD_OPACITY = 0.68, 0.7
AHEAD_GAP_EM = 0.55
SCROLL_MS = 240
FADE_MS = 140
_LEANS = {"left": -1, "centre": 0, "right": 1, "top": -1, "middle": 0, "bottom": 1}


class Stage:
    def __init__(self, document: Document) -> None:
        self.document, self.style, self.cues = document, document.style, document.cues
        picture, style = document.picture, document.style
        edges = margins(style, picture)
        self.size_px = picture.width_px, picture.height_px
        self.margins_px = edges.side * picture.width_px, edges.vertical * picture.height_px
        self.line_px = line_px = min(self.size_px) * style.size_percent / 100
        self.width_px = picture.width_px - 2 * self.margins_px[0]
        marks = style.highlight if document.karaoke else None
        padding_em = PANEL_PADDING_EM[0] if style.has_background else highlights.BOX_PADDING_EM[0] * (marks == "box")
        room_px = self.width_px - 2 * padding_em * EM * line_px, 0.95 * picture.height_px - self.margins_px[1]
        self.setter = Typesetter(style, base_language(document.language), line_px, room_px, marks)
        self._blocks: dict[int, Block | None] = {}
        order = sorted(range(len(self.cues)), key=lambda index: self.cues[index].start_ms)
        sung = [index for index in order if self._is_sung(self.cues[index])]
        self._next = {
            one: other
            for one, other in pairwise(sung)
            if 0 <= _gap_ms(self.cues[one], self.cues[other]) < LONG_BREAK_MS
        }
        self._previous = {other: one for one, other in self._next.items()}
        self._starts_ms = self._appearances(order)
        self._lifts_px = self._stacked(order)
        pairs = [
            (one, other) for one, other in pairwise(order) if _gap_ms(self.cues[one], self.cues[other]) < 2 * FADE_MS
        ]
        self._followed, self._following = {one for one, _ in pairs}, {other for _, other in pairs}

    def shows(self, index: int, span: Span) -> bool:
        return self._starts_ms[index] <= span[1] and span[0] <= self.cues[index].end_ms

    def events(self, index: int) -> list[Event]:
        return [event for sprite in self._sprites(index) for event in events(sprite)]

    def _is_sung(self, cue: Cue) -> bool:
        wanted = self.style.sing_along == "always" or (self.style.sing_along, cue.kind) == ("lyrics", "lyric")
        return wanted and self.document.karaoke and is_lit(cue) and cue.placement is None

    def _appearances(self, order: list[int]) -> dict[int, int]:
        """A line of a song comes up when the last one ends, and after a break, in time to be counted in."""
        starts_ms, free_ms = {}, 0
        for index in order:
            cue = self.cues[index]
            early_ms = max(free_ms, 0 if index in self._previous else cue.start_ms - COUNT_IN_MS - 2 * FADE_MS)
            starts_ms[index] = tick(min(early_ms, cue.start_ms) if self._is_sung(cue) else cue.start_ms)
            free_ms = max(free_ms, cue.end_ms)
        return starts_ms

    def _stacked(self, order: list[int]) -> dict[int, float]:
        """How far each cue must move to clear those that are still showing in its place."""
        lifts_px: dict[int, float] = {}
        showing: list[int] = []
        for index in order:
            cue, lifts_px[index] = self.cues[index], 0.0
            showing = [other for other in showing if tick(self.cues[other].end_ms) > tick(cue.start_ms)]
            place = self.document.placement_of(cue)
            rivals = [other for other in showing if self.document.placement_of(self.cues[other]) == place]
            for other in sorted(rivals, key=lifts_px.__getitem__) if place.y_percent is None else ():
                if lifts_px[index] + self._height_px(index) > lifts_px[other]:
                    lifts_px[index] = max(lifts_px[index], lifts_px[other] + self._height_px(other))
            showing.append(index)
        return lifts_px

    def _block(self, index: int) -> Block | None:
        if index not in self._blocks:
            self._blocks[index] = self.setter.block(self.cues[index])
        return self._blocks[index]

    def _height_px(self, index: int) -> float:
        """With the space that parts it from another cue."""
        return (block.height + AHEAD_GAP_EM) * block.em_px if (block := self._block(index)) else 0.0

    def _scene(self, index: int, block: Block) -> Scene:
        cue, padding_em = self.cues[index], PANEL_PADDING_EM if self.style.has_background else (0, 0)
        place = self.document.placement_of(cue)
        leans, sides_em = (_LEANS[place.horizontal], _LEANS[place.vertical]), (max(block.widths), block.height)
        middle_px = []
        for axis, percent in enumerate((place.x_percent, place.y_percent)):
            size_px, lean = self.size_px[axis], leans[axis]
            edge_px = size_px / 2 + lean * (size_px / 2 - self.margins_px[axis])
            half_px = (sides_em[axis] / 2 + padding_em[axis]) * block.em_px
            middle_px.append((edge_px if percent is None else size_px * percent / 100) - lean * half_px)
        lift_px = self._lifts_px[index] * (1 if leans[1] >= 0 else -1)
        if self._is_sung(cue) and leans[1] > 0:  # the next line goes under it
            lift_px += AHEAD_SCALE * self._height_px(self._next.get(index, index))
        start_ms, end_ms = self._starts_ms[index], tick(cue.end_ms)
        return Scene(block, self.style, middle_px[0], middle_px[1] - lift_px, start_ms, end_ms, Motion(), leans[0])

    def _sprites(self, index: int) -> Iterator[Sprite]:
        if not (block := self._block(index)):
            return
        cue, still = self.cues[index], self._scene(index, block)
        scene = (
            self._scrolled(index, still) if self._is_sung(cue) else replace(still, motion=self._entrance(index, still))
        )
        # A panel that faded between one cue and the next would flicker.
        yield from (still if self.style.entrance == "fade" and index in self._following else scene).panel()
        if not (self.document.karaoke and is_lit(cue)):
            yield from highlights.plain(scene)
            return
        spans = [(tick(start_ms), tick(end_ms)) for start_ms, end_ms in lit_spans(cue)]
        yield from highlights.highlighted(scene, spans, self.width_px)
        if ahead := self._ahead(index, still):
            yield from ahead.panel()
            yield from highlights.plain(ahead)
        if self._is_sung(cue) and index not in self._previous and spans[0][0] - scene.start_ms >= COUNT_IN_MS / 2:
            yield from _count_in(scene, spans[0][0])

    def _entrance(self, index: int, scene: Scene) -> Motion:
        start_ms, end_ms, em_px = scene.start_ms, scene.end_ms, scene.block.em_px
        pace = min(1.0, (end_ms - start_ms) / 300)  # a brief cue must still be read

        def curve(*keys: tuple[int, float]) -> Curve:
            return [(start_ms + tick(round(after_ms * pace)), value) for after_ms, value in keys]

        if self.style.entrance == "pop":
            return Motion(scale=curve((0, 0.72), (70, 1 + ENTRANCE_GROWTH), (140, 1)))
        if self.style.entrance == "rise":
            drop_px = curve((0, 0.45 * em_px), (70, 0.12 * em_px), (160, 0))
            return Motion(drop_px=drop_px, opacity=curve((0, 0.3), (70, 1)))
        if self.style.entrance == "fade":
            leaves = pace == 1 and index not in self._followed
            return Motion(
                opacity=[*curve((0, 0.25), (FADE_MS, 1)), (end_ms - FADE_MS * leaves, 1), (end_ms, 1 - leaves)]
            )
        return Motion()

    def _ahead(self, index: int, scene: Scene) -> Scene | None:
        """The next line, small and faint under this one."""
        if index not in self._next or not (block := self._block(self._next[index])):
            return None
        padding_em = 2 * PANEL_PADDING_EM[1] * self.style.has_background
        below_px = (scene.block.height / 2 + AHEAD_GAP_EM + padding_em) * scene.block.em_px
        y_px = scene.y_px + below_px + AHEAD_SCALE * block.height * block.em_px / 2
        opacity: Curve = ((scene.start_ms + SCROLL_MS // 2, 0), (scene.start_ms + SCROLL_MS + FADE_MS, AHEAD_OPACITY))
        return replace(scene, block=block, y_px=y_px, motion=Motion(((0, AHEAD_SCALE),), opacity=opacity))

    def _scrolled(self, index: int, scene: Scene) -> Scene:
        """A line moves up from where it waited."""
        start_ms, end_ms = scene.start_ms, scene.end_ms
        before = self._previous.get(index)
        block = None if before is None else self._block(before)
        waiting = self._ahead(before, self._scene(before, block)) if block and before is not None else None
        leaving: Curve = (
            ()
            if index in self._next
            else ((max(end_ms - FADE_MS, start_ms + SCROLL_MS), 1), (max(end_ms, start_ms + SCROLL_MS), 0))
        )
        if waiting is None:
            return replace(scene, motion=Motion(opacity=((start_ms, 0.25), (start_ms + FADE_MS, 1), *leaving)))

        def eased(old: float, new: float) -> Curve:
            return (start_ms, old), (start_ms + SCROLL_MS // 3, old + 0.65 * (new - old)), (start_ms + SCROLL_MS, new)

        opacity = (*eased(AHEAD_OPACITY, 1), *leaving)
        return replace(scene, motion=Motion(eased(AHEAD_SCALE, 1), eased(waiting.y_px - scene.y_px, 0), opacity))


def _gap_ms(cue: Cue, following: Cue) -> int:
    return following.start_ms - cue.end_ms


def _count_in(scene: Scene, sung_ms: int) -> Iterator[Sprite]:
    """Dots over the line. One goes out each second, and the last as the singing starts."""
    side_px, colour = DOT_EM * scene.block.em_px, faded(scene.style.highlight_colour, 1)
    beat_ms = tick(min(COUNT_IN_MS, sung_ms - scene.start_ms) // COUNT_DOTS)
    for dot in range(COUNT_DOTS):
        x, y = (dot - (COUNT_DOTS - 1) / 2) * 2 * DOT_EM, -scene.block.height / 2 - 2 * DOT_EM
        shape = scene.shape(TEXT, rounded_box(0, 0, side_px, side_px, side_px), colour, x, y)
        yield replace(shape, end_ms=sung_ms - dot * beat_ms)
