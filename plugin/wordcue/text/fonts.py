"""This machine's fonts: which one draws a piece of text, and how wide that is.

HarfBuzz does the measuring, as it does in libass, so kerning, ligatures and Arabic's joined forms all count.
"""

import re
import shutil
import subprocess
import sys
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from functools import cache, lru_cache
from importlib.metadata import entry_points
from importlib.util import find_spec
from pathlib import Path
from typing import Any

import uharfbuzz as hb

from wordcue.core.errors import WordcueError

REGULAR, BOLD = 400, 700
_SUFFIXES = (".ttf", ".otf", ".ttc", ".otc")
_WEIGHTS = dict(
    zip(
        ["thin", "extralight", "light", "regular", "medium", "semibold", "bold", "extrabold", "black"],
        range(100, 1000, 100),
        strict=True,
    )
)
_FOLDERS = (
    *("/usr/share/fonts", "/usr/local/share/fonts", "~/.local/share/fonts", "~/.fonts"),
    *("/System/Library/Fonts", "/Library/Fonts", "~/Library/Fonts"),
    *("C:/Windows/Fonts", "~/AppData/Local/Microsoft/Windows/Fonts"),
)
# For a font that isn't there, and for letters that a font lacks: plain faces first.
_STAND_INS = ("arial", "liberationsans", "arimo", "helvetica", "notosans", "notosansarabic", "segoeui", "geezapro")
# Han characters are drawn differently in each of these languages.
_HAN = {
    "ja": ("notosanscjkjp", "notosansjp", "hiraginosans", "yugothic", "meiryo"),
    "ko": ("notosanscjkkr", "notosanskr", "applesdgothicneo", "malgungothic"),
    "zh": ("notosanscjksc", "notosanssc", "pingfangsc", "hiraginosansgb", "microsoftyahei"),
}
_FAMILY, _FULL_NAME, _WIDER_FAMILY = 1, 4, 16  # of the name table


@dataclass(frozen=True, slots=True)
class Font:
    """One face. A variable font has a range of weights, and is set to one of them."""

    path: Path
    index: int
    weight: int
    weights: range = field(compare=False)
    italic: bool = field(compare=False)
    family: str = field(compare=False)  # as libass knows it, which may be "Lato Black"
    wider_family: str = field(compare=False)  # "Lato"
    shaper: Any = field(compare=False, repr=False)

    @property
    def is_colour(self) -> bool:
        face = self.shaper.face
        return bool(face.has_color_png or face.has_color_layers or face.has_color_paint)

    @property
    def may_be_embedded(self) -> bool:
        """Its maker can forbid that, or forbid subsets, in the OS/2 table."""
        flags = int.from_bytes(self.shaper.face.reference_table("OS/2").data[8:10])
        return flags & 0xF != 0x2 and not flags & 0x300

    def has(self, text: str) -> bool:
        return all(self.shaper.get_nominal_glyph(ord(character)) for character in text)

    def shape(self, text: str) -> Any:
        buffer = hb.Buffer()
        buffer.add_str(text)
        buffer.guess_segment_properties()
        hb.shape(self.shaper, buffer)
        return buffer

    def width_em(self, text: str) -> float:
        return float(sum(glyph.x_advance for glyph in self.shape(text).glyph_positions) / self.shaper.face.upem)

    @property
    def capital_em(self) -> float:
        glyph = self.shaper.get_nominal_glyph(ord("H"))
        return float(self.shaper.get_glyph_extents(glyph).y_bearing / self.shaper.face.upem) if glyph else 0.72

    @property
    def extent_em(self) -> tuple[float, float]:
        """Above and below the baseline. An ASS font size is the sum of these."""
        table, upem = self.shaper.face.reference_table("OS/2").data, self.shaper.face.upem
        above, below = (int.from_bytes(table[at : at + 2], signed=True) for at in (74, 76))
        if not above + below:
            extents = self.shaper.get_font_extents("ltr")
            above, below = extents.ascender, -extents.descender
        return above / upem, below / upem

    def subset(self, text: str) -> bytes:
        """A font file of these characters alone, at this weight."""
        face, wanted = self.shaper.face, hb.SubsetInput()
        wanted.unicode_set.update(set(map(ord, text + " \u200e\u200f")))
        for everything in (wanted.layout_feature_tag_set, wanted.name_lang_id_set):
            everything.clear()
            everything.invert()
        wanted.flags = hb.SubsetFlags.NO_HINTING | hb.SubsetFlags.NOTDEF_OUTLINE | hb.SubsetFlags.NAME_LEGACY
        if face.has_var_data:
            wanted.pin_all_axes_to_default(face)
            wanted.pin_axis_location(face, "wght", self.weight)
        try:
            return bytes(hb.subset(face, wanted).blob.data)
        except RuntimeError as error:
            raise WordcueError(f"{self.path}: this font is damaged. Choose another with --font.") from error


def read_font(path: Path) -> tuple[Font, ...]:
    """The faces in a file that the user named."""
    if not path.is_file():
        raise WordcueError(f"{path}: no such font file. Give a .ttf or .otf file, or the name of an installed font.")
    if not (fonts := _faces(path)):
        raise WordcueError(f"{path}: is not a TrueType or OpenType font. Give a .ttf or .otf file.")
    return fonts


@lru_cache(256)
def find_font(name: str, weight: int = REGULAR, italic: bool = False) -> Font | None:
    """A name may end in a weight, as "Montserrat Black" does, which then stands in place of `weight`."""
    stem, named_weight = _split_weight(name)
    for source in (_packaged, _installed):
        fonts = [font for font in source() if not font.is_colour]
        if whole := [font for font in fonts if _key(name) == _key(font.wider_family)]:
            return nearest(whole, weight, italic)
        if own := [font for font in fonts if len(font.weights) == 1 and _key(name) in _own_names(font)]:
            return nearest(own, weight, italic)
        if named_weight and (family := [font for font in fonts if stem == _key(font.wider_family)]):
            return nearest(family, named_weight, italic)
    return None


@lru_cache(4096)
def font_with(text: str, weight: int, italic: bool, language: str) -> Font | None:
    """The plainest font that has all of `text`."""
    fonts = _plainest_first(language)
    if first := next((font for font in fonts if font.has(text)), None):
        family = [font for font in fonts if font.wider_family == first.wider_family and font.has(text)]
        return nearest(family, weight, italic)
    return None


def colour_fonts() -> list[Font]:
    return [font for font in (*_installed(), *_packaged()) if font.is_colour]


def nearest(fonts: Iterable[Font], weight: int, italic: bool) -> Font:
    def reached(font: Font) -> int:
        return min(max(weight, font.weights[0]), font.weights[-1])

    def distance(font: Font) -> tuple[float, ...]:
        narrowing = abs(font.shaper.get_style_value(hb.StyleTag.WIDTH) - 100)
        return narrowing, font.italic != italic, abs(reached(font) - weight)

    best = min(fonts, key=distance)
    return best if best.weight == reached(best) else _font(best.path, best.index, best.shaper.face, reached(best))


def _split_weight(name: str) -> tuple[str, int | None]:
    match = re.fullmatch(f"(.+?)({'|'.join(_WEIGHTS)})", _key(name))
    return (match[1], _WEIGHTS[match[2]]) if match else (_key(name), None)


def _key(name: str) -> str:
    return re.sub(r"[\W_]", "", name).casefold()


def _own_names(font: Font) -> tuple[str, str]:
    return _key(font.family), _key(font.shaper.face.get_name(_FULL_NAME) or "")


@cache
def _plainest_first(language: str) -> list[Font]:
    order = list(dict.fromkeys([*_STAND_INS, *_HAN.get(language, ()), *_HAN["zh"], *_HAN["ja"], *_HAN["ko"]]))

    def rank(font: Font) -> tuple[int, bool, bool, str]:
        key = _key(font.wider_family)
        return order.index(key) if key in order else len(order), not key.startswith("notosans"), "sans" not in key, key

    # macOS's last resort claims every character, and draws a box for it.
    fonts = (font for font in (*_installed(), *_packaged()) if "lastresort" not in _key(font.family))
    return sorted((font for font in fonts if not font.is_colour), key=rank)


@cache
def _packaged() -> tuple[Font, ...]:
    """Fonts that pip installed, among them those of the built-in looks."""
    specs = (find_spec(point.module) for point in entry_points(group="fontpkg.family"))
    folders = [Path(spec.origin).parent for spec in specs if spec and spec.origin]
    return tuple(font for path in _files(folders) for font in _faces(path))


@cache
def _installed() -> tuple[Font, ...]:
    if sys.platform == "linux" and (program := shutil.which("fc-list")):
        listing = subprocess.run([program, "--format", "%{file}\n"], capture_output=True, check=False).stdout
        paths = sorted(map(Path, set(listing.decode(errors="replace").splitlines())))
    else:
        paths = list(_files(Path(folder).expanduser() for folder in _FOLDERS))
    return tuple(font for path in paths if path.suffix.lower() in _SUFFIXES for font in _faces(path))


def _files(folders: Iterable[Path]) -> Iterator[Path]:
    return (path for folder in folders for path in sorted(folder.rglob("*")) if path.suffix.lower() in _SUFFIXES)


def _faces(path: Path) -> tuple[Font, ...]:
    try:
        blob = hb.Blob.from_file_path(path)
    except (hb.HarfBuzzError, UnicodeError):
        return ()
    faces = [hb.Face(blob, index) for index in range(hb.Face(blob).count)]
    return tuple(_font(path, index, face) for index, face in enumerate(faces) if _family(face))


def _family(face: Any) -> str:
    """Some Chinese and Japanese fonts have no English name."""
    languages = [None, *(entry.language for entry in face.list_names() if entry.name_id == _FAMILY)]
    return next(filter(None, (face.get_name(_FAMILY, language) for language in languages)), "")


def _font(path: Path, index: int, face: Any, weight: int | None = None) -> Font:
    shaper = hb.Font(face)
    if weight:
        shaper.set_variations({"wght": weight})
    weight = round(shaper.get_style_value(hb.StyleTag.WEIGHT))
    axis = next((axis for axis in face.axis_infos if axis.tag == "wght"), None)
    weights = range(round(axis.min_value), round(axis.max_value) + 1) if axis else range(weight, weight + 1)
    family, italic = _family(face), bool(shaper.get_style_value(hb.StyleTag.ITALIC))
    return Font(path, index, weight, weights, italic, family, face.get_name(_WIDER_FAMILY) or family, shaper)
