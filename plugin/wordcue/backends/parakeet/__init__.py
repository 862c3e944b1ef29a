"""NVIDIA's Parakeet TDT: the fast path, for 25 European languages."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from typing import Protocol

from wordcue.backends.parakeet.alphabets import barred_tokens, slipped_from
from wordcue.backends.parakeet.config import FRAME_MS, MARGIN_MS, MAX_WINDOW_MS
from wordcue.backends.parakeet.decoding import NO_TOKENS, Decoder, Emission, Tokens, spell
from wordcue.backends.parakeet.edges import is_cut_off, with_margins, without_margins
from wordcue.backends.parakeet.network import Encoded, OnnxNetwork
from wordcue.backends.parakeet.scoring import JointLayer, TokenScorer
from wordcue.backends.parakeet.text_language import LANGUAGES, read_language
from wordcue.backends.protocol import FrameEvidence, Heard, Hints, Layers, Setup
from wordcue.core.errors import UsageError
from wordcue.core.model import Word
from wordcue.inference.audio import SAMPLES_PER_MS, Audio, Floats
from wordcue.inference.devices import load_on
from wordcue.inference.download import changed_weights_notices
from wordcue.inference.once import Once
from wordcue.text.languages import language_name
from wordcue.timing.boundaries import Refiner, load_refiner
from wordcue.timing.order import in_order

DEFAULT_MODEL = "nvidia/parakeet-tdt-0.6b-v3"


class Network(Decoder, Protocol):
    @property
    def parallel_windows(self) -> int: ...

    def encode(self, audio: Audio, layers: Sequence[int] = ()) -> Encoded: ...

    def lower_layers(self, audio: Audio) -> dict[int, Floats]: ...

    def decode(self, frames: Floats, barred: Tokens = NO_TOKENS) -> list[Emission]: ...


@dataclass(frozen=True, slots=True)
class Draft:
    """Parakeet's own words and rough times, before a script or the boundary head has touched them."""

    words: Sequence[Word]
    audio: Audio
    layers: Layers | None  # None if there was nothing to hear
    frames: Floats | None = None  # the encoder's output


def _load(model: str, setup: Setup) -> tuple[Network, Refiner, tuple[str, ...]]:
    def on_gpu(device: str) -> Network:
        from wordcue.backends.parakeet.torch_network import TorchNetwork

        return TorchNetwork(model, device, setup.on_progress)

    network, notices = load_on(setup.device, on_gpu, lambda: OnnxNetwork(model, setup.on_progress))
    refiner = load_refiner(network.config.fingerprint)
    return network, refiner, notices if refiner.layers else (*notices, *changed_weights_notices(model))


class ParakeetBackend:
    max_window_ms = MAX_WINDOW_MS
    min_window_ms = 12_000

    def __init__(self, setup: Setup) -> None:
        if setup.options:
            raise UsageError(f"Parakeet has no option '{min(setup.options)}'. Leave it out, or leave out --backend.")
        model = setup.model or DEFAULT_MODEL
        self._is_default = model == DEFAULT_MODEL
        self._load = Once(partial(_load, model, setup))  # not before `check`, so that a refusal downloads nothing

    @property
    def _network(self) -> Network:
        return self._load()[0]

    @property
    def _refiner(self) -> Refiner:
        return self._load()[1]

    @property
    def _notices(self) -> tuple[str, ...]:
        return self._load()[2]

    @property
    def parallel_windows(self) -> int:
        return self._network.parallel_windows

    def check(self, hints: Hints) -> None:
        if hints.translate:
            raise UsageError("Parakeet can't translate. Use --backend whisper.")
        if self._is_default and hints.language and hints.language not in LANGUAGES:
            raise UsageError(f"Parakeet doesn't know {language_name(hints.language)}. Use --backend whisper.")
        self._load()

    def recognise(self, audio: Audio, hints: Hints) -> Heard:
        return self.finish(self.draft(audio, hints), hints)

    def draft(self, audio: Audio, hints: Hints) -> Draft:
        if len(audio) < FRAME_MS * SAMPLES_PER_MS or not audio.any():
            return Draft((), audio, None)
        has_margins = is_cut_off(audio)
        encoded = self._network.encode(with_margins(audio) if has_margins else audio, self._refiner.layers)
        words = self._decode(encoded, hints.language, hints.glossary)
        if not hints.language and (language := slipped_from(words)):
            words = self._decode(encoded, language, hints.glossary)
        fingerprint = self._network.config.fingerprint
        if not has_margins:
            return Draft(words, audio, Layers(fingerprint, encoded.layers), encoded.frames)
        inside = slice(MARGIN_MS // FRAME_MS, -MARGIN_MS // FRAME_MS)
        layers = {number: layer[inside] for number, layer in encoded.layers.items()}
        words = without_margins(words, len(audio) // SAMPLES_PER_MS)
        return Draft(words, audio, Layers(fingerprint, layers), encoded.frames[inside])

    def scorer(self, words: Sequence[Word], hints: Hints) -> TokenScorer:
        return TokenScorer(self._network, Once(partial(JointLayer, self._network)), words)

    def lower_layers(self, audio: Audio) -> Layers:
        """For speech that another backend writes."""
        return Layers(self._network.config.fingerprint, self._network.lower_layers(audio))

    def finish(self, draft: Draft, hints: Hints) -> Heard:
        if draft.layers is None or draft.frames is None:
            return Heard((), notices=self._notices)
        words = hints.respell(draft.words) if hints.respell else draft.words
        layers = draft.layers.by_number
        evidence = FrameEvidence(
            TokenScorer.source, FRAME_MS, draft.frames, draft.layers.fingerprint, (*layers.items(),)
        )
        language = hints.language or read_language(draft.words).language
        if hints.forced:  # these words are only a guide
            rough = tuple(in_order(words, len(draft.audio) // SAMPLES_PER_MS))
            return Heard(rough, language, notices=self._notices, evidence=evidence)
        timed = self._refiner.refine(draft.audio, words, layers)
        flawed = [f"Parakeet lacks a character of '{w.text}'. Check it." for w in draft.words if not w.confidence]
        return Heard(timed, language, notices=(*self._notices, *flawed), layers=draft.layers, evidence=evidence)

    def _decode(self, encoded: Encoded, language: str | None, glossary: Sequence[str]) -> list[Word]:
        barred = barred_tokens(self._network.config.pieces, language) if language in LANGUAGES else NO_TOKENS
        tokens = self._network.decode(encoded.frames, barred)
        if glossary:
            from wordcue.backends.parakeet.biasing import with_terms

            tokens = with_terms(glossary, self._network, encoded.frames, tokens)
        return spell(tokens)
