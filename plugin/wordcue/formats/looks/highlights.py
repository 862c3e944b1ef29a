"""What each word does when it is said."""

import math
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import cache, partial
from itertools import pairwise

from wordcue.formats.direction import has_right_to_left
from wordcue.formats.karaoke import Span, is_light, lit_colour
from wordcue.formats.looks.scene import BOX, EDGE, Scene, State
from wordcue.formats.looks.sprites import (
    TICK_MS,
    Colour,
    Curve,
    Pose,
    Sprite,
    faded,
    mixed,
    rounded_box,
    times_of,
    value_at,
)
from wordcue.formats.looks.typesetting import POP_GROWTH, Token

POP_OVERSHOOT = 1.5  # of the growth
GLIDE_MS = (80, 40)  # before and after a word starts: the eye should find the box there as it hears the word
GLIDE_STEP_MS = 20
BOX_PADDING_EM = (0.2, 0.17)
BOX_RADIUS_EM = 0.26
BAR_EM = 0.12
DIMMED = 0.42
GLOW_EM = (0.09, 0.17)  # how far it spreads, and its blur


def plain(scene: Scene) -> Iterator[Sprite]:
    for row, token, own in _tokens(scene):
        yield from scene.token(row, token, partial(_still, State(own)), [])


def highlighted(scene: Scene, spans: Sequence[Span], room_px: float) -> Iterator[Sprite]:
    """`spans` say when each word is lit, and `room_px` how wide a row may swell."""
    highlight = scene.style.highlight
    if highlight in ("box", "underline"):
        yield from _marker(scene, spans)
    for row, token, own in _tokens(scene):
        if highlight == "pop":
            yield from _pop(scene, row, token, own, spans, room_px)
        else:
            yield from _WORDS[highlight](scene, row, token, own, spans[token.word])


def _still(state: State, time_ms: int) -> State:
    return state


def _tokens(scene: Scene) -> Iterator[tuple[int, Token, Colour]]:
    for row, tokens in enumerate(scene.block.rows):
        for token in tokens:
            yield row, token, faded(_own_colour(scene, token), 1)


def _own_colour(scene: Scene, token: Token) -> str:
    styles = [stretch.style for stretch in token.stretches]
    if any(style.emphasis for style in styles):
        return scene.style.emphasis_colour
    return next((style.colour for style in styles if style.colour), scene.style.colour)


def _lit(scene: Scene, token: Token, keeps_emphasis: bool = False) -> Colour:
    """Where movement marks the spoken word, an emphasised one can keep its colour."""
    own = _own_colour(scene, token)
    return faded(own if keeps_emphasis and token.size > 1 else lit_colour(own, scene.style), 1)


def _during(span: Span) -> Curve:
    return (
        (span[0] - TICK_MS, 0),
        (span[0], 1),
        (max(span[1] - TICK_MS, span[0]), 1),
        (span[1] + (span[0] == span[1]) * TICK_MS, 0),
    )


def _colour(scene: Scene, row: int, token: Token, own: Colour, span: Span) -> Iterator[Sprite]:
    lit, on = _lit(scene, token), _during(span)
    return scene.token(row, token, lambda t: State(mixed(own, lit, value_at(on, t))), times_of(on))


def _on_box(scene: Scene, row: int, token: Token, own: Colour, span: Span) -> Iterator[Sprite]:
    is_on_light = is_light(scene.style.highlight_colour)
    keeps_colour = is_light(_own_colour(scene, token)) != is_on_light
    lit, on = own if keeps_colour else faded("#000000" if is_on_light else "#FFFFFF", 1), _during(span)
    return scene.token(
        row, token, lambda t: State(mixed(own, lit, value_at(on, t)), edge=1 - value_at(on, t)), times_of(on)
    )


def _unchanged(scene: Scene, row: int, token: Token, own: Colour, span: Span) -> Iterator[Sprite]:
    return scene.token(row, token, partial(_still, State(own)), [])


def _reveal(scene: Scene, row: int, token: Token, own: Colour, span: Span) -> Iterator[Sprite]:
    lit, on, start_ms = _lit(scene, token, keeps_emphasis=True), _during(span), span[0]
    opacity: Curve = ((start_ms - 20, 0), (start_ms + 50, 1))
    landing: Curve = ((start_ms - 20, 1), (start_ms + 50, 0.3), (start_ms + 140, 0))

    def state(t: int) -> State:
        way = value_at(landing, t)
        return State(mixed(own, lit, value_at(on, t)), value_at(opacity, t), scale=1 - 0.2 * way, drop=0.35 * way)

    return scene.token(row, token, state, times_of(on, opacity, landing))


def _brighten(scene: Scene, row: int, token: Token, own: Colour, span: Span) -> Iterator[Sprite]:
    opacity: Curve = ((span[0] - 50, DIMMED), (span[0] + 50, 1))
    return scene.token(row, token, lambda t: State(own, value_at(opacity, t)), times_of(opacity))


def _glow(scene: Scene, row: int, token: Token, own: Colour, span: Span) -> Iterator[Sprite]:
    start_ms, end_ms = span
    on: Curve = ((start_ms - 40, 0), (start_ms + 20, 1), (max(end_ms, start_ms + 30), 1), (end_ms + 160, 0))
    glow, (spread_px, blur_px) = _lit(scene, token, keeps_emphasis=True), (em * scene.block.em_px for em in GLOW_EM)
    rest, core = mixed(own, glow, 0.12), mixed(own, faded("#FFFFFF", 1), 0.8)

    def state(t: int) -> State:
        return State(mixed(rest, core, value_at(on, t)), edge=1 - value_at(on, t))

    yield from scene.token(row, token, state, times_of(on))
    # A wide halo, and a tight one that makes the letters look lit from inside.
    for share in (1, 0.3) if token.stretches else ():
        body = scene.text(token, rf"\1a&HFF&\bord{spread_px * share**0.7:.1f}\blur{blur_px * share:.1f}")
        pose = scene.poser(row, token, state, lambda now: faded(glow, 1 - now.edge))
        yield scene.sprite(EDGE, body, pose, times_of(on), 3)


def _sweep(scene: Scene, row: int, token: Token, own: Colour, span: Span) -> Iterator[Sprite]:
    *edges, fill = _unchanged(scene, row, token, own, span)
    yield from edges
    if token.emoji:
        yield fill
        return
    lit, way = _lit(scene, token), -1 if any(has_right_to_left(each.text) for each in token.stretches) else 1
    start_ms, end_ms = (min(max(time_ms, scene.start_ms), scene.end_ms) for time_ms in span)

    def cut(is_sung: bool, time_ms: int) -> Pose:
        pose = fill.pose(time_ms)
        half_px = way * token.width * scene.block.em_px * pose.scale / 2
        front_px = pose.x + half_px * value_at(((start_ms, -1), (end_ms, 1)), time_ms)
        far_px = pose.x + (-1 if is_sung else 1) * (half_px + way * scene.block.em_px)
        return (sung(time_ms) if is_sung else pose)._replace(between=(min(front_px, far_px), max(front_px, far_px)))

    sung = scene.poser(row, token, partial(_still, State(lit)), lambda now: now.colour)
    yield replace(fill, end_ms=start_ms)
    for is_sung in (False, True):
        yield replace(fill, start_ms=start_ms, end_ms=end_ms, pose=partial(cut, is_sung))
    yield replace(fill, start_ms=end_ms, pose=sung)


def _pop(scene: Scene, row: int, token: Token, own: Colour, spans: Sequence[Span], room_px: float) -> Iterator[Sprite]:
    """The word springs up, and the others in its row make way."""
    tokens, slack = scene.block.rows[row], room_px / scene.block.em_px - scene.block.widths[row]
    growths = [_growth(spans[each.word], slack / max(each.width, 0.1)) for each in tokens]
    lit, on, place = _lit(scene, token, keeps_emphasis=True), _during(spans[token.word]), tokens.index(token)

    @cache
    def state(t: int) -> State:
        grown = [value_at(growth, t) for growth in growths]
        pushes = [each.width * share / 2 for each, share in zip(tokens, grown, strict=True)]
        shift = sum(pushes[:place]) - sum(pushes[place + 1 :])
        return State(mixed(own, lit, value_at(on, t)), scale=1 + grown[place], shift=shift)

    return scene.token(row, token, state, times_of(on, *growths))


def _growth(span: Span, most: float) -> Curve:
    start_ms, end_ms = span
    held, peak = min(POP_GROWTH, max(most, 0)), min(POP_GROWTH * POP_OVERSHOOT, max(most, 0))
    rise: Curve = ((start_ms - 20, 0), (start_ms + 60, peak), (start_ms + 150, held))
    # It falls just as the next word rises, so the row is never wider than for one of them.
    fall_ms = max(end_ms - 20, start_ms)
    return *(key for key in rise if key[0] < fall_ms), (fall_ms, value_at(rise, fall_ms)), (fall_ms + 80, 0)


def _marker(scene: Scene, spans: Sequence[Span]) -> Iterator[Sprite]:
    """A box or bar that glides along a row. Each step is drawn anew, as stretching one would bend its corners."""
    block, colour = scene.block, faded(scene.style.highlight_colour, 1)
    places: dict[int, tuple[int, float, float]] = {}  # each word's row, left and right
    for row, token, _ in _tokens(scene):
        left = scene.row_x(row) + token.x - token.width / 2
        places[token.word] = row, places.get(token.word, (row, left))[1], left + token.width
    is_box, letters = scene.style.highlight == "box", block.above + block.below
    side, height = (BOX_PADDING_EM[0], letters + 2 * BOX_PADDING_EM[1]) if is_box else (0.0, BAR_EM)
    drop = 0 if is_box else letters / 2 + BAR_EM * (0.3 if block.below else 1.3)

    def marker(start_ms: int, end_ms: int, row: int, left: float, right: float, size: float = 1) -> Sprite:
        sides = ((right - left + 2 * side) * size, height * size, BOX_RADIUS_EM)
        drawing = rounded_box(0, 0, *(length * block.em_px for length in sides))
        shape = scene.shape(BOX, drawing, colour, (left + right) / 2, block.y(row) + drop)
        return replace(shape, start_ms=max(start_ms, scene.start_ms), end_ms=min(end_ms, scene.end_ms))

    words, arrived_ms = sorted(places), None
    for word, following in pairwise([*words, -1]):
        (start_ms, end_ms), (row, left, right) = spans[word], places[word]
        next_row, next_left, next_right = places.get(following, (-1, 0, 0))
        glides = next_row == row and spans[following][0] == end_ms
        if arrived_ms is None:  # it springs up where it has nowhere to glide from
            arrived_ms = start_ms
            for size in (0.86, 0.95, 1.03, 1.05, 1.02)[: (end_ms - start_ms) // (2 * GLIDE_STEP_MS)]:
                yield marker(arrived_ms, arrived_ms := arrived_ms + GLIDE_STEP_MS, row, left, right, size)
        leaves_ms = max(end_ms - GLIDE_MS[0], arrived_ms) if glides else end_ms
        yield marker(arrived_ms, leaves_ms, row, left, right)
        arrived_ms = max(min(end_ms + GLIDE_MS[1], spans[following][1]), leaves_ms) if glides else None
        for time_ms in range(leaves_ms, arrived_ms, GLIDE_STEP_MS) if arrived_ms else ():
            until_ms = min(time_ms + GLIDE_STEP_MS, arrived_ms or 0)
            share = (
                1 - math.cos(math.pi * ((time_ms + until_ms) / 2 - leaves_ms) / ((arrived_ms or 0) - leaves_ms))
            ) / 2
            yield marker(
                time_ms, until_ms, row, left + (next_left - left) * share, right + (next_right - right) * share
            )


_WORDS: dict[str, Callable[[Scene, int, Token, Colour, Span], Iterator[Sprite]]] = {
    "sweep": _sweep,
    "colour": _colour,
    "box": _on_box,
    "underline": _unchanged,
    "glow": _glow,
    "reveal": _reveal,
    "brighten": _brighten,
}
