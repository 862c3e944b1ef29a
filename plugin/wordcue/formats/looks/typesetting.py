"""Setting a cue: each word's fonts, width and place."""

import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import accumulate, groupby, pairwise
from pathlib import Path
from typing import NamedTuple

import regex

from wordcue.captions.style import Style
from wordcue.core.errors import WordcueError
from wordcue.core.model import Word
from wordcue.core.styling import PLAIN, TextStyle
from wordcue.core.track import Cue
from wordcue.formats.direction import has_right_to_left, runs_right_to_left
from wordcue.formats.looks.emoji import Emoji, colour_emoji
from wordcue.formats.looks.lettering import Parts, lettered
from wordcue.text.fonts import BOLD, REGULAR, Font, find_font, font_with, nearest, read_font
from wordcue.text.sentences import closer, peel

EM = 0.89  # of a line's height, as in Arial. Every font gets this size, however tall it says that it is.
EMPHASIS_SIZE = 1.12
EMOJI_EM = 1.15
MIN_SHRINK = 0.8  # text that would have to shrink more gets another line
POP_GROWTH = 0.22  # a row leaves room for its widest word to grow by this share
ENTRANCE_GROWTH = 0.06
BOX_ROOM_EM = 0.2
LINE_GAP_EM = 0.26
BOXED_GAP_EM = 0.13  # more, between lines that have boxes
_UNSEEN = regex.compile(r"\p{Default_Ignorable_Code_Point}")
_EMOJI = regex.compile(r"\p{Emoji_Presentation}|.\ufe0f")
_HAN_OR_KANA = regex.compile(r"[\p{Han}\p{Hiragana}\p{Katakana}\p{Hangul}]")
_TALL = regex.compile(r"(?V1)[\p{L}--[\p{Latin}\p{Greek}\p{Cyrillic}\p{Hebrew}\p{Common}]]")
_LETTER = re.compile(r"[^\W\d_]")


class Stretch(NamedTuple):
    text: str
    font: Font
    style: TextStyle


@dataclass(frozen=True, slots=True)
class Token:
    """What moves as one: a word, or an emoji in it. Lengths are in ems, and `x` is from the middle of its row."""

    word: int
    stretches: tuple[Stretch, ...]
    width: float
    size: float = 1.0
    emoji: Emoji | None = None
    right_to_left: bool = False
    x: float = 0.0


@dataclass(frozen=True, slots=True)
class Block:
    """A cue as it is set. Lengths are in ems, and the rows' tokens are in order from the left."""

    rows: tuple[tuple[Token, ...], ...]
    em_px: float
    above: float  # how far letters reach from the baseline
    below: float
    pitch: float
    is_tight: bool  # some of its words have no space between them

    @property
    def widths(self) -> list[float]:
        return [row[-1].x + row[-1].width / 2 - row[0].x + row[0].width / 2 for row in self.rows]

    @property
    def height(self) -> float:
        return (len(self.rows) - 1) * self.pitch + self.above + self.below

    def y(self, row: int) -> float:
        """The middle of a row's letters, from the middle of the block."""
        return (row - (len(self.rows) - 1) / 2) * self.pitch


class Typesetter:
    """It remembers the characters that each font drew, and those that no font has."""

    def __init__(
        self, style: Style, language: str, line_px: float, room_px: tuple[float, float], highlight: str | None
    ) -> None:
        self.style, self.language, self.em_px, self.room_px = style, language, EM * line_px, room_px
        self.used: dict[Font, set[str]] = defaultdict(set)
        self.missing: set[str] = set()
        self.left_out: set[str] = set()  # emoji, which are better gone than boxes
        self._fonts: dict[tuple[bool, bool], Font] = {}
        self._words: dict[tuple[tuple[str, TextStyle], ...], list[Token]] = {}
        self.font = self._font(PLAIN)
        self._edge = style.outline_percent / 100 / EM
        self._box_room = BOX_ROOM_EM if highlight == "box" else 0.0
        self.swell = POP_GROWTH if highlight == "pop" else ENTRANCE_GROWTH * (style.entrance == "pop")
        self._space = min(max(self.font.width_em(" "), 0.24), 0.32) + self._edge + 0.8 * self._box_room

    def block(self, cue: Cue) -> Block | None:
        """None where there is nothing to see."""
        letters = lettered(cue, self.style, self.language)
        words = [[replace(token, word=index) for token in self._tokens(parts)] for index, parts in enumerate(letters)]
        gaps = [0.0, *(self._gap(*pair) for pair in pairwise(cue.words))]
        edges = [0, *accumulate(map(len, cue.lines))]
        rows = [row for first, after in pairwise(edges) if (row := [n for n in range(first, after) if words[n]])]
        if not rows:
            return None
        rows, shrink = self._fitted(rows, [sum(token.width for token in word) for word in words], gaps)
        text, backwards = "".join(text for parts in letters for text, _ in parts), runs_right_to_left(cue)
        above, below = self._reach(text)
        is_boxed = self.style.background_shape == "lines" or self._box_room > 0
        pitch = above + below + LINE_GAP_EM + self._edge + BOXED_GAP_EM * is_boxed
        em_px = min(self.em_px * shrink, self.room_px[1] / (len(rows) * pitch))
        placed = tuple(_placed([token for index in row for token in words[index]], gaps, backwards) for row in rows)
        return Block(placed, em_px, above, below, pitch, any(word.joined for word in cue.words))

    def _gap(self, before: Word, word: Word) -> float:
        """Writing with no spaces gets one where a comma was dropped, and a little for a box to stand in."""
        if not word.joined or (not self.style.punctuation and closer(peel(before.text)[2]) in (".", ",")):
            return self._space
        return self._box_room

    def _reach(self, text: str) -> tuple[float, float]:
        """By script, not by a cue's own letters, so that the baseline stays still from cue to cue."""
        if _HAN_OR_KANA.search(text):
            return 0.86, 0.1
        if _TALL.search(text):
            return 0.82, 0.36
        return (self.font.capital_em, 0.0) if self.style.capitals else (self.font.capital_em + 0.04, 0.18)

    def _fitted(self, rows: list[list[int]], widths: list[float], gaps: list[float]) -> tuple[list[list[int]], float]:
        """The cue's own lines where they fit with a little shrinking, and otherwise more of them."""
        room = self.room_px[0] / self.em_px - 2 * self._edge

        def width(row: Sequence[int]) -> float:
            return sum(widths[n] + gaps[n] for n in row) - gaps[row[0]] + self.swell * max(widths[n] for n in row)

        def filled(row: list[int], limit: float) -> list[list[int]]:
            parts = [row[:1]]
            for index in row[1:]:
                if width([*parts[-1], index]) > limit:
                    parts.append([])
                parts[-1].append(index)
            return parts

        def wrapped(row: list[int]) -> list[list[int]]:
            low, high = 0.0, room / (MIN_SHRINK if len(rows) > 1 or width(row) > 1.5 * room else 0.95)
            count = len(filled(row, high))
            while count > 1 and high - low > 0.1:  # the narrowest measure that needs no more lines
                middle = (low + high) / 2
                low, high = (low, middle) if len(filled(row, middle)) <= count else (middle, high)
            return filled(row, high)

        rows = [part for row in rows for part in wrapped(row)]
        return rows, min(1.0, room / max(0.1, *map(width, rows)))

    def _tokens(self, parts: Parts) -> list[Token]:
        if (key := tuple(parts)) not in self._words:
            size = EMPHASIS_SIZE if any(own.emphasis for _, own in parts) else 1.0
            tokens: list[Token] = []
            pieces = [piece for text, own in parts for piece in self._pieces(text, own)]
            for is_text, alike in groupby(pieces, lambda piece: isinstance(piece, Stretch)):
                if is_text:
                    stretches = _merged([piece for piece in alike if isinstance(piece, Stretch)])
                    tokens.append(Token(0, stretches, size * sum(s.font.width_em(s.text) for s in stretches), size))
                else:
                    tokens += [Token(0, (), EMOJI_EM + 0.08, emoji=each) for each in alike if isinstance(each, Emoji)]
            self._words[key] = tokens
        return self._words[key]

    def _pieces(self, text: str, own: TextStyle) -> list[Stretch | Emoji]:
        pieces: list[Stretch | Emoji] = []
        first = font = self._font(own)
        for cluster in regex.findall(r"\X", text):
            seen = _UNSEEN.sub("", cluster)
            if (_EMOJI.match(cluster) or not first.has(seen)) and (emoji := colour_emoji(cluster)):
                pieces.append(emoji)
                continue
            # Punctuation stays in the font of the letters before it.
            choices = (first, font) if _LETTER.match(seen) else (font, first)
            found = next((each for each in choices if each.has(seen)), None)
            found = found or font_with(
                seen, first.weight if first.weight > REGULAR else self._weight(own), False, self.language
            )
            if not found and _EMOJI.match(cluster):
                self.left_out.add(cluster)
                continue
            if not found:
                self.missing.update(character for character in seen if not font_with(character, REGULAR, False, ""))
            font = found or font
            self.used[font].update(cluster)
            # Arabic and Japanese have no italics.
            pieces.append(Stretch(cluster, font, replace(own, italic=self._is_italic(own) and not _TALL.search(text))))
        return pieces

    def _weight(self, own: TextStyle) -> int:
        return BOLD if self.style.bold or own.bold else REGULAR

    def _is_italic(self, own: TextStyle) -> bool:
        return self.style.italic or own.italic

    def _font(self, own: TextStyle) -> Font:
        weight, italic = self._weight(own), self._is_italic(own)
        if (key := (weight == BOLD, italic)) not in self._fonts:
            self._fonts[key] = font_of(self.style, weight, italic)
        return self._fonts[key]


def font_of(style: Style, weight: int, italic: bool) -> Font:
    """The style's own font, or a plain one in its place."""
    if style.font_file:
        return nearest(read_font(Path(style.font_file)), weight, italic)
    if font := find_font(style.font, weight, italic) or font_with("Ag", weight, italic, ""):
        return font
    raise WordcueError("This machine has no fonts. Install wordcue again, which brings its own.")


def _merged(stretches: list[Stretch]) -> tuple[Stretch, ...]:
    alike = groupby(stretches, lambda stretch: (stretch.font, stretch.style))
    return tuple(Stretch("".join(each.text for each in same), *look) for look, same in alike)


def _placed(tokens: list[Token], gaps: list[float], backwards: bool) -> tuple[Token, ...]:
    """Unicode's bidirectional order, word by word. libass orders the letters inside each."""
    texts = ["".join(stretch.text for stretch in token.stretches) for token in tokens]
    own = [has_right_to_left(text) if _LETTER.search(text) else None for text in texts]
    against: list[bool] = []  # whether each runs against the line
    for index, direction in enumerate(own):
        if direction is None:  # a figure joins the words before it; a mark needs such words on both sides
            following = next((each for each in own[index:] if each is not None), backwards)
            joins = following != backwards or any(map(str.isdigit, texts[index]))
            against.append(bool(against) and against[-1] and joins)
        else:
            against.append(direction != backwards)
    runs = [(key, list(run)) for key, run in groupby(range(len(tokens)), against.__getitem__)]
    order = [index for key, run in runs for index in (run[::-1] if key else run)][:: -1 if backwards else 1]
    ends = {run[-1] for key, run in runs if key}  # its closing punctuation belongs to the line
    placed, reached = [], 0.0
    for before, index in pairwise([order[0], *order]):
        token, words = tokens[index], (tokens[before].word, tokens[index].word)
        reached += gaps[max(words)] if words[0] != words[1] else 0
        right_to_left = backwards != (against[index] and index not in ends)
        placed.append(replace(token, x=reached + token.width / 2, right_to_left=right_to_left))
        reached += token.width
    return tuple(replace(token, x=token.x - reached / 2) for token in placed)
