from wordcue.core.model import Word, join_words
from wordcue.text.style import Wording, restyle


def said(text, **fields):
    """Words at an even pace. "|" is a pause."""
    words, time_ms = [], 0
    for part in text.split():
        if part != "|":
            words.append(Word(part, time_ms, time_ms + 360, **fields))
        time_ms += 700 if part == "|" else 400
    return words


def written(text, language="en", **style):
    return join_words(restyle(said(text), language, Wording(**style))).replace("\u00a0", "_")
