"""Whisper on a GPU: transformers' modules, with the windows of many threads in each batch."""

import copy
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import torch
from torch.nn.functional import gelu, pad
from transformers import EncoderDecoderCache, WhisperForConditionalGeneration

from wordcue.backends.whisper.config import config_of
from wordcue.backends.whisper.features import log_mel
from wordcue.backends.whisper.network import Step
from wordcue.backends.whisper.tokens import Vocabulary
from wordcue.core.progress import OnProgress, ignore_progress
from wordcue.inference.audio import Floats
from wordcue.inference.torch_runtime import Device, open_checkpoint, to_host

MOST_WINDOWS = 32
CACHE_BYTES = 2**30  # for all windows in hand: a smaller batch frees none of it
ENCODER_BATCH = 8


@dataclass(slots=True)
class TorchEncoded:
    """Both caches stay on the device, as (layers, keys or values, heads, time, width of a head)."""

    network: "TorchNetwork"
    features: Floats
    audio_cache: torch.Tensor
    text_cache: torch.Tensor

    def step(self, tokens: Sequence[int], position: int) -> Step:
        return self.network.step(_Feed(self, tokens, position))


class _Feed(NamedTuple):
    window: TorchEncoded
    tokens: Sequence[int]
    position: int


class TorchNetwork:
    def __init__(self, model: str, device: str, on_progress: OnProgress = ignore_progress) -> None:
        self._device = Device(device)
        checkpoint = open_checkpoint(model, "whisper", on_progress)
        self.vocabulary = Vocabulary(checkpoint.folder)
        self.config = config_of(checkpoint, self.vocabulary)
        self._model = self._device.load(WhisperForConditionalGeneration, checkpoint.folder)
        self._encoder, self._decoder = self._model.model.encoder, self._model.model.decoder
        # Only unfused attention gives its weights. The encoder keeps the fused kind.
        unfused = copy.deepcopy(self._model.config)
        unfused._attn_implementation = "eager"
        for module in self._decoder.modules():
            if hasattr(module, "config"):
                module.config = unfused
        window_bytes = 2 * self.config.decoder_layers * self._encoder.embed_positions.weight.nbytes
        self.parallel_windows = min(max(CACHE_BYTES // window_bytes, 1), MOST_WINDOWS)
        self._encode = self._device.batcher(self._encode_all, len, limit=ENCODER_BATCH, pads=False)
        self.step = self._device.batcher(self._step_all, lambda feed: len(feed.tokens), limit=MOST_WINDOWS, pads=False)
        if device != "cpu":  # a GPU that can't hold one window must fail now, while the CPU can still take over
            self.encode(log_mel(np.zeros(1, np.float32), self.config.mel_bands)).step([self.vocabulary.start], 0)

    def encode(self, mel: Floats, frames: int | None = None) -> TorchEncoded:
        return self._encode(mel)

    def _encode_all(self, mels: Sequence[Floats]) -> list[TorchEncoded]:
        # The encoder's own `forward` takes nothing shorter than 30 s.
        encoder = self._encoder
        hidden = gelu(encoder.conv2(gelu(encoder.conv1(self._device.floats(np.stack(mels)).mT)))).mT
        hidden = hidden + encoder.embed_positions.weight[: hidden.shape[1]]
        for layer in encoder.layers:
            hidden = layer(hidden, None)
        hidden = encoder.layer_norm(hidden)
        self._device.check_finite(hidden)
        caches = map(self._audio_cache, hidden)
        return [
            TorchEncoded(self, features, cache, cache[..., :0, :])
            for features, cache in zip(to_host(hidden), caches, strict=True)
        ]

    def _audio_cache(self, features: torch.Tensor) -> torch.Tensor:
        attentions = [layer.encoder_attn for layer in self._decoder.layers]
        cache = torch.stack([torch.stack([each.k_proj(features), each.v_proj(features)]) for each in attentions])
        return cache.unflatten(-1, (self.config.attention_heads, -1)).transpose(2, 3).contiguous()  # type: ignore[no-untyped-call,no-any-return]

    def _step_all(self, feeds: Sequence[_Feed]) -> list[Step]:
        steps: dict[int, tuple[Step, torch.Tensor]] = {}
        for frames in {len(feed.window.features) for feed in feeds}:
            rows = [row for row, feed in enumerate(feeds) if len(feed.window.features) == frames]
            steps.update(zip(rows, self._step_alike([feeds[row] for row in rows]), strict=True))
        # Last of all, as a batch that runs out of memory is fed again.
        for row, feed in enumerate(feeds):
            feed.window.text_cache = steps[row][1]
        return [steps[row][0] for row in range(len(feeds))]

    def _step_alike(self, feeds: Sequence[_Feed]) -> list[tuple[Step, torch.Tensor]]:
        """Windows are at different points in their text, so each one's cache is padded in front."""
        longest, count = max(feed.position for feed in feeds), len(feeds[0].tokens)
        paddings = [longest - feed.position for feed in feeds]
        pasts = (feed.window.text_cache[..., : feed.position, :] for feed in feeds)
        text = torch.stack([pad(past, (0, 0, n, 0)) for past, n in zip(pasts, paddings, strict=True)], dim=2)
        audio = torch.stack([feed.window.audio_cache for feed in feeds], dim=2)
        cache = EncoderDecoderCache([(*own, *cross) for own, cross in zip(text, audio, strict=True)])
        positions = torch.arange(longest + count, device=text.device) - self._device.integers(paddings)[:, None]
        output = self._decoder(
            self._device.integers([list(feed.tokens) for feed in feeds]),
            (positions >= 0).long(),
            audio.new_empty(len(feeds), 0, self.config.width),  # never read: the cache holds all that it gives
            cache,
            position_ids=positions[:, longest:],
            use_cache=True,
            output_attentions=True,
        )
        logits = to_host(self._model.proj_out(output.last_hidden_state))
        heads = [output.cross_attentions[layer][:, head] for layer, head in self.config.alignment_heads]
        attention = to_host(torch.stack(heads, dim=2))
        grown = torch.stack([torch.stack([layer.keys, layer.values]) for layer in cache.self_attention_cache.layers])  # type: ignore
        return [
            (Step(logits[row], attention[row]), grown[:, :, row, :, padding:].clone())
            for row, padding in enumerate(paddings)
        ]
