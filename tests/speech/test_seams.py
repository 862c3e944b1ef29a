import pytest

from wordcue import Word
from wordcue.speech.seams import mend_seam


def mended(text, pause_ms=300, last_ms=200, language=None):
    before, after = (side.split() for side in text.split("|"))
    left = [Word(word, 200 * n, 200 * n + 200) for n, word in enumerate(before[:-1])]
    left.append(Word(before[-1], 200 * len(left), 200 * len(left) + last_ms))
    start_ms = left[-1].end_ms + pause_ms
    right = [Word(word, start_ms + 200 * n, start_ms + 200 * n + 200) for n, word in enumerate(after)]
    return " | ".join(" ".join(word.text for word in side) for side in mend_seam(left, right, language))


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("It was less spiky. | and so it read well.", "It was less spiky, | and so it read well."),
        ("Well, that is a law | That has gaps.", "Well, that is a law | that has gaps."),
        ("Он сказал, что знает, | Что будет.", "Он сказал, что знает, | что будет."),
    ],
)
def test_a_sentence_reads_on_when_either_side_says_so(text, expected):
    assert mended(text) == expected
    assert mended(text, pause_ms=2000) == text


@pytest.mark.parametrize(
    "text",
    [
        "That is the end. | The next one begins.",
        "We flew, by night, to | Paris and back.",
        "Yes, that is what | I said.",
        "It is made in the U.S. | and sold abroad.",
        "Pens, paper, etc. | and more.",
        "It is done. | a bare window follows",
        "a bare window ends here | A new one begins.",
        "Get the latest. | iPhones are in.",
        "So, I think that | that is so.",
    ],
)
def test_true_stops_names_and_repeats_stay(text):
    assert mended(text) == text


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Well, it's a very pleasant | Meeting for us.", "Well, it's a very pleasant | meeting for us."),
        ("We went back to the. | Store at noon.", "We went back to the | store at noon."),
    ],
)
def test_an_unfinished_phrase_reads_on_in_a_known_language(text, expected):
    assert mended(text, pause_ms=0, language="en") == expected


def test_a_word_that_was_only_foretold_is_not_doubled():
    assert mended("to perfection, and | and it was", last_ms=80) == "to perfection, | and it was"
