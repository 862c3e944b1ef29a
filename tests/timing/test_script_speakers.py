from dataclasses import replace

import pytest

from tests.timing.spoken import said
from wordcue.core.model import Speaker
from wordcue.formats.script_text import read_script
from wordcue.timing.script import Script, apply_script, respeller

FIRST, SECOND, THIRD = "Where were you last night?", "I was at home with Anna.", "That is simply not true."


def voiced(*turns):
    transcript = said(" ".join(text for _, text in turns))
    voices = [voice for voice, text in turns for _ in text.split()]
    words = tuple(replace(word, speaker=voice) for word, voice in zip(transcript.words, voices, strict=True))
    return replace(transcript, words=words)


def timed(heard, *lines):
    return apply_script(heard, Script("script.txt", lines))


@pytest.mark.parametrize(
    "label", ["{}: ", "{}:\n", "**{}:** ", "**{}**: ", ">> {}: ", "{} (off, laughing): ", "- {} : ", "{}："]
)
@pytest.mark.parametrize("names", [("ANNA", "DR. LEE"), ("Anna", "Speaker 2")])
def test_labels_name_the_voices_and_are_no_words(label, names):
    heard = voiced(("1", FIRST), ("2", SECOND), ("1", THIRD))
    anna, other = map(label.format, names)

    result = timed(
        heard, *f"{anna}{FIRST}\n{other}{SECOND}\n{anna.lower() if names[0] == 'Anna' else anna}{THIRD}".split("\n")
    )

    assert (result.text, result.notices) == (heard.text, ())
    assert tuple(speaker.name for speaker in result.speakers) == names
    assert [word.speaker for word in result.words] == [names[word.speaker == "2"] for word in heard.words]


def test_the_script_overrules_the_ear_and_names_a_voice_that_goes_off_it():
    heard = voiced(
        ("1", FIRST), ("1", SECOND), ("2", THIRD), ("2", "Oh, and one more thing."), ("3", "Cut, thank you.")
    )

    result = timed(heard, f"ANNA: {FIRST}", f"BOB: {SECOND}", f"CY: {THIRD}")

    assert [word.speaker for word in result.words if word.text[-1] in ".?"] == ["ANNA", "BOB", "CY", "CY", "3"]
    assert result.speakers[-1] == Speaker("3")


def test_what_is_said_aloud_or_is_a_heading_names_nobody():
    lines = ["Step 1: mix the flour and the water.", "WARNING: the oven is very hot."]
    heard = voiced(("1", " ".join(lines).replace(":", ",")))

    result = timed(heard, "Title: Baking Notes Volume Seven", *lines)

    assert (result.text, result.speakers) == (" ".join(lines), (Speaker("1"),))


def test_a_script_without_labels_keeps_the_voices_even_for_a_word_that_was_missed():
    result = timed(voiced(("1", FIRST), ("2", SECOND)), FIRST, f"Well, {SECOND}")

    assert [word.speaker for word in result.words] == ["1"] * 5 + ["2"] * 7


def test_two_names_in_one_cue_of_a_subtitle_file(tmp_path):
    (tmp_path / "old.srt").write_text(f"1\n00:00:01,000 --> 00:00:05,000\n-ANNA: {FIRST}\n-BOB: {SECOND}\n")

    result = apply_script(said(f"{FIRST} {SECOND}"), read_script(tmp_path / "old.srt"))

    assert (result.text, [each.name for each in result.speakers]) == (f"{FIRST} {SECOND}", ["ANNA", "BOB"])


def test_labels_are_not_put_into_what_a_window_heard():
    respell = respeller(Script("script.txt", (f"ANNA: {FIRST}", f"BOB: {SECOND}")), "en")

    assert " ".join(word.text for word in respell(said(f"{FIRST} {SECOND}").words)) == f"{FIRST} {SECOND}"
