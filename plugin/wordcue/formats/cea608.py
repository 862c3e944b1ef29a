"""CEA-608: a caption as the pairs of bytes that load it, on a grid of 32 columns and 15 rows."""

import unicodedata
from collections.abc import Iterator, Sequence
from functools import cache

from wordcue.core.model import Word
from wordcue.core.styling import PLAIN, TextStyle, styled_parts
from wordcue.core.track import Placement
from wordcue.formats.colours import BROADCAST, WHITE, nearest

COLUMNS, ROWS, MAX_LINES = 32, 15, 4
RESUME_LOADING, ERASE_HIDDEN, ERASE_SHOWN, SHOW = 0x1420, 0x142E, 0x142C, 0x142F
# ttconv gives these codes as look-alikes of what they show.
LOOKALIKES = {"━": "—", "ʌ": "^", "┃": "¦"}
_TAB, _MID_ROW, _INDENT, _ITALICS, _UNDERLINE = 0x1720, 0x1120, 0x10, 0x0E, 0x01
_ROW_CODES = (
    0x1140,
    0x1160,
    0x1240,
    0x1260,
    0x1540,
    0x1560,
    0x1640,
    0x1660,
    0x1740,
    0x1760,
    0x1040,
    0x1340,
    0x1360,
    0x1440,
    0x1460,
)
_COLOURS = [BROADCAST[name] for name in ("white", "lime", "blue", "cyan", "red", "yellow", "magenta")]
_FIRST_EXTENDED = 0x1200

# What is sent without a break: one pair of characters, or a control code twice.
Unit = tuple[int, ...]


@cache
def characters() -> dict[str, int]:
    """Basic characters are a byte, and the others a control code."""
    from ttconv.scc.codes.extended_characters import SccExtendedCharacter
    from ttconv.scc.codes.special_characters import SccSpecialCharacter
    from ttconv.scc.codes.standard_characters import SCC_STANDARD_CHARACTERS_MAPPING

    codes = {each.get_unicode_value(): each.get_ch1_value() for each in (*SccExtendedCharacter, *SccSpecialCharacter)}
    codes |= {shown: codes[lookalike] for lookalike, shown in LOOKALIKES.items()}
    codes |= {character: code for code, character in SCC_STANDARD_CHARACTERS_MAPPING.items()}
    return codes | {"’": codes["'"], "\u00a0": codes[" "], "\u202f": codes[" "]}


def twice(code: int) -> Unit:
    """A decoder acts on the first of the two that reaches it whole."""
    return code, code


def with_parity(pair: int) -> str:
    return "".join(f"{byte | (0 if byte.bit_count() % 2 else 0x80):02x}" for byte in divmod(pair, 256))


def loading(lines: Sequence[Sequence[Word]], place: Placement) -> list[Unit]:
    """All that puts these lines into the hidden memory."""
    first_row = {"top": 0, "middle": (ROWS - len(lines)) // 2, "bottom": ROWS - len(lines)}[place.vertical]
    units = [twice(ERASE_HIDDEN), twice(RESUME_LOADING)]
    for row, line in enumerate(lines, first_row):
        spare = COLUMNS - sum(len(word.text) + (not word.joined) for word in line) + (not line[0].joined)
        column = {"left": 0, "centre": spare // 2, "right": spare}[place.horizontal]
        units += _paired([*_opening(_ROW_CODES[row], column, _attribute(line[0])), *_text(line)])
    return units


def hurried(units: Sequence[Unit]) -> list[Unit]:
    """Without the repeats, which only guard against noise. A decoder would take one code twice running for a repeat."""
    neighbours = zip([(), *units], units, [*units[1:], ()], strict=False)
    return [unit if unit in (before, after) else unit[:1] for before, unit, after in neighbours]


def _attribute(word: Word) -> int:
    """A change of style takes a column, so it is made only between words. Italics are white."""
    style: TextStyle = (
        max(styled_parts(word.text, word.runs), key=lambda part: sum(map(str.isalnum, part[0])))[1]
        if word.runs
        else PLAIN
    )
    look = _ITALICS if style.italic else 2 * _COLOURS.index(nearest(style.colour, _COLOURS) if style.colour else WHITE)
    return look | (_UNDERLINE if style.underline else 0)


def _opening(row_code: int, column: int, attribute: int) -> list[int]:
    """A row's address gives a style or an indent, never both."""
    if column == 0:
        return [row_code | attribute]
    indent, tab = divmod(column - bool(attribute), 4)
    return [row_code | _INDENT | 2 * indent, *[_TAB | tab] * bool(tab), *[_MID_ROW | attribute] * bool(attribute)]


def _text(line: Sequence[Word]) -> Iterator[int]:
    codes, attribute = characters(), _attribute(line[0])
    for index, word in enumerate(line):
        if index and not word.joined:
            before, attribute = attribute, _attribute(word)
            yield codes[" "] if attribute == before else _MID_ROW | attribute
        for character in word.text:
            if codes[character] >= _FIRST_EXTENDED:  # it replaces a stand-in, which older sets go on showing
                plain = codes.get(unicodedata.normalize("NFD", character)[0], _FIRST_EXTENDED)
                yield plain if plain < 256 else codes["-" if character == "—" else "'" if character in "‘“”«»" else "?"]
            yield codes[character]


def _paired(codes: Sequence[int]) -> Iterator[Unit]:
    held = 0
    for code in codes:
        if code < 256 and not held:
            held = code << 8
            continue
        if held:
            yield (held | (code if code < 256 else 0),)
        if code >= 256:
            yield twice(code)
        held = 0
    if held:
        yield (held,)
