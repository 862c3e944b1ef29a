"""Latency and word errors of live captions, with each clip piped in at the pace of speech.

    python -m benchmarks.live CLIP_OR_FOLDER...

A word's latency runs from its end to the update that first has a word there, provisional or final.
"""

import json
import os
import tempfile
import threading
import time
from bisect import bisect_left
from pathlib import Path

import click
import numpy as np

from benchmarks.measure import NOT_MEDIA
from benchmarks.scoring import score
from wordcue import Source, Transcriber, Word
from wordcue.inference.audio import SAMPLE_RATE_HZ
from wordcue.media.audio import read_audio
from wordcue.media.feed import Feed
from wordcue.pipeline.jobs import Job
from wordcue.pipeline.listening import Listener

PIECE_SAMPLES = SAMPLE_RATE_HZ // 50


def listen_to(clip: Path, transcriber: Transcriber, pipe: Path) -> tuple[list[Word], list[float], list[float]]:
    """The final words, and the seconds until each was final and was first shown."""
    samples = (np.concatenate(list(read_audio(Source(clip)))).clip(-1, 1) * 32767).astype("<i2")
    started_s = time.monotonic()

    def speak() -> None:
        with pipe.open("wb", buffering=0) as file:
            for first in range(0, len(samples), PIECE_SAMPLES):
                time.sleep(max(started_s + (first + PIECE_SAMPLES) / SAMPLE_RATE_HZ - time.monotonic(), 0))
                file.write(samples[first : first + PIECE_SAMPLES].tobytes())

    threading.Thread(target=speak).start()
    words, final_s, reached_ms, reached_s = [], [], [0], [0.0]
    for update in Listener(Feed(str(pipe), raw_pcm=True), Job(), transcriber):
        now_s = time.monotonic() - started_s
        words += update.final
        final_s += [now_s - word.end_ms / 1000 for word in update.final]
        reached_ms.append(max(reached_ms[-1], *(word.end_ms for word in (*update.final, *update.provisional)), 0))
        reached_s.append(now_s)
    return words, final_s, [reached_s[bisect_left(reached_ms, w.middle_ms)] - w.end_ms / 1000 for w in words]


@click.command(help=__doc__)
@click.argument("places", nargs=-1, required=True, type=click.Path(exists=True, path_type=Path))
def main(places: list[Path]) -> None:
    found = [path for place in places for path in (sorted(place.iterdir()) if place.is_dir() else [place])]
    clips, transcriber = [path for path in found if path.suffix not in NOT_MEDIA], Transcriber()
    latencies_s: dict[str, list[float]] = {"final": [], "provisional": []}
    with tempfile.TemporaryDirectory() as scratch:
        os.mkfifo(pipe := Path(scratch, "pipe"))
        for kind in ("file", "live"):
            (folder := Path(scratch, kind)).mkdir()
            for clip in clips:
                if kind == "file":
                    words = list(transcriber.transcribe(clip, cache=False).words)
                else:
                    words, final_s, provisional_s = listen_to(clip, transcriber, pipe)
                    latencies_s["final"] += final_s
                    latencies_s["provisional"] += provisional_s
                    click.echo(f"{clip.name}: {len({word.speaker for word in words})} speakers")
                saved = [{"text": w.text, "start": w.start_ms / 1000, "end": w.end_ms / 1000} for w in words]
                (folder / f"{clip.stem}.json").write_text(json.dumps({"words": saved}))
            click.echo(f"{kind}: {score(clips, folder).figures()}")
    for kind, seconds in latencies_s.items():
        click.echo(f"{kind}: median {np.median(seconds):.2f} s, 95th percentile {np.percentile(seconds, 95):.2f} s")


if __name__ == "__main__":
    main()
