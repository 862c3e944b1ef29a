"""The GPU path, run on the CPU, against transformers' own `generate`. Set WORDCUE_TEST_DEVICE to try a GPU."""

import os
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

from tests.backends.parakeet.tiny import save_tiny_parakeet
from tests.backends.whisper.text import tokens_of
from tests.scripted import plain_words, sample_words
from wordcue import Source, Transcriber
from wordcue.backends import Hints, Setup, load_backend
from wordcue.backends.parakeet.features import log_mel
from wordcue.backends.whisper import features
from wordcue.backends.whisper.decoding import EncoderPass
from wordcue.core.errors import WordcueError
from wordcue.inference import devices
from wordcue.inference.devices import DeviceError
from wordcue.media.audio import read_audio

torch, transformers = pytest.importorskip("torch"), pytest.importorskip("transformers")

from wordcue.backends.parakeet import torch_network as parakeet  # noqa: E402
from wordcue.backends.whisper import torch_network as whisper  # noqa: E402

TINY_WHISPER = "openai/whisper-tiny"


@pytest.fixture(scope="module")
def speech(sample):
    return np.concatenate(list(read_audio(Source(sample))))


@pytest.fixture(scope="module")
def clips(speech):
    return [
        speech[start:][:length] for start, length in ((0, 70_001), (8000, 1400), (80_000, 41_234), (150_000, 60_000))
    ]


@pytest.fixture
def tiny_parakeet(tmp_path):
    return save_tiny_parakeet(tmp_path, biases=True), parakeet.TorchNetwork(str(tmp_path), "cpu")


@pytest.fixture(scope="module")
def tiny_whisper():
    return whisper.TorchNetwork(TINY_WHISPER, "cpu")


@pytest.fixture
def through_torch(monkeypatch):
    monkeypatch.setattr(devices, "_gpu_for", lambda *_: os.environ.get("WORDCUE_TEST_DEVICE", "cpu"))


def test_padding_in_a_batch_changes_no_frame_of_any_layer(tiny_parakeet, clips):
    model, network = tiny_parakeet
    first_layer = []
    model.encoder.layers[0].register_forward_hook(lambda _, __, output: first_layer.append(output[0]))
    with torch.no_grad():
        for encoded in network._encode_all([(log_mel(clip, 128), (1, 2)) for clip in clips]):
            alone = model.get_audio_features(torch.tensor(encoded.mel[None]))
            np.testing.assert_allclose(encoded.frames, alone.pooler_output[0], atol=2e-4)
            np.testing.assert_allclose(encoded.layers[1], first_layer[-1], atol=2e-4)
            np.testing.assert_allclose(encoded.layers[2], alone.last_hidden_state[0], atol=2e-4)


def test_parakeet_in_many_threads_gives_the_tokens_of_generate(tiny_parakeet, clips):
    model, network = tiny_parakeet
    with ThreadPoolExecutor(len(clips)) as pool:
        results = list(pool.map(lambda clip: network.decode(network.encode(clip).frames), clips))
    blank, pieces = network.config.blank, network.config.pieces
    for clip, tokens in zip(clips, results, strict=True):
        mel = torch.tensor(log_mel(clip, 128)[None])
        theirs = model.generate(input_features=mel, decoder_start_token_id=blank, max_new_tokens=1000).sequences[0]
        assert [token.piece for token in tokens] == [pieces[token] for token in theirs if token < blank]
    assert len({token.piece for tokens in results for token in tokens}) > 2


def test_a_batch_of_decoder_steps_equals_each_alone(tiny_parakeet):
    _, network = tiny_parakeet
    rng = np.random.default_rng(0)
    calls = [(token, rng.normal(size=network.config.state_shape).astype(np.float32)) for token in (1, 9, 20)]
    frames = rng.normal(size=(3, 32)).astype(np.float32)
    predicted = network._predict_all(calls)
    joined = network._join_all([(frame, prediction) for frame, (prediction, _) in zip(frames, predicted, strict=True)])
    for call, frame, (_, state), logits in zip(calls, frames, predicted, joined, strict=True):
        prediction, state_alone = network.predict(*call)
        np.testing.assert_allclose(state, state_alone, atol=1e-5)
        np.testing.assert_allclose(logits, network.join(frame, prediction), atol=1e-5)


def test_a_full_device_shrinks_the_batch_and_one_too_small_is_an_error(tiny_parakeet, clips):
    _, network = tiny_parakeet
    room = [1]

    def overflow(_, inputs):
        if len(inputs[0]) > room[0]:
            raise torch.OutOfMemoryError("CUDA out of memory. Tried to allocate 2.00 GiB.")

    network._model.encoder.register_forward_pre_hook(overflow)
    with pytest.raises(MemoryError):
        network._encode._run([(log_mel(clip, 128), ()) for clip in clips])
    with ThreadPoolExecutor(8) as pool:
        assert [len(each.mel) for each in pool.map(network.encode, clips * 2)] == [len(c) // 160 for c in clips * 2]
    room[0] = 0
    with pytest.raises(DeviceError, match=r"CUDA out of memory\. Use --device cpu"):
        network.encode(clips[0])


def test_an_overflow_does_not_pass_for_silence(tiny_parakeet, clips):
    _, network = tiny_parakeet
    network._model.encoder_projector.bias[0] = torch.inf
    with pytest.raises(DeviceError, match="half precision"):
        network.encode(clips[0])


def test_a_checkpoint_of_the_wrong_kind_is_one_line(tmp_path):
    with pytest.raises(WordcueError, match="lacks"):
        parakeet.TorchNetwork(str(tmp_path), "cpu")
    with pytest.raises(WordcueError, match="is a 'whisper' model"):
        parakeet.TorchNetwork(TINY_WHISPER, "cpu")


def test_whisper_in_many_threads_gives_the_tokens_of_generate(tiny_whisper, speech):
    clips, vocabulary = [speech[:80_000], speech[80_000:]], tiny_whisper.vocabulary
    with ThreadPoolExecutor(2) as pool:
        drafts = list(pool.map(lambda clip: EncoderPass(tiny_whisper, clip).decode(vocabulary.prompt("en")), clips))
    model = transformers.WhisperForConditionalGeneration.from_pretrained(TINY_WHISPER)
    for clip, draft in zip(clips, drafts, strict=True):
        theirs = model.generate(torch.tensor(features.log_mel(clip, 80).T[None]), language="en")[0].tolist()
        assert draft.tokens == [token for token in theirs if token < vocabulary.end]
        assert len(draft.tokens) > 5


def test_whisper_windows_at_different_points_share_a_step(tiny_whisper, speech):
    model = transformers.WhisperForConditionalGeneration.from_pretrained(TINY_WHISPER, attn_implementation="eager")
    tokens = [*tiny_whisper.vocabulary.prompt("en"), *tokens_of(tiny_whisper, " Good captions arrive with")]
    mels = [
        features.log_mel(speech[start:][:48_000], 80, ms)
        for start, ms in ((0, 3000), (9000, 3000), (500, 3000), (0, 4000))
    ]
    windows, positions = [tiny_whisper.encode(mel) for mel in mels], (6, 0, 3, 2)
    for window in windows:
        window.step([*tokens[:6], 100], 0)  # more than is kept
    with torch.inference_mode():
        for ahead in (0, 1):
            feeds = [whisper._Feed(w, [tokens[n + ahead]], n + ahead) for w, n in zip(windows, positions, strict=True)]
            steps = tiny_whisper._step_all(feeds)
        for window, position, step in zip(windows, positions, steps, strict=True):
            fed = torch.tensor([tokens[: position + 2]])
            truth = model(
                encoder_outputs=[torch.tensor(window.features[None])], decoder_input_ids=fed, output_attentions=True
            )
            attention = [
                truth.cross_attentions[layer][0, head, -1] for layer, head in tiny_whisper.config.alignment_heads
            ]
            np.testing.assert_allclose(step.logits[0], truth.logits[0, -1], atol=2e-3)
            np.testing.assert_allclose(step.attention[0], torch.stack(attention), atol=1e-4)


def test_whisper_gives_the_words_and_times_of_the_onnx_path(speech, request):
    setup = Setup(TINY_WHISPER, "cpu")
    reference = load_backend("whisper", setup).recognise(speech, Hints())
    request.getfixturevalue("through_torch")
    backend = load_backend("whisper", setup)
    heard = backend.recognise(speech, Hints())
    assert (backend.parallel_windows, heard.language) == (whisper.MOST_WINDOWS, "en")
    assert_alike(heard.words, reference.words)


def test_the_real_parakeet_gives_the_words_and_times_of_the_onnx_path(sample, request):
    reference = Transcriber(device="cpu").transcribe(sample, cache=False)
    request.getfixturevalue("through_torch")
    transcript = Transcriber().transcribe(sample, cache=False)
    assert plain_words(transcript.text) == sample_words()
    assert_alike(transcript.words, reference.words)


def test_half_precision_gives_the_same_words(tmp_path, tiny_whisper, speech, monkeypatch):
    save_tiny_parakeet(tmp_path)
    clip, prompt = speech[:40_000], tiny_whisper.vocabulary.prompt("en")
    full = parakeet.TorchNetwork(str(tmp_path), "cpu")
    monkeypatch.setattr("wordcue.inference.torch_runtime.CPU_DTYPE", torch.float16)
    half = parakeet.TorchNetwork(str(tmp_path), "cpu")
    frames = half.encode(clip).frames
    assert 0 < np.abs(frames - full.encode(clip).frames).mean() < 0.02 * np.abs(frames).mean()
    assert half.decode(frames)
    networks = (whisper.TorchNetwork(TINY_WHISPER, "cpu"), tiny_whisper)
    halved, whole = (EncoderPass(network, clip).decode(prompt).tokens for network in networks)
    assert halved == whole != []


def assert_alike(words, reference):
    assert [plain_words(word.text) for word in words] == [plain_words(word.text) for word in reference]
    assert np.mean([abs(a.middle_ms - b.middle_ms) for a, b in zip(words, reference, strict=True)]) < 20
