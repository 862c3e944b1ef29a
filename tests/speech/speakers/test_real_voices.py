"""Who speaks in real recordings."""

from collections import Counter
from dataclasses import replace
from itertools import pairwise, permutations

import pytest

import wordcue
from tests.scripted import Controls
from wordcue.backends.parakeet import ParakeetBackend
from wordcue.core.model import Speaker

CLIPS = ("ami-*take*", "call-0002f7", "call-eb82ec")


@pytest.fixture(scope="module")
def transcriber():
    return wordcue.Transcriber("parakeet")


def scored(transcriber, clips):
    """The share of words with the wrong speaker, and the F1 of the changes of speaker."""
    total = Counter()
    for clip in clips:
        turns = [row.split("\t") for row in clip.with_suffix(".speakers.tsv").read_text().splitlines()]
        pairs = []
        for word in transcriber.transcribe(clip).words:
            talking = {who for start, end, who in turns if float(start) <= word.middle_ms / 1000 <= float(end)}
            pairs += [(*talking, word.speaker)] if len(talking) == 1 else []
        true, given = map(set, zip(*pairs, strict=True))
        namings = (zip(true, order, strict=True) for order in permutations([*given, *[None] * len(true)], len(true)))
        total.update(words=len(pairs), right=max(sum(map(pairs.count, naming)) for naming in namings))
        for before, after in pairwise(pairs):
            is_change, is_found = before[0] != after[0], before[1] != after[1]
            total.update(hits=is_change and is_found, changes=is_change + is_found)
    return 1 - total["right"] / total["words"], 2 * total["hits"] / total["changes"]


def test_meetings_and_calls(transcriber, shared):
    clips = [clip for name in CLIPS for clip in (shared / "speech/conversations").glob(f"{name}.opus")]
    wrong, turn_f1 = scored(transcriber, clips)
    assert wrong <= 0.025
    assert turn_f1 >= 0.9


def test_a_backend_without_layers_borrows_parakeets(transcriber, shared, monkeypatch):
    recognise = ParakeetBackend.recognise
    monkeypatch.setattr(ParakeetBackend, "recognise", lambda *args: replace(recognise(*args), layers=None))
    clips = list((shared / "speech/conversations").glob("ami-es*.opus"))
    wrong, turn_f1 = scored(transcriber, clips)
    assert wrong <= 0.05
    assert turn_f1 >= 0.8


def test_a_backend_of_anothers_gets_speakers_when_they_are_asked_for(transcriber, sample, tmp_path, monkeypatch):
    Controls(tmp_path).install(monkeypatch)
    scripted = wordcue.Transcriber("scripted")
    assert scripted.transcribe(sample).speakers == ()
    assert scripted.transcribe(sample, needs_speakers=True).speakers == (Speaker("1"),)


def test_an_orator_is_one_speaker(transcriber, shared):
    assert len(transcriber.transcribe(shared / "speech/talks/jfk-moon.mp3").speakers) == 1


def test_one_voice_is_one_speaker_unless_a_count_or_two_microphones_say_otherwise(
    transcriber, sample, ffmpeg, tmp_path
):
    alone = transcriber.transcribe(sample)
    assert {word.speaker for word in alone.words} == {"1"} == {speaker.id for speaker in alone.speakers}
    assert len(transcriber.transcribe(sample, speaker_count=2).speakers) == 2

    half = len(alone.words) // 2
    cut_s = alone.words[half].start_ms / 1000
    sides = f"aeval=val(0)*if(lt(t\\,{cut_s})\\,1\\,0.1)|val(0)*if(lt(t\\,{cut_s})\\,0.1\\,1):c=stereo"
    ffmpeg("-i", sample, "-af", sides, path := tmp_path / "two.wav")
    words = transcriber.transcribe(path).words
    assert [word.speaker for word in words] == ["1" if word.middle_ms < 1000 * cut_s else "2" for word in words]
