import pytest

from wordcue.core.errors import UsageError
from wordcue.text.languages import language_name, parse_language, three_letter


@pytest.mark.parametrize(
    ("code", "spellings"),
    [
        ("de", ["de", "DE", "deu", "GER", "german", " German\n", "de-AT", "de_DE.UTF-8", "German (Austria)"]),
        ("pt", ["pt-BR", "PT_br", "por", "PORTUGUESE"]),
        ("zh", ["zh-Hant-TW", "chi", "cmn", "Mandarin", "mandarin  chinese", "Chinese"]),
        ("el", ["Greek", "gre", "modern greek"]),
        ("no", ["no", "nb-NO", "Norwegian", "bokmål"]),
        ("he", ["iw", "Hebrew"]),
        ("lo", ["lao", "Lao"]),
        ("yue", ["yue", "Cantonese"]),
        ("tl", ["Filipino", "Tagalog", "fil"]),
        ("nl", ["Flemish", "dut"]),
        ("sw", ["Swahili"]),
    ],
)
def test_every_spelling_gives_one_code(code, spellings):
    assert {parse_language(spelling) for spelling in spellings} == {code}


@pytest.mark.parametrize("text", ["", " ", "xx", "englsh", "und", "auto", "en,fr", "-", "(de)"])
def test_what_is_no_language_is_refused(text):
    with pytest.raises(UsageError, match="There is no language"):
        parse_language(text)


def test_names_and_codes_of_all_that_whisper_knows_read_back():
    whisper = pytest.importorskip("transformers.models.whisper.tokenization_whisper")
    for their_code, their_name in whisper.LANGUAGES.items():
        code = parse_language(their_code)
        assert parse_language(their_name) == code
        assert parse_language(language_name(code)) == code
        assert parse_language(three_letter(code, bibliographic=True)) == code


def test_names_are_the_everyday_ones():
    assert [language_name(code) for code in ("en", "el", "ms", "zz")] == ["English", "Greek", "Malay", "zz"]


def test_containers_get_their_own_kind_of_code():
    assert (three_letter("de"), three_letter("de", bibliographic=True), three_letter("zz")) == ("deu", "ger", "und")
