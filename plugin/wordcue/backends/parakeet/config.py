"""What decoding and timing need to know about a Parakeet model, whatever runs it."""

from collections.abc import Sequence
from dataclasses import dataclass

CONFIG_FILE = "shape.json"
MEL_FRAMES_PER_FRAME = 8
FRAME_MS = 10 * MEL_FRAMES_PER_FRAME
MAX_WINDOW_MS = 30_000  # past this it starts to skip whole sentences
MARGIN_MS = 6 * FRAME_MS  # added at each end of speech that is cut off
MAX_FRAMES = (MAX_WINDOW_MS + 2 * MARGIN_MS) // FRAME_MS + 1
TAPPED_LAYERS = (4, 6, 8)  # counted from 1: where linear probes find phones and boundaries best


@dataclass(frozen=True, slots=True)
class ModelConfig:
    pieces: Sequence[str]  # SentencePiece's, by token; the blank comes after the last
    durations: Sequence[int]  # in frames
    mel_bands: int
    layer_count: int
    state_shape: Sequence[int]
    fingerprint: str  # of the encoder's weights

    @property
    def blank(self) -> int:
        return len(self.pieces)
