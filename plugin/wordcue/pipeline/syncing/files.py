"""Which subtitles go with which media, where each result is written, and running through them all."""

import os
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import NamedTuple

from wordcue.core.errors import UsageError, WordcueError
from wordcue.core.files import check_writable, make_folder
from wordcue.core.progress import OnProgress
from wordcue.formats import FORMATS
from wordcue.media.source import MEDIA_SUFFIXES, Source
from wordcue.pipeline.batch.walking import find_files, find_media
from wordcue.pipeline.syncing.synchroniser import SUBTITLE_SUFFIXES, Synced, Synchroniser, SyncOptions
from wordcue.pipeline.transcriber import Transcriber

MARK = ".synced"
STDOUT = Path("-")


class Outcome(NamedTuple):
    """With neither a result nor an error, it was skipped as finished."""

    subtitles: Path
    output: Path | None = None
    synced: Synced | None = None
    error: WordcueError | None = None


@dataclass(frozen=True, slots=True)
class SyncJob:
    options: SyncOptions
    transcriber: Transcriber
    output: Path | None  # for many files, a folder
    force: bool
    on_progress: OnProgress

    def run_one(self, media: Path, subtitles: Path | None) -> Outcome:
        is_embedded = subtitles is None or subtitles.suffix.lower() in MEDIA_SUFFIXES
        if is_embedded and self.options.track is None and media.suffix.lower() in SUBTITLE_SUFFIXES:
            raise UsageError(f"{media}: is subtitles. Name the media first: wordcue sync MEDIA SUBTITLES.")
        with Synchroniser(Source(media), self.options, self.transcriber, self.on_progress) as synchroniser:
            return self._sync(synchroniser, media, subtitles or media, self.output)

    def run_many(self, media: Path, places: Sequence[Path]) -> Iterator[Outcome]:
        """Goes on after a file that fails. Each of `places` is subtitles or a folder of them."""
        if self.output == STDOUT or (self.output and self.output.suffix.lower() in SUBTITLE_SUFFIXES):
            raise UsageError("With a folder or several files, -o names a folder.")
        if not media.is_dir():
            Source(media).check_exists()
        names = dict(_subtitles_in(places or [media]))
        if not names:
            raise WordcueError(f"{(places or [media])[0]}: holds no subtitle files. Name one, or their folder.")
        if self.output and len(set(names.values())) < len(names):
            raise UsageError(f"Two of the files have one name, so they can't both go into {self.output}. Leave out -o.")
        for reference, paths in (_by_media(media, list(names)) if media.is_dir() else {media: list(names)}).items():
            if reference is None:
                cause = f"no media in {media} has its name. Rename it, or give the two files to wordcue sync."
                yield from (Outcome(path, error=WordcueError(f"{path}: {cause}")) for path in paths)
                continue
            with Synchroniser(Source(reference), self.options, self.transcriber, self.on_progress) as synchroniser:
                for path in paths:
                    output = self.output / names[path] if self.output else _marked(path, path.suffix)
                    yield self._sync_one_of_many(synchroniser, reference, path, output)

    def _sync_one_of_many(self, synchroniser: Synchroniser, media: Path, path: Path, output: Path) -> Outcome:
        try:
            if os.path.lexists(output) and not self.force:
                return Outcome(path, output)
            make_folder(output.parent, "Choose another place with -o.")
            return self._sync(synchroniser, media, path, output)
        except WordcueError as error:
            return Outcome(path, error=error)

    def _sync(self, synchroniser: Synchroniser, media: Path, path: Path, output: Path | None) -> Outcome:
        file = self.options.read(path, self.options.track)
        suffix = FORMATS[file.format].suffix if path.suffix.lower() in MEDIA_SUFFIXES else path.suffix
        output = output or _marked(path, suffix)
        if output.is_dir():
            output /= _marked(path, suffix).name
        if output != STDOUT:
            other_suffixes = (SUBTITLE_SUFFIXES | MEDIA_SUFFIXES) - {suffix.lower(), *FORMATS[file.format].suffixes}
            if output.suffix.lower() in other_suffixes:
                raise UsageError(f"{output}: sync keeps the format. Name a {suffix} file; wordcue convert changes it.")
            if output.exists() and media.exists() and output.samefile(media):
                raise UsageError(f"{output}: is the reference, which is never replaced. Name another file with -o.")
            check_writable(output, force=self.force)
        synced = synchroniser.sync(file)
        if output != STDOUT:
            synced.save(output, force=self.force)
        return Outcome(path, output, synced)


def _marked(path: Path, suffix: str) -> Path:
    return path.with_name(f"{path.stem}{MARK}{suffix}")


def _raise(error: OSError) -> None:
    raise error


def _subtitles_in(places: Sequence[Path]) -> Iterator[tuple[Path, Path]]:
    """Each file, and its name within its folder."""
    for place in places:
        if not place.is_dir():
            yield place, Path(place.name)
            continue
        for path in find_files(place, _raise):
            if path.suffix.lower() in SUBTITLE_SUFFIXES and not (path.stem.endswith(MARK) or path.name[0] == "."):
                yield path, path.relative_to(place)


def _by_media(folder: Path, subtitles: Sequence[Path]) -> dict[Path | None, list[Path]]:
    """film.en.sdh.srt goes with film.mkv, and so does Subs/film/English.srt. The nearest such media is taken."""
    by_name: dict[str, list[Path]] = defaultdict(list)
    for media in find_media(folder, _raise):
        by_name[media.stem.casefold()].append(media)
    pairs: dict[Path | None, list[Path]] = defaultdict(list)
    for path in subtitles:
        parts = path.stem.casefold().split(".")
        names = [*(".".join(parts[:count]) for count in range(len(parts), 0, -1)), path.parent.name.casefold()]
        named = next((by_name[name] for name in names if name in by_name), [])
        pairs[max(named, key=partial(_nearness, path), default=None)].append(path)
    return pairs


def _nearness(subtitles: Path, media: Path) -> tuple[int, int]:
    shared = set(subtitles.absolute().parents) & set(media.absolute().parents)
    return len(shared), -len(media.parts)
