"""Parakeet on a GPU: transformers' modules, with the windows of many threads in each batch."""

from collections.abc import Sequence
from functools import partial
from typing import Any

import numpy as np
import torch
from transformers import ParakeetForTDT

from wordcue.backends.parakeet.config import MAX_WINDOW_MS, MEL_FRAMES_PER_FRAME, TAPPED_LAYERS, ModelConfig
from wordcue.backends.parakeet.decoding import NO_TOKENS, Emission, Tokens
from wordcue.backends.parakeet.export import describe
from wordcue.backends.parakeet.features import log_mel
from wordcue.backends.parakeet.network import RECIPE, Encoded
from wordcue.backends.parakeet.torch_decoding import decode_together
from wordcue.core.progress import OnProgress, ignore_progress
from wordcue.inference.audio import SAMPLES_PER_MS, Audio, Floats
from wordcue.inference.torch_runtime import Device, open_checkpoint, to_host

PARALLEL_WINDOWS = 64
ENCODER_BATCH = 16  # fewer than are waiting, so that there are lengths to choose among


class TorchNetwork:
    parallel_windows = PARALLEL_WINDOWS

    def __init__(self, model: str, device: str, on_progress: OnProgress = ignore_progress) -> None:
        self._device = Device(device)
        checkpoint = open_checkpoint(model, RECIPE.model_type, on_progress)
        described: dict[str, Any] = describe(checkpoint)
        self.config = ModelConfig(**described)
        self._model = self._device.load(ParakeetForTDT, checkpoint.folder)
        self._encode = self._device.batcher(self._encode_all, lambda call: len(call[0]), limit=ENCODER_BATCH)
        decode_all = partial(decode_together, self._device, self._model, self.config)
        self._decode = self._device.batcher(decode_all, limit=PARALLEL_WINDOWS)
        self._predict = self._device.batcher(self._predict_all, limit=PARALLEL_WINDOWS)
        self._join = self._device.batcher(self._join_all, limit=PARALLEL_WINDOWS)
        if device != "cpu":  # a GPU that can't hold one window must fail now, while the CPU can still take over
            self.decode(self.encode(np.zeros(MAX_WINDOW_MS * SAMPLES_PER_MS, np.float32)).frames[:1])

    def encode(self, audio: Audio, layers: Sequence[int] = ()) -> Encoded:
        return self._encode((log_mel(audio, self.config.mel_bands), layers))

    def lower_layers(self, audio: Audio) -> dict[int, Floats]:
        return self.encode(audio, TAPPED_LAYERS).layers

    def decode(self, frames: Floats, barred: Tokens = NO_TOKENS) -> list[Emission]:
        return self._decode((frames, barred))

    def predict(self, token: int, state: Floats | None) -> tuple[Floats, Floats]:
        return self._predict((token, np.zeros(self.config.state_shape, np.float32) if state is None else state))

    def join(self, frame: Floats, prediction: Floats) -> Floats:
        return self._join((frame, prediction))

    def _encode_all(self, calls: Sequence[tuple[Floats, Sequence[int]]]) -> list[Encoded]:
        mels = torch.nn.utils.rnn.pad_sequence([self._device.floats(mel) for mel, _ in calls], batch_first=True)
        lengths = self._device.integers([len(mel) for mel, _ in calls])
        is_audio = torch.arange(mels.shape[1], device=mels.device) < lengths[:, None]
        wanted = {number for _, layers in calls for number in layers}
        output = self._model.encoder(mels, attention_mask=is_audio.long(), output_hidden_states=bool(wanted))
        projected = self._model.encoder_projector(output.last_hidden_state)
        self._device.check_finite(projected)
        frames, taps = to_host(projected), {number: to_host(output.hidden_states[number]) for number in wanted}
        counts = (-(-len(mel) // MEL_FRAMES_PER_FRAME) for mel, _ in calls)
        return [
            Encoded(frames[row, :count], {number: taps[number][row, :count] for number in layers}, mel)
            for row, ((mel, layers), count) in enumerate(zip(calls, counts, strict=True))
        ]

    def _predict_all(self, calls: Sequence[tuple[int, Floats]]) -> list[tuple[Floats, Floats]]:
        """A state is the LSTM's hidden rows, then its cell rows."""
        decoder = self._model.decoder
        embedded = decoder.embedding(self._device.integers([[token] for token, _ in calls]))
        before = self._device.floats(np.stack([state for _, state in calls], axis=1)).chunk(2)
        output, after = decoder.lstm(embedded, before)
        predictions, states = to_host(decoder.decoder_projector(output)), to_host(torch.cat(after).transpose(0, 1))
        return list(zip(predictions, states, strict=True))

    def _join_all(self, calls: Sequence[tuple[Floats, Floats]]) -> list[Floats]:
        frames = self._device.floats(np.stack([frame for frame, _ in calls]))
        predictions = self._device.floats(np.concatenate([prediction for _, prediction in calls]))
        return list(to_host(self._model.joint(predictions, frames)))
