from dataclasses import replace

import pytest

from wordcue.captions.dialogue import undashed
from wordcue.captions.presets import load_preset
from wordcue.captions.speakers import Cast, name_speakers, parse_speakers, with_labels
from wordcue.captions.track import make_track
from wordcue.core.errors import UsageError
from wordcue.core.model import Speaker, Transcript, Word
from wordcue.core.styling import Run, TextStyle


def talk(*turns, language="en", pause_ms=100):
    """Each turn is "a:Some words", where a is the speaker."""
    words, now_ms = [], 1000
    for turn in turns:
        speaker, text = turn.split(":")
        for piece in text.split():
            words.append(Word(piece, now_ms, now_ms := now_ms + 65 * (len(piece) + 1), speaker=speaker or None))
        now_ms += pause_ms
    return Transcript(tuple(words), language)


def track_of(transcript, preset="default", labels=False, **overrides):
    return make_track(transcript, load_preset(preset, language=transcript.language, overrides=overrides), labels=labels)


def texts(transcript, *args, **options):
    return [cue.text for cue in with_labels(track_of(transcript, *args, **options)).cues]


@pytest.mark.parametrize(
    ("language", "preset", "shown"),
    [
        ("en", "default", "-Hildy!\n-How are you?"),
        ("fr", "netflix", "- Hildy!\n- How are you?"),
        ("nl", "default", "Hildy!\n-How are you?"),
        ("en", "bbc", "- Hildy!\n- How are you?"),
        ("en", "karaoke", "-Hildy!\n-How are you?"),
    ],
)
def test_a_quick_exchange_shares_a_cue_with_the_dashes_of_the_preset_and_language(language, preset, shown):
    assert texts(talk("a:Hildy!", "b:How are you?", language=language), preset) == [shown]


def test_otherwise_a_new_speaker_starts_a_new_cue_even_inside_a_sentence():
    assert texts(talk("a:We could always go down to the", "b:beach is closed until the summer.")) == [
        "We could always go down to the",
        "beach is closed until the summer.",
    ]
    assert texts(talk("a:Hildy!", "b:How are you?", pause_ms=1200)) == ["Hildy!", "How are you?"]


def test_presets_of_a_few_words_give_each_speaker_their_own_cues():
    said = talk("a:Hildy!", "b:Hi there.")

    assert texts(said, "shorts") == ["Hildy!", "Hi there."]
    assert texts(said, "one-word") == ["Hildy!", "Hi", "there."]


def test_the_dash_counts_towards_the_line():
    said = talk("a:Yes.", "b:Twelve long.")

    assert texts(said, max_line_length=13) == ["-Yes.\n-Twelve long."]
    assert max(len(line) for text in texts(said, max_line_length=12) for line in text.split("\n")) <= 12


def test_one_person_gets_no_dash_and_a_word_with_no_speaker_is_no_turn():
    assert texts(talk("a:Tea?", ":Yes,", "a:please.")) == ["Tea? Yes, please."]


def test_a_typed_dash_is_not_doubled_and_a_minus_sign_stays_one():
    assert texts(talk("a:-Cold?", "b:-Very.")) == ["-Cold?\n-Very."]
    assert texts(talk("a:Cold?", "b:-5.")) == ["-Cold?\n- -5."]


def test_dashes_come_off_again_and_styles_keep_to_their_letters():
    said = talk("a:Hildy!", "b:Yes?")
    said = replace(said, words=(replace(said.words[0], runs=(Run(1, 3, TextStyle(italic=True)),)), said.words[1]))

    (cue,) = track_of(said).cues

    assert cue.words[0].runs == (Run(2, 4, TextStyle(italic=True)),)
    assert undashed(cue).words == said.words


def test_a_label_marks_each_change_of_speaker_and_counts_towards_the_line():
    said = talk("a:We walked along the river until it got dark. Then we went home and slept.", "b:Why?", "a:Why not?")
    said = name_speakers(said, Cast(names=("Anna",)))

    shown = "\n".join(texts(said, labels=True)).split("\n")

    assert [line.lstrip("-").split(":")[0] for line in shown if ":" in line] == ["ANNA", "SPEAKER 2", "ANNA"]
    assert max(map(len, shown)) <= 42
    assert ":" not in "".join(texts(said))


def test_a_preset_gives_each_speaker_a_colour_after_the_first():
    words = [
        word for cue in track_of(talk("a:One.", "b:Two.", "c:Three.", "b:Four."), "bbc").cues for word in cue.words
    ]

    assert [[run.style.colour for run in word.runs] for word in words] == [[], ["#FFFF00"], ["#00FFFF"], ["#FFFF00"]]
    assert all((run.start, run.end) == (0, len(word.text)) for word in words for run in word.runs)


@pytest.mark.parametrize(
    ("given", "cast"),
    [
        (True, Cast()),
        (" 3", Cast(3)),
        (2, Cast(2)),
        ("Anna", Cast(None, ("Anna",))),
        ("Anna Lee, Bob,", Cast(2, ("Anna Lee", "Bob"))),
        (["Lee, Anna", "Bob"], Cast(2, ("Lee, Anna", "Bob"))),
    ],
)
def test_speakers_are_given_bare_as_a_count_or_as_names(given, cast):
    assert parse_speakers(given) == cast
    if isinstance(given, str):
        assert parse_speakers(given.replace(",", ";")) == cast


@pytest.mark.parametrize("given", ["0", "-2", 101, "x" * 61])
def test_an_impossible_cast_is_wrong_usage(given):
    with pytest.raises(UsageError, match="--speakers"):
        parse_speakers(given)


def test_names_go_by_appearance_and_one_name_twice_is_one_person():
    said = talk("z:One.", "a:Two.", "m:Three.")

    named = name_speakers(said, parse_speakers("Anna,Bob,anna"))

    assert named.speakers == (Speaker("z", "Anna"), Speaker("a", "Bob"))
    assert ([word.speaker for word in named.words], named.notices) == (["z", "a", "z"], ())
    assert "has 3 voices" in name_speakers(said, parse_speakers("Anna,Bob")).notices[0]
    assert texts(name_speakers(said, Cast(1))) == ["One. Two. Three."]
