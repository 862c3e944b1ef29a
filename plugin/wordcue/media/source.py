"""Opening a media file with FFmpeg's libraries, and where the player's clock starts in it."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from fractions import Fraction
from pathlib import Path
from typing import TYPE_CHECKING

from wordcue.core.errors import MediaError

if TYPE_CHECKING:
    from av.container import InputContainer

# Containers that hold their own media. Playlists, concat lists and the like can name other files and URLs.
SELF_CONTAINED_FORMATS = (
    "aac,ac3,aiff,amr,asf,au,avi,caf,dts,eac3,flac,flv,matroska,mov,mp3,mpeg,mpegts,mxf,ogg,w64,wav,wv"
)
VIDEO_SUFFIXES = "3gp asf avi divx dv f4v flv m2t m2ts m4v mkv mov mp4 mpeg mpg mts mxf ogv rmvb ts vob webm wmv"
AUDIO_SUFFIXES = "aac ac3 aif aiff amr ape au caf dts eac3 flac m4a m4b mka mp2 mp3 oga ogg opus w64 wav wma wv"
MEDIA_SUFFIXES = frozenset(f".{suffix}" for suffix in f"{VIDEO_SUFFIXES} {AUDIO_SUFFIXES}".split())
CODEC_DELAY_S = Fraction(1, 2)


@dataclass(frozen=True, slots=True)
class Source:
    path: Path
    raw_pcm: bool = False  # no header: signed 16-bit little-endian, mono, 16 kHz
    untrusted: bool = False  # FFmpeg may open nothing but this file
    longest_h: int | None = None  # a small file can decode to weeks of audio

    @staticmethod
    def of(media: "str | Path | Source") -> "Source":
        return media if isinstance(media, Source) else Source(Path(media))

    def check_exists(self) -> None:
        try:
            if self.path.exists() and not self.path.is_file():
                raise MediaError(self.path, "is not a file. Give an audio or video file.")
            with self.path.open("rb") as file:
                if not file.read(1):
                    raise MediaError(self.path, "is empty. Copy or export it again.")
        except OSError as error:
            raise MediaError(self.path, f"can't be read ({error.strerror}). Check the name and permissions.") from error


@contextmanager
def open_media(source: Source) -> Iterator["InputContainer"]:
    import av

    source.check_exists()
    options = {"protocol_whitelist": "file"}
    if source.raw_pcm:
        options |= {"sample_rate": "16000", "ch_layout": "mono"}
    elif source.untrusted:
        options["format_whitelist"] = SELF_CONTAINED_FORMATS
    try:
        container = av.open(
            f"file:{source.path.absolute()}",
            format="s16le" if source.raw_pcm else None,
            container_options=options,
        )
    except av.FFmpegError as error:
        cause = "is not audio or video that FFmpeg can read, or is cut short"
        raise MediaError(source.path, f"{cause}. Check that it plays, or export it again.") from error
    with container:
        yield container


def origin_s(container: "InputContainer") -> Fraction:
    """The timestamp that a player shows as 0:00."""
    start_s = Fraction(container.start_time or 0, 1_000_000)
    # A start just below zero is the audio codec's run-in, which is never played.
    return Fraction(0) if -CODEC_DELAY_S < start_s < 0 else start_s
