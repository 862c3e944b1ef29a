"""moshi's real code on a tiny random model, and on the published weights wherever they download."""

import shutil

import numpy as np
import pytest

from tests.backends.tiny_kyutai import write_tiny_kyutai
from wordcue import Source, Transcriber
from wordcue.backends import Hints, Setup, load_backend
from wordcue.backends.kyutai import LANGUAGES
from wordcue.backends.kyutai.tokens import spell
from wordcue.core.errors import UsageError, WordcueError
from wordcue.media.audio import read_audio
from wordcue.speech.live.streamed import hear_stream
from wordcue.text.words import split_words
from wordcue.timing.matching import Matcher

pytest.importorskip("moshi", reason="needs the 'kyutai' extra")

FILES = {
    "config": "config.json",
    "weights": "model.safetensors",
    "codec": "codec.safetensors",
    "tokenizer": "tokenizer.model",
}


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return write_tiny_kyutai(tmp_path_factory.mktemp("kyutai"))


@pytest.fixture(scope="module")
def backend(folder):
    return load_backend("kyutai", Setup(str(folder)))


@pytest.fixture(scope="module")
def speech(sample):
    return np.concatenate(list(read_audio(Source(sample))))[8000:40_000]


def test_the_words_depend_on_the_audio(backend, speech):
    forwards, backwards = (backend.recognise(audio, Hints()).words for audio in (speech, speech[::-1]))
    assert [word.text for word in forwards] != [word.text for word in backwards]
    assert all(0 < word.confidence < 1 for word in forwards)


def test_the_prefix_that_is_fed_and_the_delay_are_taken_off_the_times(backend, speech, monkeypatch):
    monkeypatch.setattr(backend._load()[0]._model, "existing_text_padding_id", -1)
    times_ms = [token.time_ms for token in backend._load()[0].run(speech)]
    # 0.2 s of prefix is fed as three frames. After 2 s of audio come the delay of 0.5 s and another second.
    assert times_ms == [frame * 80 - 240 - 500 for frame in range(3 + 25 + 19)]


def test_the_codec_hears_the_audio_at_its_own_rate(backend):
    click = np.zeros(16_000, np.float32)
    click[8000] = 1
    frames = np.concatenate([part.flatten() for part in backend._load()[0]._frames([click[:700], click[700:]])])
    assert int(frames.argmax()) == 3 * 1920 + 12_000


def test_live_sound_is_one_unbroken_stream(backend, speech):
    stream, chunks = backend._load()[0], np.array_split(speech, 5)
    whole = stream.run(speech)
    assert [token[:2] for tokens, _ in stream.follow(chunks) for token in tokens] == [token[:2] for token in whole]
    words = [word for hearing in hear_stream(backend, Hints(), chunks) for word in hearing.final]
    assert words and [word.text for word in words] == [word.text for word in spell(whole, stream.tokenizer)]


def test_four_local_files_need_no_hub_and_give_the_same_words(backend, folder, speech, monkeypatch):
    monkeypatch.setattr("wordcue.backends.kyutai.files.download", None)
    local = load_backend("kyutai", Setup(options={part: str(folder / name) for part, name in FILES.items()}))
    assert local.recognise(speech, Hints()) == backend.recognise(speech, Hints())


@pytest.mark.parametrize("part", FILES)
@pytest.mark.parametrize("content", [None, b"{}", b"\xff not this"])
def test_a_missing_or_wrong_file_is_named_in_one_line(folder, tmp_path, part, content):
    path = tmp_path / FILES[part]
    if content:
        path.write_bytes(content)
    with pytest.raises(WordcueError, match=rf"^{path}: [^\n]+$"):
        load_backend("kyutai", Setup(str(folder), options={part: str(path)})).check(Hints())


def test_the_codec_in_place_of_the_weights_is_refused(folder, tmp_path):
    path = shutil.copy(folder / FILES["codec"], tmp_path)
    with pytest.raises(WordcueError, match="belong together"):
        load_backend("kyutai", Setup(str(folder), options={"weights": path})).check(Hints())


@pytest.mark.parametrize("hints", [Hints(translate=True), Hints(glossary=("Kyutai",)), Hints(language="de")])
def test_what_it_cannot_do_is_refused(folder, hints, monkeypatch):
    monkeypatch.setitem(LANGUAGES, str(folder), ("en", "fr"))
    with pytest.raises(UsageError, match="--backend"):
        load_backend("kyutai", Setup(str(folder))).check(hints)


def test_the_language_is_read_from_the_text(folder, speech, monkeypatch):
    monkeypatch.setitem(LANGUAGES, str(folder), ("en", "fr"))
    backend = load_backend("kyutai", Setup(str(folder)))
    for language, text in {"fr": "Merci, c'est pour vous.", "en": "Thank you, that is all."}.items():
        monkeypatch.setattr("wordcue.backends.kyutai.spell", lambda *_, text=text: split_words(text))
        assert backend.recognise(speech[:8000], Hints()).language == language


def test_a_gpu_that_cannot_be_used_is_a_notice_under_auto_and_an_error_by_name(folder, speech, monkeypatch):
    monkeypatch.setattr("wordcue.inference.devices._sign_of_gpu", lambda: "cuda:99")
    (notice,) = load_backend("kyutai", Setup(str(folder))).recognise(speech[:8000], Hints()).notices
    assert notice.endswith("The CPU was used instead.")
    with pytest.raises(WordcueError, match=r"^The GPU .* Use --device cpu\.$"):
        load_backend("kyutai", Setup(str(folder), "cuda:99")).check(Hints())


@pytest.mark.parametrize("model", LANGUAGES)
def test_the_published_weights(model, sample):
    from huggingface_hub import get_hf_file_metadata, hf_hub_url

    try:
        get_hf_file_metadata(hf_hub_url(model, "model.safetensors"), timeout=5)
    except Exception as error:  # each release of the hub's client has its own
        pytest.skip(f"{model} doesn't download here ({type(error).__name__})")
    words = Transcriber("kyutai", model).transcribe(sample, cache=False).words
    reference = Transcriber("parakeet").transcribe(sample, cache=False).words

    assert Matcher(split_words(sample.with_suffix(".txt").read_text()), "en").match(words).agreement > 0.85
    hits = Matcher(words, "en").match(reference).hits
    errors_ms = [abs(word.start_ms - hit.start_ms) for word, hit in zip(words, hits, strict=True) if hit]
    assert np.median(errors_ms) < 80
