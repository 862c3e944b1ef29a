"""What decoding and timing need to know about a Whisper checkpoint, whatever runs it."""

import hashlib
import json
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np

from wordcue.core.errors import UsageError
from wordcue.text.languages import parse_language

if TYPE_CHECKING:
    from wordcue.backends.whisper.tokens import Vocabulary
    from wordcue.inference.checkpoint import Checkpoint

CONFIG_FILE = "config.json"
FRAME_MS = 20  # of the encoder's output
WINDOW_MS = 30_000
MOST_ALIGNMENT_HEADS = 48  # each costs 3 MB a window


@dataclass(frozen=True, slots=True)
class ModelConfig:
    width: int
    mel_bands: int
    attention_heads: int
    decoder_layers: int
    max_tokens: int
    alignment_heads: Sequence[Sequence[int]]  # (layer, head) of the cross-attention that follows the speech
    suppressed: Sequence[int]  # tokens that are never spoken, such as brackets
    language: str | None  # that a fine-tune was made for
    can_translate: bool
    merges_frames: bool  # of speech in the encoder, on the CPU
    fingerprint: str  # of the encoder's weights


def config_of(checkpoint: "Checkpoint", vocabulary: "Vocabulary") -> ModelConfig:
    config = checkpoint.config
    generation = config | _read_if_there(checkpoint.folder / "generation_config.json")
    return ModelConfig(
        width=config["d_model"],
        mel_bands=config["num_mel_bins"],
        attention_heads=config["decoder_attention_heads"],
        decoder_layers=config["decoder_layers"],
        max_tokens=config["max_target_positions"],
        alignment_heads=_alignment_heads(generation, config["decoder_layers"], config["decoder_attention_heads"]),
        suppressed=[token for token in generation.get("suppress_tokens") or () if 0 <= token < vocabulary.end],
        language=_tuned_language(generation, vocabulary),
        # The cut-down decoders, turbo's and the distilled ones, were trained without the task.
        can_translate=len(vocabulary.languages) > 1 and config["decoder_layers"] >= config["encoder_layers"],
        # Turbo and its like: chosen for their speed, and large enough to bear it.
        merges_frames=config["encoder_layers"] >= 32 > config["decoder_layers"],
        fingerprint=_fingerprint(checkpoint),
    )


def _read_if_there(path: Path) -> dict[str, Any]:
    return dict(json.loads(path.read_bytes())) if path.exists() else {}


def _alignment_heads(generation: dict[str, Any], layers: int, heads: int) -> list[list[int]]:
    """The publisher's choice, or else heads spread over the upper layers. A distilled model may list its teacher's."""
    listed = sorted(generation.get("alignment_heads") or ())
    if listed and all(layer < layers and head < heads for layer, head in listed):
        return listed
    upper = [[layer, head] for layer in range(layers // 2, layers) for head in range(heads)]
    return [upper[index] for index in np.unique(np.linspace(0, len(upper) - 1, MOST_ALIGNMENT_HEADS).astype(int))]


def _tuned_language(generation: dict[str, Any], vocabulary: "Vocabulary") -> str | None:
    """Either way of saying it. English doesn't count: it is what fine-tunes inherit from the publisher's files."""
    forced = {token for _, token in generation.get("forced_decoder_ids") or ()}
    code = next((code for code, token in vocabulary.languages.items() if token in forced), None)
    if isinstance(named := generation.get("language"), str):
        try:
            code = parse_language(named.strip("<|>"))
        except UsageError:
            return None
    return code if code != "en" and code in vocabulary.languages else None


def _fingerprint(checkpoint: "Checkpoint") -> str:
    """The same in 16 and 32 bits, and changed by any fine-tuning of the encoder."""
    layer = f"model.encoder.layers.{checkpoint.config['encoder_layers'] - 1}"
    names = [
        "model.encoder.layer_norm",
        *(f"{layer}.{part}" for part in ("self_attn.q_proj", "self_attn.v_proj", "fc2")),
    ]
    samples = (checkpoint[f"{name}.weight"].ravel()[:8192].astype("<f2").tobytes() for name in names)
    return hashlib.sha256(b"".join(samples)).hexdigest()[:16]
