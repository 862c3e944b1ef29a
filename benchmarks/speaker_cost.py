"""The share of a job's processor time that goes on speakers, and the clustering's time and memory over many hours.

python -m benchmarks.speaker_cost MEDIA
"""

import time
import tracemalloc
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from typing import Any

import click

import wordcue
from wordcue.media import audio
from wordcue.speech import repair
from wordcue.speech.speakers.diarizer import Diarizer

HOUR_MS = 3_600_000


def timed(call: Callable[..., Any], calls: list[tuple[float, tuple[Any, ...]]]) -> Callable[..., Any]:
    def run(*args: Any) -> Any:
        started_s = time.thread_time()
        result = call(*args)
        calls.append((time.thread_time() - started_s, args))
        return result

    return run


def decoding_s(media: Path, on_levels: Callable[[Any], None] | None) -> float:
    started_s = time.process_time()
    for _ in audio.read_audio(wordcue.Source(media), on_levels=on_levels):
        pass
    return time.process_time() - started_s


def cluster(windows: list[tuple[Any, ...]], duration_ms: int, hours: int) -> float:
    """Seconds for the recording's windows, over and over."""
    diarizer, calls = Diarizer(), []
    for shift_ms in range(0, hours * HOUR_MS, duration_ms):
        for _, words, embeddings in windows:
            moved = [replace(w, start_ms=w.start_ms + shift_ms, end_ms=w.end_ms + shift_ms) for w in words]
            timed(diarizer.add, calls)(moved, embeddings)
            calls[-1] = calls[-1][0], ()
    timed(diarizer.people, calls)(moved)
    return sum(spent_s for spent_s, _ in calls)


@click.command(help=__doc__)
@click.argument("media", type=click.Path(exists=True, dir_okay=False, path_type=Path))
def main(media: Path) -> None:
    added, others, add = [], [], Diarizer.add
    repair.embed, Diarizer.people = timed(repair.embed, others), timed(Diarizer.people, others)
    Diarizer.add = timed(add, added)
    transcript = wordcue.Transcriber().transcribe(media, cache=False)
    whole_s, Diarizer.add = time.process_time(), add
    levels_s = decoding_s(media, lambda _: None) - decoding_s(media, None)
    voices_s = sum(spent_s for spent_s, _ in added + others)
    click.echo(f"of {whole_s:.1f} s: voices {voices_s / whole_s:.2%}, channels' levels {levels_s / whole_s:.2%}")
    windows = [args for _, args in added]
    for hours in (1, 10):
        click.echo(f"clustering {hours} h: {cluster(windows, transcript.duration_ms, hours):.2f} s")
    tracemalloc.start()
    cluster(windows, transcript.duration_ms, 10)
    click.echo(f"peak memory at 10 h: {tracemalloc.get_traced_memory()[1] / 1e6:.1f} MB")


if __name__ == "__main__":
    main()
