"""WebVTT's cue settings, as a placement and back."""

import re

from wordcue.core.track import Horizontal, Placement, Vertical

_PERCENT = re.compile(r"(\d{1,3}(?:\.\d+)?)%")
_ALIGNS: dict[str, Horizontal] = {"start": "left", "left": "left", "end": "right", "right": "right"}
_LINE_ALIGNS: dict[str, Vertical] = {"start": "top", "center": "middle", "end": "bottom"}
_LINES = {"bottom": "", "middle": "line:50%,center", "top": "line:0"}
_FEATURES = {"region": "regions", "vertical": "vertical text", "size": "cue widths"}
ROWS = 19  # that a browser fits in the picture
EDGE_PERCENT = 30  # nearer an edge than this, a cue counts as on that side


def read_settings(settings: str) -> tuple[Placement | None, list[str]]:
    """The placement, and what it leaves out."""
    found = {name: value for name, _, value in (setting.partition(":") for setting in settings.split())}
    line, _, line_align = found.get("line", "").partition(",")
    vertical: Vertical = "bottom"
    x, y = _percent(found.get("position", "").partition(",")[0]), _percent(line)
    if y is not None:
        vertical = _LINE_ALIGNS.get(line_align) or side_at(y)
        y = None if (y, line_align) == (50, "center") else y
    elif re.fullmatch(r"-?\d{1,3}", line):
        vertical = side_at(100 * (int(line) / ROWS if int(line) >= 0 else 1 + int(line) / ROWS))
    horizontal = _ALIGNS.get(found.get("align", ""), "centre")
    x = None if x == {"left": 0, "centre": 50, "right": 100}[horizontal] else x
    place = Placement(vertical, horizontal, x, y)
    return None if place == Placement() else place, [_FEATURES[name] for name in found if name in _FEATURES]


def write_settings(place: Placement) -> str:
    line_align = next(name for name, side in _LINE_ALIGNS.items() if side == place.vertical)
    x, y = (None if value is None else min(max(value, 0), 100) for value in (place.x_percent, place.y_percent))
    settings = [
        _LINES[place.vertical]
        if y is None
        else f"line:{y:g}%,{line_align}".removesuffix(",start" * (y < EDGE_PERCENT)),
        "" if x is None else f"position:{x:g}%",
        "" if place.horizontal == "centre" else f"align:{place.horizontal}",
    ]
    return " ".join(filter(None, settings))


def _percent(text: str) -> float | None:
    return float(number[1]) if (number := _PERCENT.fullmatch(text)) and float(number[1]) <= 100 else None


def side_at(y_percent: float) -> Vertical:
    return "top" if y_percent < EDGE_PERCENT else "bottom" if y_percent > 100 - EDGE_PERCENT else "middle"
