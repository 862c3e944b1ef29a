import pytest

from wordcue import Transcriber
from wordcue.backends.parakeet.decoding import Emission, spell

WORDS = "δάσκαλος τάξης, Ίσως Ύστερα Ώστε Ώρα πρωτεΐνη προϋπολογισμός καΐκι. сім'я п'ять чёрный"


def spelled(*pieces):
    tokens = [Emission(piece, 2 * number, 2, 0.5 if piece == "ing" else 0.9) for number, piece in enumerate(pieces)]
    return [(word.text, word.start_ms, word.end_ms, word.confidence) for word in spell(tokens)]


def test_punctuation_takes_no_time_and_a_word_is_as_sure_as_its_weakest_piece():
    assert spelled("▁Go", "ing", ",", "▁home", ".") == [("Going,", 0, 320, 0.5), ("home.", 480, 640, 0.9)]


def test_marks_that_open_belong_to_the_next_word():
    assert [word[0] for word in spelled("▁¿", "Qué", "?", "▁", "$", "4", "3", "<unk>")] == ["¿Qué?", "$43"]


def test_marks_alone_are_no_word():
    assert spelled(".", "▁", "<unk>") == []


@pytest.mark.parametrize("word", WORDS.split())
def test_a_letter_that_the_vocabulary_lacks_is_restored(word):
    pieces = ["<unk>" if letter in "ςΊΎΏΐϋ'ё" else letter for letter in word]
    assert [(text, confidence) for text, _, _, confidence in spelled("▁", *pieces)] == [(word, 0.9)]


@pytest.mark.parametrize("pieces", [("▁", "<unk>", "uro"), ("▁", "<unk>", "σκύλο"), ("▁a", "<unk>", "a")])
def test_one_that_could_be_several_leaves_its_word_with_no_confidence(pieces):
    assert spelled(*pieces)[0][::3] == ("".join(pieces).replace("<unk>", "")[1:], 0)


def test_greek_keeps_its_final_sigma(shared):
    transcript = Transcriber("parakeet", device="cpu").transcribe(shared / "cases/greek.opus", cache=False)
    assert "της τάξης μας" in transcript.text and not transcript.notices
