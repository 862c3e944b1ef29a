import random
import subprocess
import sys
from dataclasses import replace

import pytest
from hypothesis import example, given
from hypothesis import strategies as st

from tests.timing.spoken import is_in_order, said, sentences, times
from wordcue.core.errors import WordcueError
from wordcue.core.track import Cue, Track
from wordcue.text.words import split_words
from wordcue.timing.edits import apply_edits
from wordcue.timing.units import fold

# From 1.0 to 3.08 s, and from 3.68 to 5.76 s.
HEARD = said("The ferry leaves the harbor at dawn. The captain has never once been late.")


def cue(start_ms, end_ms, text, language="en"):
    return Cue(start_ms, end_ms, tuple(tuple(split_words(line, language)) for line in text.split("\n")))


def edited(*cues, heard=HEARD):
    transcript, track = apply_edits(heard, Track(tuple(cues)))
    result = track.cues
    assert [(c.start_ms, c.end_ms, c.text) for c in result] == [(c.start_ms, c.end_ms, c.text) for c in cues]
    assert is_in_order(transcript.words)
    return transcript, result


def test_words_moved_between_cues_and_lines_are_unchanged():
    transcript, cues = edited(
        cue(900, 2100, "The ferry\nleaves"),
        cue(2100, 6000, "the harbor at dawn. The captain\nhas never once been late."),
    )
    assert transcript == HEARD
    assert (*cues[0].words, *cues[1].words) == HEARD.words


def test_a_changed_word_takes_the_time_of_the_old_one_and_is_certain():
    transcript, _ = edited(cue(1000, 3100, "The boat leaves the harbour at dawn."), cue(3680, 5800, HEARD.text[37:]))
    assert times(transcript.words) == times(HEARD.words)
    assert [word.text for word in transcript.words if word.confidence == 1] == ["boat", "harbour"]


def test_added_and_removed_words_leave_the_others_alone():
    transcript, cues = edited(
        cue(1000, 3100, "The old ferry leaves at dawn."), cue(3680, 5800, "And the captain has never been late.")
    )
    others = [word for word in transcript.words if word.text not in ("old", "And")]
    assert set(times(others)) < set(times(HEARD.words))
    assert cues[1].words[0].end_ms == HEARD.words[7].start_ms


def test_a_word_added_where_there_is_no_pause_borrows_the_end_of_the_one_before():
    heard = replace(HEARD, words=tuple(replace(word, end_ms=word.start_ms + 300) for word in HEARD.words[:7]))
    transcript, _ = edited(cue(1000, 3100, "The old ferry leaves the harbor at dawn."), heard=heard)
    assert times(transcript.words[:3]) == [(1000, 1260), (1260, 1300), (1300, 1600)]


def test_times_tell_which_of_two_equal_cues_was_deleted():
    line = "Row the boat gently down the stream."
    heard = said(f"{line} {line} {line}")
    for first in (0, 7, 14):
        own = heard.words[first : first + 7]
        transcript, _ = edited(cue(own[0].start_ms, own[-1].end_ms, line), heard=heard)
        assert transcript.words == own


def test_a_rewritten_cue_follows_the_speech_in_it():
    _, cues = edited(cue(1000, 3100, HEARD.text[:36]), cue(3600, 7000, "Our skipper is always punctual, you know."))
    assert (cues[1].words[0].start_ms, cues[1].words[-1].end_ms) == (3680, 5760)


def test_a_word_typed_at_the_start_of_a_turn_is_that_speakers():
    words = tuple(replace(word, speaker="1" if word.start_ms < 3500 else "2") for word in HEARD.words)
    first, second = "The ferry leaves the harbor at dawn.", "MAN: The captain has never once been late."

    _, cues = edited(cue(1000, 3200, first), cue(3600, 6000, second), heard=replace(HEARD, words=words))

    assert [{word.speaker for word in each.words} for each in cues] == [{"1"}, {"2"}]


def test_a_new_cue_has_its_own_time():
    transcript, cues = edited(cue(1000, 5800, HEARD.text), cue(20_000, 22_000, "[gulls crying]"))
    assert transcript.words == (*HEARD.words, *cues[1].words)
    assert (cues[1].words[0].start_ms, cues[1].words[-1].end_ms) == (20_000, 22_000)


def test_a_nudged_cue_leaves_its_words_where_they_are_spoken():
    transcript, cues = edited(cue(1500, 6500, HEARD.text))
    assert (cues[0].words, transcript.notices) == (HEARD.words, ())


def test_cues_on_a_timeline_that_starts_at_one_hour_take_their_words_along():
    hour_ms = 3_600_000
    transcript, cues = edited(cue(hour_ms + 1000, hour_ms + 6000, HEARD.text))
    assert transcript.words == HEARD.words
    assert times(cues[0].words) == [(start + hour_ms, end + hour_ms) for start, end in times(HEARD.words)]
    assert "no longer where the words are spoken" in transcript.notices[0]


def test_a_correction_inside_japanese_leaves_the_rest_alone():
    heard = said("今日は天気がいいので講演に行きます。", "ja")
    transcript, _ = edited(cue(0, 9000, "今日は天気がいいので公園に行きます。", "ja"), heard=heard)
    assert times(transcript.words) == times(heard.words)


@pytest.mark.parametrize(("text", "cause"), [("", "no cues"), (" ".join(sentences(5, 1)), "hardly any words")])
def test_captions_of_something_else_are_refused(text, cause):
    with pytest.raises(WordcueError, match=f"other.srt: .*{cause}"):
        apply_edits(HEARD, Track((cue(0, 9000, text),)), "other.srt")


@given(st.integers(0, 10_000))
@example(1200)  # a word's twin lies in a deleted cue
@example(2087)
def test_untouched_words_keep_their_times_through_any_edit(seed):
    rng, heard = random.Random(seed), said(" ".join(sentences(8, seed)))
    cues, expected = [], []
    for start in range(0, len(heard.words), 7):
        own = list(heard.words[start : start + 7])
        start_ms, end_ms, at = own[0].start_ms, own[-1].end_ms, rng.randrange(len(own))
        alone = all(fold(word.text) != fold(own[at].text) for word in own[:at] + own[at + 1 :])
        typed = [None] * rng.choice([0, 1])
        own[at : at + rng.choice([0, alone])] = typed
        if own and rng.random() < 0.9:
            cues.append(cue(start_ms, end_ms, " ".join(word.text if word else "zyzzyva" for word in own)))
            expected += own
    transcript, _ = edited(*cues, heard=heard)
    assert [new for new, old in zip(transcript.words, expected, strict=True) if old] == [old for old in expected if old]


def test_corrections_load_neither_numpy_nor_a_model():
    code = "import sys, wordcue.timing.edits; sys.exit(bool({'numpy', 'onnxruntime'} & set(sys.modules)))"
    assert subprocess.run([sys.executable, "-c", code], check=False).returncode == 0
