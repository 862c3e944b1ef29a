"""What each look costs to burn, how closely its overlay matches the burn, and how long a preview takes.

    python benchmarks/looks.py VIDEO [LOOK...]

The captions are the sample's text, spoken without a pause at 180 words a minute, so every frame has some. Times are
processor seconds, of this process and ffmpeg together. The overlay is compared on the first two seconds.
"""

import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from itertools import cycle
from pathlib import Path

import av
import numpy as np

import wordcue
from wordcue.captions.presets import LOOKS
from wordcue.core.model import Transcript, Word
from wordcue.media.probe import probe
from wordcue.media.source import Source
from wordcue.video.burn import H264

WORD_MS = 333
TEXT = (Path(__file__).parent.parent / "examples" / "sample.txt").read_text("utf-8")
ENCODING = [part for name, value in H264.items() for part in (f"-{name}", value)]


def ffmpeg(*arguments: object) -> None:
    subprocess.run(["ffmpeg", "-v", "error", "-nostdin", "-y", *map(str, arguments)], check=True)


def processor_s(work: Callable[..., object], *arguments: object) -> float:
    before_s = sum(os.times()[:4])
    work(*arguments)
    return sum(os.times()[:4]) - before_s


def psnr_db(one: Path, other: Path) -> float:
    """Of the worst frame, in RGB."""
    with av.open(str(one)) as first, av.open(str(other)) as second:
        pairs = zip(first.decode(video=0), second.decode(video=0), strict=True)
        errors = (a.to_ndarray(format="rgb24").astype(np.float32) - b.to_ndarray(format="rgb24") for a, b in pairs)
        return float(10 * np.log10(255**2 / max(np.square(error).mean() for error in errors)))


def main(video: Path, looks: list[str], folder: Path) -> None:
    starts_ms = range(0, (probe(Source(video)).duration_ms or 0) - WORD_MS, WORD_MS)
    words = (Word(text, start_ms, start_ms + WORD_MS) for text, start_ms in zip(cycle(TEXT.split()), starts_ms))
    transcript = Transcript(tuple(words), "en")
    plain_s = min(processor_s(ffmpeg, "-i", video, *ENCODING, "-c:a", "copy", folder / "plain.mp4") for _ in range(2))
    print(f"no captions {plain_s:.1f} s")
    for look in looks:
        burn_s = processor_s(wordcue.render(transcript, preset=look).burn, video, folder / f"{look}.mp4")
        print(f"{look:<11} {burn_s:.1f} s, {burn_s / plain_s:.2f} times", flush=True)

    short, captions = folder / "short.mp4", wordcue.render(transcript, preset=looks[0])
    ffmpeg("-i", video, "-t", 2, *ENCODING, "-an", short)
    captions.burn(short, folder / "burned.mp4")
    for name, decoder in (("overlay.mov", "prores"), ("overlay.webm", "libvpx-vp9")):
        captions.overlay(short, folder / name)
        ffmpeg(
            "-i",
            short,
            "-c:v",
            decoder,
            "-i",
            folder / name,
            "-lavfi",
            "[1]setpts=PTS-0.002/TB[top];[0][top]overlay",
            *ENCODING,
            folder / "laid.mp4",
        )
        print(f"{name} over the video, against the burn: {psnr_db(folder / 'laid.mp4', folder / 'burned.mp4'):.1f} dB")
    print(f"the video alone, against the burn: {psnr_db(short, folder / 'burned.mp4'):.1f} dB")

    captions.save(folder / "words.json")
    for option in ("--preview", "--preview-looks"):
        command = ["render", folder / "words.json", "--media", video, "--preset", looks[0], "--force", option]
        started_s = time.monotonic()
        used_s = processor_s(subprocess.check_call, [sys.executable, "-m", "wordcue_cli", *command])
        print(f"{option}: {used_s:.1f} s, and {time.monotonic() - started_s:.1f} s by the clock")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(Path(sys.argv[1]), sys.argv[2:] or list(LOOKS), Path(scratch))
