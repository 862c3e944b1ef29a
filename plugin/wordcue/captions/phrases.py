"""Where writing without spaces may break: between phrases, and never against the kinsoku rules."""

import unicodedata
from collections.abc import Iterator, Sequence
from itertools import accumulate, groupby

from wordcue.core.model import Word
from wordcue.text.scripts import runs_on

FORBIDDEN = 200.0
IN_PHRASE = 10.0
LEANING = 3.0
AT_SPACE = -3.0  # in these scripts a space parts clauses

NO_LINE_START = frozenset(
    "、。，．・：；？！‼⁇⁈⁉ー〜～゠‐…‥々〻ゝゞヽヾ％‰℃°,.:;?!%､｡･ｰﾞﾟ"
    "ぁぃぅぇぉっゃゅょゎゕゖァィゥェォッャュョヮヵヶｧｨｩｪｫｬｭｮｯ"
    "ๆฯะาำๅ"
)
NO_LINE_END = frozenset("$£¥€＄￡￥#＃เแโใไ")
# Chinese particles that belong to the word before, and prepositions that belong to the word after.
LEANS_BACK = frozenset("的地得了着过過们們吗嗎呢吧啊里裡中上")
LEANS_FORWARD = frozenset("把被在从從对對向和与與或跟给給为為不很")


def unspaced_joints(words: Sequence[Word], language: str | None) -> Iterator[tuple[int, float, bool]]:
    """For each word in such writing: its index, the cost of a break before it, and whether that is inside a phrase."""
    if not any(word.joined for word in words):
        return
    from wordcue.text.words import split_words  # its dictionaries are slow to load

    first = 0
    for _, group in groupby(accumulate(not word.joined for word in words)):
        run = [word.text for word in words[first : first + len(list(group))]]
        if first and runs_on(words[first - 1].text, run[0]):
            yield first, FORBIDDEN if run[0][0] in NO_LINE_START else AT_SPACE, False
        if len(run) > 1:
            phrase_ends = set(
                accumulate(len(phrase.text.replace(" ", "")) for phrase in split_words("".join(run), language))
            )
            for index, place in enumerate(accumulate(len(text.replace(" ", "")) for text in run[:-1]), 1):
                cost = _joint(run[index - 1], run[index], between_phrases=place in phrase_ends)
                yield first + index, cost, cost >= IN_PHRASE
        first += len(run)


def _joint(before: str, after: str, *, between_phrases: bool) -> float:
    last, first = before[-1], after[0]
    if first in NO_LINE_START or unicodedata.category(first) in ("Pe", "Pf", "Mn", "Mc"):
        return FORBIDDEN
    if last in NO_LINE_END or unicodedata.category(last) in ("Ps", "Pi"):
        return FORBIDDEN
    if not between_phrases:
        return FORBIDDEN if last.isascii() and first.isascii() else IN_PHRASE
    if last.isdigit():  # a number and its counter
        return IN_PHRASE
    return LEANING if last.isalpha() and (after in LEANS_BACK or before in LEANS_FORWARD) else 0.0
