"""A warm request's time, and the server's peak memory under twenty clients at once.

    python -m benchmarks.server [MEDIA] [--args '--backend whisper']

It starts `wordcue serve` on loopback. MEDIA is cut or repeated to each clip's length. Needs Linux and the test extra.
"""

import io
import re
import shlex
import statistics
import subprocess
import sys
import time
import wave
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from pathlib import Path

import click
import numpy as np
import psutil  # type: ignore[import-untyped]
import requests

from wordcue import Source
from wordcue.backends import SAMPLE_RATE_HZ, Audio
from wordcue.media.audio import read_audio

SAMPLE = Path(__file__).parent.parent / "examples" / "sample.mp4"
WARM_CLIP_S = 10
CLIENT_STEP_S = 0.5  # each client's clip is this much longer than the last, so each has its own answer
QUEUE_FULL = 429


def as_wav(audio: Audio, length_s: float) -> bytes:
    buffer = io.BytesIO()
    with wave.open(buffer, "wb") as file:
        file.setparams((1, 2, SAMPLE_RATE_HZ, 0, "NONE", ""))
        samples = np.resize(audio.clip(-1, 1), round(length_s * SAMPLE_RATE_HZ))
        file.writeframes((samples * 32767).astype("<i2").tobytes())
    return buffer.getvalue()


@contextmanager
def serving(args: list[str]) -> Iterator[tuple[str, psutil.Process]]:
    command = [sys.executable, "-m", "wordcue_cli", "serve", "--port", "0", *args]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as server, ThreadPoolExecutor(1) as reader:
        try:
            assert server.stderr
            line = server.stderr.readline()
            if not (url := re.search(r"http://\S+\d", line)):
                raise click.ClickException(f"The server didn't start: {line}")
            reader.submit(server.stderr.read)  # a full pipe would stall it
            yield url[0], psutil.Process(server.pid)
        finally:
            server.terminate()


def peak_memory(server: psutil.Process) -> str:
    status = dict(line.split(":", 1) for line in Path(f"/proc/{server.pid}/status").read_text().splitlines())
    return f"{int(status['VmHWM'].split()[0]) * 1024 / 1e9:.2f} GB"


def timed(server: psutil.Process, call: Callable[[], object]) -> tuple[float, float]:
    """Seconds on the clock, and of the server's CPU."""
    started_s, cpu_s = time.perf_counter(), sum(server.cpu_times()[:2])
    call()
    return time.perf_counter() - started_s, sum(server.cpu_times()[:2]) - cpu_s


@click.command(help=__doc__)
@click.argument("media", default=SAMPLE, type=click.Path(exists=True, dir_okay=False, path_type=Path))
@click.option("--args", default="", help="Options for wordcue serve.")
@click.option("--repeat", default=9, type=click.IntRange(1), help="Warm requests. The time is their median.")
@click.option("--clients", default=20, type=click.IntRange(1))
def main(media: Path, args: str, repeat: int, clients: int) -> None:
    audio = np.concatenate(list(read_audio(Source(media))))
    clips = [as_wav(audio, WARM_CLIP_S + number * CLIENT_STEP_S) for number in range(clients)]
    with serving(shlex.split(args)) as (url, server):

        def transcribe(clip: bytes) -> str | None:
            """None for a clean refusal."""
            form = {"model": "wordcue", "response_format": "srt"}
            answer = requests.post(f"{url}/v1/audio/transcriptions", form, files={"file": clip})
            if answer.status_code == QUEUE_FULL:
                return None
            answer.raise_for_status()
            return answer.text

        first, *warm = (timed(server, lambda: transcribe(clips[0])) for _ in range(1 + repeat))
        clock_s, cpu_s = (statistics.median(times_s) for times_s in zip(*warm, strict=True))
        click.echo(f"{WARM_CLIP_S} s clip: first {first[0]:.2f} s, warm {clock_s:.2f} s ({cpu_s:.2f} s of CPU)")
        click.echo(f"one client: peak memory {peak_memory(server)}")

        answers: list[str | None] = []
        with ThreadPoolExecutor(clients) as pool:
            clock_s, cpu_s = timed(server, lambda: answers.extend(pool.map(transcribe, clips)))
        click.echo(f"{clients} clients: {clock_s:.1f} s ({cpu_s:.1f} s of CPU), peak memory {peak_memory(server)}")
        same = sum(
            answer == transcribe(clip) for clip, answer in zip(clips, answers, strict=True) if answer is not None
        )
        refused = answers.count(None)
        click.echo(f"answers: {same} as when sent alone, {refused} refused, {clients - same - refused} different")


if __name__ == "__main__":
    main()
