"""Real models on real speech."""

from dataclasses import replace

import numpy as np
import pytest

from wordcue.backends import Hints, Setup
from wordcue.backends.whisper import DEFAULT_MODEL, TRANSLATING_MODEL, WhisperBackend, backend
from wordcue.backends.whisper.onnx_network import OnnxNetwork
from wordcue.backends.whisper.recogniser import Recogniser
from wordcue.core.errors import UsageError
from wordcue.core.model import join_words
from wordcue.media.audio import read_audio
from wordcue.media.source import Source

ENGLISH = Hints("en")


def read(path):
    return np.concatenate(list(read_audio(Source(path))))


def bare(text):
    return "".join(filter(str.isalnum, text.lower()))


@pytest.fixture(scope="module")
def heard(base, speech):
    return base.recognise(speech, ENGLISH).words


def test_text_language_and_times_come_from_one_encoder_pass(base, speech, heard, monkeypatch):
    passes, encode = [], OnnxNetwork.encode
    monkeypatch.setattr(OnnxNetwork, "encode", lambda *given: passes.append(given) or encode(*given))
    again = base.recognise(speech, Hints())
    assert (len(passes), again.language, again.words) == (1, "en", heard)
    assert join_words(heard).startswith("Good captions arrive with the first word")


@pytest.mark.parametrize(("has_head", "limit_ms"), [(True, 32), (False, 60)])
def test_words_start_and_end_where_people_heard_them(base, tiny, shared, has_head, limit_ms):
    from difflib import SequenceMatcher

    clip = shared / "speech" / "timit" / "dr2-marc0.flac"
    rows = [line.split("\t") for line in clip.with_suffix(".words.tsv").read_text().splitlines()]
    words = (base if has_head else Recogniser(tiny, None)).recognise(read(clip), ENGLISH).words
    blocks = SequenceMatcher(
        None, [bare(row[2]) for row in rows], [bare(w.text) for w in words], False
    ).get_matching_blocks()
    pairs = [(rows[i + n], words[j + n]) for i, j, size in blocks for n in range(size)]
    errors_ms = [(w.start_ms - 1000 * float(start), w.end_ms - 1000 * float(end)) for (start, end, _), w in pairs]
    assert len(pairs) > 0.7 * len(rows)
    assert np.abs(errors_ms).mean() < limit_ms


def test_a_scripts_words_are_aligned_even_a_number(base, speech, heard):
    def respell(words):
        return [replace(w, text=w.text.replace("first", "1st"), end_ms=w.middle_ms, ends_cue=True) for w in words]

    words = base.recognise(speech, replace(ENGLISH, respell=respell)).words
    assert "the 1st word" in join_words(words)
    assert all(word.ends_cue for word in words)
    assert (
        max(abs(a.start_ms - b.start_ms) + abs(a.end_ms - b.end_ms) for a, b in zip(words, heard, strict=True)) <= 120
    )


def test_speech_that_the_text_leaves_out_stays_a_gap(base, speech, heard):
    words = base.recognise(speech, replace(ENGLISH, respell=lambda words: [*words[:4], *words[12:]])).words
    assert abs(words[3].end_ms - heard[3].end_ms) <= 60
    assert abs(words[4].start_ms - heard[12].start_ms) <= 60


@pytest.mark.parametrize("name", ["music-jazz", "wind"])
def test_nothing_is_invented_over_music_or_noise(base, shared, name):
    assert base.recognise(read(shared / "speech" / "nonspeech" / f"{name}.ogg")[:160_000], ENGLISH).words == ()


def test_japanese_is_split_into_words_without_spaces(base, shared):
    heard = base.recognise(read(shared / "speech" / "japanese" / "common_voice_ja_38833628.flac"), Hints())
    assert heard.language == "ja"
    assert len(heard.words) > 5
    assert "歩いている" in join_words(heard.words)


def test_german_is_translated(base, shared):
    heard = base.recognise(read(shared / "speech" / "fleurs-de" / "fleurs-de-000.opus"), Hints(translate=True))
    assert heard.language == "de"
    assert {"best", "island"} <= {bare(word.text) for word in heard.words}


def test_the_task_chooses_the_model(tiny, monkeypatch):
    asked = []
    monkeypatch.setattr(backend, "OnnxNetwork", lambda model, _: asked.append(model) or tiny)
    whisper = WhisperBackend(Setup(device="cpu"))
    whisper.check(Hints(translate=True))
    assert asked == [TRANSLATING_MODEL]
    whisper.check(ENGLISH)
    assert asked == [TRANSLATING_MODEL, DEFAULT_MODEL]


def test_changed_upstream_weights_never_cost_the_head_silently(tiny, speech, monkeypatch):
    monkeypatch.setattr(backend, "OnnxNetwork", lambda *_: tiny)
    (notice,) = WhisperBackend(Setup(device="cpu")).recognise(speech[:32_000], ENGLISH).notices
    assert notice.startswith(f"{DEFAULT_MODEL}: its weights aren't those")


def test_an_english_only_model_transcribes_and_refuses_the_rest(speech):
    whisper = WhisperBackend(Setup("openai/whisper-tiny.en", "cpu"))
    assert "captions arrive" in join_words(whisper.recognise(speech, Hints()).words)
    with pytest.raises(UsageError, match="can't translate"):
        whisper.check(Hints(translate=True))
    with pytest.raises(UsageError, match="doesn't know German"):
        whisper.check(Hints("de"))


def test_mandarin_keeps_to_simplified_characters(base, shared):
    clips = sorted((shared / "speech/mandarin").glob("aishell3_*.flac"))[4:8]
    text = "".join(join_words(base.recognise(read(clip), Hints("zh")).words) for clip in clips)
    assert len(text) > 30 and text.encode("gb2312", "ignore").decode("gb2312") == text  # it has no traditional ones
