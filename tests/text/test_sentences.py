from dataclasses import replace

import pytest

from wordcue.captions.tagging import tag_words
from wordcue.core.model import Word
from wordcue.text.scripts import runs_on
from wordcue.timing.script import Script
from wordcue.timing.spreading import spread
from wordcue.timing.units import SENTENCE_END, seam_before


@pytest.mark.parametrize(
    ("text", "following", "language", "ends"),
    [
        ("Dr.", "Smith", "en", False),
        ("Dr.", "Jansen", "nl", False),
        ("U.S.", "Army", "en", False),
        ("U.S.", "They", "en", True),
        ("ہے۔", "یہ", "ur", True),
        ("home.", "Then", "en", True),
        ('"Why?"', "she", "en", False),
    ],
)
def test_line_breaks_and_scripts_agree_on_a_sentence_end(text, following, language, ends):
    assert (tag_words([text, following], language)[0].closer == ".") == ends
    assert (seam_before([Word(text, 0, 0), Word(following, 0, 0)], 1, language) == SENTENCE_END) == ends


def test_a_line_break_in_unspaced_writing_is_no_space():
    assert runs_on("ภาษา", "ไทย") and runs_on("です。", "次")
    assert not runs_on("한국", "사람") and not runs_on("日本", "Tokyo")


def test_spreading_keeps_all_but_the_times():
    word = Word("one", 0, 0, 0.5, speaker="2", language="de", supplied=True)
    assert spread([word, word], 100, 300)[1] == replace(word, start_ms=200, end_ms=300)


def test_a_scripts_words_are_marked_as_supplied():
    assert [word.supplied for word in Script("script", ("Um, twenty one.",)).words("en")] == [True] * 3
