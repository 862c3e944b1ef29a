"""Where a style puts captions on a picture, and how large they can be there."""

from collections.abc import Sequence
from dataclasses import dataclass

from wordcue.captions.style import Style
from wordcue.core.model import Picture, join_words
from wordcue.core.track import Cue
from wordcue.text.width import width

SIDE_MARGIN = 0.05
# On a tall picture, phone apps lay their buttons, title and tabs over these shares of it.
TALL_RATIO = 1.5
TALL_SIDE_MARGIN = 0.12
TALL_MARGINS = {"bottom": 0.26, "middle": 0.0, "top": 0.15}
# A column's width in line heights. The player picks the font, so these allow for a wide one such as DejaVu Sans.
COLUMN_WIDTH = 0.46
BOLD_COLUMN_WIDTH = 0.52
CAPITALS_WIDTH = 1.25
MIN_SHRINK = 0.9  # text shrinks to this share of its size, and is then wrapped
TYPICAL_CUE = 0.9


@dataclass(frozen=True, slots=True)
class Margins:
    """Shares of the picture's width and height."""

    side: float
    vertical: float


def margins(style: Style, picture: Picture) -> Margins:
    vertical = style.margin_percent / 100
    if picture.height_px >= TALL_RATIO * picture.width_px:
        return Margins(TALL_SIDE_MARGIN, max(vertical, TALL_MARGINS[style.position]))
    return Margins(SIDE_MARGIN, vertical)


def line_heights_px(style: Style, picture: Picture, cues: Sequence[Cue]) -> tuple[float, list[float]]:
    """One size at which nearly all cues fit, and each cue's own, which is smaller only where it must be."""
    room_px = picture.width_px * (1 - 2 * margins(style, picture).side)
    column_width = BOLD_COLUMN_WIDTH if style.bold else COLUMN_WIDTH

    def fitting_px(texts: list[str]) -> float:
        widths = [width(text) * (CAPITALS_WIDTH if text.isupper() else 1) for text in texts]
        return room_px / (column_width * max([1, *widths]))

    fits_px = [fitting_px([join_words(line) for line in cue.lines]) for cue in cues]
    wanted_px = min(picture.width_px, picture.height_px) * style.size_percent / 100
    typical_px = sorted(fits_px, reverse=True)[int(TYPICAL_CUE * len(fits_px))] if fits_px else wanted_px
    least_px = MIN_SHRINK * wanted_px
    usual_px = max(min(wanted_px, typical_px), least_px)
    heights_px = []
    for cue, fit_px in zip(cues, fits_px, strict=True):
        if fit_px < least_px:
            # A renderer wraps only at spaces.
            fit_px = min(least_px, fitting_px(cue.text.split()))
        heights_px.append(min(fit_px, usual_px))
    return usual_px, heights_px
