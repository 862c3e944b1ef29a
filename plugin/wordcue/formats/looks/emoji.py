"""Colour emoji. libass draws only outlines, so each is traced from its font into shapes of one colour."""

from dataclasses import dataclass
from functools import lru_cache
from typing import TYPE_CHECKING, Any

import regex

from wordcue.text.fonts import Font, colour_fonts

if TYPE_CHECKING:
    from numpy.typing import NDArray

COLOURS = 24
PAINTED_PX = 128
_PICTURE = regex.compile(r"\p{Extended_Pictographic}|\p{Regional_Indicator}|.\ufe0f?\u20e3")


@dataclass(frozen=True, slots=True, eq=False)
class Emoji:
    side: int  # of the square that the drawings lie in, whose middle is their origin
    layers: tuple[tuple[str, str], ...]  # a colour and an ASS drawing, the lowest first


@lru_cache(512)
def colour_emoji(cluster: str) -> Emoji | None:
    """None for what is no emoji, and where no font has it in colour."""
    for font in colour_fonts() if _PICTURE.match(cluster) else ():
        glyphs = [glyph.codepoint for glyph in font.shape(cluster).glyph_infos]
        if all(glyphs) and (pixels := _pixels(font, glyphs)) is not None and pixels[..., 3].max() > 127:
            return _traced(pixels)
    return None


def _pixels(font: Font, glyphs: list[int]) -> "NDArray[Any] | None":
    """RGBA, from a picture in the font (Noto, Apple) or from its painted layers (Segoe)."""
    import av
    import numpy as np
    import uharfbuzz as hb

    if data := font.shaper.get_glyph_color_png(glyphs[0]).data:
        return av.CodecContext.create("png", "r").decode(av.Packet(data))[0].to_ndarray(format="rgba")
    shaper, painter = hb.Font(font.shaper.face), hb.RasterPaint()
    shaper.scale = (PAINTED_PX, PAINTED_PX)
    if not painter.set_glyph_extents(shaper.get_glyph_extents(glyphs[0])):
        return None
    if not painter.paint_glyph_or_fail(shaper, glyphs[0]):
        return None
    image = painter.render()
    rows = np.frombuffer(image.buffer, np.uint8).reshape(image.extents.height, -1, 4)[::-1, : image.extents.width]
    opacity = rows[..., 3:].astype(float)
    return np.concatenate([(255 * rows[..., 2::-1].astype(float) / opacity.clip(1)).clip(0, 255), opacity], axis=-1)


def _traced(pixels: "NDArray[Any]") -> Emoji:
    import numpy as np

    inside = pixels[..., 3] > 127
    colours = pixels[inside][:, :3].astype(float)
    groups = [np.arange(len(colours))]
    while len(groups) < COLOURS:  # halve the most mixed group, along its most mixed channel
        spreads = [colours[group].var(axis=0) * len(group) for group in groups]
        worst = int(np.argmax([spread.max() for spread in spreads]))
        if spreads[worst].max() < 1:
            break
        group = groups.pop(worst)
        values = colours[group, spreads[worst].argmax()]
        groups += [group[values <= values.mean()], group[values > values.mean()]]
    groups.sort(key=len, reverse=True)
    labels, flat = np.full(inside.shape, -1), np.empty(len(colours), int)
    for label, group in enumerate(groups):
        flat[group] = label
    labels[inside] = flat
    layers = []
    for label, group in enumerate(groups):
        own = np.pad(labels == label, 1)
        beside = own[:-2, 1:-1] | own[2:, 1:-1] | own[1:-1, :-2] | own[1:-1, 2:]
        mask = (labels == label) | (beside & (labels > label))  # it reaches under later layers, or seams would show
        layers.append(("#" + bytes(colours[group].mean(axis=0).round().astype(np.uint8)).hex(), _rectangles(mask)))
    return Emoji(inside.shape[0], tuple(layers))


def _rectangles(mask: "NDArray[Any]") -> str:
    import numpy as np

    rows, columns = np.nonzero(np.diff(np.pad(mask, ((0, 0), (1, 1))), axis=1))
    rows, columns = rows - mask.shape[0] // 2, columns - mask.shape[1] // 2
    runs = zip(rows[::2].tolist(), columns[::2].tolist(), columns[1::2].tolist(), strict=True)
    return " ".join(f"m {left} {y} l {right} {y} {right} {y + 1} {left} {y + 1}" for y, left, right in runs)
