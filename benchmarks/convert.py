"""How the time of `convert` grows with the number of cues: python -m benchmarks.convert [COUNT...] [FORMAT...]

Each figure is the processor time to read an SRT and write the format, and then to read that back.
"""

import gc
import sys
import tempfile
import time
from pathlib import Path

import wordcue
from wordcue.formats.clock import timestamp
from wordcue.formats.reading import read_track
from wordcue.formats.stl import MAX_SUBTITLES

FORMATS = ("srt", "vtt", "ass", "ttml", "stl", "scc")
CUE_MS = 2500


def srt_of(count: int) -> str:
    return "".join(
        f"{n}\n{timestamp(n * CUE_MS, ',')} --> {timestamp(n * CUE_MS + 2000, ',')}\nCue {n} has <i>eight</i>\n"
        "words on two lines.\n\n"
        for n in range(1, count + 1)
    )


def main(counts: list[int], formats: list[str]) -> None:
    gc.disable()  # as the command does
    with tempfile.TemporaryDirectory() as folder:
        for count in counts:
            (source := Path(folder, "in.srt")).write_text(srt_of(count))
            for format in formats:
                if format == "stl" and count > MAX_SUBTITLES:
                    continue
                output, started_s = Path(folder, f"out.{format}"), time.process_time()
                wordcue.convert(source, shift_ms=500).save(output, force=True)
                written_s = time.process_time()
                assert len(read_track(output).cues) == count
                print(f"{count:7} {format:5} {written_s - started_s:6.1f} s {time.process_time() - written_s:6.1f} s")


if __name__ == "__main__":
    arguments = sys.argv[1:]
    counts = [int(each) for each in arguments if each.isdigit()] or [10_000, 100_000]
    main(counts, [each for each in arguments if not each.isdigit()] or list(FORMATS))
