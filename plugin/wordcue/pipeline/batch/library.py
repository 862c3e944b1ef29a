"""What Jellyfin and Plex know about a folder: which files are extras, and which subtitles a video has already."""

import os
import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path

from wordcue.core.errors import UsageError
from wordcue.media.source import MEDIA_SUFFIXES, VIDEO_SUFFIXES
from wordcue.text.languages import parse_language

# Interviews, featurettes and deleted scenes are extras too, but people want captions for those.
EXTRA_FOLDERS = {"trailers": "a trailer", "theme-music": "theme music", "backdrops": "a backdrop"}
EXTRA_VIDEOS = {"a trailer": re.compile(r"(.*[-._ ])?trailer\d*"), "a sample": re.compile(r".+[-.]sample")}
SUBTITLE_FOLDERS = ("subs", "subtitles")
TEXT_SUFFIXES = (".srt", ".vtt", ".ass", ".ssa", ".smi", ".sami", ".ttml", ".dfxp")
PICTURE_SUFFIXES = (".sup", ".sub", ".mks")
FULL_FLAGS = {"default", "sdh", "cc", "hi", "full"}
PARTIAL = re.compile(r"\b(forced|foreign|signs?|songs?|commentary)\b", re.IGNORECASE)
LEAST_BYTES = len(b"\xef\xbb\xbfWEBVTT\r\n\r\n") + 1


@dataclass(frozen=True, slots=True)
class Subtitles:
    """All of the dialogue, as far as a name or a tag can tell."""

    where: str
    language: str | None


def kind_of_extra(media: Path, root: Path) -> str | None:
    """What `media` is, if it is not there to be watched. `root` was asked for by name, so its own name is no sign."""
    for folder in media.parent.relative_to(root).parts:
        if kind := EXTRA_FOLDERS.get(folder.casefold()):
            return kind
    stem = media.stem.casefold()
    if media.suffix[1:].lower() not in VIDEO_SUFFIXES.split():
        return "theme music" if stem == "theme" else None
    return next((kind for kind, name in EXTRA_VIDEOS.items() if name.fullmatch(stem)), None)


def subtitles_beside(media: Path, stem: str) -> Iterator[tuple[Path, Subtitles]]:
    """`stem`.srt, `stem`.eng.sdh.ass and the like, in the media's folder or its Subs folder."""
    with suppress(OSError):
        for path, tags in _sidecars(media.parent, media.parent.stat().st_mtime_ns).get(stem.casefold(), ()):
            language = _language_among(tags)
            is_plain = path.suffix.lower() in TEXT_SUFFIXES and FULL_FLAGS.issuperset(tags)
            if (language or is_plain) and not PARTIAL.search(".".join(tags)) and _size_bytes(path) >= LEAST_BYTES:
                yield path, Subtitles(str(path.relative_to(media.parent)), language)


def subtitles_inside(media: Path) -> list[Subtitles]:
    """Text and picture tracks alike. One without a language could be anything, so it doesn't count."""
    from av.stream import Disposition

    from wordcue.media.probe import tagged_language
    from wordcue.media.source import Source, open_media

    with open_media(Source(media)) as container:
        return [
            Subtitles(f"subtitle track {number}", language)
            for number, stream in enumerate(container.streams.subtitles, 1)
            if (language := tagged_language(stream.language))
            and not stream.disposition & (Disposition.forced | Disposition.comment)
            and not PARTIAL.search(stream.metadata.get("title", ""))
        ]


@lru_cache(16)
def _sidecars(folder: Path, changed_ns: int) -> dict[str, list[tuple[Path, list[str]]]]:
    """Each subtitle file with its tags, by the longest media name that it starts with. A folder is listed once."""
    paths = sorted(folder.iterdir())
    owners = {
        name.casefold() for path in paths if path.suffix.lower() in MEDIA_SUFFIXES for name in (path.stem, path.name)
    }
    videos = [path for path in paths if path.suffix[1:].lower() in VIDEO_SUFFIXES.split()]
    films = [path.stem.casefold() for path in videos if not kind_of_extra(path, folder)]
    subfolders = [path for path in paths if path.name.casefold() in SUBTITLE_FOLDERS]
    paths += [each for path in subfolders for pattern in ("*", "*/*") for each in sorted(path.glob(pattern))]
    found = defaultdict(list)
    for path in paths:
        if path.suffix.lower() in (*TEXT_SUFFIXES, *PICTURE_SUFFIXES):
            parts = path.stem.casefold().split(".")
            count = next((count for count in range(len(parts), 0, -1) if ".".join(parts[:count]) in owners), 0)
            if count or path.parent == folder:
                found[".".join(parts[:count])].append((path, parts[count:]))
            elif path.parent not in subfolders or len(films) == 1:  # Subs/Film/2_English.srt, or Subs/English.srt
                owner = films[0] if path.parent in subfolders else path.parent.name.casefold()
                found[owner].append((path, re.split("[._]", path.stem.casefold())))
    return found


def _language_among(tags: Sequence[str]) -> str | None:
    """The last one. "hi" is Hindi by itself, and "hearing impaired" beside another language."""
    for tag in reversed(tags):
        with suppress(UsageError):
            # Nearly any three letters are the code of some small language, so only the widely spoken count.
            if tag not in FULL_FLAGS and (len(code := parse_language(tag)) == 2 or code == "yue"):
                return code
    return "hi" if "hi" in tags else None


def _size_bytes(path: Path) -> int:
    return path.stat().st_size if os.path.isfile(path) else 0  # noqa: PTH113 (Path.is_file can raise)
