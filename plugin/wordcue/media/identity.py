"""Knowing a recording by its content, under any name."""

import hashlib
from collections.abc import Iterable, Iterator
from contextlib import suppress
from pathlib import Path

from wordcue.media.source import Source, open_media

KEY_CHARACTERS = 24
SMALL_BYTES = 32_000_000  # quicker to read whole than to open as media
SAMPLE_BYTES, SAMPLE_COUNT = 1 << 16, 16
HEADER_BYTES = 4096  # a recorder writes these again as the file grows


def digest(parts: Iterable[bytes]) -> str:
    running = hashlib.sha256()
    for part in parts:
        running.update(part)
    return running.hexdigest()[:KEY_CHARACTERS]


def media_key(source: Source) -> str:
    """Changes whenever the sound does. A large picture is only sampled, as reading it would outlast the job."""
    size_bytes = source.path.stat().st_size
    if size_bytes <= SMALL_BYTES and not is_playlist(source.path):
        return digest([source.path.read_bytes()])
    return digest([sampled(source.path, size_bytes).encode(), digest(_audio_packets(source)).encode()])


def is_playlist(path: Path) -> bool:
    """HLS, DASH and ffconcat files are text, and their sound lies in other files."""
    with path.open("rb") as file:
        return b"\0" not in file.read(SAMPLE_BYTES)


def sampled(path: Path, size_bytes: int) -> str:
    """A quick mark of a file's first `size_bytes`, which stays the same when more is added."""
    first = min(HEADER_BYTES, size_bytes // 2)
    with path.open("rb") as file:

        def sample(offset: int) -> bytes:
            file.seek(offset)
            return file.read(min(SAMPLE_BYTES, size_bytes - offset))

        offsets = range(first, size_bytes, max(size_bytes // SAMPLE_COUNT, SAMPLE_BYTES))
        return digest([str(size_bytes).encode(), *map(sample, offsets)])


def _audio_packets(source: Source) -> Iterator[bytes]:
    import av

    with open_media(source) as container:
        for stream in container.streams:
            if stream.type != "audio":
                stream.discard = av.stream.Discard.all
        with suppress(av.FFmpegError, IndexError):  # whoever decodes it reports the damage
            for packet in container.demux(container.streams.audio):
                yield b"%d" % (packet.pts or 0) + bytes(packet)
