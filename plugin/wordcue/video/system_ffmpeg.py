"""Running the system's ffmpeg, which burning and embedding need: PyAV's own has no libass."""

import glob
import os
import re
import shutil
import subprocess
import tempfile
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from fractions import Fraction
from functools import cache
from pathlib import Path
from typing import Any
from urllib.parse import quote, unquote_to_bytes

import ffmpeg
from av.container import InputContainer

from wordcue.core.errors import UsageError, WordcueError
from wordcue.core.progress import OnProgress, Progress
from wordcue.core.watchdog import watchdog
from wordcue.media.source import origin_s

INSTALL_HINT = "apt install ffmpeg, brew install ffmpeg-full or winget install ffmpeg"
MUXERS = {".mp4": "mp4", ".m4v": "mp4", ".m4a": "mp4", ".mov": "mov", ".mkv": "matroska", ".webm": "webm"}
MAX_LOG_BYTES = 1_000_000
_LOG_LINE = re.compile(r"^(?:\[[^]]* @ \w+\] )*\[(?:error|fatal)\] (.+)", re.MULTILINE)

Node = Any  # ffmpeg-python has no type annotations


def find_ffmpeg(option: str) -> str:
    if (program := shutil.which("ffmpeg")) is None:
        raise WordcueError(f"{option} needs the ffmpeg program, which isn't on PATH. Install it: {INSTALL_HINT}.")
    return str(Path(program).absolute())


@cache
def components(program: str, kind: str) -> set[str]:
    """The names of this build's "filters" or "encoders"."""
    try:
        listing = subprocess.run([program, "-hide_banner", f"-{kind}"], capture_output=True, check=True).stdout
    except (OSError, subprocess.CalledProcessError) as error:
        raise WordcueError(f"{program}: doesn't run. Install it again: {INSTALL_HINT}.") from error
    return set(re.findall(r"^ *\S+ +(\S+)", listing.decode(errors="replace"), re.MULTILINE))


def check_output(media: Path, output: Path) -> str:
    """The muxer for a new video, which may never be the original, whatever its name or links."""
    if output.exists() and media.exists() and output.samefile(media):
        raise UsageError(f"{output}: is the original, which is never replaced. Name another file.")
    if output.suffix.lower() not in MUXERS:
        raise UsageError(f"{output}: end the new video's name in .mp4, .mov, .mkv or .webm.")
    return MUXERS[output.suffix.lower()]


def url(path: Path) -> str:
    """A form in which no name, such as -y.mp4 or http:talk.mp4, is taken for an option or a protocol.

    It is quoted until `run`, since ffmpeg-python fails on a name that isn't UTF-8.
    """
    return f"file:{quote(os.fsencode(path.absolute()))}"


def media_input(media: Path, container: InputContainer) -> Node:
    """The media, with its timestamps on the player's clock. Left alone, ffmpeg puts zero at the earliest one."""
    offset_s = Fraction(container.start_time or 0, 1_000_000) - origin_s(container)
    return ffmpeg.input(url(media), itsoffset=f"{float(offset_s):.6f}", protocol_whitelist="file", fflags="+genpts")


@contextmanager
def working_folder() -> Iterator[Path]:
    """For ffmpeg to run in, so that no name needs escaping in a filter graph."""
    with tempfile.TemporaryDirectory(prefix="wordcue-") as name:
        yield Path(name)


@contextmanager
def reporting(stage: str, total_ms: int, on_progress: OnProgress | None) -> Iterator[Callable[[int], None]]:
    def report(done_ms: int) -> None:
        if on_progress:
            on_progress(Progress(stage, min(done_ms, total_ms), total_ms))

    report(0)
    yield report
    report(total_ms)


def run(
    program: str,
    job: list[str],
    folder: Path,
    failure: str,
    on_time: Callable[[int], None] | None = None,
    *,
    leftovers: Sequence[Path] = (),
) -> str:
    """Run ffmpeg in `folder`, reporting the milliseconds written. Returns the start of its log.

    If this process is killed, so is ffmpeg, and `leftovers` are removed.
    """
    options = ["-nostdin", "-y", "-hide_banner", "-nostats", "-loglevel", "level+info", "-progress", "pipe:1"]
    arguments = (os.fsdecode(unquote_to_bytes(each)) if each.startswith("file:") else each for each in job)
    command = [program, *options, *arguments]
    with tempfile.TemporaryFile() as log_file:
        with (
            subprocess.Popen(command, cwd=folder, stdout=subprocess.PIPE, stderr=log_file) as process,
            watchdog([glob.escape(str(path)) for path in leftovers], process.pid),
        ):
            try:
                for line in process.stdout or ():
                    if on_time and (written := re.fullmatch(rb"out_time_us=(\d+)\s*", line)):
                        on_time(int(written[1]) // 1000)
            except BaseException:
                process.kill()
                raise
        log_file.seek(0)
        log = log_file.read(MAX_LOG_BYTES).decode(errors="replace")
    errors = _LOG_LINE.findall(log)
    # Some releases exit with 0 after failing to finish the file, as on a full disk.
    if process.returncode or any(error.startswith(("Error writing trailer", "Error closing file")) for error in errors):
        cause = "; ".join(error.strip(" .\r") for error in errors[-2:]) or f"exit status {process.returncode}"
        raise WordcueError(f"{failure} (ffmpeg: {cause}). Check the disk's free space, and that the media plays.")
    return log
