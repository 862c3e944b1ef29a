"""Things that move, as ASS events. An event can change anything many times, but its place only once."""

from bisect import bisect_right
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import NamedTuple

from wordcue.captions.style import rgba

TICK_MS = 10  # the step of an ASS clock
Curve = Sequence[tuple[int, float]]  # times in order, each with a value; straight between them, and level outside
Colour = tuple[float, ...]  # red, green, blue and opacity, each to 255
_BEZIER_CIRCLE = 0.4477  # how far from a corner the control points of its quarter circle lie, in radii
_FAR_PX = 99_999


class Pose(NamedTuple):
    x: float
    y: float
    scale: float
    colour: Colour
    edge: float = 1.0  # the opacity of outline and shadow, as a share of their own
    between: tuple[float, float] | None = None  # all to the left and right of these is cut off


@dataclass(frozen=True, slots=True)
class Sprite:
    depth: int
    start_ms: int
    end_ms: int
    body: str  # the tags that never change, and the text or drawing
    pose: Callable[[int], Pose]
    turns_ms: Iterable[int]  # between these, the pose changes evenly
    channel: int = 1  # what the colour paints: 1 the fill, 3 the outline
    edges: tuple[tuple[int, int], ...] = ()  # the channel and full opacity of an outline or a shadow around the fill


class Event(NamedTuple):
    depth: int
    start_ms: int
    end_ms: int
    text: str


def tick(time_ms: int) -> int:
    """Rounded down: what starts on a frame must be showing at that frame."""
    return max(time_ms, 0) // TICK_MS * TICK_MS


def value_at(curve: Curve, time_ms: int) -> float:
    index = bisect_right(curve, (time_ms, float("inf")))
    if index in (0, len(curve)):
        return curve[min(index, len(curve) - 1)][1]
    (from_ms, old), (to_ms, new) = curve[index - 1], curve[index]
    return old + (new - old) * (time_ms - from_ms) / (to_ms - from_ms)


def times_of(*curves: Curve) -> list[int]:
    return [time_ms for curve in curves for time_ms, _ in curve]


def mixed(one: Colour, other: Colour, share: float) -> Colour:
    return (
        other if share == 1 else tuple(a + (b - a) * share for a, b in zip(one, other, strict=True)) if share else one
    )


def faded(colour: Colour | str, opacity: float) -> Colour:
    *channels, own = rgba(colour) if isinstance(colour, str) else colour
    return *channels, own * opacity


def rounded_box(x: float, y: float, width: float, height: float, radius: float) -> str:
    """A drawing of one, by its middle."""
    left, right, top, bottom = x - width / 2, x + width / 2, y - height / 2, y + height / 2
    far = min(radius, width / 2, height / 2)
    near = far * _BEZIER_CIRCLE
    steps = (
        ("m", left + far, top, "l", right - far, top, "b", right - near, top, right, top + near, right, top + far),
        ("l", right, bottom - far, "b", right, bottom - near, right - near, bottom, right - far, bottom),
        ("l", left + far, bottom, "b", left + near, bottom, left, bottom - near, left, bottom - far),
        ("l", left, top + far, "b", left, top + near, left + near, top, left + far, top),
    )
    return " ".join(each if isinstance(each, str) else f"{each:.1f}" for step in steps for each in step)


def events(sprite: Sprite) -> Iterator[Event]:
    start_ms, end_ms = sprite.start_ms, sprite.end_ms
    if start_ms >= end_ms:
        return
    times_ms = sorted({start_ms, end_ms, *(each for each in sprite.turns_ms if start_ms < each < end_ms)})
    keys = [_key(time_ms, sprite) for time_ms in times_ms]
    first, has_moved = 0, False
    for index, (before, after) in enumerate(pairwise(keys)):
        if before.place != after.place:
            if has_moved:
                yield from _event(sprite, keys[first : index + 1])
                first = index
            has_moved = True
    yield from _event(sprite, keys[first:])


class _Key(NamedTuple):
    time_ms: int
    place: str
    tags: tuple[str, ...]
    is_seen: bool


def _key(time_ms: int, sprite: Sprite) -> _Key:
    pose, channel = sprite.pose(time_ms), sprite.channel
    red, green, blue, opacity = map(round, pose.colour)
    percent = f"{round(100 * pose.scale, 1):g}"
    tags = (
        rf"\fscx{percent}\fscy{percent}",
        rf"\{channel}c&H{blue:02X}{green:02X}{red:02X}&",
        rf"\{channel}a&H{255 - opacity:02X}&",
        "".join(rf"\{edge}a&H{255 - round(full * pose.edge):02X}&" for edge, full in sprite.edges),
        rf"\clip({pose.between[0]:.0f},0,{pose.between[1]:.0f},{_FAR_PX})" if pose.between else "",
    )
    return _Key(time_ms, f"{pose.x:.1f},{pose.y:.1f}", tags, opacity > 0)


def _event(sprite: Sprite, keys: list[_Key]) -> Iterator[Event]:
    seen = [index for index, key in enumerate(keys) if key.is_seen]
    if not seen:
        return
    keys = keys[max(seen[0] - 1, 0) : seen[-1] + 2]  # what can't be seen would still take time to draw
    origin_ms, place, changes = keys[0].time_ms, rf"\pos({keys[0].place})", ""
    for before, after in pairwise(keys):
        span = f"{before.time_ms - origin_ms},{after.time_ms - origin_ms}"
        if before.place != after.place:
            place = rf"\move({before.place},{after.place},{span})"
        if changed := "".join(new for old, new in zip(before.tags, after.tags, strict=True) if old != new):
            changes += rf"\t({span},{changed})"
    tags = place + "".join(keys[0].tags).replace(r"\fscx100\fscy100", "").replace(r"\1a&H00&", "") + changes
    yield Event(sprite.depth, origin_ms, keys[-1].time_ms, f"{{{tags}{sprite.body[1:]}")
