"""Fitting a character head to a checkpoint. The encoder stays as it is."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from importlib.util import find_spec
from pathlib import Path

from wordcue.backends.protocol import Setup
from wordcue.backends.whisper.backend import DEFAULT_MODEL, load_network
from wordcue.backends.whisper.config import FRAME_MS, ModelConfig
from wordcue.backends.whisper.head import BLANK, SPACE, Alphabet, Head, letters_in
from wordcue.backends.whisper.head_files import write_head
from wordcue.core.errors import MissingExtraError, WordcueError
from wordcue.core.files import check_writable
from wordcue.core.progress import OnProgress, ignore_progress
from wordcue.pipeline.head_training.calibrating import calibrate
from wordcue.pipeline.head_training.examples import Example, encode_clips
from wordcue.pipeline.head_training.folder import find_recordings, read_clips
from wordcue.pipeline.transcriber import Transcriber
from wordcue.text.languages import parse_language
from wordcue.timing.ctc import Calibration

FEWEST_LETTER_USES, MOST_LETTERS = 3, 4000  # a rarer letter is aligned as a wildcard
LEAST_SPEECH_MS = 20_000
MOST_SPEECH_HOURS = 10  # the encoder's output is held in memory: 460 MB an hour for the large models
CALIBRATION_EXAMPLES = 100


def train_head(
    folder: Path,
    output: Path,
    setup: Setup,
    *,
    language: str | None = None,
    epochs: int | None = None,
    force: bool = False,
    encoding: str | None = None,
) -> Head:
    """Fit a head for `setup.model` to the recordings in `folder`, and write it to `output`."""
    if not find_spec("torch"):
        raise MissingExtraError("Training a head", "torch")
    language = parse_language(language) if language else None
    recordings = find_recordings(folder)
    check_writable(output, force=force)
    model = setup.model or DEFAULT_MODEL
    network, _ = load_network(model, setup)
    clips = read_clips(recordings, Transcriber("whisper", model, setup.device), language, setup.on_progress, encoding)
    examples, speech_ms = [], 0
    for example in encode_clips(network, clips):
        examples.append(example)
        speech_ms += len(example.features) * FRAME_MS
        if speech_ms > MOST_SPEECH_HOURS * 3_600_000:
            raise WordcueError(f"{folder}: has over {MOST_SPEECH_HOURS} hours of speech. One or two are plenty.")
    if speech_ms < LEAST_SPEECH_MS:
        raise WordcueError(f"{folder}: has only {speech_ms // 1000} s of speech. Give it twenty minutes or more.")
    head = fit_head(examples, _alphabet_of(examples), model, network.config, epochs, setup.on_progress)
    write_head(head, output, force=force)
    return head


def fit_head(
    examples: Sequence[Example],
    alphabet: Alphabet,
    model: str,
    config: ModelConfig,
    epochs: int | None = None,
    on_progress: OnProgress = ignore_progress,
) -> Head:
    from wordcue.pipeline.head_training.training import train

    name = Path(model).resolve().name if Path(model).is_dir() else model  # a head that is passed on shows no paths
    head = Head(train(examples, alphabet, epochs, on_progress), alphabet, Calibration(), name, config.fingerprint)
    return replace(head, calibration=calibrate(head, examples[:: 1 + len(examples) // CALIBRATION_EXAMPLES]))


def _alphabet_of(examples: Sequence[Example]) -> Alphabet:
    uses = Counter(letter for each in examples for word in each.words for letter in letters_in(word.text))
    letters = sorted(letter for letter, count in uses.most_common(MOST_LETTERS) if count >= FEWEST_LETTER_USES)
    return Alphabet((BLANK, SPACE, *letters))
