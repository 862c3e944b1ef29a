"""Score `wordcue render` on published captions that the weights were not fitted to.

    python -m training.breaks.measure SCORER LECTURES_FOLDER FILMS_FOLDER

SCORER is the score-breaks program. Each set is also scored with lines filled until they are full, for comparison.
"""

import json
import subprocess
import sys
import tempfile
import textwrap
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

import click

import wordcue
from training.breaks import corpus
from wordcue.captions import weights
from wordcue.captions.presets import load_preset
from wordcue.core.model import Transcript
from wordcue.core.track import Cue
from wordcue.formats.reading import read_track
from wordcue.formats.transcript_json import read_transcript
from wordcue.pipeline.result import Captions

FILM_LANGUAGES = ("en", "fr", "de", "es", "pt", "it", "ru")


def as_srt(cues: tuple[Cue, ...]) -> str:
    return Captions(Transcript(()), cues, load_preset("default")).text("srt")


def filled(transcript: Transcript) -> str:
    """Two full lines at a time, starting afresh after each sentence."""
    words = iter(transcript.words)
    cues = []
    for sentence in "".join(
        word.text + ("\n" if word.text[-1] in ".?!" else " ") for word in transcript.words
    ).splitlines():
        rows = textwrap.wrap(sentence, 42, break_long_words=False, break_on_hyphens=False)
        lines = [tuple(next(words) for _ in row.split()) for row in rows]
        for pair in (tuple(lines[first : first + 2]) for first in range(0, len(lines), 2)):
            cues.append(Cue(pair[0][0].start_ms, pair[-1][-1].end_ms, pair))
    return as_srt(tuple(cues))


def score(scorer: Path, paths: list[Path], language: str, caption: Callable[[Transcript], str]) -> dict[str, float]:
    with tempfile.TemporaryDirectory() as folder:
        references, words, outputs = (Path(folder, name) for name in ("references", "words", "outputs"))
        references.mkdir()
        outputs.mkdir()
        for path in paths:
            (references / f"{path.stem}.srt").write_text(as_srt(read_track(path).cues), "utf-8")
        subprocess.run([sys.executable, scorer, "words", references, words], check=True)
        for path in words.iterdir():
            transcript = replace(read_transcript(path), language=language)
            (outputs / f"{path.stem}.srt").write_text(caption(transcript), "utf-8")
        figures: dict[str, float] = json.loads(
            subprocess.check_output([sys.executable, scorer, "score", references, outputs])
        )
        return figures


def rendered(transcript: Transcript) -> str:
    return wordcue.render(transcript, verbatim=True).text("srt")  # the scorer takes a new figure for a lost word


@click.command(help=__doc__)
@click.argument("scorer", type=click.Path(exists=True, path_type=Path))
@click.argument("lectures", type=click.Path(exists=True, path_type=Path))
@click.argument("films", type=click.Path(exists=True, path_type=Path))
@click.option("--fold", default=0, help="Which quarter was left out of the fit.")
@click.option("--weights", "folder", type=click.Path(exists=True, path_type=Path), default=weights.FOLDER)
def main(scorer: Path, lectures: Path, films: Path, fold: int, folder: Path) -> None:
    weights.FOLDER = folder
    sets = {("lectures", "en"): corpus.split(lectures, fold)[1]}
    for language in FILM_LANGUAGES:
        sets["films", language] = sorted(films.glob(f"*.{language}.*"))
    for (name, language), paths in sets.items():
        for caption in (rendered, filled):
            print(name, language, len(paths), caption.__name__, json.dumps(score(scorer, paths, language, caption)))


if __name__ == "__main__":
    main()
