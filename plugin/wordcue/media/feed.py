"""Sound that is still arriving: a microphone, standard input, a growing file or a network stream."""

import os
import re
import sys
import sysconfig
import time
import warnings
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import BinaryIO
from urllib.parse import urlsplit

import av
from av.audio.frame import AudioFrame
from av.container import InputContainer

from wordcue.core.errors import UsageError, WordcueError
from wordcue.core.notices import Notice, clock
from wordcue.inference.audio import Audio
from wordcue.media.clock import Pacer, PlayerClock
from wordcue.media.decoding import BARE_STREAM_FORMATS, paced_blocks
from wordcue.media.probe import audio_tracks
from wordcue.media.source import Source, origin_s
from wordcue.media.tracks import Wanted, named_tracks, other_tracks_notices, track_numbers

BLOCK_S = 0.05
POLL_S = 0.05
RETRY_S = 0.5
STALL_S = 15.0  # longer than any usual HLS segment
CLOCK_SLACK_S = 30.0  # how far a server's buffer may put its timestamps from the wall clock
SAME_START_FRAMES = 40
# Left to itself, FFmpeg reads five seconds before it gives the first.
QUICK_START = {"analyzeduration": "500000", "max_probe_packets": "1", "ignore_length": "1"}
MICROPHONES = {"linux": ("alsa", "{}"), "darwin": ("avfoundation", ":{}"), "win32": ("dshow", "audio={}")}
ALSA_PLUGIN_FOLDERS = [
    Path("/usr", place, "alsa-lib") for place in (f"lib/{sysconfig.get_config_var('MULTIARCH')}", "lib64", "lib")
]

warnings.filterwarnings("ignore", ".*did not use these options.*ignore_length")  # only WAV has a length to ignore

Timed = tuple[float | None, AudioFrame]


@dataclass(frozen=True, slots=True)
class Feed:
    address: str  # "mic", "mic:NAME", "-", a URL or a file
    raw_pcm: bool = False  # as for `Source`
    audio_track: Wanted = None
    wait_s: float = 30.0  # for a file to grow, or a stream to come back

    @property
    def is_stream(self) -> bool:
        return bool(re.match(r"[a-zA-Z][\w+]+://", self.address))

    @property
    def is_microphone(self) -> bool:
        return self.address.partition(":")[0] == "mic"

    @property
    def is_file(self) -> bool:
        return not (self.is_stream or self.is_microphone or self.address == "-")

    @property
    def name(self) -> str:
        """For messages. The rest of a URL often holds a password or a stream key."""
        if self.is_stream:
            return f"{self.address.partition(':')[0]}://{urlsplit(self.address).netloc.rpartition('@')[2]}"
        return "Standard input" if self.address == "-" else self.address


def read_feed(feed: Feed, on_notice: Callable[[Notice], None]) -> Iterator[Audio]:
    """Short blocks as they arrive, on a clock that starts with the first. What a stream missed is silence."""
    if len(track_numbers(feed.audio_track)) > 1:
        raise UsageError("Live captions hear one audio track. Choose one, or mix them with ffmpeg and pipe that in.")
    frames = _reconnecting(feed, on_notice) if feed.is_stream else _once(feed, on_notice)
    return (block[0] for block in paced_blocks(frames, Pacer(), block_s=BLOCK_S))


def _once(feed: Feed, on_notice: Callable[[Notice], None]) -> Iterator[Timed]:
    with _opened(feed) as container:
        _tell_of_other_tracks(container, feed, on_notice)
        yield from _frames(container, feed)


def _reconnecting(feed: Feed, on_notice: Callable[[Notice], None]) -> Iterator[Timed]:
    line = _Line()
    with _opened(feed) as container:
        _tell_of_other_tracks(container, feed, on_notice)
        yield from line.take(container, feed)
    while not line.is_complete and (lost_s := time.monotonic() - line.arrived_s) < feed.wait_s:
        heard_ms = round(1000 * line.heard_s)
        with suppress(WordcueError), _opened(feed) as container:
            for number, timed in enumerate(line.take(container, feed)):
                if not number:
                    back_ms = max(round(1000 * (timed[0] or 0)), heard_ms)
                    message = f"The stream dropped at {clock(heard_ms)}, and went on at {clock(back_ms)}."
                    on_notice(Notice(message, "dropout", [(heard_ms, back_ms)]))
                yield timed
        time.sleep(min(RETRY_S, feed.wait_s - lost_s))
    if line.promised_s and not line.is_complete:
        raise WordcueError(f"{feed.name}: broke off at {clock(round(1000 * line.heard_s))}. Check the connection.")


class _Line:
    """One clock over all the connections to a stream."""

    def __init__(self) -> None:
        self.heard_s, self.arrived_s = 0.0, time.monotonic()
        self.promised_s: float | None = None  # only a recording has a length
        self.is_complete = False
        self._origin_s = self._offset_s = 0.0  # the last connection's first timestamp, and its place on the clock
        self._opening: list[bytes] = []

    def take(self, container: InputContainer, feed: Feed) -> Iterator[Timed]:
        """What this connection adds."""
        frames = _frames(container, feed)
        first = [timed for _, timed in zip(range(SAME_START_FRAMES), frames, strict=False)]
        opening = [frame.to_ndarray().tobytes() for _, frame in first]
        is_replay = opening == self._opening and any(any(each) for each in opening)
        if not is_replay and first:
            self._place(float(origin_s(container)), sum(frame.samples / frame.sample_rate for _, frame in first))
            self._opening = opening
        self.promised_s = container.duration / av.time_base if container.duration else None
        before_s, due_s = self.heard_s, self._offset_s
        for part in (first, frames):
            for stamp_s, frame in part:
                start_s = due_s if stamp_s is None else self._offset_s + stamp_s
                due_s = start_s + frame.samples / frame.sample_rate
                if due_s > before_s + 1e-3:
                    self.heard_s, self.arrived_s = due_s, time.monotonic()
                    yield start_s, frame
        has_all = self.promised_s is not None and due_s - self._offset_s > self.promised_s - 1
        self.is_complete = has_all or (is_replay and self.heard_s == before_s)

    def _place(self, origin_s: float, read_s: float) -> None:
        """By its timestamps where they ran on, and by the wall clock where the sender started afresh."""
        lost_s = max(time.monotonic() - self.arrived_s - read_s, 0) if self._opening else 0
        stamped_s = self._offset_s + origin_s - self._origin_s
        ran_on = (
            self._opening and origin_s > self._origin_s + 1 and abs(stamped_s - self.heard_s - lost_s) < CLOCK_SLACK_S
        )
        self._origin_s, self._offset_s = origin_s, stamped_s if ran_on else self.heard_s + lost_s


def _tell_of_other_tracks(container: InputContainer, feed: Feed, on_notice: Callable[[Notice], None]) -> None:
    if feed.audio_track is None:
        tracks = audio_tracks(container)
        for notice in other_tracks_notices(named_tracks(Path(feed.name), tracks, None), tracks, has_words=True):
            on_notice(notice)


def _frames(container: InputContainer, feed: Feed) -> Iterator[Timed]:
    """Until the input ends or fails. A damaged packet leaves a gap."""
    (track,) = named_tracks(Path(feed.name), audio_tracks(container), feed.audio_track)
    stream = container.streams.audio[track.number - 1]
    # A microphone's timestamps are the wall clock's, which wobbles against its samples.
    has_stamps = container.format.name not in BARE_STREAM_FORMATS and not feed.is_microphone
    player, tick_s = PlayerClock(float(origin_s(container)), may_jump=True), float(stream.time_base or 0)
    with suppress(av.FFmpegError):
        for packet in container.demux(stream):
            if packet.dts is not None and has_stamps:
                player.follow(0, packet.dts * tick_s, (packet.duration or 0) * tick_s)
            with suppress(av.InvalidDataError):
                for frame in stream.decode(packet):
                    stamp = frame.pts if has_stamps else None
                    yield None if stamp is None else stamp * tick_s + player.offset_s, frame


@contextmanager
def _opened(feed: Feed) -> Iterator[InputContainer]:
    options = QUICK_START | ({"sample_rate": "16000", "ch_layout": "mono"} if feed.raw_pcm else {})
    format = "s16le" if feed.raw_pcm else None
    way_out = "Send a format that streams, such as WAV, Matroska or MPEG-TS, or use --raw."
    with ExitStack() as stack:
        target: str | _Growing = "pipe:0"
        if feed.is_microphone:
            format, target = _microphone(feed.address.partition(":")[2])
            way_out = "Name it as in mic:NAME, or pipe it in from ffmpeg."
        elif feed.is_stream:
            target, way_out = feed.address, "Check the address, and that the stream is running."
        elif feed.is_file:
            target = _file(Path(feed.address), feed.wait_s, stack)
        try:
            timeout_s = STALL_S if feed.is_stream else None
            container = av.open(target, "r", format=format, container_options=options, timeout=timeout_s)
        except (av.FFmpegError, ValueError) as error:
            cause = getattr(error, "strerror", None) or error
            raise WordcueError(f"{feed.name}: can't be opened ({cause}). {way_out}") from error
        yield stack.enter_context(container)


def _microphone(name: str) -> tuple[str, str]:
    format, pattern = MICROPHONES.get(sys.platform, MICROPHONES["linux"])
    if format == "dshow" and not name:
        raise UsageError('Windows has no default microphone for FFmpeg. Name it: "mic:Microphone (USB Audio)".')
    if format == "alsa":  # PyAV's own copy of the library looks for these where it was built
        os.environ.setdefault("ALSA_CONFIG_DIR", "/usr/share/alsa")
        for folder in filter(Path.is_dir, ALSA_PLUGIN_FOLDERS):  # PulseAudio's and PipeWire's bridges
            os.environ.setdefault("ALSA_PLUGIN_DIR", str(folder))
    return format, pattern.format(name or "default")


def _file(path: Path, wait_s: float, stack: ExitStack) -> "str | _Growing":
    if not path.exists():
        Source(path).check_exists()
    if not path.is_file():  # a named pipe
        return f"file:{path.absolute()}"
    file = stack.enter_context(path.open("rb", buffering=0))
    head = file.read(4096)
    file.seek(0)
    # Playlists name other files, and an MP4's index may lie at its end: FFmpeg must open those itself.
    needs_seeking = head.startswith((b"#EXTM3U", b"ffconcat")) or (head[4:8] == b"ftyp" and b"mvex" not in head)
    return f"file:{path.absolute()}" if needs_seeking else _Growing(file, path, wait_s)


class _Growing:
    """A file whose end comes only when nobody has written to it for a while."""

    def __init__(self, file: BinaryIO, path: Path, wait_s: float) -> None:
        self._file, self._wait_s = file, wait_s
        self._grew_s = time.monotonic() - max(time.time() - path.stat().st_mtime, 0)
        self._known_bytes = path.stat().st_size

    def read(self, size: int) -> bytes:
        while not (data := self._file.read(size)) and time.monotonic() < self._grew_s + self._wait_s:
            time.sleep(POLL_S)
        if self._file.tell() > self._known_bytes:
            self._grew_s, self._known_bytes = time.monotonic(), self._file.tell()
        return data
