import json
import random
from dataclasses import replace
from itertools import pairwise

import pytest

import wordcue
from tests.text.style.said import said, written
from wordcue.core.model import Transcript, join_words
from wordcue.text.style import Wording, restyle

TALK = "Um, we we paid twenty five dollars, damn it."
POOL = """a an the of and to one two oh double five ten twenty twenty-five hundred thousand million point percent per
cent dollars cents pounds first second March may am p.m. 3 10.30 $5 5% 007 1,000 3rd um Um uh mm-hmm we We it's th- I-I
-- ... ' " ( - ² ٣ COVID Q K zwei komma cent pour mille mil millones honderd Millionen 's x- -x damn 日本"""


def test_supplied_words_and_verbatim_text_are_untouched():
    style = Wording(replacements=(("paid", "owed"),), masked=("damn",))
    assert restyle(said(TALK, supplied=True), "en", style) == said(TALK, supplied=True)
    assert written(TALK, verbatim=True) == TALK


def test_nothing_reaches_across_speakers():
    words = [replace(word, speaker=str(index // 2)) for index, word in enumerate(said("Say twenty five I I agree"))]
    assert join_words(restyle(words, "en")) == "Say 20 five I I agree"


def test_a_word_is_read_in_its_own_language():
    words = said("um so") + said("um zwanzig Uhr", language="de")
    assert join_words(restyle(words, "en")) == "so um 20 Uhr"


def test_replacements_match_whole_words_in_any_case():
    pairs = (("gonna", "going to"), ("word cue", "wordcue"), ("Jon", "John"), ("basically", ""), ("C", "Sea"))
    text = "Gonna try Word Cue, Jon's idea, with Jonas in C++. Basically, it is, basically, fine."
    assert written(text, replacements=pairs) == "Going to try wordcue, John's idea, with Jonas in C++. It is fine."
    assert written("私は東京都に", "ja", replacements=(("東京", "京"),)) == "私は京都に"


def test_masks_cover_listed_words_and_no_others():
    text = "Damn, the damned god-damn class heck's in Amsterdam. Bloody hell! Hell no."
    expected = "D***, the d***** god-d*** class h***'s in Amsterdam. B***** h***! Hell no."
    assert written(text, masked=("damn*", "ass", "heck", "bloody hell"), verbatim=True) == expected


@pytest.mark.parametrize("language", ["en", "de", "fr", "es", "nl", None])
def test_any_words_come_out_in_order_and_inside_their_time(language):
    pool = POOL.split()
    chance = random.Random(7)
    style = Wording(glossary=("GPT-4", "one two"), replacements=(("the", ""), ("we a", "x y")), masked=("d*",))
    for _ in range(400):
        texts = [chance.choice(pool) + chance.choice([""] * 12 + [",", ".", "-", "'s", " |"]) for _ in range(12)]
        words = said(" ".join(texts))
        result = restyle(words, language, style)
        assert all(word.text.strip() for word in result), texts
        assert all(a.end_ms <= b.start_ms for a, b in pairwise(result)), texts
        assert {word.start_ms for word in result} <= {word.start_ms for word in words}, texts


def test_captions_are_restyled_and_the_json_keeps_what_was_said(tmp_path):
    (tmp_path / "swaps.txt").write_text("paid => owed\n")
    transcript = Transcript(tuple(said(TALK)), "en")

    captions = wordcue.render(transcript, replacements=tmp_path / "swaps.txt", mask=["damn"])

    assert "We owed $25, d*** it." in captions.text("srt")
    assert captions.text("txt") == "We owed $25, d*** it.\n"
    assert [word["text"] for word in json.loads(captions.text("json"))["words"]] == TALK.split()
    assert wordcue.render(transcript, verbatim=True).text("txt") == f"{TALK}\n"


def test_a_mask_that_cannot_apply_is_reported():
    captions = wordcue.render(Transcript(tuple(said(TALK, supplied=True)), "en"), mask=["damn"])
    assert [notice.kind for notice in captions.transcript.notices] == ["wording"]
