from collections import Counter
from dataclasses import replace
from fractions import Fraction

import pytest
from hypothesis import given
from hypothesis import strategies as st

from wordcue.captions.check import check
from wordcue.captions.presets import load_preset, preset_names
from wordcue.captions.rules import Rules
from wordcue.captions.segmenter import segment
from wordcue.captions.sound_cues import tags_in, with_sounds
from wordcue.core.model import SINGING, Picture, Sound, Transcript, Word
from wordcue.speech.sounds.labels import DESCRIPTIONS


def said(text, start_ms, each_ms=400):
    return tuple(Word(w, start_ms + n * each_ms, start_ms + (n + 1) * each_ms) for n, w in enumerate(text.split()))


def shown(transcript, rules=Rules()):  # noqa: B008
    return with_sounds(segment(transcript, rules), transcript, rules)


JOKE = said("And that was the good news.", 1000) + said("Now for the rest of it.", 5000)


def test_a_tag_takes_the_time_in_which_the_cue_before_would_linger():
    transcript = Transcript(JOKE, "en", 9000, sounds=(Sound("laughter", 3550, 4700),))
    assert segment(transcript, Rules())[0].end_ms > 3550
    first, tag, second = shown(transcript)
    assert (tag.text, tag.kind, tag.start_ms) == ("[laughter]", "sound", 3550)
    assert first.end_ms >= 3400
    assert check([first, tag, second], Rules()) == []


@pytest.mark.parametrize(("language", "text"), [("de", "[Applaus]"), ("ja", "[拍手]"), ("sw", "[applause]")])
def test_tags_are_in_the_captions_language_or_else_english(language, text):
    assert [cue.text for cue in shown(Transcript((), language, 9000, sounds=(Sound("applause", 0, 3000),)))] == [text]


def test_every_label_that_can_be_heard_has_a_tag():
    assert tags_in("fr").keys() == DESCRIPTIONS.keys()


@pytest.mark.parametrize("sound", [Sound("laughter", 1500, 2500), Sound("<b>anything</b>", 3550, 4700)])
def test_no_tag_goes_over_speech_or_comes_from_outside_the_list(sound):
    transcript = Transcript(JOKE, "en", 9000, sounds=(sound,))
    assert shown(transcript) == segment(transcript, Rules())


def test_long_music_is_tagged_once_and_briefly():
    (tag,) = shown(Transcript((), "en", 90_000, sounds=(Sound("music", 2000, 80_000),)))
    assert (tag.start_ms, tag.end_ms) == (2000, 6000)


def test_sung_lines_get_notes_and_are_broken_again_to_make_room():
    line = "Row your little boat down the stream again"
    words = said("Here is a song.", 0) + said(line, 5000, 600)
    transcript = Transcript(words, "en", 12_000, sounds=(Sound(SINGING, 4800, 10_000),))
    assert segment(transcript, Rules())[1].text == line
    spoken, *sung = cues = shown(transcript)
    assert (spoken.kind, spoken.text) == ("speech", "Here is a song.")
    assert all(cue.kind == "lyric" and cue.text.startswith("♪ ") and cue.text.endswith(" ♪") for cue in sung)
    assert " ".join(cue.text for cue in sung).replace("♪", "").split() == line.split()
    assert check(cues, Rules()) == []


@given(
    st.lists(st.tuples(st.integers(1, 12), st.integers(300, 6000), st.integers(0, 2000)), min_size=1, max_size=6),
    st.sampled_from(preset_names()),
    st.sampled_from([None, Fraction(25), Fraction(24000, 1001)]),
    st.lists(st.integers(0, 40_000), max_size=8),
)
def test_tags_break_no_rule_and_leave_the_words_alone(turns, preset, rate, shots_ms):
    words, sounds, now_ms = (), (), 0
    for count, pause_ms, delay_ms in turns:
        words += said(" ".join(["some"] * count) + ".", now_ms)
        now_ms = words[-1].end_ms + pause_ms
        sounds += (Sound("applause", min(words[-1].end_ms + delay_ms, now_ms - 200), now_ms),)
    transcript = Transcript(words, "en", now_ms, sounds=sounds)
    if rate:
        transcript = replace(transcript, picture=Picture(1920, 1080, rate), shots_ms=tuple(sorted(shots_ms)))
    rules = load_preset(preset).rules
    plain, tagged = segment(transcript, rules), shown(transcript, rules)

    def faults(cues):
        found = check(cues, rules, frame_rate=rate, shots_ms=transcript.shots_ms)
        return Counter(breach.rule for breach in found)

    assert not faults(tagged) - faults(plain)
    assert [(c.start_ms, c.lines) for c in tagged if c.kind == "speech"] == [(c.start_ms, c.lines) for c in plain]
    assert not tagged or tagged[-1].end_ms <= max(now_ms, plain[-1].end_ms)
