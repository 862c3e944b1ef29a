from dataclasses import replace

import pytest

from wordcue.backends.parakeet.alphabets import barred_tokens, slipped_from
from wordcue.backends.parakeet.text_language import LANGUAGES, read_language
from wordcue.core.model import Word
from wordcue.text.words import split_words


@pytest.mark.parametrize(
    ("language", "text"),
    [
        ("en", "It's not what they said about the film."),
        ("de", "Das ist nicht der Film, über den wir sprechen."),
        ("es", "Pero no es la película de los niños."),
        ("pt", "Mas não é o filme das crianças."),
        ("pl", "To nie jest film, który się podobał."),
        ("ru", "Это не тот фильм, который мы видели."),
        ("uk", "Це не той фільм, який ми бачили."),
        ("el", "Δεν είναι η ταινία που είδαμε."),
    ],
)
def test_a_sentence_tells_its_language(language, text):
    reading = read_language(split_words(text))
    assert (reading.language, reading.is_clear) == (language, True)
    assert len(LANGUAGES) == 25


@pytest.mark.parametrize("text", ["", "1984", "Kowalczyk", "No."])
def test_a_name_or_a_word_settles_nothing(text):
    assert not read_language(split_words(text)).is_clear


def test_the_sound_breaks_a_tie_but_cannot_change_the_alphabet():
    assert read_language(split_words("No.")).weighed_with({"ru": 0.7, "es": 0.2, "en": 0.1}) == "es"


def test_a_stray_or_weak_cyrillic_word_is_a_slip_and_a_confident_sentence_is_not():
    english, russian = split_words("And then he said to all of us"), split_words("я не знаю")
    assert slipped_from(english + russian[:1]) == "en"
    assert slipped_from(english + [replace(word, confidence=0.5) for word in russian]) == "en"
    assert slipped_from(english + russian) is None
    assert slipped_from(russian + split_words("что это за iPhone")) is None


@pytest.mark.parametrize(("language", "barred"), [("en", [1, 2]), ("ru", [2])])
def test_a_language_bars_other_alphabets_but_latin(language, barred):
    assert barred_tokens(["▁ok", "▁да", "ναι"], language).tolist() == barred


def test_a_slip_is_noticed_among_words_that_tell_no_language():
    words = [Word(text, 0, 1, 0.3) for text in ("Aviai", "Apps", "арст.")]
    assert slipped_from(words) == "en"
