"""Routing with the real Parakeet and whisper-tiny. whisper-base stands in for the large model."""

import pytest
import regex

from tests.scripted import plain_words, sample_words
from wordcue import Transcriber, Word
from wordcue.backends import SAMPLES_PER_MS, Heard
from wordcue.backends.whisper import WhisperBackend

JAPANESE = "japanese/common_voice_ja_38843402.flac"


@pytest.fixture(scope="module")
def transcriber():
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("wordcue.backends.whisper.backend.DEFAULT_MODEL", "openai/whisper-base")
        yield Transcriber(device="cpu")


@pytest.fixture
def joined(ffmpeg, tmp_path):
    def join(*paths):
        inputs = [part for path in paths for part in ("-t", 14, "-i", path)]
        ffmpeg(*inputs, "-filter_complex", f"concat={len(paths)}:0:1,aresample=16000", "-vn", out := tmp_path / "a.wav")
        return out

    return join


@pytest.fixture
def without_whisper(monkeypatch):
    monkeypatch.setattr(WhisperBackend, "check", lambda *_: pytest.fail("the large model was asked for"))


@pytest.mark.parametrize(
    ("clip", "language", "backend", "letters"),
    [
        ("fleurs-es/fleurs-es-006.opus", "es", "parakeet", r"\p{Latin}"),
        ("svarah-en/svarah_en_01.flac", "en", "parakeet", r"\p{Latin}"),
        (JAPANESE, "ja", "whisper", r"\p{Hiragana}\p{Katakana}\p{Han}ー"),
        ("mandarin/aishell3_SSB08630110.flac", "zh", "whisper", r"\p{Han}"),
    ],
)
def test_a_clip_comes_out_in_its_own_language_and_script(transcriber, shared, clip, language, backend, letters):
    transcript = transcriber.transcribe(shared / "speech" / clip, cache=False)
    assert (transcript.language, transcript.backend) == (language, backend)
    assert regex.fullmatch(rf"[{letters}\P{{L}}]{{5,}}", transcript.text)


def test_a_japanese_passage_inside_english(transcriber, shared, sample, joined):
    transcript = transcriber.transcribe(joined(sample, shared / "speech" / JAPANESE, sample), cache=False)
    before, passage, after = regex.fullmatch(
        r"(\p{ASCII}+)(\P{ASCII}.*\P{ASCII})(\p{ASCII}+)", transcript.text
    ).groups()
    assert plain_words(before) == plain_words(after) == sample_words()
    assert regex.search(r"\p{Hiragana}", passage) and not regex.search(r"\p{Latin}", passage)
    assert (transcript.language, transcript.backend) == ("en", "parakeet and whisper")
    assert all(word.language == (None if word.text.isascii() else "ja") for word in transcript.words)


@pytest.mark.parametrize("before", ["timit", "nonspeech/music-jazz.ogg"])
def test_hindi_after_english_or_music_is_not_written_as_english(
    transcriber, shared, ffmpeg, tmp_path, monkeypatch, before
):
    """whisper-base can't write Hindi, so this checks who is given it."""
    monkeypatch.setattr(
        WhisperBackend, "recognise", lambda _, audio, __: Heard((Word("हिंदी", 0, len(audio) // SAMPLES_PER_MS),), "hi")
    )
    first = min((shared / "speech/timit").glob("*.flac")) if before == "timit" else shared / "speech" / before
    hindi = shared / "speech/indicvoices-hi/indicvoices_hi_04.flac"
    ffmpeg("-i", first, "-i", hindi, "-filter_complex", "concat=2:0:1", path := tmp_path / "a.wav")
    transcript = transcriber.transcribe(path, cache=False)
    (passage,) = [word for word in transcript.words if word.end_ms > transcript.duration_ms - 15_000]
    assert (passage.text, passage.language or transcript.language) == ("हिंदी", "hi")
    assert all(end_ms - start_ms < 10_000 for notice in transcript.notices for start_ms, end_ms in notice.spans_ms)


def test_a_musical_intro_sets_no_language_and_fetches_nothing(transcriber, shared, joined, without_whisper):
    path = joined(shared / "speech/nonspeech/music-jazz.ogg", shared / "speech/fleurs-es/fleurs-es-006.opus")
    assert transcriber.transcribe(path, cache=False).language == transcriber.detect_language(path) == "es"


def test_jazz_in_one_window_with_speech_is_not_reported_as_a_voice(transcriber, shared, sample, joined):
    transcript = transcriber.transcribe(joined(shared / "speech/nonspeech/music-jazz.ogg", sample), cache=False)
    assert plain_words(transcript.text) == sample_words()
    assert "unheard" not in {notice.kind for notice in transcript.notices}
