"""Text for the broadcast formats, each of which has only some characters."""

import unicodedata
from collections import Counter
from collections.abc import Container, Iterable, Sequence
from dataclasses import replace

from wordcue.core.errors import WordcueError
from wordcue.core.model import Word
from wordcue.core.notices import Notice
from wordcue.core.styling import runs_of, styled_parts
from wordcue.core.track import Cue

MAX_LISTED = 12
MAX_STRAY_SHARE = 0.02  # of the letters; a Cyrillic А in a Latin word is a common slip
_STAND_INS = {"♫": "♪", "♬": "♪", "♩": "♪", "—": "―"}


def lacking(text: str, known: Container[str]) -> str:
    """Each character that would be shown and isn't known, once."""
    distinct = dict.fromkeys(unicodedata.normalize("NFC", text))
    return "".join(c for c in distinct if c not in known and not c.isspace() and unicodedata.category(c) != "Cf")


def respelt(cues: Sequence[Cue], known: Container[str], format: str) -> list[Cue]:
    """With the nearest known characters for those that are lacking. Text in another script is refused."""
    from anyascii import anyascii

    letters = Counter(filter(str.isalpha, "".join(cue.text for cue in cues)))
    foreign = [letter for letter in lacking("".join(letters), known) if not _is_latin(letter)]
    if sum(letters[letter] for letter in foreign) > MAX_STRAY_SHARE * letters.total():
        raise WordcueError(f"{format} has no characters for {_listed(foreign)}. Choose a Unicode format, such as TTML.")

    def spelling(character: str) -> str:
        if character in known:
            return character
        near = " " if character.isspace() else _STAND_INS.get(character, "")
        near = (
            near if near and near in known else "" if unicodedata.category(character) == "Cf" else anyascii(character)
        )
        return "".join(each if each in known else "?" for each in near)

    def word_in_known(word: Word) -> Word:
        if all(character in known for character in word.text):
            return word
        parts = styled_parts(word.text, word.runs)
        spelt = [("".join(map(spelling, unicodedata.normalize("NFC", text))), style) for text, style in parts]
        return replace(word, text="".join(t for t, _ in spelt), runs=runs_of(s for text, s in spelt for _ in text))

    def shown(line: Sequence[Word]) -> tuple[Word, ...]:
        return tuple(word for word in map(word_in_known, line) if word.text.strip())

    changed = (replace(cue, lines=tuple(filter(None, map(shown, cue.lines)))) for cue in cues)
    return [cue for cue in changed if cue.lines]


def respelling_notices(cues: Sequence[Cue], known: Container[str], format: str) -> list[Notice]:
    if not (lacks := lacking("".join(cue.text for cue in cues), known)):
        return []
    spans_ms = ((cue.start_ms, cue.end_ms) for cue in cues if lacking(cue.text, known))
    return [Notice(f"{format} has no {_listed(lacks)}, so the nearest characters are written.", "format", spans_ms)]


def _is_latin(letter: str) -> bool:
    return unicodedata.name(unicodedata.normalize("NFKD", letter)[0], "").startswith("LATIN")


def _listed(characters: Iterable[str]) -> str:
    listed = list(characters)
    return " ".join(listed[:MAX_LISTED]) + " and more" * (len(listed) > MAX_LISTED)
