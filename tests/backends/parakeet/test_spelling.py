from wordcue.backends.parakeet.decoding import Emission, spell


def spelled(*pieces):
    tokens = [Emission(piece, 2 * number, 2, 0.5 if piece == "ing" else 0.9) for number, piece in enumerate(pieces)]
    return [(word.text, word.start_ms, word.end_ms, word.confidence) for word in spell(tokens)]


def test_punctuation_takes_no_time_and_a_word_is_as_sure_as_its_weakest_piece():
    assert spelled("▁Go", "ing", ",", "▁home", ".") == [("Going,", 0, 320, 0.5), ("home.", 480, 640, 0.9)]


def test_marks_that_open_belong_to_the_next_word():
    assert [word[0] for word in spelled("▁¿", "Qué", "?", "▁", "$", "4", "3", "<unk>")] == ["¿Qué?", "$43"]


def test_marks_alone_are_no_word():
    assert spelled(".", "▁", "<unk>") == []
