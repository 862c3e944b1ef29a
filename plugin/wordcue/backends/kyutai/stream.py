"""Running the codec and the language model, a frame at a time."""

import math
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import av
import numpy as np
import torch
from moshi.models.lm import LMGen
from moshi.models.loaders import CheckpointInfo
from moshi.utils.compile import no_compile

from wordcue.backends.kyutai.files import Files
from wordcue.backends.kyutai.tokens import FRAME_MS, StreamToken, text_tokens
from wordcue.core.errors import WordcueError
from wordcue.inference.audio import SAMPLE_RATE_HZ, Audio
from wordcue.inference.devices import DeviceError, first_sentence
from wordcue.inference.runtime import usable_cores

TAIL_MS = 1000  # of silence past the delay, in which the last word is written out


class Stream:
    def __init__(self, files: Files, device: str) -> None:
        self._device = device
        try:
            torch.zeros(1, dtype=torch.bfloat16, device=device)
        except (AssertionError, RuntimeError, TypeError) as error:  # no such build, no such device, no bfloat16
            raise DeviceError(device, first_sentence(error)) from error
        torch.set_num_threads(usable_cores())
        with _loading(files.config):
            info = CheckpointInfo.from_hf_repo(
                "", files.weights, files.codec, files.tokenizer, files.config, files.codec_config
            )
            self._prefix_frames = math.ceil(1000 * info.stt_config.get("audio_silence_prefix_seconds", 0) / FRAME_MS)
            self._delay_ms = round(1000 * info.stt_config["audio_delay_seconds"])
        with _loading(files.tokenizer):
            self.tokenizer = info.get_text_tokenizer()
        with _loading(files.codec, device):
            self._codec = info.get_mimi(self._device)
        with _loading(files.weights, device):
            self._model = info.get_moshi(self._device)
        if (pieces := self.tokenizer.get_piece_size()) < self._model.text_card:
            raise WordcueError(
                f"{files.tokenizer}: has {pieces} pieces, but the model has {self._model.text_card}. "
                "Give the tokenizer that came with the weights."
            )
        self._lock = threading.Lock()  # moshi keeps a stream's state inside the models

    def run(self, audio: Audio) -> list[StreamToken]:
        """The text tokens for `audio`, from a fresh state."""
        numbers: list[int] = []
        probabilities: list[float] = []
        generator = LMGen(
            self._model,
            use_sampling=False,
            on_text_logits_hook=lambda logits: probabilities.append(logits.float().softmax(-1).max().item()),
        )
        # torch.compile would need a C++ compiler, or Triton, on the user's machine.
        with self._lock, torch.no_grad(), no_compile(), self._codec.streaming(1), generator.streaming(1):
            for index, frame in enumerate(self._frames(audio)):
                codes = self._codec.encode(frame)
                if index == 0:
                    generator.step(codes)  # moshi puts its start tokens in place of the first codes
                if (step := generator.step(codes)) is not None:
                    numbers.append(int(step[0, 0, 0]))
        lag_ms = self._prefix_frames * FRAME_MS + self._delay_ms
        return text_tokens(numbers, probabilities[-len(numbers) :], self._model.existing_text_padding_id, lag_ms)

    def _frames(self, audio: Audio) -> torch.Tensor:
        """Frames by batch by channel by samples, with the silence before and after."""
        size = self._codec.frame_size
        samples = _resample(audio, self._codec.sample_rate)
        after = math.ceil((self._delay_ms + TAIL_MS) / FRAME_MS) * size + -len(samples) % size
        padded = np.pad(samples, (self._prefix_frames * size, after))
        return torch.from_numpy(padded).to(self._device).view(-1, 1, 1, size)


def _resample(audio: Audio, rate_hz: int) -> Audio:
    frame = av.AudioFrame.from_ndarray(np.ascontiguousarray(audio[None]), format="flt", layout="mono")
    frame.sample_rate = SAMPLE_RATE_HZ
    resampler = av.AudioResampler(format="flt", layout="mono", rate=rate_hz)
    parts = [part.to_ndarray()[0] for part in (*resampler.resample(frame), *resampler.resample(None))]
    return np.concatenate(parts, dtype=np.float32)


@contextmanager
def _loading(path: Path, device: str = "cpu") -> Iterator[None]:
    try:
        yield
    except Exception as error:  # torch, safetensors and SentencePiece each have their own
        if device != "cpu" and "out of memory" in str(error):
            raise DeviceError(device, first_sentence(error)) from error
        cause = " ".join(str(error).split())[:160]
        raise WordcueError(
            f"{path}: can't be loaded ({cause}). Check that the model's files belong together."
        ) from error
