import json
from dataclasses import replace
from fractions import Fraction
from itertools import pairwise

import pytest

from training.breaks import corpus, measure
from wordcue.captions.check import check
from wordcue.captions.presets import load_preset
from wordcue.captions.rules import Rules
from wordcue.captions.segmenter import segment
from wordcue.core.model import Picture, Transcript, Word
from wordcue.text.width import width

JAPANESE = (
    "今日は天気がとても良いので、「新しい公園」まで家族みんなでゆっくり歩いて行きました。チョコレートも買いました。"
)


def spoken(text, language="en", start_ms=1000, per_character_ms=65):
    """`|` is a pause of 0.6 s, and `¶` ends a line of the script."""
    words = []
    for piece in text.split():
        if piece == "|":
            start_ms += 600
        elif piece == "¶":
            words[-1] = replace(words[-1], ends_cue=True)
        else:
            end_ms = start_ms + per_character_ms * (len(piece) + 1)
            words.append(Word(piece, start_ms, end_ms))
            start_ms = end_ms
    return Transcript(tuple(words), language)


def by_character(text, language):
    return Transcript(tuple(Word(char, 150 * n, 150 * n + 150, joined=n > 0) for n, char in enumerate(text)), language)


def texts(transcript, **rules):
    return [cue.text for cue in segment(transcript, Rules(**rules))]


def lines(transcript, **rules):
    return "\n".join(texts(transcript, **rules)).split("\n")


def test_no_words_make_no_cues():
    assert segment(Transcript((Word(" ", 0, 1),)), Rules()) == ()


def test_sentences_and_clauses_end_cues_and_lines():
    said = spoken("The river rose all night. When the morning came, the whole village had gone. Nobody knew where.")

    assert texts(said) == [
        "The river rose all night.",
        "When the morning came,\nthe whole village had gone.",
        "Nobody knew where.",
    ]


@pytest.mark.parametrize("line_length", range(24, 44, 3))
@pytest.mark.parametrize(
    ("language", "text", "whole"),
    [
        (
            "en",
            "Last winter we finally asked Dr. Okafor whether the U.S. Army would ever pay",
            ["Dr. Okafor", "U.S. Army"],
        ),
        ("en", "They say that Maria Gonzalez walked 25 km through heavy snow", ["Maria Gonzalez", "25 km"]),
        ("en", "Prices climbed nearly forty two percent while wages stayed flat", ["forty two percent"]),
        ("en", "They chose walking home instead of waiting another hour, i. e. until dark", ["instead of", "i. e."]),
        ("en", "They are released into American communities no matter where, no matter how.", ["no matter where,"]),
        ("en", "And that, my friends, was Jack's best celebrity impression", ["Jack's best"]),
        ("en", "They waited beside the players' tunnel until midnight came", ["players' tunnel"]),
        ("de", "Wir brauchen dringend frisches Obst, z. B. reife Bananen oder Birnen", ["z. B."]),
        ("pl", "Wczoraj wieczorem poszliśmy do starego parku i na długi spacer", ["do starego", "i na długi"]),
        ("fr", "Hier soir nous avons rencontré M. Dupont devant la vieille gare", ["M. Dupont", "la vieille"]),
        ("de", "Wir treffen uns spätestens am 3. Oktober mit dem neuen Nachbarn", ["3. Oktober", "dem neuen"]),
        ("es", "Ayer hablamos largamente con la Sra. Ortega sobre los precios", ["la Sra. Ortega", "los precios"]),
        ("pt", "Ontem conversamos bastante com o Sr. Almeida sobre os preços", ["o Sr. Almeida", "os preços"]),
        ("it", "Domani parleremo finalmente con il dott. Rossi della nuova casa", ["il dott. Rossi", "della nuova"]),
        ("ru", "Вчера вечером мы долго гуляли в парке и не хотели уходить", ["в парке", "не хотели"]),
    ],
)
def test_what_belongs_together_stays_on_one_line(language, text, whole, line_length):
    shown = lines(spoken(text, language), max_line_length=line_length)

    assert [phrase for phrase in whole if not any(phrase in line for line in shown)] == []


@pytest.mark.parametrize("line_length", range(32, 44, 2))
def test_a_plural_owner_stays_with_what_is_owned(line_length):
    said = spoken("She was standing outside the players' private entrance all night.")

    assert not any(line.endswith("players'") for line in lines(said, max_line_length=line_length))


@pytest.mark.parametrize("line_length", range(30, 44, 2))
def test_no_clause_leaves_one_word_alone_across_a_break(line_length):
    said = spoken("The people who came to see the old house left early, because the heavy rain had spoiled everything.")

    assert [line for line in lines(said, max_line_length=line_length) if line.split()[0][-1] in ",."] == []


def test_an_abbreviation_can_still_end_a_sentence():
    said = spoken("She has lived ten years in the U.S. They never visit her there.")

    assert texts(said) == ["She has lived ten years in the U.S.", "They never visit her there."]


def test_a_comma_outweighs_even_lines_in_other_languages():
    said = spoken("Как же это мило, что ты обо всём позаботился сам!", "ru")

    assert lines(said) == ["Как же это мило,", "что ты обо всём позаботился сам!"]


def test_a_german_clause_may_fill_two_lines_and_end_on_its_verb():
    said = spoken("die ihre Zeit hier überlebt haben und viele weitere mit Angehörigen,", "de")

    assert texts(said) == ["die ihre Zeit hier überlebt haben\nund viele weitere mit Angehörigen,"]


def test_strict_speed_moves_a_break_so_that_fast_words_share_the_time_of_slow_ones():
    fast = spoken("We all had to be up at six,", per_character_ms=45).words
    slow = spoken("notwithstanding yesterday's festivities.", start_ms=fast[-1].end_ms).words
    said, rules = Transcript(fast + slow, "en"), Rules(max_cps=0, max_wpm=180)

    assert [breach.rule for breach in check(segment(said, rules), rules)] == ["reading-speed"]
    assert check(segment(said, replace(rules, strict_speed=True)), rules) == []


def test_a_mark_before_joined_words_does_not_hide_them_from_the_word_limit():
    words = (Word("One", 0, 400), Word("^", 400, 500), Word("two", 500, 900, joined=True))

    assert texts(Transcript(words, "en"), max_words=1, min_duration_ms=0) == ["One", "^two"]


def test_pauses_break_unpunctuated_words():
    said = spoken("we bought apples pears plums | bread butter cheese ham | tea coffee sugar milk")

    assert lines(said) == ["we bought apples pears plums", "bread butter cheese ham", "tea coffee sugar milk"]


def test_half_a_minute_with_no_pause_or_punctuation_strands_nothing():
    said = spoken("so we went to the market and we looked at the fish that the boats had brought in the morning " * 5)

    assert not {line.split()[-1] for line in lines(said)} & {"the", "to", "at", "and", "in", "we"}


def test_a_brief_sentence_joins_its_neighbour_rather_than_flash():
    assert texts(spoken("No. I will not go there.")) == ["No. I will not go there."]


def test_two_speakers_in_a_cue_get_a_line_each():
    assert texts(spoken("-Tea? -Yes, please.")) == ["-Tea?\n-Yes, please."]


def test_french_marks_keep_to_their_words_even_one_word_at_a_time():
    cues = segment(spoken("Il dit : « Bonjour ! »", "fr"), load_preset("one-word").rules)

    assert [cue.text for cue in cues] == ["Il", "dit :", "« Bonjour ! »"]


def test_a_script_line_is_one_cue_unless_it_cannot_fit():
    long_line = "and then a line so long that two lines of forty two characters could never hope to hold it all"
    shown = texts(spoken(f"Go. ¶ It rained. | | | | We stayed in, and the dog slept by the fire. ¶ {long_line} ¶"))

    assert shown[:2] == ["Go.", "It rained. We stayed in,\nand the dog slept by the fire."]
    assert " ".join(shown[2:]).split() == long_line.split()
    assert len(shown) == 4


@pytest.mark.parametrize("place", [0, 70, -1])
def test_one_mark_leaves_the_pauses_elsewhere_to_end_cues(place):
    said = spoken("It was late. " + "we went | | | | home " * 40)
    words = list(said.words)
    words[place] = replace(words[place], ends_cue=True)

    for cue in segment(replace(said, words=tuple(words)), Rules()):
        assert all(after.start_ms - before.end_ms < 1500 for before, after in pairwise(cue.words))


@pytest.mark.parametrize("preset", ["default", "shorts", "one-word"])
def test_a_figure_is_never_split_and_a_phrase_is(preset):
    given = ["It cost us", "$4.5 million", "on", "September 23, 2019."]
    words = tuple(Word(text, 900 * n, 900 * n + 900, speaker="a", supplied=True) for n, text in enumerate(given))

    cues = segment(Transcript(words, "en"), load_preset(preset).rules)

    shown = [word for cue in cues for word in cue.words]
    assert [word.text for word in shown] == ["It", "cost", "us", *given[1:]]
    assert all(word.speaker == "a" and word.supplied for word in shown)


@pytest.mark.parametrize("line_length", [20, 26, 32, 42])
def test_japanese_breaks_between_phrases_and_obeys_kinsoku(line_length):
    shown = lines(by_character(JAPANESE, "ja"), max_line_length=line_length)

    assert "".join(shown) == JAPANESE
    assert all(2 * len(line) <= line_length for line in shown)
    assert not [line for line in shown if line[0] in "、。」っョーがはで" or line[-1] == "「"]
    assert all(any(word in line for line in shown) for word in ("天気", "公園", "家族", "チョコレート"))


@pytest.mark.parametrize(
    ("language", "text", "whole"),
    [
        ("zh", "我们明天早上一起去图书馆学习，然后在学校附近的餐厅吃午饭。", ["明天", "图书馆", "学习，", "餐厅"]),
        ("th", "วันนี้อากาศดีมากเราจึงไปเที่ยวทะเลกับครอบครัวและเพื่อน", ["อากาศ", "ทะเล", "เที่ยว", "เพื่อน"]),
    ],
)
def test_chinese_and_thai_words_stay_whole(language, text, whole):
    for transcript in (by_character(text, language), Transcript((Word(text, 0, 6000),), language)):
        shown = lines(transcript, max_line_length=16)

        assert "".join(shown) == text
        assert max(map(width, shown)) <= 16
        assert all(any(word in line for line in shown) for word in whole)


@pytest.mark.parametrize(("text", "columns"), [("cafe\u0301", 4), ("日本a", 5), ("ที่", 1), ("\u1112\u1161\u11ab", 2)])
def test_width_counts_columns(text, columns):
    assert width(text) == columns


def test_a_word_longer_than_a_line_is_kept_whole_on_its_own():
    address = "https://example.org/" + "a" * 40

    assert address in lines(spoken(f"Go to {address} for more", per_character_ms=20))


def test_words_piled_on_one_instant_get_time_to_be_read():
    words = tuple(Word("word", 1000, 1000) for _ in range(60))

    assert min(cue.end_ms - cue.start_ms for cue in segment(Transcript(words), Rules())) >= 833


def test_one_start_far_too_late_does_not_hold_back_the_rest():
    said = spoken("The river rose all night. Nobody knew where they had gone.")
    words = list(said.words)
    words[2] = replace(words[2], start_ms=600_000, end_ms=600_100)

    assert segment(replace(said, words=tuple(words)), Rules())[-1].end_ms < 10_000


def test_a_cut_draws_the_cue_break():
    said = spoken("we bought apples pears plums bread butter cheese ham tea coffee sugar milk")
    for first in (5, 7):
        filmed = replace(said, picture=Picture(16, 9, Fraction(25)), shots_ms=(said.words[first].start_ms,))

        assert segment(filmed, Rules(shot_changes=True))[1].words[0] == said.words[first]


def test_lectures_left_out_of_the_fitting_are_broken_as_published(shared):
    fitted, held_out = corpus.split(shared / "captions" / "breaks")
    assert not set(map(corpus.topic, fitted)) & set(map(corpus.topic, held_out))

    figures = measure.score(shared / "score-breaks", held_out, "en", measure.rendered)

    assert figures["f1"] >= 78.5 and figures["f1_inner"] >= 62, json.dumps(figures)
    assert figures["stranded"] <= 3 and figures["flashes"] <= 0.5
    assert figures["over_42"] == figures["words_lost"] == 0


def test_a_joined_word_with_a_space_in_it_counts_as_a_word():
    words = (Word("a", 0, 300), Word(": A", 300, 600, joined=True))
    assert len(segment(Transcript(words, "en"), load_preset("one-word").rules)) == 2
