"""Running the codec and the language model, a frame at a time."""

import math
import threading
from collections import deque
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from itertools import chain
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
        return [token for tokens, _ in self.follow([audio]) for token in tokens]

    def follow(self, chunks: Iterable[Audio]) -> Iterator[tuple[list[StreamToken], int]]:
        """One unbroken stream: the new tokens after each chunk and after the end, and the time written up to."""
        probabilities: deque[float] = deque(maxlen=1)
        generator = LMGen(
            self._model,
            use_sampling=False,
            on_text_logits_hook=lambda logits: probabilities.append(logits.float().softmax(-1).max().item()),
        )
        lag_ms, is_first = self._prefix_frames * FRAME_MS + self._delay_ms, True
        # torch.compile would need a C++ compiler, or Triton, on the user's machine.
        with self._lock, torch.no_grad(), no_compile(), self._codec.streaming(1), generator.streaming(1):
            for frames in self._frames(chunks):
                numbers, chances = [], []
                for frame in frames:
                    codes = self._codec.encode(frame)
                    if is_first:
                        generator.step(codes)  # moshi puts its start tokens in place of the first codes
                        is_first = False
                    if (step := generator.step(codes)) is not None:
                        numbers.append(int(step[0, 0, 0]))
                        chances.append(probabilities[0])
                tokens = text_tokens(numbers, chances, self._model.existing_text_padding_id, lag_ms)
                lag_ms -= len(numbers) * FRAME_MS
                yield tokens, -lag_ms

    def _frames(self, chunks: Iterable[Audio]) -> Iterator[torch.Tensor]:
        """Frames by batch by channel by samples, with the silence before and after."""
        size = self._codec.frame_size
        resampler = av.AudioResampler(format="flt", layout="mono", rate=self._codec.sample_rate)
        held = np.zeros(self._prefix_frames * size, np.float32)
        for chunk in chain(chunks, [None]):
            parts = resampler.resample(None if chunk is None else _frame_of(chunk))
            held = np.concatenate([held, *(part.to_ndarray()[0] for part in parts)], dtype=np.float32)
            if chunk is None:
                held = np.pad(held, (0, math.ceil((self._delay_ms + TAIL_MS) / FRAME_MS) * size + -len(held) % size))
            whole, held = np.split(held, [len(held) // size * size])
            yield torch.from_numpy(whole).to(self._device).view(len(whole) // size, 1, 1, size)


def _frame_of(audio: Audio) -> av.AudioFrame:
    frame = av.AudioFrame.from_ndarray(np.array(audio[None]), format="flt", layout="mono")
    frame.sample_rate = SAMPLE_RATE_HZ
    return frame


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
