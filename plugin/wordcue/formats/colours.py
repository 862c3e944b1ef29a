"""Colours as files spell them."""

import re
from collections.abc import Iterable

from wordcue.captions.style import rgba

WHITE = "#FFFFFF"
# The colours of teletext and CEA-608, by WebVTT's names for them, in teletext's order.
BROADCAST = {
    "black": "#000000",
    "red": "#FF0000",
    "lime": "#00FF00",
    "yellow": "#FFFF00",
    "blue": "#0000FF",
    "magenta": "#FF00FF",
    "cyan": "#00FFFF",
    "white": WHITE,
}


def parse_colour(text: str) -> str | None:
    """An HTML or CSS colour as #RRGGBB or #RRGGBBAA."""
    text = text.strip()
    if digits := re.fullmatch(r"#?([0-9a-f]{6}(?:[0-9a-f]{2})?)|#([0-9a-f]{3})", text, re.IGNORECASE):
        return "#" + (digits[1] or "".join(2 * digit for digit in digits[2])).upper()
    if levels := re.fullmatch(r"rgba?\(\s*(\d{1,3})[,\s]+(\d{1,3})[,\s]+(\d{1,3})[,\s\d.]{0,20}\)", text):
        return "#" + "".join(f"{min(int(level), 255):02X}" for level in levels.groups())
    import webcolors

    try:
        return webcolors.name_to_hex(text).upper()
    except ValueError:
        return None


def nearest(colour: str, palette: Iterable[str]) -> str:
    return min(palette, key=lambda each: sum((a - b) ** 2 for a, b in zip(rgba(each)[:3], rgba(colour), strict=False)))
