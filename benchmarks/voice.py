"""Speech that Silero VAD and the detector of training/voice miss, and other sound that each takes for a voice.

    python -m benchmarks.voice SHARED [--also NAME=FOLDER]...

Speech is where a reference has a word or a turn; in a clean clip without one, where it is within 15 dB of its loudest.
"Missed" frames are rated under 0.5. "Lost" ones are also left out of the windows, so that no backend hears them.
"""

from collections.abc import Callable, Iterable, Iterator
from functools import cache
from pathlib import Path

import click
import numpy as np

from benchmarks.measure import NOT_MEDIA
from training.boundary.augmenting import mix
from wordcue.inference.audio import Audio, Floats
from wordcue.inference.detector import rate_frames
from wordcue.inference.vad import FRAME_MS, FRAME_SAMPLES, VOICED, voice_probabilities
from wordcue.media.audio import read_audio
from wordcue.media.level import even_out
from wordcue.media.source import Source
from wordcue.speech.windows import near_speech

MOST_CLIPS = 60  # of one folder
COLLAR_FRAMES = 8  # this near to speech, a voiced frame is no fault
DETECTORS: dict[str, Callable[[Audio], Floats]] = {
    "Silero": voice_probabilities,
    "ours": lambda audio: np.concatenate([rated.voice for rated in rate_frames([audio])]),
}

Clip = tuple[Audio, np.ndarray]  # and which of its frames are speech


def recordings(folder: Path, pattern: str = "*") -> list[Path]:
    paths = [path for path in sorted(folder.rglob(pattern)) if path.is_file() and path.suffix not in NOT_MEDIA]
    return paths[:: -(-len(paths) // MOST_CLIPS)]


@cache
def decoded(path: Path) -> Audio:
    audio = np.concatenate(list(read_audio(Source.of(path))))
    return audio[: len(audio) // FRAME_SAMPLES * FRAME_SAMPLES]


def labelled(path: Path) -> Clip:
    audio = decoded(path)
    levels = audio.reshape(-1, FRAME_SAMPLES).std(axis=1)
    tables = [table for kind in ("words", "speakers") if (table := path.with_suffix(f".{kind}.tsv")).exists()]
    if not tables:
        return audio, levels > levels.max() * 10 ** (-15 / 20)
    is_speech = np.zeros(len(levels), bool)
    for row in tables[0].read_text("utf-8").splitlines():
        start, end = (round(float(time_s) * 1000 / FRAME_MS) for time_s in row.split("\t")[:2])
        is_speech[start:end] = True
    return audio, is_speech


def conditions(shared: Path, others: Iterable[str]) -> Iterator[tuple[str, list[Clip]]]:
    def clips(name: str, pattern: str = "*") -> list[Clip]:
        return [labelled(path) for path in recordings(shared / "speech" / name, pattern)]

    def levelled(found: Iterable[Clip]) -> list[Clip]:
        return [(np.concatenate(list(even_out([audio]))), is_speech) for audio, is_speech in found]

    def over(pattern: str) -> list[Clip]:
        beds = [decoded(path) for path in recordings(shared / "speech/nonspeech", pattern)]
        return levelled(
            (mix(a, np.resize(beds[n % len(beds)][n * 4000 :], len(a)), 0), s) for n, (a, s) in enumerate(read)
        )

    def voiceless(folder: str) -> list[Clip]:
        return levelled((a, np.zeros_like(s)) for a, s in map(labelled, recordings(shared / folder)))

    read = clips("timit")
    yield "clean", levelled(read)
    yield "quiet, 40 dB down", [(audio / 100, is_speech) for audio, is_speech in levelled(read)]
    yield "noise at 0 dB", over("[!m]*")
    yield "music at 0 dB", over("music*")
    yield "distant", levelled(clips("meetings"))
    yield "overlapping", levelled(clips("conversations", "ami*"))
    yield "telephone", levelled(clips("conversations", "call*"))
    foreign = ("fleurs-de", "fleurs-es", "fleurs-fr", "fleurs-pt", "indicvoices-hi", "japanese", "mandarin")
    yield "foreign", levelled(clip for name in foreign for clip in clips(name))
    for name, _, folder in (other.partition("=") for other in others):
        yield name, levelled(map(labelled, recordings(Path(folder))))
    yield "songs", levelled(clips("songs") + clips("song-es"))
    yield "nonspeech", voiceless("speech/nonspeech")
    yield "sounds", voiceless("sounds/measuring")


def figures(clips: list[Clip], rate: Callable[[Audio], Floats]) -> str:
    missed, lost, false = [], [], []
    for audio, is_speech in clips:
        voice = rate(audio)
        kept = np.concatenate([frames["number"] for frames in near_speech([(audio.reshape(len(voice), -1), voice)])])
        is_near = np.convolve(is_speech, np.ones(2 * COLLAR_FRAMES + 1))[COLLAR_FRAMES:-COLLAR_FRAMES] > 0
        missed += list(voice[is_speech] <= VOICED)
        lost += list(~np.isin(np.flatnonzero(is_speech), kept))
        false += list(voice[~is_near] > VOICED)
    shares = {"missed": missed, "lost": lost, "false": false}
    return ", ".join(f"{name} {np.mean(marks):5.1%}" for name, marks in shares.items() if marks)


@click.command(help=__doc__)
@click.argument("shared", type=click.Path(exists=True, path_type=Path))
@click.option("--also", "others", multiple=True, metavar="NAME=FOLDER", help="More clean clips of speech.")
def main(shared: Path, others: list[str]) -> None:
    for condition, clips in conditions(shared, others):
        click.echo(
            f"{condition:18}" + " | ".join(f"{name}: {figures(clips, rate)}" for name, rate in DETECTORS.items())
        )


if __name__ == "__main__":
    main()
