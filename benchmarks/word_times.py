"""Boundary error of Parakeet's own times and of both boundary heads, and what the heads cost.

    python -m benchmarks.word_times SPEECH_FOLDER [SET]...

Needs eSpeak NG and ffmpeg. All three are scored on one pass of the recogniser over the pipeline's own windows.
"""

import subprocess
import tempfile
import time
from collections import Counter, defaultdict
from collections.abc import Iterator
from pathlib import Path

import click
import numpy as np
import soundfile

from benchmarks.scoring import Score
from training.boundary import espeak
from training.boundary.augmenting import mix
from training.boundary.corpus import read
from wordcue import Source
from wordcue.backends.parakeet import DEFAULT_MODEL
from wordcue.backends.parakeet.config import MAX_WINDOW_MS
from wordcue.backends.parakeet.decoding import decode, spell
from wordcue.backends.parakeet.network import OnnxNetwork
from wordcue.inference.audio import SAMPLE_RATE_HZ, SAMPLES_PER_MS
from wordcue.media.audio import read_audio
from wordcue.media.level import even_out
from wordcue.speech.windows import speech_windows
from wordcue.timing.boundaries import load_refiner
from wordcue.timing.order import in_order

SETS = ("timit", "music", "telephone", "ljspeech", "de", "fr", "es", "song-es")
VOICES = ("klatt", "klatt2", "klatt3")  # a synthesiser that the heads never heard
MUSIC_BELOW_DB = 10

Clips = Iterator[tuple[Path, Path]]  # the media and its table of word times


def recorded(folder: Path) -> Clips:
    for path in sorted(folder.iterdir()):
        if path.suffix in (".flac", ".mp3"):
            yield path, path.with_suffix(".words.tsv")


def with_music(speech: Path, out: Path) -> Clips:
    music = read(speech / "nonspeech" / "music-jazz.ogg")
    for number, (path, table) in enumerate(recorded(speech / "timit")):
        audio = read(path)
        excerpt = music.take(np.arange(len(audio)) + number * 5 * SAMPLE_RATE_HZ, mode="wrap")
        soundfile.write(mixed := out / f"{path.stem}.wav", mix(audio, excerpt, MUSIC_BELOW_DB), SAMPLE_RATE_HZ, "FLOAT")
        yield mixed, table


def by_telephone(speech: Path, out: Path) -> Clips:
    for path, table in recorded(speech / "timit"):
        narrow = out / f"{path.stem}.wav"
        subprocess.run(["ffmpeg", "-v", "error", "-i", path, "-ar", "8000", "-c:a", "pcm_mulaw", narrow], check=True)
        yield narrow, table


def synthesised(language: str, speech: Path, out: Path) -> Clips:
    for number, path in enumerate(sorted((speech / f"fleurs-{language}").glob("*.txt"))):
        if clip := espeak.speak(path.read_text("utf-8"), f"{language}+{VOICES[number % len(VOICES)]}"):
            media, table = out / f"{path.stem}.wav", out / f"{path.stem}.tsv"
            soundfile.write(media, clip.audio, SAMPLE_RATE_HZ, "FLOAT")
            rows = [f"{word.start_ms / 1000}\t{word.end_ms / 1000}\t{word.text}\n" for word in clip.words]
            table.write_text("".join(rows), "utf-8")
            yield media, table


def clips_of(name: str, speech: Path, out: Path) -> Clips:
    if made := {"music": with_music, "telephone": by_telephone}.get(name):
        return made(speech, out)
    return recorded(speech / name) if (speech / name).is_dir() else synthesised(name, speech, out)


def timed_words(network: OnnxNetwork, media: Path, cost_s: Counter) -> dict[str, list[dict]]:
    """The words as each method times them. Processor time is added to `cost_s`."""
    heads = {"audio head": load_refiner(), "encoder head": load_refiner(network.config.fingerprint)}
    found = defaultdict(list)
    for window in speech_windows(even_out(read_audio(Source(media))), MAX_WINDOW_MS):
        audio, started_s = window.audio, time.process_time()
        encoded = network.encode(audio, heads["encoder head"].layers)
        results = {"own times": in_order(spell(decode(network, encoded.frames)), len(audio) // SAMPLES_PER_MS)}
        cost_s["own times"] += time.process_time() - started_s
        for name, head in heads.items():
            started_s = time.process_time()
            results[name] = list(head.refine(audio, results["own times"], encoded.layers))
            cost_s[name] += time.process_time() - started_s
        for name, words in results.items():
            kept = [word for word in window.place(words) if word.start_ms < window.hand_over_ms]
            found[name] += [{"text": w.text, "start": w.start_ms / 1000, "end": w.end_ms / 1000} for w in kept]
    return found


@click.command(help=__doc__)
@click.argument("speech", type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.argument("sets", nargs=-1, type=click.Choice(SETS))
def main(speech: Path, sets: tuple[str, ...]) -> None:
    network, cost_s = OnnxNetwork(DEFAULT_MODEL), Counter()
    for name in sets or SETS:
        scores = defaultdict(Score)
        with tempfile.TemporaryDirectory() as out:
            for media, table in clips_of(name, speech, Path(out)):
                for method, words in timed_words(network, media, cost_s).items():
                    scores[method].add_times(table, words)
        for method, score in scores.items():
            figures = [f"{label} {value}" for label, value in score.figures().items() if label != "errors"]
            click.echo(f"{name}, {method}: {len(score.boundary_errors_ms) // 2} words, {', '.join(figures)}")
    recognising_s = cost_s.pop("own times")
    for method, spent_s in cost_s.items():
        click.echo(f"{method}: {spent_s / recognising_s:.1%} of the recogniser's processor time")


if __name__ == "__main__":
    main()
