"""Sets how likely each label must be before it is a tag, from how likely Whisper finds it for the wrong sounds.

    python -m training.sounds SHARED/sounds/training

The folder holds a folder of clips for each kind of sound.
"""

import json
import sys
from collections import defaultdict
from collections.abc import Iterable, Iterator
from pathlib import Path

import numpy as np

from wordcue.backends.whisper.onnx_network import OnnxNetwork
from wordcue.media.audio import read_audio
from wordcue.media.source import Source
from wordcue.speech.sounds.events import contour_of
from wordcue.speech.sounds.labels import DESCRIPTIONS, OTHER
from wordcue.speech.sounds.naming import NAMING_MODEL
from wordcue.speech.sounds.tagging import THRESHOLDS_FILE, Guess, guesses

RIGHT = {"baby-cry": "crying", "dog-bark": "barking", "rooster": "birdsong"}
LEAST = 0.2  # for a label that none of these clips happens to be mistaken for
LEAST_FOR_MUSIC = 0.1  # which the voice detector must hear as well
MOST_WRONG = 0.0025  # the share of clips that may be given any one label wrongly
PAUSE_SAMPLES = 24_000  # around each clip, so that it stands out as it would between two speeches


def guessed(folder: Path) -> Iterator[tuple[str, Guess]]:
    network = OnnxNetwork(NAMING_MODEL)
    for path in sorted(folder.glob("*/*.opus")):
        audio = [np.pad(np.concatenate(list(read_audio(Source.of(path)))), PAUSE_SAMPLES)]
        found = [guess for _, guess in guesses(lambda: network, audio, contour_of(audio), ())]
        yield path.parent.name, max(found, key=lambda guess: guess.probability, default=Guess(OTHER, 0))


def thresholds(clips: Iterable[tuple[str, Guess]]) -> dict[str, float]:
    clips, wrong = list(clips), defaultdict(list)
    for kind, (label, probability) in clips:
        if label != RIGHT.get(kind):
            wrong[label].append(probability)
    allowed = round(MOST_WRONG * len(clips))
    least = dict.fromkeys(DESCRIPTIONS, LEAST) | {"music": LEAST_FOR_MUSIC}
    refused = {label: max(sorted(wrong[label], reverse=True)[allowed:], default=0) for label in least}
    return {label: round(max(least[label], refused[label] + 0.01), 2) for label in least}


if __name__ == "__main__":
    THRESHOLDS_FILE.write_text(json.dumps(thresholds(guessed(Path(sys.argv[1]))), indent=1) + "\n")
