"""Sounds, singing and murmur, on real recordings and real models."""

from dataclasses import replace
from itertools import pairwise

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import wordcue
from wordcue.core.model import Sound, Transcript, Word
from wordcue.core.progress import ignore_progress
from wordcue.inference.audio import SAMPLES_PER_MS
from wordcue.inference.detector import rate_frames
from wordcue.inference.vad import FRAME_SAMPLES, detect_voice
from wordcue.media.audio import read_audio
from wordcue.media.level import even_out
from wordcue.media.source import Source
from wordcue.speech.murmur import without_murmur
from wordcue.speech.singing import SingingWatch
from wordcue.speech.sounds.events import contour_of, events
from wordcue.speech.sounds.tagging import find_sounds
from wordcue.speech.windows import speech_windows

PAUSE = np.zeros(400 * SAMPLES_PER_MS, np.float32)


def decoded(path, from_s=0, to_s=6):
    return np.concatenate(list(read_audio(Source.of(path))))[from_s * 16_000 : to_s * 16_000]


def spliced(speech, sounds):
    """Each sound between two copies of the speech, and a word for each copy."""
    parts = [speech, *(part for sound in sounds for part in (PAUSE, sound, PAUSE, speech))]
    edges_ms = np.cumsum([0, *map(len, parts)]) // SAMPLES_PER_MS
    return np.concatenate(parts), [Word("speech", int(a), int(b)) for a, b in pairwise(edges_ms)][::4]


@given(st.lists(st.integers(0, 9000), max_size=5))
def test_frames_are_rated_the_same_however_the_audio_is_chunked(cuts):
    audio = np.random.default_rng(0).normal(0, 0.1, 9000).astype(np.float32)
    whole, chunked = (list(rate_frames(chunks)) for chunks in ([audio], np.split(audio, sorted(cuts))))
    assert np.array_equal(
        np.concatenate([r.samples for r in chunked]).ravel(), np.pad(audio, (0, -9000 % FRAME_SAMPLES))
    )
    assert np.allclose(np.hstack([r[1:] for r in whole]), np.hstack([r[1:] for r in chunked]), atol=1e-4)


def test_applause_laughter_and_music_are_named_where_they_lie(shared, sample):
    names = ("applause", "laugh-evil-02", "jazz-guitar")
    audio, words = spliced(decoded(sample, 0, 4), [decoded(shared / f"sounds/measuring/{n}.opus") for n in names])
    found = find_sounds(lambda: np.array_split(audio, 9), words, None, ignore_progress)
    assert [sound.label for sound in found] == ["applause", "laughter", "music"]
    for sound, (before, after) in zip(found, pairwise(words), strict=True):
        assert before.end_ms <= sound.start_ms < sound.end_ms <= after.start_ms


def test_a_sound_counts_only_where_it_rises_above_the_background(sample):
    hiss = np.random.default_rng(0).normal(0, 0.03, 20 * 16_000).astype(np.float32)
    speech = decoded(sample, 0, 4)
    burst, words = spliced(speech, [hiss[:48_000]])
    steady = spliced(speech, [np.zeros(48_000, np.float32)])[0] + hiss[: len(burst)]
    assert [len(list(events(contour_of([audio]), words))) for audio in (burst, steady)] == [1, 0]


def test_silence_has_no_sounds():
    assert find_sounds(lambda: [np.zeros(100, np.float32)], (), None, ignore_progress) == ()


def test_singing_without_words_is_reported_and_speech_is_not(shared, sample):
    def notices(audio, words=()):
        watch = SingingWatch()
        list(watch.watching(detect_voice(even_out([audio]))))
        return watch.notices(words)

    song = decoded(shared / "speech/song-es/fantasma.mp3", 128, 144)
    (notice,) = notices(song)
    assert notice.kind == "singing" and sum(end - start for start, end in notice.spans_ms) > 5000
    assert not notices(song, [Word("la", 0, 16_000)])
    assert not notices(decoded(sample))


@pytest.mark.parametrize(("talkers", "confidence", "kept"), [(12, 0.6, False), (12, 0.95, True), (1, 0.3, True)])
def test_doubtful_words_go_only_over_a_murmur(sample, talkers, confidence, kept):
    speech, random = decoded(sample, 0, 8), np.random.default_rng(0)
    crowd = sum(np.roll(speech, random.integers(len(speech))) for _ in range(talkers))
    (window,) = speech_windows(even_out([crowd]), 30_000, all_sound=True)
    words, dropped_ms = without_murmur(
        window, [Word("I", 1000, 2000, confidence), Word("think", 2000, 3000, confidence)]
    )
    assert (len(words), dropped_ms) == ((2, []) if kept else (0, [(1000, 3000)]))


@pytest.mark.parametrize(
    ("format", "lit"), [("srt", "<font"), ("vtt", "<c>"), ("ass", "\\1c&H0AD6FF"), ("ttml", "<set")]
)
def test_karaoke_passes_over_tags(format, lit):
    applause = Transcript((), "en", 9000, sounds=(Sound("applause", 1000, 3000),))
    tagged, spoken = (
        wordcue.render(transcript, sounds=True, preset="shorts").text(format, karaoke=True)
        for transcript in (applause, replace(applause, words=(Word("Thanks.", 5000, 5500),)))
    )
    assert "[applause]" in tagged and lit not in tagged and lit in spoken


def test_karaoke_passes_over_a_tag_in_edited_captions(tmp_path):
    heard = Transcript((Word("Thanks.", 0, 500),), "en", 9000, sounds=(Sound("applause", 2000, 4000),))
    (edits := tmp_path / "a.srt").write_text(wordcue.render(heard, sounds=True).text("srt"))
    text = wordcue.render(heard, edits=edits).text("vtt", karaoke=True)
    assert "<c>Thanks.</c>" in text and text.endswith("\n[applause]\n")


def test_render_tags_only_on_request_and_says_when_nobody_listened():
    heard = Transcript((Word("Thanks.", 0, 500),), "en", 9000, sounds=(Sound("applause", 2000, 4000),))
    assert [len(wordcue.render(heard, sounds=wanted).cues) for wanted in (False, True)] == [1, 2]
    assert [notice.kind for notice in wordcue.render(replace(heard, sounds=None), sounds=True).notices] == ["sounds"]
