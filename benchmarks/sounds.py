"""How many tags are right, with each labelled sound spliced between two sentences.

    python -m benchmarks.sounds SENTENCES SOUNDS...

SENTENCES is a folder of speech with timed words, such as speech/timit. A sound's file name says what it is.
"""

import re
import tempfile
from pathlib import Path

import click
import numpy as np
import soundfile

import wordcue
from benchmarks.voice import decoded, recordings
from wordcue.inference.audio import SAMPLE_RATE_HZ, SAMPLES_PER_MS, Audio

OPENING_WORDS = 11  # the sentence with which each speaker of TIMIT begins
PAUSE_MS, LONGEST_SOUND_MS = 400, 12_000
# The file names for which each tag is right. Any other tag is wrong.
RIGHT = {
    "music": "music|cinematic|jazz|piano",
    "applause": "applause|cheering|clap",
    "cheering": "applause|cheering",
    "laughter": "laugh",
    "barking": "dog",
    "crying": "cry",
    "screaming": "scream",
    "coughing": "cough",
    "snoring": "snoring",
    "birdsong": "bird",
    "knocking": "knock",
    "bell": "bell",
    "horn": "horn",
    "gunfire": "^ar-|pistol|shotgun",
    "explosion": "explosion",
    "thunder": "thunder",
    "shattering": "glass",
    "typing": "typing",
}


def _opening(clip: Path) -> Audio:
    rows = clip.with_suffix(".words.tsv").read_text("utf-8").splitlines()
    return decoded(clip)[: int(float(rows[OPENING_WORDS - 1].split("\t")[1]) * SAMPLE_RATE_HZ)]


@click.command(help=__doc__)
@click.argument("sentences", type=click.Path(exists=True, path_type=Path))
@click.argument("folders", nargs=-1, required=True, type=click.Path(exists=True, path_type=Path))
def main(sentences: Path, folders: list[Path]) -> None:
    spoken, clips = recordings(sentences), [path for folder in folders for path in recordings(folder)]
    parts, spans_ms = [], []
    for number, path in enumerate([*clips, None]):
        sentence = _opening(spoken[number % len(spoken)])
        parts.append(sentence * (0.5 / np.abs(sentence).max()))
        if path:
            start_ms = sum(map(len, parts)) // SAMPLES_PER_MS
            parts.append(np.pad(decoded(path)[: LONGEST_SOUND_MS * SAMPLES_PER_MS], PAUSE_MS * SAMPLES_PER_MS))
            spans_ms.append((start_ms, start_ms + len(parts[-1]) // SAMPLES_PER_MS))
    with tempfile.TemporaryDirectory() as scratch:
        soundfile.write(programme := Path(scratch) / "programme.wav", np.concatenate(parts), SAMPLE_RATE_HZ, "FLOAT")
        captions = wordcue.caption(programme, language="en", sounds=True)
    tags = [cue for cue in captions.cues if cue.kind != "speech"]
    right = tagged = stray = 0
    for path, (start_ms, end_ms) in zip(clips, spans_ms, strict=True):
        found = [cue.text.strip("[]") for cue in tags if start_ms <= (cue.start_ms + cue.end_ms) // 2 < end_ms]
        marks = [bool(re.search(RIGHT.get(label, "$^"), path.stem.lower())) for label in found]
        words = [word.text for word in captions.transcript.words if start_ms < word.middle_ms < end_ms]
        right, tagged, stray = right + sum(marks), tagged + any(marks), stray + len(words)
        click.echo(f"{path.stem:20} {' '.join(found)}{'' if all(marks) else ' (wrong)'} {' '.join(words)}")
    click.echo(f"{right} of {len(tags)} tags are right; {tagged} of {len(clips)} sounds have one; {stray} stray words")


if __name__ == "__main__":
    main()
